#include "formats/launcher/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/launcher/formats.h"
#include "formats/launcher/identities.h"
#include "formats/launcher/mapping.h"
#include "formats/launcher/setting.h"

#define RANK_COUNT "# ranks "
enum { SKIP_BYTES = 1 << 14 };

static void write_row(FILE *out, const struct placement *placement, int32_t rank) {
    fprintf(out, "%d %s %s ", rank, placement_host(placement, rank)->name,
            placement_ranges(placement, placement_cores(placement, rank), ','));
    fputs(placement_ranges(placement, placement_cpus(placement, rank), ','), out);
    const struct gpu *all = placement_kind(placement, rank)->gpus;
    const struct id_list gpus = placement_gpus(placement, rank);
    if (gpus.count) fprintf(out, " %s", gpu_vendor_name(all[*gpus.items].vendor));
    for (int32_t i = 0; i < gpus.count; i++)
        fprintf(out, "%c%d", i ? ',' : ':', all[gpus.items[i]].number);
    fputc('\n', out);
}

static int write_table(FILE *out, const struct placement *placement, struct error *err) {
    const struct plan *plan = placement->plan;
    const bool gpus = constraints_want_gpus(&plan->constraints);
    char *machine = setting_machine(plan->machine, err);
    if (!machine) return -1;
    /* Without needs the rows are those of version 1, so its readers go on working. */
    const int version = plan->tailored ? TABLE_VERSION : 1;
    fprintf(out, TABLE_SIGNATURE "%d\n" RANK_COUNT "%d\n", version, plan->ranks);
    setting_write(out, &plan->constraints, machine);
    free(machine);
    if (gpus) identities_write(out, plan->machine);
    fprintf(out, "# RANK HOST CORES CPUS%s\n", gpus ? " GPU" : "");
    for (int32_t v = 0; v < plan->ranks && !ferror(out); v++) write_row(out, placement, v);
    return 0;
}

static int read_comment(struct rank_table *table, struct error *err) {
    struct lines *in = table->in;
    int64_t version;
    if (table->identities && span_starts(in->rest, IDENTITIES))
        fprintf(table->identities, "%s\n", in->rest.at + sizeof IDENTITIES - 1);
    if (table->versioned && span_starts(in->rest, RANK_COUNT) && !table->declared) {
        in->rest.at += sizeof RANK_COUNT - 1;
        return lines_integer(in, "the number of ranks", 1, MAX_VERTICES, &table->declared, err);
    }
    if (!span_starts(in->rest, TABLE_SIGNATURE)) return 0;
    in->rest.at += sizeof TABLE_SIGNATURE - 1;
    table->versioned = true;
    if (lines_integer(in, "the table's version", 0, INT64_MAX, &version, err) < 0) return -1;
    if (version >= 1 && version <= TABLE_VERSION) return 0;
    return lines_error(in, err, "use the mapctl that wrote it",
                       "the table has version %" PRId64 "; this reads 1 to %d", version,
                       TABLE_VERSION);
}

static int check_whole(const struct rank_table *table, struct error *err) {
    const char *hint = "it was cut short or edited: write it again with 'mapctl map'";
    if (!table->rows) return error_at(err, table->in->path, 0, hint, "the table has no ranks");
    if (!table->versioned || table->rows == table->declared) return 0;
    return error_at(err, table->in->path, 0, hint,
                    "the table has %" PRId64 " ranks, but its header says %" PRId64, table->rows,
                    table->declared);
}

int rank_table_next(struct rank_table *table, int64_t *rank, struct error *err) {
    struct lines *in = table->in;
    int rc;
    while ((rc = lines_next_data(in, "", err)) > 0) {
        in->rest = span_trim(in->rest);
        if (*in->rest.at != '#') break;
        if (read_comment(table, err) < 0) return -1;
    }
    if (rc <= 0) return rc < 0 ? -1 : check_whole(table, err);
    if (table->versioned && in->unfinished)
        return lines_error(in, err, "write it again with 'mapctl map', or end the line",
                           "the table may be cut short: its last line has no line ending");
    table->rows++;
    return lines_integer(in, "the rank", 0, MAX_VERTICES - 1, rank, err) < 0 ? -1 : 1;
}

static bool starts_number(char c) {
    return c >= '1' && c <= '9';
}

/* Whether the block is of whole rows, spelled as mapctl writes them, and none is the rank's. */
static bool can_skip(struct span block, int64_t rank, int32_t *lines) {
    int32_t feeds = 0, rows = 0, other_blanks = 0;
    for (const char *c = block.at; c < block.end - 1; c++) {
        feeds += c[0] == '\n';
        rows += (c[0] == '\n') & starts_number(c[1]);
        other_blanks += (c[0] == '\t') | ((c[0] == '\r') & (c[1] != '\n'));
    }
    *lines = feeds + 1;
    char start[24];
    const int length = snprintf(start, sizeof start, "\n%" PRId64 " ", rank);
    return rows == feeds && starts_number(*block.at) && block.end[-1] == '\n' && !other_blanks &&
           !span_starts(block, start + 1) && !memmem(block.at, span_length(block), start, length);
}

int rank_table_skip(struct rank_table *table, int64_t rank, struct error *err) {
    struct lines *in = table->in;
    while (in->line >= table->examined) {
        struct span block;
        int32_t lines;
        if (lines_peek_whole(in, SKIP_BYTES, &block, err) < 0) return -1;
        if (!span_length(block)) break;
        const bool skip = can_skip(block, rank, &lines);
        table->examined = in->line + lines;
        if (!skip) break;
        lines_skip(in, span_length(block));
        in->line += lines;
        table->rows += lines;
    }
    return 0;
}

int rank_table_columns(struct rank_table *table, struct rank_row *row, struct error *err) {
    struct span *rest = &table->in->rest;
    if (!span_word(rest, &row->host) || !span_word(rest, &row->cores) ||
        !span_word(rest, &row->cpus))
        return lines_error(table->in, err, "write a table with 'mapctl map --format table'",
                           "expected RANK HOST CORES CPUS");
    if (!span_word(rest, &row->gpu)) row->gpu = span_of("");
    return lines_end(table->in, err);
}

static int read_table(struct lines *in, struct mapping *mapping, struct error *err) {
    struct rank_table table = {.in = in};
    struct rank_row row;
    struct interval cores;
    int64_t rank;
    int rc;
    while ((rc = rank_table_next(&table, &rank, err)) > 0) {
        if (rank_table_columns(&table, &row, err) < 0) return -1;
        const struct host *host = mapping_host(mapping, row.host, err);
        if (!host || mapping_extent(mapping, row.cores, &cores, err) < 0 ||
            mapping_put_on(mapping, rank, host, cores, err) < 0)
            return -1;
    }
    return rc;
}

const struct placement_format table_format = {"table", .write = write_table, .launch = launch_table,
                                              .read = read_table};

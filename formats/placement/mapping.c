#include "formats/placement/mapping.h"

#include <inttypes.h>
#include <string.h>

#include "core/memory.h"
#include "formats/placement/formats.h"

enum { HEAD_BYTES = 1 << 16, HOST_NAME_BYTES = 256 };

static const struct placement_format *readable_at(size_t index) {
    const struct placement_format *format;
    for (size_t i = 0; (format = placement_format_at(i)); i++)
        if (format->read && index-- == 0) break;
    return format;
}

const char *mapping_format_name(size_t index) {
    return !index ? "auto" : readable_at(index - 1) ? readable_at(index - 1)->name : NULL;
}

/* Judges by the first line that is no comment. */
static const struct placement_format *format_of(const char *path, struct span head) {
    struct span line = {head.at, head.at}, word;
    while (span_line(&head, &line)) {
        line = span_trim(line);
        if (span_length(line) && *line.at != '#') break;
    }
    if (span_starts(line, "{")) return &json_format;
    if (span_starts(line, "rank")) return &rankfile_format;
    if (strstr(path, "MPICH_RANK_ORDER")) return &cray_format;
    struct span rest = line;
    struct interval first;
    if (span_starts(line, "#") || span_interval(&rest, &first) <= 0) return &table_format;
    span_word(&line, &word);
    return !span_length(line) && span_integer(word, &first.low) ? &list_format : &cray_format;
}

const struct host *mapping_host(const struct mapping *mapping, struct span name,
                                struct error *err) {
    const struct machine *machine = mapping->plan->machine;
    char text[HOST_NAME_BYTES];
    snprintf(text, sizeof text, "%.*s", (int)span_length(name), name.at);
    int64_t order = names_find(&machine->names, text);
    if (span_starts(name, "+n")) span_integer((struct span){name.at + 2, name.end}, &order);
    if (order < 0 && machine->host_count == 1 && span_is(name, "localhost")) order = 0;
    if (order >= 0 && order < machine->host_count)
        return &machine->hosts[mapping->host_by_order[order]];
    error_fill(err, false, mapping->in->path, mapping->in->line,
               "describe the job's machine, and name its hosts with --hosts",
               "'%.*s' is not among the machine's %d host(s), of which the first is '%s'",
               SHOWN(name), machine->host_count, machine->names.text[0]);
    return NULL;
}

int mapping_extent(const struct mapping *mapping, struct span list, struct interval *extent,
                   struct error *err) {
    struct span rest = list;
    struct interval next;
    int rc;
    *extent = (struct interval){INT64_MAX, -1};
    while ((rc = span_interval(&rest, &next)) > 0) {
        if (next.low < extent->low) extent->low = next.low;
        if (next.high > extent->high) extent->high = next.high;
    }
    if (rc == 0 && extent->high >= 0) return 0;
    return lines_error(mapping->in, err, "write numbers and ranges, as in 0-3,8",
                       "'%.*s' is not a list of cores", SHOWN(list));
}

int mapping_put(struct mapping *mapping, int64_t rank, int32_t core, struct error *err) {
    if (rank < 0 || rank >= mapping->plan->ranks)
        return lines_error(mapping->in, err, "is it another job's? --ranks N adds silent ranks",
                           "the mapping has a rank %" PRId64 ", but the graph has %d ranks", rank,
                           mapping->plan->ranks);
    if (mapping->core[rank] >= 0)
        return lines_error(mapping->in, err, "give each rank one place",
                           "rank %" PRId64 " is placed twice", rank);
    mapping->core[rank] = core;
    return 0;
}

int mapping_put_on(struct mapping *mapping, int64_t rank, const struct host *host,
                   struct interval cores, struct error *err) {
    const int32_t count = mapping->plan->machine->kinds[host->kind].core_count;
    if (cores.low < 0 || cores.high >= count)
        return lines_error(mapping->in, err, "describe the machine that the mapping was made for",
                           "rank %" PRId64 " is on core %" PRId64 ", but %s has cores 0 to %d",
                           rank, cores.high, host->name, count - 1);
    return mapping_put(mapping, rank, host->first_core + (int32_t)cores.low, err);
}

int mapping_read(struct lines *in, size_t format, const struct plan *plan, int32_t *core,
                 struct error *err) {
    const struct machine *machine = plan->machine;
    struct span head;
    if (lines_peek_whole(in, HEAD_BYTES, &head, err) < 0) return -1;
    struct mapping mapping = {in, plan, core, hosts_by_order(machine)};
    if (!mapping.host_by_order) return error_memory(err);
    for (int32_t v = 0; v < plan->ranks; v++) core[v] = -1;
    int rc =
        (format ? readable_at(format - 1) : format_of(in->path, head))->read(in, &mapping, err);
    free(mapping.host_by_order);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++)
        if (core[v] < 0)
            rc = error_at(err, in->path, 0, "is the file cut short, or another job's?",
                          "the mapping has no place for rank %d of the graph's %d", v, plan->ranks);
    return rc;
}

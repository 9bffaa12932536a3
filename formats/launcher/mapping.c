#include "formats/launcher/mapping.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/memory.h"
#include "formats/launcher/formats.h"
#include "formats/machine/syntax.h"

enum { HEAD_BYTES = 1 << 16 };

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
    struct span line = {head.at, head.at};
    while (span_line(&head, &line)) {
        line = span_trim(line);
        if (span_length(line) && *line.at != '#') break;
    }
    if (span_starts(line, "{")) return &json_format;
    if (span_starts(line, "rank")) return &rankfile_format;
    if (strstr(path, "MPICH_RANK_ORDER")) return &cray_format;
    size_t digits = 0, others = 0;
    for (const char *c = line.at; c < line.end; c++) {
        digits += is_digit(*c);
        others += !is_digit(*c) && !strchr(",- \t", *c);
    }
    if (others || !digits) return &table_format;
    return digits == span_length(line) || *line.at == '-' ? &list_format : &cray_format;
}

const struct host *mapping_host(const struct mapping *mapping, struct span name,
                                struct error *err) {
    const struct machine *machine = mapping->plan->machine;
    char text[MAX_NAME_BYTES + 1];
    snprintf(text, sizeof text, "%.*s", (int)span_length(name), name.at);
    int64_t order = names_match(&machine->names, text);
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

struct interval interval_hull(struct interval a, struct interval b) {
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

int mapping_extent(struct mapping *mapping, struct span list, struct interval *extent,
                   struct error *err) {
    if (numbers_parse(list, MAX_LISTED_CPUS, &mapping->list, err) < 0)
        return blame(err, mapping->in->path, mapping->in->line);
    *extent = (struct interval){INT64_MAX, -1};
    for (const int32_t *n = mapping->list.items; n < mapping->list.items + mapping->list.count; n++)
        *extent = interval_hull(*extent, (struct interval){*n, *n});
    return 0;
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
    struct mapping mapping = {in, plan, core, .host_by_order = hosts_by_order(machine)};
    if (!mapping.host_by_order) return error_memory(err);
    for (int32_t v = 0; v < plan->ranks; v++) core[v] = -1;
    int rc =
        (format ? readable_at(format - 1) : format_of(in->path, head))->read(in, &mapping, err);
    free(mapping.host_by_order);
    free(mapping.list.items);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++)
        if (core[v] < 0)
            rc = error_at(err, in->path, 0, "is the file cut short, or another job's?",
                          "the mapping has no place for rank %d of the graph's %d", v, plan->ranks);
    return rc;
}

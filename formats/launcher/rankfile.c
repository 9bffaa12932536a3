/* Open MPI's rankfile: "rank 3=host slot=4-7", in logical cores or logical hardware threads. */
#include <string.h>

#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"
#include "formats/machine/syntax.h"

/* Past this many characters of host and slots, version 4 aborts and 5 may bind a wrong core. */
enum { LONGEST_PLACE = 57 };

static const char *slots_of(const struct placement *placement, int32_t rank) {
    const struct id_list cores = placement_cores(placement, rank);
    const int32_t thread = placement_binding(placement, rank)->thread;
    const int32_t cpu = placement_kind(placement, rank)->cores[cores.items[0]].first_cpu + thread;
    return placement_ranges(placement, thread < 0 ? cores : (struct id_list){&cpu, 1}, ',');
}

static int write_rankfile(FILE *out, const struct placement *placement, struct error *err) {
    (void)err;
    for (int32_t v = 0; v < placement->plan->ranks && !ferror(out); v++)
        fprintf(out, "rank %d=%s slot=%s\n", v, placement_host(placement, v)->name,
                slots_of(placement, v));
    return 0;
}

static int launch_rankfile(FILE *out, struct launch *launch, struct error *err) {
    const struct plan *plan = launch->placement->plan;
    if (strchr(launch->file, ':'))
        return error_set(err, "choose another name",
                         "Open MPI 5 cannot open a rankfile with ':' in its path");
    bool dotted = false;
    for (int32_t v = 0; v < plan->ranks; v++) {
        const char *host = placement_host(launch->placement, v)->name;
        const size_t length = strlen(host) + strlen(slots_of(launch->placement, v));
        dotted |= strchr(host, '.') != NULL;
        if (length > LONGEST_PLACE)
            return error_set(
                err, "use --format table, which 'mapctl exec' binds by",
                "the host and slots of rank %d take %zu characters, but Open MPI reads "
                "only %d",
                v, length, LONGEST_PLACE);
    }
    /* Open MPI would cut the names at the first dot, where two of them may be alike. */
    if (dotted)
        fputs("OMPI_MCA_orte_keep_fqdn_hostnames=1 PRTE_MCA_prte_keep_fqdn_hostnames=1 ", out);
    fprintf(out, "mpirun -np %d --rankfile %s", plan->ranks, launch->file);
    if (plan->constraints.per_thread) fputs(" --use-hwthread-cpus", out);
    if (plan->constraints.oversubscribe)
        fprintf(out, " --oversubscribe --bind-to %s:overload-allowed",
                plan->constraints.per_thread ? "hwthread" : "core");
    else if (launch->lacks_slots)
        fputs(" --oversubscribe", out);
    if (plan->shared) fputs(MPIRUN_YIELD, out);
    return 0;
}

/* The logical cores of a package, or an empty interval. */
static struct interval package_cores(const struct host_kind *kind, int64_t package) {
    for (int l = 0; l < kind->tree.depth; l++) {
        const struct level *level = &kind->tree.level[l];
        if (strcmp(level->name, "package") == 0 && package < level->count)
            return (struct interval){level->first[package], level->first[package + 1] - 1};
    }
    return (struct interval){0, package ? -1 : kind->core_count - 1};
}

/* Past the last thread, counts on as if each further one were a core. */
static int64_t core_of_thread(const struct host_kind *kind, int64_t thread) {
    for (int32_t c = 0; c < kind->core_count; c++)
        if (thread < kind->cores[c].first_cpu + kind->cores[c].cpu_count) return c;
    return kind->core_count + thread - kind->cpu_count;
}

/* "4-7" counts across the host, "1:0-3" and "1:*" within a package. "S1" is "1:*", and the S may
 * stand in the other forms too. */
static int read_part(struct mapping *mapping, const struct host_kind *kind, struct span part,
                     struct interval *cores, struct error *err) {
    struct span rest = span_trim(part), package;
    const bool marked = take_char(&rest, 'S') || take_char(&rest, 's');
    const bool has_cores = take_until(&rest, ":", &package);
    if (marked && !has_cores) rest = span_of("*");
    if (!marked && !has_cores && span_is(package, "*")) {
        *cores = (struct interval){0, kind->core_count - 1};
        return 0;
    }
    if (!marked && !has_cores) {
        if (mapping_extent(mapping, part, cores, err) < 0) return -1;
        if (mapping->plan->constraints.per_thread)
            *cores = (struct interval){core_of_thread(kind, cores->low),
                                       core_of_thread(kind, cores->high)};
        return 0;
    }
    struct interval packages;
    if (mapping_extent(mapping, package, &packages, err) < 0) return -1;
    struct interval all = package_cores(kind, packages.low);
    if (all.low <= all.high) all.high = package_cores(kind, packages.high).high;
    if (!take_char(&rest, 'C')) take_char(&rest, 'c');
    struct interval within = {0, all.high - all.low};
    if (!span_is(rest, "*") && mapping_extent(mapping, rest, &within, err) < 0) return -1;
    *cores = (struct interval){all.low + within.low, all.low + within.high};
    if (all.low <= all.high && cores->high <= all.high) return 0;
    return lines_error(mapping->in, err, "describe the machine that the rankfile was made for",
                       "the host has no package and core '%.*s'", SHOWN(part));
}

static int read_slots(struct mapping *mapping, const struct host *host, struct span slots,
                      struct interval *cores, struct error *err) {
    const struct host_kind *kind = &mapping->plan->machine->kinds[host->kind];
    *cores = (struct interval){INT64_MAX, -1};
    for (bool more = true; more;) {
        struct span part;
        struct interval next;
        more = take_until(&slots, ";", &part);
        if (read_part(mapping, kind, part, &next, err) < 0) return -1;
        *cores = interval_hull(*cores, next);
    }
    return 0;
}

static int read_line(struct span commented, struct mapping *mapping, struct error *err) {
    struct span line, who, where, word, name;
    int64_t rank;
    take_until(&commented, "#", &line);
    if (!take_until(&line, "=", &who) || !span_word(&who, &word) || !span_is(word, "rank") ||
        !span_integer(span_trim(who), &rank) || !take_until(&line, "=", &where) ||
        !span_word(&where, &name) ||
        !(span_is(span_trim(where), "slot") || span_is(span_trim(where), "slots")))
        return lines_error(mapping->in, err, "write lines such as 'rank 3=node1 slot=4-7'",
                           "not a line of a rankfile");
    const struct host *host = mapping_host(mapping, name, err);
    struct interval cores;
    if (!host || read_slots(mapping, host, line, &cores, err) < 0) return -1;
    return mapping_put_on(mapping, rank, host, cores, err);
}

static int read_rankfile(struct lines *in, struct mapping *mapping, struct error *err) {
    int rc;
    while ((rc = lines_next_data(in, "#", err)) > 0)
        if (read_line(in->rest, mapping, err) < 0) return -1;
    return rc;
}

const struct placement_format rankfile_format = {
    "rankfile", .write = write_rankfile,
    .remark = "Open MPI 5 warns of --rankfile FILE, and prefers --map-by rankfile:file=FILE",
    .launch = launch_rankfile, .read = read_rankfile};

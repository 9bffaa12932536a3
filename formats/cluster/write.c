/* Host names need no escapes, so the text is printed directly. */
#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "formats/cluster/kind.h"
#include "formats/cluster/network.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hostlist.h"

/* Leaves the entry open for more keys. */
static void begin_entry(FILE *out, const struct host *host, const char *const *names,
                        int32_t count) {
    fputs("{names: \"", out);
    hostlist_write(out, names, count);
    fprintf(out, "\", kind: kind%d", host->kind);
    if (host->max_ranks) fprintf(out, ", ranks: %d", host->max_ranks);
}

/* In the allocation's order, with like neighbours in one entry. */
static void write_hosts(FILE *out, const struct machine *machine, struct host *sorted) {
    const char *const *names = (const char *const *)machine->names.text;
    for (int32_t h = 0; h < machine->host_count; h++)
        sorted[machine->hosts[h].order] = machine->hosts[h];
    fputs("hosts:\n", out);
    for (int32_t h = 0, end; h < machine->host_count; h = end) {
        end = h + 1;
        while (end < machine->host_count && sorted[end].kind == sorted[h].kind &&
               sorted[end].max_ranks == sorted[h].max_ranks)
            end++;
        fputs("  - ", out);
        begin_entry(out, &sorted[h], names + h, end - h);
        cluster_points_write(out, &machine->wiring.shape, sorted + h, end - h);
        fputs("}\n", out);
    }
}

/* 0 if the level is not one of switches. */
static int switch_tier(const struct tree *tree, int l) {
    const int id = l < tree->depth ? level_find(tree->level[l].name) : -1;
    return id >= 0 && level_type(id) == LEVEL_SWITCH ? level_tier(id) : 0;
}

/* The switches of one tier over some hosts. A tier that the tree dropped repeats the groups of the
 * one above, so that the levels keep their names when they are read back. */
static void write_switches(FILE *out, const struct machine *machine, const char *const *names,
                           int tier, int32_t first, int32_t last) {
    int l = 0;
    while (switch_tier(&machine->tree, l + 1) >= tier) l++;
    const struct level *level = &machine->tree.level[l];
    for (int32_t h = first, end; h <= last; h = end) {
        const int32_t group = level->group[machine->hosts[h].first_core];
        end = machine_host_of(machine, level->first[group + 1] - 1) + 1;
        fprintf(out, "%*ss%d-%d:", 2 * (switch_tier(&machine->tree, 0) - tier + 1), "", tier,
                group);
        if (tier > 1) {
            fputc('\n', out);
            write_switches(out, machine, names, tier - 1, h, end - 1);
        } else {
            fputs(" \"", out);
            hostlist_write(out, names + h, end - h);
            fputs("\"\n", out);
        }
    }
}

static int write_kinds(FILE *out, const struct machine *machine, struct error *err) {
    fputs("kinds:\n", out);
    for (int32_t k = 0; k < machine->kind_count; k++) {
        fprintf(out, "  kind%d:\n    ", k);
        if (kind_write(out, &machine->kinds[k], "\n    ", err) < 0) return -1;
        fputc('\n', out);
    }
    return 0;
}

static void write_distances(FILE *out, const struct tree *tree) {
    fputs("distances: {", out);
    for (int l = 0; l < tree->depth; l++)
        fprintf(out, "%s%s: %.15g", l ? ", " : "", tree->level[l].name, tree->level[l].distance);
    fputs("}\n", out);
}

/* The total comes first and the hosts come last, so that a file cut anywhere is noticed. */
int cluster_write(FILE *out, const struct machine *machine, struct error *err) {
    const char **names = array_new(machine->host_count, sizeof *names);
    struct host *sorted = array_new(machine->host_count, sizeof *sorted);
    int rc = names && sorted ? 0 : error_memory(err);
    if (rc == 0) {
        fprintf(out, "version: %d\ncores: %d\n", CLUSTER_VERSION, machine->tree.leaves);
        rc = write_kinds(out, machine, err);
    }
    if (rc == 0) rc = cluster_network_write(out, machine, err);
    const int tiers = switch_tier(&machine->tree, 0);
    if (rc == 0 && tiers && machine->wiring.shape.kind == WIRING_TREE) {
        for (int32_t h = 0; h < machine->host_count; h++) names[h] = machine->hosts[h].name;
        fputs("switches:\n", out);
        write_switches(out, machine, names, tiers, 0, machine->host_count - 1);
    }
    if (rc == 0) {
        write_distances(out, &machine->tree);
        write_hosts(out, machine, sorted);
    }
    free(names);
    free(sorted);
    return rc;
}

int cluster_write_line(FILE *out, const struct machine *machine, const char *path,
                       struct error *err) {
    const struct host *host = machine->hosts;
    fprintf(out, "--- {version: %d, kinds: {kind%d: {", CLUSTER_VERSION, host->kind);
    if (kind_write(out, &machine->kinds[host->kind], ", ", err) < 0) return -1;
    fputs("}}, hosts: [", out);
    begin_entry(out, host, &host->name, 1);
    if (path[0]) fprintf(out, ", path: \"%s\"", path);
    fputs("}]}\n", out);
    return 0;
}

/* The machine as an outline, with the ranks in its smallest groups of cores. For people. */
#include "core/base/members.h"
#include "formats/launcher/formats.h"

/* Opens the groups that hold `core`, from level `from` down to level `to`. */
static void write_headings(FILE *out, const struct machine *machine, int32_t core, int from,
                           int to) {
    const struct tree *tree = &machine->tree;
    const struct host *host = &machine->hosts[machine_host_of(machine, core)];
    for (int l = from; l < to; l++) {
        const struct level *level = &tree->level[l];
        fprintf(out, "\n%*s%s ", 2 * (l + 1), "", level->name);
        if (l == machine->host_level)
            fputs(host->name, out);
        else
            fprintf(out, "%d",
                    level->group[core] -
                        (l > machine->host_level ? level->group[host->first_core] : 0));
        fputc(':', out);
    }
}

static int write_tree(FILE *out, const struct placement *placement, struct error *err) {
    const struct plan *plan = placement->plan;
    const struct machine *machine = plan->machine;
    struct members by_slot;
    if (members_build(placement->slot, plan->ranks, plan->tree.leaves, &by_slot, err) < 0)
        return -1;
    /* The lowest level gets no headings, unless its groups are hosts of one core. */
    const int depth = machine->tree.depth, headed = depth - (machine->host_level < depth - 1);
    fputs("machine:", out);
    for (int32_t i = 0, before = 0; i < plan->ranks; i++) {
        const int32_t rank = by_slot.vertex[i], core = placement_binding(placement, rank)->core;
        write_headings(out, machine, core, i ? tree_parting(&machine->tree, before, core) : 0,
                       headed);
        fprintf(out, "%c%d", i && core == before ? '+' : ' ', rank);
        before = core;
    }
    fputc('\n', out);
    members_free(&by_slot);
    return 0;
}

const struct placement_format tree_format = {"tree", .write = write_tree};

#include "mpi/partition/machine.h"

#include <string.h>

#include "cli/options/machine.h"
#include "core/base/memory.h"
#include "core/score/gain.h"
#include "mpi/partition/quotient.h"

/* Fills *out on all processes with the tree that the first one has. */
static int spread_tree(const struct tree *tree, struct tree *out, struct error *err) {
    struct tree outline = *tree; /* its pointers are the first process's */
    MPI_Bcast(&outline, sizeof outline, MPI_BYTE, 0, MPI_COMM_WORLD);
    int32_t *group = array_new(outline.leaves, sizeof *group);
    int rc = world_allocated(group, err);
    out->leaves = outline.leaves;
    for (int l = 0; rc == 0 && l < outline.depth; l++) {
        const struct level *level = &outline.level[l];
        int32_t *key = world_rank() == 0 ? level->group : group;
        MPI_Bcast(key, outline.leaves, MPI_INT32_T, 0, MPI_COMM_WORLD);
        rc = world_agree(tree_add_level(out, level->name, level->distance, key, err), err);
    }
    free(group);
    return rc;
}

int spread_machine_read(const struct call *call, struct spread_machine *out, struct error *err) {
    struct machine *machine = &out->whole.machine;
    int rc = 0;
    if (world_rank() == 0) {
        struct machine_request request = call_machine_request(call, false);
        request.gather = NULL; /* that step would wait for the CPUs of this one */
        rc = machine_load(&request, &call->notes, machine, err);
    }
    if (world_agree(rc, err) < 0) return -1;
    out->by_time = world_max(world_rank() == 0 && machine_goes_by_time(machine));
    return spread_tree(&machine->tree, &out->tree, err);
}

void spread_machine_free(struct spread_machine *machine) {
    machine_free(&machine->whole.machine);
    tree_free(&machine->tree);
}

static int map_quotient(const mapctl_machine *machine, const struct spread_problem *problem,
                        const mapctl_graph *quotient, int32_t *core, long double *cost,
                        struct error *err) {
    mapctl_options options = options_default();
    mapctl_error error;
    options.search = problem->search;
    mapctl_mapping *mapping = mapctl_map(quotient, machine, &options, &error);
    if (!mapping) return error_import(&error, err);
    memcpy(core, mapctl_mapping_cores(mapping), problem->parts * sizeof *core);
    mapctl_mapping_free(mapping);
    *cost = amount_value(machine_cost(&machine->machine, &quotient->input.graph, core));
    return 0;
}

int spread_machine_place(const struct spread_machine *machine, const struct spread_problem *problem,
                         int32_t *cluster, long double *cost, struct error *err) {
    mapctl_graph quotient = {0};
    int32_t *core = array_new(problem->parts, sizeof *core);
    int rc = world_allocated(core, err);
    if (rc == 0) rc = quotient_graph(problem, cluster, &quotient.input.graph, err);
    if (rc == 0 && world_rank() == 0)
        rc = map_quotient(&machine->whole, problem, &quotient, core, cost, err);
    rc = world_agree(rc, err);
    if (rc == 0) {
        MPI_Bcast(core, problem->parts, MPI_INT32_T, 0, MPI_COMM_WORLD);
        for (int32_t v = 0; v < problem->slice->with_ghosts; v++) cluster[v] = core[cluster[v]];
    }
    graph_free(&quotient.input.graph);
    free(core);
    return rc;
}

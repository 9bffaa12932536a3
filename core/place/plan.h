/* The places that a job's ranks may take on a machine under constraints, as a tree of slots. */
#ifndef MAPCTL_CORE_PLACE_PLAN_H
#define MAPCTL_CORE_PLACE_PLAN_H

#include "core/machine/machine.h"
#include "core/map/map.h"
#include "core/place/bindings.h"

/* A rank of a job with needs. */
struct tailored {
    int32_t cores, gpus;
    int32_t default_slot;
};

/* Borrows the machine and owns the rest; {0} may be freed. */
struct plan {
    const struct machine *machine;
    struct constraints constraints;
    int32_t ranks;
    struct tree tree;         /* at least `ranks` slots, of which any may be taken */
    int host_level;           /* of `tree`, as in struct map_problem */
    struct binding *bindings; /* one per slot, by ascending core */
    bool shared;              /* some bindings are on the same CPUs */
    int32_t *cores;           /* a run of ascending logical cores for each binding */

    /* By rank; NULL without needs. With them, each slot is cut for one rank, and its run of cores
     * is followed by one of GPUs. The slots of different mappings overlap. */
    struct tailored *tailored;
};

/* Fails with the numbers that clash when the ranks do not fit. */
int plan_build(const struct machine *machine, const struct constraints *constraints, int32_t ranks,
               const struct notes *notes, struct plan *out, struct error *err);
void plan_free(struct plan *plan);

/* For those who fill in a plan's `count` bindings themselves: sets `tree` and `host_level`. */
int plan_build_tree(struct plan *plan, int32_t count, struct error *err);

static inline int32_t plan_cores_of(const struct plan *plan, int32_t rank) {
    return plan->tailored ? plan->tailored[rank].cores : plan->constraints.cores_per_rank;
}

static inline int32_t plan_host_of(const struct plan *plan, int32_t slot) {
    return machine_host_of(plan->machine, plan->bindings[slot].core);
}

/* The slot after the last one on the host of `slot`. */
static inline int32_t plan_host_end(const struct plan *plan, int32_t slot) {
    if (plan->host_level < 0) return plan->tree.leaves;
    const struct level *hosts = &plan->tree.level[plan->host_level];
    return hosts->first[hosts->group[slot] + 1];
}

/* The index of the allocation's first host, second host, ..., for free(); NULL without memory. */
int32_t *hosts_by_order(const struct machine *machine);

/* The first `ranks` slots in the order in which a launcher fills them: host after host, as the
 * allocation lists them. */
int plan_block_order(const struct plan *plan, int32_t *slot, struct error *err);

/* The order of srun and Open MPI: the hosts of the block order, and on each host a package for
 * each rank in turn. It may use cores that are in no slot, so core[v] is a leaf of the machine's
 * tree: the rank's first core. */
int plan_cyclic_order(const struct plan *plan, int32_t *core, struct error *err);

/* These give every rank v a slot[v] of the plan's tree, so tree_cost(&plan->tree, graph, slot) is
 * the cost, and plan->bindings[slot[v]].core the rank's core. Where cores are shared by load,
 * several ranks may have one slot. */
int plan_default_order(const struct plan *plan, const struct graph *graph, int32_t *slot,
                       struct error *err);
/* Runs a baseline strategy over the hosts in the allocation's order. */
int plan_run_baseline(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err);
/* The plan stands in for the problem's `tree` and `host_level`. It must have no needs. */
int plan_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err);
/* The same for any plan. One with needs gets new slots, and the old numbers mean nothing. */
int plan_place(struct plan *plan, const struct strategy *strategy,
               const struct map_problem *problem, int32_t *slot, struct error *err);

/* Where a baseline strategy puts the ranks of any plan, as leaves of the machine's tree. NULL
 * stands for the default order. */
int plan_baseline_cores(const struct plan *plan, const struct strategy *strategy,
                        const struct graph *graph, int32_t *core, struct error *err);

#endif

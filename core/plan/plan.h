/* The places that a job's ranks may take on a machine under constraints, as a tree of slots. */
#ifndef MAPCTL_CORE_PLAN_PLAN_H
#define MAPCTL_CORE_PLAN_PLAN_H

#include "core/machine/machine.h"
#include "core/map/map.h"
#include "core/plan/constraints.h"

/* The place of one rank. Seats with the same `core` and `thread` share their CPUs. */
struct seat {
    int32_t core;   /* its first core, as a slot of the machine's tree: distances count from here */
    int32_t cores;  /* where all its logical cores begin in the plan's `cores` */
    int16_t thread; /* which hardware thread of the core; -1 for all */
    int16_t gpu;    /* of its host; -1 for none */
    int32_t tier;   /* seats of a lower tier are taken first */
};

/* Borrows the machine and owns the rest; {0} may be freed. */
struct plan {
    const struct machine *machine;
    struct constraints constraints;
    int32_t ranks;
    struct tree tree;   /* at least `ranks` slots, of which any may be taken */
    int host_level;     /* of `tree`, as in struct map_problem */
    struct seat *seats; /* one per slot, by ascending core */
    int32_t *cores;     /* runs of cores_per_rank ascending logical cores */
};

/* Fails with the numbers that clash when the ranks do not fit. */
int plan_build(const struct machine *machine, const struct constraints *constraints, int32_t ranks,
               const struct notes *notes, struct plan *out, struct error *err);
void plan_free(struct plan *plan);

/* These give every rank v a slot[v] of the plan's tree, so tree_cost(&plan->tree, graph, slot) is
 * the cost, and plan->seats[slot[v]].core the rank's core. Where cores are shared by load, several
 * ranks may have one slot. */
int plan_default_order(const struct plan *plan, const struct graph *graph, int32_t *slot,
                       struct error *err);
/* The plan stands in for the problem's `tree` and `host_level`. */
int plan_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err);

#endif

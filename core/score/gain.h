/* What one mapping gains over the launchers' own orders: the few figures of `map`'s summary. */
#ifndef MAPCTL_CORE_SCORE_GAIN_H
#define MAPCTL_CORE_SCORE_GAIN_H

#include "core/network/prediction.h"
#include "core/place/plan.h"

/* Differences below this share count as none. */
#define NEGLIGIBLE 0.01

static inline bool clearly_below(long double a, long double b) {
    return a < (1 - NEGLIGIBLE) * b;
}

/* Whether mappings are judged by their predicted time before their cost. */
static inline bool machine_goes_by_time(const struct machine *machine) {
    return machine->wiring.shape.kind != WIRING_TREE || machine_has_bandwidth(machine);
}

/* {0} may be freed. */
struct gain {
    struct amount cost, default_cost;
    struct amount cyclic_cost;       /* counted only if the default order is about as cheap */
    struct prediction mapped, usual; /* only if the machine goes by time */
};

/* core[v] is rank v's first core. Call gain_free() either way. */
int gain_measure(const struct plan *plan, const struct graph *graph, const int32_t *core,
                 int threads, struct gain *out, struct error *err);
void gain_free(struct gain *gain);

/* Of a recorded run, in seconds; 0 where it is not known. */
struct job_time {
    double wall, in_mpi;
};

/* What a run would save whose communication is predicted to fall from `before` to `after`. A
 * prediction above the measured time in MPI is scaled down to that. */
double seconds_saved(struct job_time job, double before, double after);

#endif

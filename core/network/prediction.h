/* What a mapping costs on a machine's network, and how long its communication takes. Throughout,
 * core[v] is rank v's first core, as a leaf of the machine's tree. */
#ifndef MAPCTL_CORE_NETWORK_PREDICTION_H
#define MAPCTL_CORE_NETWORK_PREDICTION_H

#include "core/network/routes.h"

/* The sum over pairs of weight x distance. It is tree_cost(), except that on a torus or mesh the
 * distance between hosts is multiplied by their hops. */
struct amount machine_cost(const struct machine *machine, const struct graph *graph,
                           const int32_t *core);

/* The distance in that sum between two cores. */
double machine_distance(const struct machine *machine, int32_t a, int32_t b);

/* Owns its arrays; {0} may be freed. */
struct prediction {
    /* Unless machine_has_bandwidth(), these and `busy` are in units of weight, not in seconds. */
    double seconds;
    int32_t limit; /* the link that sets that time, for link_name(); -1 if no traffic takes any */
    int32_t links; /* of the machine, used or not: they are numbered alike for every mapping */
    double *bytes; /* by link: what it carries */
    double *busy;  /* by link: how long that takes it */
};

/* mapctl-network(5) describes the model. */
int predict(const struct machine *machine, const struct graph *graph, const int32_t *core,
            struct prediction *out, struct error *err);

/* The same with routes at hand. */
int predict_on(const struct routes *routes, const struct graph *graph, const int32_t *core,
               struct prediction *out, struct error *err);
void prediction_free(struct prediction *prediction);

/* What one rank sends to another, and what that asks of the links on its way. */
struct flow {
    double bytes;
    double work;  /* the bytes, the protocol's overhead, and the receipts for the opposite flow */
    double waits; /* how many times it pays its route's latency */
};

/* The flow from v along one of its edges, and the flow back. Unless `timed`, weights are not taken
 * for bytes, and the work is the weight alone. */
void flows_of(const struct graph *graph, int32_t v, size_t edge, bool timed, struct flow flow[2]);

#endif

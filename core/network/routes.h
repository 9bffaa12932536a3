/* A machine's links, and which of them the traffic between two hosts takes. A link is one direction
 * of a cable, or of several that share their load evenly. */
#ifndef MAPCTL_CORE_NETWORK_ROUTES_H
#define MAPCTL_CORE_NETWORK_ROUTES_H

#include "core/machine/machine.h"

/* Whether the bandwidths are known. Otherwise links count as equally fast. */
bool machine_has_bandwidth(const struct machine *machine);

/* Says where a link leads from and to: "n03 -> its switch", "(3,0,7) -> (4,0,7)". */
struct link_name {
    char text[2 * MAX_NAME_BYTES + 96];
};
struct link_name link_name(const struct machine *machine, int32_t link);

/* Borrows the machine and owns the rest; {0} may be freed. No thread changes it. */
struct routes {
    const struct machine *machine;
    int32_t links;
    double *pace;    /* by link: seconds a byte; 0 if it never limits */
    double *latency; /* by link */
    /* The network's own links come first. Then each group of a level of the tree has a link up and
     * one down, from first_link[level] on, unless that is -1. */
    int32_t first_link[MAX_LEVELS];
    int32_t longest;     /* the most steps of a route */
    int32_t *coordinate; /* by host and axis, where the network has a shape */
    /* Of a fabric without tables: all switches' hops to each switch that a host hangs on. */
    uint16_t *hops;
    int32_t *hops_row; /* by switch */
};

int routes_build(const struct machine *machine, struct routes *out, struct error *err);
void routes_free(struct routes *routes);

/* A route that forks has a step for each link, with the share of the traffic that takes it. */
struct step {
    int32_t link;
    float share;
};

/* Space for one route at a time; {0} may be freed. */
struct route {
    struct step *steps;
    int32_t count;
    float *inflow; /* by switch of a fabric; zero between calls */
    int32_t *queue;
};

/* Returns false when memory runs out. Free it either way. */
bool route_new(const struct routes *routes, struct route *out);
void route_free(struct route *route);

/* From one of the machine's hosts to another. */
void route_between_hosts(const struct routes *routes, int32_t from, int32_t to,
                         struct route *route);

/* From one core to another of the same host, over the levels that were given a speed. */
void route_inside_host(const struct routes *routes, int32_t from, int32_t to, struct route *route);

#endif

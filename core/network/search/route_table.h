/* The routes between the hosts of a search, with each step in units of time. A small job has them
 * all at hand; a large one finds each when it is needed. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_ROUTE_TABLE_H
#define MAPCTL_CORE_NETWORK_SEARCH_ROUTE_TABLE_H

#include "core/network/routes.h"

/* Borrows the first two; {0} may be freed. */
struct route_table {
    const struct routes *routes;
    const int32_t *host; /* of each site, in the machine */
    int32_t count;
    double unit;        /* the pace of the slowest link */
    int32_t uplinks;    /* so many first links are those of a tree's switches */
    uint32_t *start;    /* by pair of sites, and one more; NULL if there is no table */
    struct step *steps; /* each share is multiplied by its link's pace, over `unit` */
};

/* Returns false when memory runs out. Free it either way. */
bool route_table_build(const struct routes *routes, const int32_t *host, int32_t count,
                       struct route_table *out);
void route_table_free(struct route_table *table);

/* Finds the route between two different sites, whether or not there is a table. */
void route_table_find(const struct route_table *table, int32_t from, int32_t to,
                      struct route *route);

#endif

/* Places ranks where the tree does not tell enough: on a torus or mesh, or for the least time. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_SEARCH_H
#define MAPCTL_CORE_NETWORK_SEARCH_SEARCH_H

#include "core/place/plan.h"

/* Whether the problem is one for network_map(), and not just for map_ranks(). */
bool network_matters(const struct machine *machine, const struct map_problem *problem);

/* map_ranks() on the machine's network, for a problem on the plan's tree and a strategy that is no
 * baseline. The strategy forms the hosts' groups of ranks, and maps inside
 * the hosts. Unless there are clusters, the default order is kept where nothing is better. */
int network_map(const struct plan *plan, const struct strategy *strategy,
                const struct map_problem *problem, int32_t *slot, struct error *err);

/* Moves the ranks of each host together, to a host of the same `sort`, which has a number for each
 * of the machine's hosts. host[v] is rank v's host, and gets no worse. Of the problem it minds only
 * the graph, the search, and whether the objective is time. */
int network_move_groups(const struct machine *machine, const struct map_problem *problem,
                        const int32_t *sort, int32_t *host, struct error *err);

/* The same for ranks in a plan's slots, where several may share one. They keep their places inside
 * the hosts. */
int network_move_hosts(const struct plan *plan, const struct map_problem *problem, int32_t *slot,
                       struct error *err);

#endif

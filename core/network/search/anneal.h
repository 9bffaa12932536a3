/* Simulated annealing of a board that is not yet filled. Both leave their result in board->site; it
 * may be worse than the start. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_ANNEAL_H
#define MAPCTL_CORE_NETWORK_SEARCH_ANNEAL_H

#include "core/network/search/board.h"
#include "core/network/search/cooling.h"
#include "core/network/search/route_table.h"

/* Lowers the sum of traffic x hops on a torus or mesh. */
bool anneal_hops(struct board board, const struct shape *shape, struct schedule schedule,
                 const struct search *search, struct rng *rng);

/* Lowers the time of the busiest links. The sites are the table's hosts. */
bool anneal_links(struct board board, const struct route_table *table, struct schedule schedule,
                  const struct search *search, struct rng *rng);

#endif

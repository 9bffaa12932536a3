/* Which way the traffic of an input goes. */
#ifndef MAPCTL_CORE_NETWORK_DIRECTIONS_H
#define MAPCTL_CORE_NETWORK_DIRECTIONS_H

#include "core/graph/graph.h"

/* Fills graph->sent from the entries that the graph was built of, unless it has that already or
 * they tell no directions. They tell none if no pair has an entry each way, as a list of undirected
 * edges looks the same, or if all pairs send as much each way. */
int graph_add_directions(const struct entries *entries, struct graph *graph, struct error *err);

/* The place of the edge from one vertex to another, which must be there. */
size_t graph_edge(const struct graph *graph, int32_t from, int32_t to);

#endif

/* The traffic that the search works on: between items, which are ranks or groups of them. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_TRAFFIC_H
#define MAPCTL_CORE_NETWORK_SEARCH_TRAFFIC_H

#include "core/graph/graph.h"

/* In units that make the heaviest flow between two ranks 1. */
struct partner {
    int32_t item;
    float out, in;
};

/* Each pair is stored from both ends. Owns its arrays; {0} may be freed. Throughout this folder, a
 * function that returns false has run out of memory, and its result has to be freed either way. */
struct traffic {
    int32_t items;
    size_t *start;
    struct partner *partners;
};

/* `timed` is as in flows_of(). */
bool traffic_of_ranks(const struct graph *graph, bool timed, struct traffic *out);

/* One item for each label. */
bool traffic_contract(const struct traffic *traffic, const int32_t *label, int32_t labels,
                      struct traffic *out);

void traffic_free(struct traffic *traffic);

#endif

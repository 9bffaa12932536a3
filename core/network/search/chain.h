/* One try at finding each rank a host: a series of annealings, first of whole groups of ranks and
 * then of single ones. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_CHAIN_H
#define MAPCTL_CORE_NETWORK_SEARCH_CHAIN_H

#include "core/network/search/anneal.h"

/* What all tries share. The sites are the hosts that ranks may go to. */
struct network_problem {
    const struct machine *machine;
    const struct graph *graph;
    const struct shape *shape;
    const struct search *search;
    const int32_t *host; /* by site: which of the machine's it is */
    const int32_t *room; /* by site: its slots */
    /* Ranks that start on one host stay together. `room` then is a site's sort, and they go only to
     * one of the same. */
    bool whole_groups;
    bool by_time; /* else by hops */

    struct traffic ranks;
    struct sites sites;
    int32_t *first_slot;  /* by site, and one more */
    struct routes routes; /* these two if by time */
    struct route_table table;
};

enum measure { BY_HOPS, BY_LINKS };

struct chain {
    enum measure measure;
    bool afresh; /* the start only tells which ranks belong together, not where */
    double work;
};

/* Turns each rank's site into a better one, as a rule. */
bool chain_run(const struct network_problem *problem, struct chain chain, struct rng *rng,
               int32_t *site);

#endif

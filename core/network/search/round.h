/* One round of the search for each rank's host: several candidates, and the best of them. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_ROUND_H
#define MAPCTL_CORE_NETWORK_SEARCH_ROUND_H

#include "core/network/search/chain.h"

/* Improves the sites that a grouping gave the ranks. `earlier` is the result of the rounds before,
 * or NULL; the result is no worse, but only a strong search builds on it. */
int round_run(const struct network_problem *problem, const int32_t *earlier, int32_t *site,
              struct error *err);

/* 1 if the first sites are clearly better than the second, else 0, or -1. */
int sites_beat(const struct network_problem *problem, const int32_t *a, const int32_t *b,
               struct error *err);

#endif

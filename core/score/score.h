/* Where one mapping's traffic goes. */
#ifndef MAPCTL_CORE_SCORE_SCORE_H
#define MAPCTL_CORE_SCORE_SCORE_H

#include "core/network/prediction.h"

/* Owns its arrays; {0} may be freed. */
struct score {
    const char *name; /* borrowed */
    int32_t *core;    /* each rank's first, as a leaf of the machine's tree */
    struct amount cost;
    struct amount traffic[MAX_LEVELS + 1]; /* as tree_traffic() gives it */
    struct amount *host_traffic;           /* by host: the pairs that have just one rank on it */
    int32_t busiest_host;                  /* the first with the most */
    struct prediction prediction;
};

/* Fills the rest of a score whose `core` is set. */
int score_measure(struct score *score, const struct graph *graph, const struct machine *machine,
                  struct error *err);
void score_free(struct score *score);

static inline struct amount score_busiest(const struct score *score) {
    return score->host_traffic[score->busiest_host];
}

/* The traffic between the groups of a level: what parts there or higher up. */
struct amount score_crossing(const struct score *score, int level);

#endif

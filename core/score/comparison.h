/* Some mappings of one job beside the launchers' own orders, and what follows from that. */
#ifndef MAPCTL_CORE_SCORE_COMPARISON_H
#define MAPCTL_CORE_SCORE_COMPARISON_H

#include "core/score/gain.h"
#include "core/score/score.h"

enum verdict {
    VERDICT_FASTER, /* the best mapping is predicted to take less time than the default order */
    VERDICT_SLOWER, /* more time; the others apply where time does not decide */
    VERDICT_GAIN,   /* the best mapping is cheaper than the default order */
    VERDICT_GAIN_OVER_CYCLIC, /* it is not, but it is cheaper than the cyclic order */
    VERDICT_LESS_BUSY,        /* neither, but its busiest host has less traffic */
    VERDICT_NO_GAIN,          /* the default order is as good */
    VERDICT_WORSE,            /* the default order is cheaper */
    VERDICT_NEAR_BOUND,       /* the default order is provably as good as any mapping */
    VERDICT_UNIFORM, /* all pairs weigh the same, so the order of the ranks does not matter */
    VERDICT_NO_TRAFFIC,
};

/* These follow the given mappings in `scores`. */
enum baseline { BASELINE_DEFAULT, BASELINE_ROUND_ROBIN, BASELINE_CYCLIC, BASELINES };

/* Borrows the graph and the machine and owns `scores`; {0} may be freed. */
struct comparison {
    const struct graph *graph;
    const struct machine *machine;
    struct score *scores;
    int given; /* at least 1 */
    int shown; /* all scores, but for a cyclic order that is the default order */

    struct amount total; /* the weight of all pairs */
    bool in_bytes;       /* the weights are known to be bytes */
    struct amount bound; /* on the cost of any mapping that fits the room */
    int best; /* of the given mappings: the first of the quickest, else of the cheapest */
    enum verdict verdict;
    struct job_time job; /* for the caller to fill */
};

/* `cores` holds the given mappings one after another; their names are left to the caller. The room
 * of a level is the most of the plan's bindings, or of any score's ranks, that lie in one of its
 * groups. Call comparison_free() either way. */
int comparison_build(const struct graph *graph, const struct plan *plan, const int32_t *cores,
                     int given, int threads, struct comparison *out, struct error *err);
void comparison_free(struct comparison *comparison);

static inline const struct score *comparison_default(const struct comparison *comparison) {
    return &comparison->scores[comparison->given + BASELINE_DEFAULT];
}

static inline const struct score *comparison_cyclic(const struct comparison *comparison) {
    return &comparison->scores[comparison->given + BASELINE_CYCLIC];
}

/* part / whole; 0 when the whole is. */
double amount_share(struct amount part, struct amount whole);

#endif

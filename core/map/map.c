/* Chooses the search that a problem calls for. Nothing else in core/map calls back into it. */
#include "core/map/map.h"

#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/map/align.h"
#include "core/map/bottleneck/bottleneck.h"
#include "core/map/clusters/clusters.h"
#include "core/map/pieces.h"
#include "core/map/rounds.h"
#include "core/map/strategies.h"

static const struct strategy strategies[] = {
    {"auto", "the cheapest mapping that the others lead to", map_auto, .randomised = true,
     .exact_up_to = EXACT_RANKS},
    {"multisection", "cuts the ranks from the top of the machine down", map_multisection,
     .randomised = true},
    {"treematch", "groups ranks from the cores up, by TreeMatch's method", .run = map_treematch},
    {"grid", "finds a Cartesian grid in the traffic and tiles it", map_grid,
     .run_on_pieces = map_auto},
    {"packed", "rank i on the i-th core", map_packed, .baseline = true},
    {"round-robin", "ranks dealt to the hosts in turn", map_round_robin, .baseline = true},
};

const struct strategy *strategy_at(size_t index) {
    return index < COUNT_OF(strategies) ? &strategies[index] : NULL;
}

/* The work that a strong effort adds goes to the busiest host, not to the cost. */
static int lower_bottleneck(const struct strategy *strategy, const struct map_problem *problem,
                            int32_t *slot, struct error *err) {
    bool settled = false;
    struct map_problem first = *problem;
    first.settled = &settled;
    if (first.search.effort == EFFORT_STRONG) first.search.effort = EFFORT_DEFAULT;
    if (map_by_cost_in_rounds(strategy, &first, slot, err) < 0) return -1;
    return map_bottleneck(problem, settled, slot, err);
}

int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err) {
    if (strategy->baseline) return strategy->run(problem, slot, err);
    const bool bottleneck = problem->objective == OBJECTIVE_BOTTLENECK;
    if (problem->cluster && bottleneck)
        return error_usage(
            err, "map the graph itself, or keep the default objective",
            "the objective bottleneck would split the clusters of a clusters stream");
    int rc;
    if (problem->cluster)
        rc = map_clusters(strategy, problem, slot, err);
    else if (bottleneck && problem->host_level >= 0)
        rc = lower_bottleneck(strategy, problem, slot, err);
    else
        rc = map_by_cost_in_rounds(strategy, problem, slot, err);
    if (rc < 0 || align_with_default(problem, slot, err) < 0) return -1;
    INVARIANT(map_is_valid(problem, slot));
    return 0;
}

struct within_hosts {
    const struct strategy *strategy;
    struct members ranks, slots; /* by host */
};

static int within_hosts_round(const void *context, const struct map_problem *problem, int32_t *slot,
                              struct error *err) {
    const struct within_hosts *job = context;
    const int32_t hosts = problem->tree->level[problem->host_level].count;
    if (map_pieces(job->strategy, problem, &job->ranks, &job->slots, hosts, slot, err) < 0)
        return -1;
    if (problem->best) map_keep_cheaper(problem, problem->best, slot);
    return 0;
}

int map_within_hosts(const struct strategy *strategy, const struct map_problem *problem,
                     int32_t *slot, struct error *err) {
    if (problem->host_level < 0) return map_ranks(strategy, problem, slot, err);
    const struct level *hosts = &problem->tree->level[problem->host_level];
    const int32_t n = problem->graph->n;
    struct within_hosts job = {.strategy = strategy};
    int32_t *host = array_new(n, sizeof *host);
    for (int32_t v = 0; host && v < n; v++) host[v] = hosts->group[slot[v]];
    const bool ok = host && members_sort(host, n, hosts->count, &job.ranks) &&
                    members_sort(hosts->group, problem->tree->leaves, hosts->count, &job.slots);
    int rc = ok ? 0 : error_memory(err);
    if (rc == 0)
        rc = strategy->randomised ? map_in_rounds(problem, within_hosts_round, &job, slot, err)
                                  : within_hosts_round(&job, problem, slot, err);
    members_free(&job.ranks);
    members_free(&job.slots);
    free(host);
    return rc;
}

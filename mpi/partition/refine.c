/* Rounds of refinement. In each, the clusters form new groups, one to a process, and each process
 * gets the band of vertices along those borders within its group that no process has seen yet. */
#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "mpi/partition/band.h"
#include "mpi/partition/groups.h"
#include "mpi/partition/quotient.h"

/* A mesh has few new borders left after two rounds. `hops` is half the width of a band, and the
 * rounds end once one gains less than `least_gain` of the cost. */
static const struct {
    int32_t rounds, hops;
    double least_gain;
} efforts[] = {
    [EFFORT_FAST] = {2, 2, 0.003}, [EFFORT_DEFAULT] = {4, 4, 0.003}, [EFFORT_STRONG] = {12, 10, 0}};

/* In a social graph the bands hold nearly everything, and a round would cost as much as cutting the
 * pieces did. Bands with more than this part of the graph get only a fast search by default. */
static const double wide_bands = 0.4;

struct refiner {
    struct spread_problem problem; /* with the search of this round */
    struct groups groups;
    int32_t *cluster, *before; /* by index */
    int32_t *holder;           /* by index: the process whose band has it, or NOWHERE */
    int32_t *layer;            /* the own vertices that the band would grow by */
    int64_t *held, *wanted;    /* by process: the bulk of its band, and of its layer */
    bool *half_done;           /* by process: its band had no room for all of its borders */
    struct tally tally;
};

static bool is_on_new_border(const struct refiner *refiner, int32_t v) {
    const struct slice *slice = refiner->problem.slice;
    const int32_t *group = groups_now(&refiner->groups), own = refiner->cluster[v];
    for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++) {
        const int32_t other = refiner->cluster[slice->to[e]];
        if (other != own && group[other] == group[own] &&
            border_is_new(&refiner->groups, own, other))
            return true;
    }
    return false;
}

static bool is_beside_band(const struct refiner *refiner, int32_t v) {
    const struct slice *slice = refiner->problem.slice;
    const int32_t group = groups_now(&refiner->groups)[refiner->cluster[v]];
    for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++)
        if (refiner->holder[slice->to[e]] == group) return true;
    return false;
}

/* Adds the vertices on the borders, or those beside the band. A band that has no room for all of
 * them takes each by chance. */
static void add_layer(struct refiner *refiner, bool first, struct rng *rng) {
    const struct slice *slice = refiner->problem.slice;
    const int32_t *group = groups_now(&refiner->groups), processes = world_size();
    const int64_t limit = slice_bulk_limit(slice);
    int32_t count = 0;
    memset(refiner->wanted, 0, processes * sizeof *refiner->wanted);
    for (int32_t v = 0; v < slice->count; v++) {
        if (refiner->holder[v] != NOWHERE) continue;
        if (first ? !is_on_new_border(refiner, v) : !is_beside_band(refiner, v)) continue;
        refiner->layer[count++] = v;
        refiner->wanted[group[refiner->cluster[v]]] += slice_bulk(slice, v);
    }
    world_sum_each(refiner->wanted, processes);
    for (int32_t i = 0; i < count; i++) {
        const int32_t v = refiner->layer[i], g = group[refiner->cluster[v]];
        if (rng_unit(rng) * (double)refiner->wanted[g] < (double)(limit - refiner->held[g]))
            refiner->holder[v] = g;
    }
    for (int32_t g = 0; g < processes; g++) {
        refiner->held[g] += refiner->wanted[g];
        if (first) refiner->half_done[g] = refiner->held[g] > limit;
    }
    slice_update_ghosts(slice, refiner->holder);
}

static void lay_bands(struct refiner *refiner) {
    const struct search *search = &refiner->problem.search;
    struct rng rng = rng_stream(search->seed, (uint64_t)world_rank());
    for (int32_t v = 0; v < refiner->problem.slice->with_ghosts; v++) refiner->holder[v] = NOWHERE;
    memset(refiner->held, 0, world_size() * sizeof *refiner->held);
    for (int32_t hop = 0; hop < efforts[search->effort].hops; hop++)
        add_layer(refiner, hop == 0, &rng);
}

static double part_in_bands(const struct refiner *refiner) {
    const struct slice *slice = refiner->problem.slice;
    int64_t held = 0;
    for (int g = 0; g < world_size(); g++) held += refiner->held[g];
    return (double)held / (double)(slice->n + slice->arcs);
}

static int refine_bands(struct refiner *refiner, struct error *err) {
    const struct spread_problem *problem = &refiner->problem;
    int32_t *group = groups_now(&refiner->groups);
    struct piece band;
    lay_bands(refiner);
    if (problem->search.effort == EFFORT_DEFAULT && part_in_bands(refiner) > wide_bands)
        refiner->problem.search.effort = EFFORT_FAST;
    slice_tally(problem->slice, refiner->cluster, problem->parts, refiner->tally.load,
                refiner->tally.size);
    int rc = piece_gather(problem->slice, refiner->holder, refiner->cluster, &band, err);
    if (rc == 0) rc = world_agree(band_refine(problem, group, refiner->tally, &band, err), err);
    if (rc == 0) rc = piece_return(problem->slice, refiner->holder, &band, refiner->cluster, err);
    piece_free(&band);
    if (rc < 0) return -1;
    slice_update_ghosts(problem->slice, refiner->cluster);
    for (int32_t c = 0; c < problem->parts; c++)
        if (refiner->half_done[group[c]]) group[c] = NOWHERE;
    return 0;
}

/* On a machine, moves of two groups that each gain may lose together. Such a round is undone. */
static int run_rounds(const struct spread_problem *whole, struct refiner *refiner, int32_t rounds,
                      struct error *err) {
    struct spread_problem *problem = &refiner->problem;
    const size_t bytes = problem->slice->with_ghosts * sizeof *refiner->cluster;
    long double cost = spread_cost(problem, refiner->cluster).cost;
    while (++refiner->groups.round <= rounds) {
        struct deadline deadline;
        problem->search =
            spread_search(whole, 1.0 / (rounds + 1 - refiner->groups.round), &deadline);
        problem->search.seed += (uint64_t)refiner->groups.round;
        if (world_max(search_expired(&problem->search))) break;
        const int chosen = groups_choose(problem, refiner->cluster, &refiner->groups, err);
        if (chosen <= 0) return chosen;
        memcpy(refiner->before, refiner->cluster, bytes);
        if (refine_bands(refiner, err) < 0) return -1;
        const long double after = spread_cost(problem, refiner->cluster).cost;
        if (after > cost) memcpy(refiner->cluster, refiner->before, bytes);
        if (cost - after < efforts[whole->search.effort].least_gain * cost) break;
        cost = after;
    }
    return 0;
}

int refine_borders(const struct spread_problem *problem, const struct pieces *pieces,
                   int32_t *cluster, struct error *err) {
    if (pieces->count == 1) return 0;
    const size_t parts = (size_t)problem->parts, processes = (size_t)world_size();
    const int32_t rounds = efforts[problem->search.effort].rounds;
    struct refiner refiner = {
        .problem = *problem,
        .groups = {problem->parts, 0, array_new((rounds + 1) * parts, sizeof(int32_t))},
        .cluster = cluster,
        .before = slice_labels(problem->slice),
        .holder = slice_labels(problem->slice),
        .layer = array_new(problem->slice->count, sizeof *refiner.layer),
        .held = array_new(processes, sizeof *refiner.held),
        .wanted = array_new(processes, sizeof *refiner.wanted),
        .half_done = array_new(processes, sizeof *refiner.half_done),
        .tally = {array_new(parts, sizeof(int64_t)), array_new(parts, sizeof(int64_t))}};
    void *const arrays[] = {refiner.groups.of, refiner.before,     refiner.holder,
                            refiner.layer,     refiner.held,       refiner.wanted,
                            refiner.half_done, refiner.tally.load, refiner.tally.size};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(arrays); i++) ok = ok && arrays[i];
    int rc = world_allocated(ok, err);
    for (int32_t i = 0; rc == 0 && i < pieces->count; i++)
        for (int32_t c = pieces->first[i]; c < pieces->first[i + 1]; c++) refiner.groups.of[c] = i;
    if (rc == 0) rc = run_rounds(problem, &refiner, rounds, err);
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return rc;
}

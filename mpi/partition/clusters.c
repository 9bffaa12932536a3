#include "mpi/partition/clusters.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/partition/load_bounds.h"
#include "core/partition/metrics.h"
#include "mpi/partition/balance.h"
#include "mpi/partition/piece.h"

/* An upper bound alone would let a few of many clusters shrink to one vertex. As in plain mapctl,
 * they should fall only so many times as far below their share as they may rise above it. */
enum { UNDERFILL = 5 };

/* Of a time limit. The rest is for the rounds of refinement. */
static const double time_for_pieces = 0.6;

/* Arrays by cluster, which serve for the pieces too. */
struct scratch {
    int64_t *least, *most, *load;
};

struct search spread_search(const struct spread_problem *problem, double part,
                            struct deadline *deadline) {
    struct search search = problem->search;
    if (problem->time_limit == 0) return search;
    const double left = fmax(problem->end - clock_seconds(), DBL_MIN);
    search =
        deadline_begin(&(mapctl_options){.search = search, .time_limit = part * left}, deadline);
    deadline->asked = &problem->search;
    return search;
}

static int refuse_heavy_vertex(const struct spread_problem *problem, struct error *err) {
    const struct slice *slice = problem->slice;
    for (int32_t v = 0; v < slice->count; v++)
        if (slice_load(slice, v) > problem->most)
            return error_set(err, "raise --imbalance, or make fewer clusters",
                             "vertex %" PRId64 " weighs %" PRId64
                             ", but a cluster may hold only %" PRId64,
                             slice->first[world_rank()] + v, slice_load(slice, v), problem->most);
    return 0;
}

/* The bounds are the library's own, for one vertex that has the whole load. */
static int find_bounds(struct spread_problem *problem, struct error *err) {
    int64_t total = problem->slice->total_load;
    if (problem->parts > problem->slice->n)
        return error_set(err, "no cluster may be empty: make fewer",
                         "cannot make %d clusters of %" PRId64 " vertices", problem->parts,
                         problem->slice->n);
    const struct partition_problem whole = {
        .graph = &(struct graph){.n = 1, .load_count = 1, .load = &total},
        .parts = problem->parts,
        .imbalance = problem->imbalance};
    struct load_bounds bounds = {0};
    int rc = load_bounds_build(&whole, &bounds, err);
    if (rc == 0) {
        problem->least = bounds.least[0] || problem->slice->load ? bounds.least[0] : 1;
        problem->most = bounds.most[0];
        const double aim =
            (double)total / problem->parts * (1 - UNDERFILL * problem->imbalance / 100);
        problem->aim = aim > (double)problem->least + 1 && problem->imbalance > 0 ? (int64_t)aim
                                                                                  : problem->least;
        rc = refuse_heavy_vertex(problem, err);
    }
    load_bounds_free(&bounds);
    return world_agree(rc, err);
}

static int balance_pieces(const struct spread_problem *problem, const struct pieces *pieces,
                          struct scratch scratch, int32_t *piece, struct error *err) {
    const int64_t total = problem->slice->total_load;
    for (int32_t i = 0; i < pieces->count; i++) {
        const int32_t clusters = pieces->first[i + 1] - pieces->first[i];
        scratch.least[i] = clusters * problem->least;
        scratch.most[i] = problem->most > total / clusters ? total : clusters * problem->most;
    }
    const struct spread_bounds bounds = {pieces->count, scratch.least, scratch.most, false};
    return spread_balance(problem->slice, bounds, piece, err);
}

static void set_bounds(struct scratch scratch, int32_t parts, int64_t least, int64_t most) {
    for (int32_t p = 0; p < parts; p++) {
        scratch.least[p] = least;
        scratch.most[p] = most;
    }
}

/* With loads, a piece's vertices may be too heavy for its bounds. Those then give way, in the end
 * to the mean load plus the heaviest vertex, which can always be kept. */
static int cut_within_bounds(const struct spread_problem *problem,
                             const struct partition_problem *piece, struct scratch scratch,
                             struct partition *result, struct error *err) {
    int64_t total = 0, heaviest = 0;
    for (int32_t v = 0; v < piece->graph->n; v++) {
        const int64_t load = vertex_load(piece->graph, v, 0);
        total += load;
        if (load > heaviest) heaviest = load;
    }
    const int64_t mean = total / piece->parts;
    const struct {
        int64_t least, most;
    } attempts[] = {{problem->aim < mean ? problem->aim : mean, problem->most},
                    {0, problem->most},
                    {0, mean + heaviest + 1}};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        set_bounds(scratch, piece->parts, attempts[i].least, attempts[i].most);
        if (partition_run(method_at(0), piece, result, err) == 0) return 0;
        if (strcmp(err->message, OUT_OF_MEMORY) == 0) break;
    }
    return -1;
}

/* Cuts this process's piece into the clusters [first, end), or as many of them as it has vertices.
 * balance_clusters() has the last word. This is not collective. */
static int cut_piece(const struct spread_problem *problem, int32_t first, int32_t end, double time,
                     struct scratch scratch, struct piece *piece, struct error *err) {
    const int32_t n = piece->graph.n, parts = end - first < n ? end - first : n;
    if (n == 0) return 0;
    struct tree tree = {0};
    for (int32_t p = 0; p < parts; p++) piece->cluster[p] = first + p;
    if (problem->tree && tree_select(problem->tree, piece->cluster, parts, &tree, err) < 0)
        return -1;
    struct deadline deadline;
    const struct partition_problem part = {.graph = &piece->graph,
                                           .parts = parts,
                                           .imbalance = problem->imbalance,
                                           .least = scratch.least,
                                           .most = scratch.most,
                                           .tree = problem->tree ? &tree : NULL,
                                           .search = spread_search(problem, time, &deadline)};
    struct partition result = {0};
    const int rc = cut_within_bounds(problem, &part, scratch, &result, err);
    for (int32_t v = 0; rc == 0 && v < n; v++) piece->cluster[v] = first + result.part[v];
    partition_free(&result);
    tree_free(&tree);
    return rc;
}

/* Process r cuts piece `lowest` + r. A piece of one cluster stays where it is. */
static int cut_some_pieces(const struct spread_problem *problem, const struct pieces *pieces,
                           int32_t lowest, const int32_t *piece_of, struct scratch scratch,
                           int32_t *cluster, struct error *err) {
    const struct slice *slice = problem->slice;
    const int32_t *first = pieces->first, own = lowest + world_rank(), end = lowest + world_size();
    const int32_t turns_left = (pieces->count - lowest - 1) / world_size() + 1;
    const double time = (pieces->count > 1 ? time_for_pieces : 1) / turns_left;
    struct piece piece = {0};
    int32_t *holder = slice_labels(slice);
    int rc = world_allocated(holder, err);
    for (int32_t v = 0; rc == 0 && v < slice->with_ghosts; v++) {
        const int32_t i = piece_of[v];
        holder[v] = i >= lowest && i < end && first[i + 1] - first[i] > 1 ? i - lowest : NOWHERE;
    }
    if (rc == 0) rc = piece_gather(slice, holder, NULL, &piece, err);
    if (rc == 0 && own < pieces->count)
        rc = cut_piece(problem, first[own], first[own + 1], time, scratch, &piece, err);
    rc = world_agree(rc, err);
    if (rc == 0) rc = piece_return(slice, holder, &piece, cluster, err);
    piece_free(&piece);
    free(holder);
    return rc;
}

static int cut_into_clusters(const struct spread_problem *problem, struct pieces *pieces,
                             struct scratch scratch, int32_t *cluster, struct error *err) {
    const struct slice *slice = problem->slice;
    int32_t *piece = slice_labels(slice);
    int rc = world_allocated(piece, err);
    if (rc == 0) rc = top_cuts(problem, pieces, piece, err);
    if (rc == 0) rc = balance_pieces(problem, pieces, scratch, piece, err);
    for (int32_t v = 0; rc == 0 && v < slice->count; v++) cluster[v] = pieces->first[piece[v]];
    for (int32_t lowest = 0; rc == 0 && lowest < pieces->count; lowest += world_size())
        rc = cut_some_pieces(problem, pieces, lowest, piece, scratch, cluster, err);
    if (rc == 0) slice_update_ghosts(slice, cluster);
    free(piece);
    return rc;
}

/* Only loads leave anything to do here. Empty clusters get a vertex first: balancing the loads
 * takes no cluster's last one. */
static int balance_clusters(const struct spread_problem *problem, struct scratch scratch,
                            int32_t *cluster, struct error *err) {
    const struct slice *slice = problem->slice;
    struct spread_bounds bounds = {problem->parts, scratch.least, scratch.most, true};
    set_bounds(scratch, problem->parts, 1, slice->n);
    if (spread_balance(slice, bounds, cluster, err) < 0) return -1;
    set_bounds(scratch, problem->parts, problem->least, problem->most);
    bounds.by_number = false;
    if (spread_balance(slice, bounds, cluster, err) < 0) return -1;
    slice_tally(slice, cluster, problem->parts, scratch.load, NULL);
    for (int32_t p = 0; p < problem->parts; p++)
        if (scratch.load[p] < problem->least || scratch.load[p] > problem->most)
            return error_set(err, "raise --imbalance, or make fewer clusters",
                             "found no clusters that all weigh %" PRId64 " to %" PRId64
                             ": one is left with %" PRId64,
                             problem->least, problem->most, scratch.load[p]);
    return 0;
}

int clusters_find(struct spread_problem *problem, int32_t *cluster, struct error *err) {
    problem->end = clock_seconds() + problem->time_limit;
    if (find_bounds(problem, err) < 0) return -1;
    const size_t parts = (size_t)problem->parts;
    struct pieces pieces = {.first = array_new(parts + 1, sizeof *pieces.first)};
    const struct scratch scratch = {array_new(parts, sizeof *scratch.least),
                                    array_new(parts, sizeof *scratch.most),
                                    array_new(parts, sizeof *scratch.load)};
    int rc = world_allocated(pieces.first && scratch.least && scratch.most && scratch.load, err);
    if (rc == 0) rc = cut_into_clusters(problem, &pieces, scratch, cluster, err);
    if (rc == 0) rc = balance_clusters(problem, scratch, cluster, err);
    if (rc == 0) rc = refine_borders(problem, &pieces, cluster, err);
    free(pieces.first);
    free(scratch.least);
    free(scratch.most);
    free(scratch.load);
    return rc;
}

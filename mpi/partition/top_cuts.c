/* The cuts that PT-Scotch makes. One call usually gives a piece to each process. More follow where
 * a piece turns out to hold more than its share of the arcs, and for each level of a machine:
 * PT-Scotch takes all pieces of one call to be equally far apart. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "mpi/partition/clusters.h"
#include "mpi/partition/scotch.h"

/* The part of the imbalance that a cut may use. The cuts below it need the rest. */
static const double imbalance_share = 0.25;

/* As fractions. Below the first PT-Scotch cuts worse than a repair does, and above the second a
 * piece might come out empty. */
static const double min_imbalance = 0.001, max_imbalance = 0.05;

struct cutter {
    const struct spread_problem *problem;
    struct pieces *pieces;
    int32_t *lowest; /* by vertex: the lowest cluster of its piece */
    int32_t *side;
};

/* The highest level of the machine that parts the clusters [first, end); NULL if they are all
 * equally far apart. */
static const struct level *parting_level(const struct tree *tree, int32_t first, int32_t end) {
    if (!tree) return NULL;
    const int l = tree_parting(tree, first, end - 1);
    return l < tree->depth ? &tree->level[l] : NULL;
}

/* Divides the clusters [first, end) into at most `wanted` ranges of whole groups of the machine.
 * Sets their bounds and their sizes, and returns how many there are. */
static int32_t divide(const struct tree *tree, int32_t first, int32_t end, int32_t wanted,
                      int32_t *bound, int64_t *size) {
    const struct level *level = parting_level(tree, first, end);
    const int32_t lowest = level ? level->group[first] : first;
    const int32_t groups = (level ? level->group[end - 1] + 1 : end) - lowest;
    const int32_t ways = wanted < groups ? wanted : groups;
    bound[0] = first;
    for (int32_t i = 1; i < ways; i++) {
        const int32_t group = lowest + (int32_t)((int64_t)groups * i / ways);
        bound[i] = level ? level->first[group] : group;
    }
    bound[ways] = end;
    for (int32_t i = 0; i < ways; i++) size[i] = bound[i + 1] - bound[i];
    return ways;
}

static int cut_piece(struct cutter *cutter, int32_t first, int32_t end, int64_t bulk,
                     struct error *err);

/* Cuts the piece of the clusters [bound[0], bound[ways]) along these bounds, and then its parts. */
static int cut_along(struct cutter *cutter, const int32_t *bound, int32_t ways, int64_t *size,
                     struct error *err) {
    const struct spread_problem *problem = cutter->problem;
    const struct slice *slice = problem->slice;
    const bool whole = bound[ways] - bound[0] == problem->parts;
    const double imbalance = imbalance_share * problem->imbalance / 100;
    const struct scotch_cut cut = {.label = whole ? NULL : cutter->lowest,
                                   .which = bound[0],
                                   .ways = ways,
                                   .share = size,
                                   .imbalance = fmin(fmax(imbalance, min_imbalance), max_imbalance),
                                   .seed = problem->search.seed};
    if (scotch_cut(slice, &cut, cutter->side, err) < 0) return -1;
    int64_t *bulk = memset(size, 0, ways * sizeof *size);
    for (int32_t v = 0; v < slice->count; v++) {
        if (cutter->lowest[v] != bound[0]) continue;
        cutter->lowest[v] = bound[cutter->side[v]];
        bulk[cutter->side[v]] += slice_bulk(slice, v);
    }
    world_sum_each(bulk, ways);
    for (int32_t i = 0; i < ways; i++)
        if (cut_piece(cutter, bound[i], bound[i + 1], bulk[i], err) < 0) return -1;
    return 0;
}

/* Cuts the piece of the clusters [first, end) until its parts fit a process. */
static int cut_piece(struct cutter *cutter, int32_t first, int32_t end, int64_t bulk,
                     struct error *err) {
    const struct slice *slice = cutter->problem->slice;
    if (end - first == 1 || bulk <= slice_bulk_limit(slice)) {
        cutter->pieces->first[++cutter->pieces->count] = end;
        return 0;
    }
    const double shares = (double)bulk / (double)(slice->n + slice->arcs) * world_size();
    const int32_t wanted = (int32_t)fmax(2, round(shares));
    int32_t *bound = array_new((size_t)wanted + 1, sizeof *bound);
    int64_t *size = array_new(wanted, sizeof *size);
    int rc = world_allocated(bound && size, err);
    if (rc == 0 && bound && size) {
        const int32_t ways = divide(cutter->problem->tree, first, end, wanted, bound, size);
        rc = cut_along(cutter, bound, ways, size, err);
    }
    free(bound);
    free(size);
    return rc;
}

int top_cuts(const struct spread_problem *problem, struct pieces *pieces, int32_t *piece,
             struct error *err) {
    const struct slice *slice = problem->slice;
    struct cutter cutter = {problem, pieces, piece, array_new(slice->count, sizeof *cutter.side)};
    int rc = world_allocated(cutter.side, err);
    if (rc == 0) rc = cut_piece(&cutter, 0, problem->parts, slice->n + slice->arcs, err);
    free(cutter.side);
    if (rc < 0) return -1;
    for (int32_t v = 0; v < slice->count; v++) {
        const int32_t *found =
            bsearch(&piece[v], pieces->first, pieces->count, sizeof *found, compare_ids);
        piece[v] = (int32_t)(found - pieces->first);
    }
    slice_update_ghosts(slice, piece);
    return 0;
}

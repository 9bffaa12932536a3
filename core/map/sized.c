/* Multisection fills each node with the sum of its leaves' capacities in mind, and cannot know
 * whether the vertices will divide among them. So a last phase works on all leaves at once, with
 * their true bounds and distances: it rebalances, and spends the slack that is left. */
#include "core/map/sized.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/cut/evolve.h"
#include "core/cut/pieces.h"
#include "core/map/descent.h"
#include "core/map/rounds.h"

/* Of the work for the highest level: few moves across the upper borders still pay by then. */
#define LAST_PHASE_SHARE 0.1

/* The cheapest cut would give all the slack to one leaf, and leave that nearly empty. The search
 * aims to keep a subdomain at most this many times as far below its share as it may go above. */
enum { UNDERFILL = 5 };

/* A subdomain in pieces has more neighbours, and slows down solvers. That is worth this much cost.
 */
#define JOIN_ALLOWED 1.005

static int64_t size_of(const struct sizes *sizes, int32_t v) {
    return sizes->size ? sizes->size[v] : 1;
}

/* By how much the leaves miss their bounds, in all; -1 when memory runs out. */
static int64_t total_excess(const struct map_problem *problem, const struct sizes *sizes,
                            const int32_t *leaf) {
    int64_t *load = array_new(problem->tree->leaves, sizeof *load), excess = 0;
    if (!load) return -1;
    for (int32_t v = 0; v < problem->graph->n; v++) load[leaf[v]] += size_of(sizes, v);
    for (int32_t p = 0; p < problem->tree->leaves; p++) {
        if (load[p] > sizes->most[p]) excess += load[p] - sizes->most[p];
        if (sizes->least && load[p] < sizes->least[p]) excess += sizes->least[p] - load[p];
    }
    free(load);
    return excess;
}

/* Copies `other` over `leaf` if it has less excess, or as much at no higher cost. */
static bool keep_better(const struct map_problem *problem, const struct sizes *sizes,
                        const int32_t *other, int32_t *leaf) {
    const int64_t own = total_excess(problem, sizes, leaf);
    const int64_t others = total_excess(problem, sizes, other);
    if (others == own) map_keep_cheaper(problem, other, leaf);
    if (others < own) memcpy(leaf, other, problem->graph->n * sizeof *leaf);
    return own >= 0 && others >= 0;
}

/* Where each leaf holds as many of the largest vertices as of the smallest, only their number
 * matters, and counting tells every node exactly what it can take. Returns the size that then
 * counts as 1, or 0. */
static int64_t common_size(const struct map_problem *problem, const struct sizes *sizes) {
    int64_t smallest = INT64_MAX, largest = 0, room = 0;
    for (int32_t v = 0; v < problem->graph->n; v++) {
        if (size_of(sizes, v) < smallest) smallest = size_of(sizes, v);
        if (size_of(sizes, v) > largest) largest = size_of(sizes, v);
    }
    if (smallest == 0 || largest == 0) return 0;
    for (int32_t p = 0; p < problem->tree->leaves; p++) {
        if (sizes->least && sizes->least[p] > 0) return 0;
        if (sizes->most[p] / smallest != sizes->most[p] / largest) return 0;
        if (room < problem->graph->n) room += sizes->most[p] / largest;
    }
    return room >= problem->graph->n ? largest : 0;
}

static bool open_with_sizes(struct descent *descent, const struct map_problem *problem,
                            const struct sizes *sizes) {
    if (!descent_open(descent, problem)) return false;
    const int32_t leaves = problem->tree->leaves;
    int64_t *least = descent->capacity.least_before = array_new((size_t)leaves + 1, sizeof *least);
    int64_t *most = descent->capacity.most_before = array_new((size_t)leaves + 1, sizeof *most);
    if (!least || !most) return false;
    const int64_t unit = common_size(problem, sizes);
    for (int32_t v = 0; v < descent->graph.n && !unit; v++)
        descent->graph.size[v] = size_of(sizes, descent->original[v]);
    /* Room that nothing could fill is left out, so that the sums cannot overflow. */
    const int64_t total = cut_graph_size(&descent->graph), useful = INT64_MAX / 2 / leaves;
    for (int32_t p = 0; p < leaves; p++) {
        int64_t room = unit ? sizes->most[p] / unit : sizes->most[p];
        if (room > total) room = total;
        if (room > useful && useful > total / leaves) room = useful;
        most[p + 1] = most[p] + room;
    }
    const double full = (double)total / fmax(1, (double)most[leaves]);
    const double wanted = fmin(1, full - UNDERFILL * (1 - full));
    for (int32_t p = 0; p < leaves && sizes->least; p++) {
        const int64_t aim = (int64_t)(wanted * (double)(most[p + 1] - most[p]));
        least[p + 1] = least[p] + (aim > sizes->least[p] ? aim : sizes->least[p]);
    }
    return true;
}

/* Gives stray pieces to their neighbours, if the bounds still hold at nearly the same cost. Graphs
 * that fall into many pieces are no meshes, and stay as they are. */
static bool join_pieces(const struct cut_graph *graph, struct bounds bounds, int32_t *part) {
    int32_t *joined = array_new(2 * (size_t)graph->n, sizeof *joined);
    if (!joined) return false;
    const int32_t pieces = pieces_find(graph, part, joined, joined + graph->n);
    bool ok = true;
    if (pieces > bounds.parts && pieces <= 2 * (int64_t)bounds.parts) {
        double fault = INFINITY;
        int32_t strays;
        memcpy(joined, part, graph->n * sizeof *part);
        ok = pieces_join(graph, bounds.parts, joined, &strays);
        bounds.connected = strays == 0;
        ok = ok && balance(graph, &bounds, NULL, joined, &fault);
        if (fault == 0 &&
            bounds_cost(&bounds, graph, joined) <= JOIN_ALLOWED * bounds_cost(&bounds, graph, part))
            memcpy(part, joined, graph->n * sizeof *part);
    }
    free(joined);
    return ok;
}

static bool refine_leaves(const struct descent *descent, const struct sizes *sizes,
                          const struct bounds *bounds, int32_t *part) {
    const struct search *search = &descent->problem->search;
    const struct cut_request request = {.work = LAST_PHASE_SHARE * descent->work,
                                        .seed = search->seed,
                                        .threads = search->threads,
                                        .start = true,
                                        .only_refine = true};
    double fault;
    if (search_expired(search)) return true;
    return search_cut(&descent->graph, bounds, request, part, &fault) &&
           (!sizes->least || join_pieces(&descent->graph, *bounds, part));
}

/* Rebalances, and perhaps refines. Never raises the excess. */
static bool settle_leaves(const struct descent *descent, const struct sizes *sizes, bool refine,
                          int32_t *leaf) {
    const struct map_problem *problem = descent->problem;
    const struct tree *tree = problem->tree;
    const struct cut_graph *graph = &descent->graph;
    const struct parts_request request = {tree,
                                          &problem->search,
                                          descent->capacity,
                                          node_descendants(tree, ROOT_NODE, tree->depth),
                                          cut_graph_size(graph),
                                          IDLE_ALL};
    struct parts parts = {0};
    double fault;
    int32_t *part = array_new(graph->n, sizeof *part), *found = array_new(graph->n, sizeof *found);
    for (int32_t v = 0; part && v < graph->n; v++) part[v] = leaf[descent->original[v]];
    bool ok = part && found && parts_choose(&request, graph->n, part, &parts) &&
              parts_add_distances(&parts, tree, tree->depth);
    parts.bounds.required_least = sizes->least;
    ok = ok && balance(graph, &parts.bounds, NULL, part, &fault) &&
         (!refine || refine_leaves(descent, sizes, &parts.bounds, part));
    for (int32_t v = 0; ok && v < graph->n; v++) found[descent->original[v]] = part[v];
    const int64_t before = ok ? total_excess(problem, sizes, leaf) : -1;
    const int64_t after = ok ? total_excess(problem, sizes, found) : -1;
    ok = before >= 0 && after >= 0;
    if (ok && after <= before) memcpy(leaf, found, graph->n * sizeof *leaf);
    parts_free(&parts);
    free(part);
    free(found);
    return ok;
}

static int sized_round(const void *context, const struct map_problem *problem, int32_t *leaf,
                       struct error *err) {
    const struct sizes *sizes = context;
    struct descent descent;
    const bool ok = open_with_sizes(&descent, problem, sizes) &&
                    descend(&descent, NULL, -1, leaf) &&
                    settle_leaves(&descent, sizes, true, leaf) &&
                    (!problem->best || keep_better(problem, sizes, problem->best, leaf));
    descent_close(&descent);
    return ok ? 0 : error_memory(err);
}

static int check_fit(const struct map_problem *problem, const struct sizes *sizes,
                     const int32_t *leaf, bool *fits, struct error *err) {
    const int64_t excess = total_excess(problem, sizes, leaf);
    *fits = excess == 0;
    return excess < 0 ? error_memory(err) : 0;
}

int map_sized(const struct map_problem *problem, const struct sizes *sizes, int32_t *leaf,
              bool *fits, struct error *err) {
    if (problem->graph->n > 0 && map_in_rounds(problem, sized_round, sizes, leaf, err) < 0)
        return -1;
    return check_fit(problem, sizes, leaf, fits, err);
}

int map_sized_rebalance(const struct map_problem *problem, const struct sizes *sizes, int32_t *leaf,
                        bool *fits, struct error *err) {
    if (check_fit(problem, sizes, leaf, fits, err) < 0) return -1;
    if (*fits || problem->graph->n == 0) return 0;
    struct descent descent;
    const bool ok =
        open_with_sizes(&descent, problem, sizes) && settle_leaves(&descent, sizes, false, leaf);
    descent_close(&descent);
    return ok ? check_fit(problem, sizes, leaf, fits, err) : error_memory(err);
}

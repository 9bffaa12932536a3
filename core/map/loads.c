/* A job runs at the pace of its busiest core, so even loads outrank the cost. A packing that
 * ignores the traffic shows how even they can be, and the search then has that as its bound. */
#include "core/map/loads.h"

#include <math.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/map/node.h"
#include "core/map/rounds.h"
#include "core/map/sized.h"

/* What the search may add to the busiest core: without any slack it could hardly move a rank. */
#define TOLERANCE 1.01

int64_t *loads_of(const struct graph *graph) {
    int64_t *load = array_new(graph->n, sizeof *load);
    double total = 0;
    for (int32_t v = 0; load && v < graph->n; v++) {
        load[v] = graph->load_count ? graph->load[(size_t)v * graph->load_count] : 1;
        total += (double)load[v];
    }
    const int64_t unit = 1 + (int64_t)(total / 0x1p52);
    for (int32_t v = 0; load && v < graph->n; v++) load[v] /= unit;
    return load;
}

struct items {
    int32_t count, leaves;
    const int64_t *size;
    const int32_t *width;
    int64_t *load; /* scratch, by leaf */
};

static double width_of(const struct items *items, int32_t leaf) {
    return items->width ? items->width[leaf] : 1;
}

/* Leaves the loads in items->load. */
static double busiest_core(const struct items *items, const int32_t *leaf) {
    memset(items->load, 0, items->leaves * sizeof *items->load);
    for (int32_t v = 0; v < items->count; v++) items->load[leaf[v]] += items->size[v];
    double busiest = 0;
    for (int32_t p = 0; p < items->leaves; p++)
        busiest = fmax(busiest, (double)items->load[p] / width_of(items, p));
    return busiest;
}

/* The rule that the manual promises: each in turn goes where most is missing to the mean load. */
static bool place_heaviest_first(const struct items *items, double mean, int32_t *leaf) {
    struct keyed *order = array_new(items->count, sizeof *order);
    struct heap idlest = {0};
    bool ok = order;
    for (int32_t p = 0; ok && p < items->leaves; p++)
        ok = heap_push(&idlest, mean * width_of(items, p), p);
    for (int32_t v = 0; ok && v < items->count; v++)
        order[v] = (struct keyed){(double)items->size[v], v};
    if (ok) keyed_sort(order, items->count);
    for (int32_t i = 0; ok && i < items->count; i++) {
        const struct keyed top = heap_pop(&idlest);
        leaf[order[i].id] = top.id;
        heap_push(&idlest, top.key - order[i].key, top.id);
    }
    free(order);
    free(idlest.items);
    return ok;
}

/* That rule can end a third above the best. The rebalancer's swaps often close the gap. */
static int tighten(const struct map_problem *problem, const struct items *items, double ideal,
                   int32_t *leaf, int64_t *most, struct error *err) {
    const double before = busiest_core(items, leaf);
    if (before <= TOLERANCE * ideal) return 0;
    int32_t *other = array_new(items->count, sizeof *other);
    if (!other) return error_memory(err);
    memcpy(other, leaf, items->count * sizeof *leaf);
    for (int32_t p = 0; p < items->leaves; p++) most[p] = (int64_t)ceil(ideal * width_of(items, p));
    bool fits;
    const int rc =
        map_sized_rebalance(problem, &(struct sizes){items->size, NULL, most}, other, &fits, err);
    if (rc == 0 && busiest_core(items, other) < before)
        memcpy(leaf, other, items->count * sizeof *leaf);
    free(other);
    return rc;
}

int loads_pack(const struct map_problem *problem, const int64_t *size, const int32_t *width,
               int32_t *leaf, int64_t *most, double *busiest, struct error *err) {
    const int32_t leaves = problem->tree->leaves;
    const struct items items = {problem->graph->n, leaves, size, width,
                                array_new(leaves, sizeof *items.load)};
    double total = 0, largest = 0, cores = 0, widest = 0;
    for (int32_t v = 0; v < items.count; v++) {
        total += (double)size[v];
        largest = fmax(largest, (double)size[v]);
    }
    for (int32_t p = 0; p < leaves; p++) {
        cores += width_of(&items, p);
        widest = fmax(widest, width_of(&items, p));
    }
    const double ideal = fmax(ceil(total / cores * widest), largest) / widest;
    int rc =
        items.load && place_heaviest_first(&items, total / cores, leaf) ? 0 : error_memory(err);
    if (rc == 0) rc = tighten(problem, &items, ideal, leaf, most, err);
    if (rc == 0) *busiest = busiest_core(&items, leaf);
    for (int32_t p = 0; p < leaves && rc == 0; p++) {
        const double limit = fmin(TOLERANCE * *busiest * width_of(&items, p), total);
        most[p] = (int64_t)limit > items.load[p] ? (int64_t)limit : items.load[p];
    }
    free(items.load);
    return rc;
}

/* Whether every leaf can take any one vertex, and there are leaves enough for that. */
static bool one_each_fits(const struct map_problem *problem, const int64_t *size,
                          const int64_t *most) {
    int64_t largest = 0;
    for (int32_t v = 0; v < problem->graph->n; v++)
        if (size[v] > largest) largest = size[v];
    for (int32_t p = 0; p < problem->tree->leaves; p++)
        if (most[p] < largest) return false;
    return problem->graph->n <= problem->tree->leaves;
}

int loads_search(const struct strategy *strategy, const struct map_problem *problem,
                 const int64_t *size, const int64_t *most, int32_t *leaf, struct error *err) {
    int32_t *found = array_new(problem->graph->n, sizeof *found);
    int64_t *least = found ? array_new(problem->tree->leaves, sizeof *least) : NULL;
    if (!least) {
        free(found);
        return error_memory(err);
    }
    const struct strategy general = strategy_for_pieces(strategy);
    bool fits = true;
    const int rc = one_each_fits(problem, size, most)
                       ? map_by_cost_in_rounds(&general, problem, found, err)
                       : map_sized(problem, &(struct sizes){size, least, most}, found, &fits, err);
    if (rc == 0 && fits) map_keep_cheaper(problem, found, leaf);
    free(found);
    free(least);
    return rc;
}

/* Keeps neighbours together: cuts the ranks, in the order of their cores, into runs of about equal
 * load. */
static bool cut_into_runs(const struct items *items, int32_t *core) {
    struct members by_core;
    if (!members_sort(core, items->count, items->leaves, &by_core)) return false;
    double total = 0, before = 0;
    for (int32_t v = 0; v < items->count; v++) total += (double)items->size[v];
    for (int32_t i = 0, run = 0; i < items->count; i++) {
        const int32_t v = by_core.vertex[i], runs_left = items->leaves - run;
        const bool full = before + (double)items->size[v] / 2 > total * (run + 1) / items->leaves;
        if (i > 0 && runs_left > 1 && (full || items->count - i < runs_left)) run++;
        core[v] = run;
        before += (double)items->size[v];
    }
    members_free(&by_core);
    return true;
}

/* `core` is changed only if the loads call for it. `packed` and `most` are scratch. */
static int even_out(const struct strategy *strategy, const struct map_problem *problem,
                    const struct items *items, int32_t *packed, int64_t *most, int32_t *core,
                    struct error *err) {
    double busiest = 0;
    if (loads_pack(problem, items->size, NULL, packed, most, &busiest, err) < 0) return -1;
    if (busiest_core(items, core) > TOLERANCE * busiest) {
        bool fits;
        if (!cut_into_runs(items, core)) return error_memory(err);
        if (map_sized_rebalance(problem, &(struct sizes){items->size, NULL, most}, core, &fits,
                                err) < 0)
            return -1;
        if (!fits) memcpy(core, packed, items->count * sizeof *core);
    }
    return strategy ? loads_search(strategy, problem, items->size, most, core, err) : 0;
}

static int even_out_node(const struct strategy *strategy, const struct map_problem *problem,
                         struct node node, const struct members *ranks, const int64_t *load,
                         int32_t *core, struct error *err) {
    const int32_t *rank = ranks->vertex + ranks->first[node.group];
    const int32_t n = members_count(ranks, node.group), first = node_first(problem->tree, node);
    const int32_t cores = node_size(problem->tree, node);
    const bool whole = cores == problem->tree->leaves;
    if (n == 0 || cores == 1) return 0;
    struct graph graph = {0};
    struct tree tree = {0};
    struct map_problem part = map_subproblem(problem, whole ? problem->graph : &graph, &tree);
    int64_t *size = array_new(n, sizeof *size), *most = array_new(2 * (size_t)cores, sizeof *most);
    int32_t *own = array_new(2 * (size_t)n, sizeof *own),
            *chosen = array_new(cores, sizeof *chosen);
    int rc = size && most && own && chosen ? 0 : error_memory(err);
    for (int32_t p = 0; p < cores && rc == 0; p++) chosen[p] = first + p;
    for (int32_t i = 0; i < n && rc == 0; i++) {
        size[i] = load[rank[i]];
        own[i] = core[rank[i]] - first;
    }
    if (rc == 0) rc = tree_select(problem->tree, chosen, cores, &tree, err);
    if (rc == 0 && !whole) rc = graph_induce(problem->graph, rank, n, &graph, err);
    if (whole) {
        part.host_level = problem->host_level;
        part.until_expired = problem->until_expired;
    }
    if (rc == 0)
        rc = even_out(strategy, &part, &(struct items){n, cores, size, NULL, most + cores}, own + n,
                      most, own, err);
    for (int32_t i = 0; i < n && rc == 0; i++) core[rank[i]] = first + own[i];
    graph_free(&graph);
    tree_free(&tree);
    free(size);
    free(most);
    free(own);
    free(chosen);
    return rc;
}

int map_loads(const struct strategy *strategy, const struct map_problem *problem, int level,
              int32_t *core, struct error *err) {
    const int32_t n = problem->graph->n, nodes = node_count(problem->tree, level);
    struct members ranks = {0};
    int32_t *group = array_new(n, sizeof *group);
    for (int32_t v = 0; group && v < n; v++)
        group[v] = node_at(problem->tree, level, core[v]).group;
    int64_t *load = loads_of(problem->graph);
    int rc = group && load ? members_build(group, n, nodes, &ranks, err) : error_memory(err);
    for (int32_t g = 0; g < nodes && rc == 0; g++)
        rc = even_out_node(strategy, problem, (struct node){level, g}, &ranks, load, core, err);
    members_free(&ranks);
    free(group);
    free(load);
    return rc;
}

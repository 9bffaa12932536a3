/* Inside a host, ranks that match can trade their bindings freely, so each such class is an
 * ordinary mapping problem. Swaps within the classes then take in the traffic between them. */
#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/map/map.h"
#include "core/place/needs/layout.h"

/* Edges that the swaps on one host may look at for each of its ranks: a few passes over a host of
 * 128 ranks with a 27-point stencil. */
enum { WORK_PER_RANK = 20000 };

struct hosts {
    const struct packing *packing;
    const struct strategy *strategy;
    const struct map_problem *problem;
    struct layout *layout;
    struct members members;
    struct error *errors; /* by worker */
};

/* One host. Its ranks are numbered from 0 here. */
struct inside {
    const struct hosts *all;
    const int32_t *ranks;
    int32_t count;
    struct graph graph;
    int32_t *core;  /* by rank: a leaf of the machine's tree */
    int32_t *trial; /* the same */
    int32_t *class; /* the ranks of the class in hand */
    int32_t *leaves, *slot;
    bool *done;
    struct binding *bindings;
};

/* Ranks that share cores by their loads would upset the balance, unless their loads are equal. */
static bool can_trade(const struct inside *inside, int32_t a, int32_t b) {
    const struct demand *demands = inside->all->packing->demands;
    const struct graph *graph = inside->all->problem->graph;
    const size_t u = inside->ranks[a], v = inside->ranks[b];
    if (!demands_match(&demands[u], &demands[v])) return false;
    return !inside->all->layout->shared || !demands[u].shares_cores || !graph->load_count ||
           graph->load[u * graph->load_count] == graph->load[v * graph->load_count];
}

static int compare_bindings(const void *a, const void *b) {
    const struct binding *x = a, *y = b;
    return x->core != y->core ? x->core - y->core : x->cores - y->cores;
}

/* Takes the class's mapping over if the whole host gains by it. */
static void keep_if_cheaper(struct inside *inside, int32_t size) {
    const struct tree *tree = &inside->all->packing->machine->tree;
    for (int32_t v = 0; v < inside->count; v++) inside->trial[v] = inside->core[v];
    for (int32_t i = 0; i < size; i++)
        inside->trial[inside->class[i]] = inside->leaves[inside->slot[i]];
    if (amount_compare(tree_cost(tree, &inside->graph, inside->trial),
                       tree_cost(tree, &inside->graph, inside->core)) >= 0)
        return;
    for (int32_t i = 0; i < size; i++) {
        const int32_t v = inside->class[i];
        inside->core[v] = inside->trial[v];
        inside->all->layout->bindings[inside->ranks[v]] = inside->bindings[inside->slot[i]];
    }
}

static int map_class(struct inside *inside, int32_t size, struct error *err) {
    const struct hosts *all = inside->all;
    for (int32_t i = 0; i < size; i++)
        inside->bindings[i] = all->layout->bindings[inside->ranks[inside->class[i]]];
    qsort(inside->bindings, size, sizeof *inside->bindings, compare_bindings);
    for (int32_t i = 0; i < size; i++) inside->leaves[i] = inside->bindings[i].core;
    struct graph graph = {0};
    struct tree tree = {0};
    int rc = graph_induce(&inside->graph, inside->class, size, &graph, err);
    if (rc == 0) rc = tree_select(&all->packing->machine->tree, inside->leaves, size, &tree, err);
    struct map_problem problem = map_subproblem(all->problem, &graph, &tree);
    if (all->packing->hosts > 1) problem.search.threads = 1;
    if (rc == 0) rc = map_ranks(all->strategy, &problem, inside->slot, err);
    if (rc == 0) keep_if_cheaper(inside, size);
    tree_free(&tree);
    graph_free(&graph);
    return rc;
}

/* Returns how many classes there are, or -1. */
static int32_t map_classes(struct inside *inside, struct error *err) {
    int32_t classes = 0;
    for (int32_t first = 0; first < inside->count; first++) {
        if (inside->done[first]) continue;
        int32_t size = 0;
        for (int32_t v = first; v < inside->count; v++) {
            if (!can_trade(inside, first, v)) continue;
            inside->done[v] = true;
            inside->class[size++] = v;
        }
        if (size > 2 && map_class(inside, size, err) < 0) return -1;
        classes++;
    }
    return classes;
}

/* What v saves by moving to the core of u, apart from their own edge. */
static double saving(const struct inside *inside, int32_t v, int32_t u) {
    const struct tree *tree = &inside->all->packing->machine->tree;
    const struct graph *graph = &inside->graph;
    double saved = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (graph->to[e] == u) continue;
        const int32_t other = inside->core[graph->to[e]];
        saved += graph_weight(graph, e) * (tree_distance(tree, inside->core[v], other) -
                                           tree_distance(tree, inside->core[u], other));
    }
    return saved;
}

static void swap(struct inside *inside, int32_t v, int32_t u) {
    struct binding *bindings = inside->all->layout->bindings;
    const struct binding own = bindings[inside->ranks[v]];
    bindings[inside->ranks[v]] = bindings[inside->ranks[u]];
    bindings[inside->ranks[u]] = own;
    inside->core[v] = inside->core[u];
    inside->core[u] = own.core;
}

static void swap_while_it_pays(struct inside *inside) {
    const size_t *start = inside->graph.start;
    int64_t work_left = WORK_PER_RANK * (int64_t)inside->count;
    for (bool improved = true; improved;) {
        improved = false;
        for (int32_t v = 0; v < inside->count; v++)
            for (int32_t u = v + 1; u < inside->count; u++) {
                if (--work_left < 0) return;
                if (!can_trade(inside, v, u)) continue;
                work_left -= (int64_t)(start[v + 1] - start[v] + start[u + 1] - start[u]);
                if (saving(inside, v, u) + saving(inside, u, v) <= 0) continue;
                swap(inside, v, u);
                improved = true;
            }
    }
}

static bool improve_host(void *context, size_t host, int worker) {
    const struct hosts *all = context;
    struct error *err = &all->errors[worker];
    const int32_t count = members_count(&all->members, (int32_t)host);
    if (count < 3) return true;
    struct inside inside = {.all = all,
                            .ranks = all->members.vertex + all->members.first[host],
                            .count = count,
                            .done = array_new(count, sizeof *inside.done),
                            .bindings = array_new(count, sizeof *inside.bindings)};
    int32_t **lists[] = {&inside.core, &inside.trial, &inside.class, &inside.leaves, &inside.slot};
    bool allocated = inside.done && inside.bindings;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        allocated &= (*lists[i] = array_new(count, sizeof(int32_t))) != NULL;
    int32_t rc = allocated
                     ? graph_induce(all->problem->graph, inside.ranks, count, &inside.graph, err)
                     : error_memory(err);
    for (int32_t v = 0; v < count && rc == 0; v++)
        inside.core[v] = all->layout->bindings[inside.ranks[v]].core;
    if (rc == 0) rc = map_classes(&inside, err);
    if (rc > 1) swap_while_it_pays(&inside);
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(*lists[i]);
    free(inside.done);
    free(inside.bindings);
    graph_free(&inside.graph);
    return rc >= 0;
}

int layout_improve(const struct packing *packing, const struct strategy *strategy,
                   const struct map_problem *problem, struct layout *layout, struct error *err) {
    const int threads = packing->hosts > 1 ? problem->search.threads : 1;
    struct hosts all = {packing, strategy, problem, layout,
                        .errors = array_new(threads, sizeof *all.errors)};
    int rc = all.errors
                 ? members_build(packing->host, packing->ranks, packing->hosts, &all.members, err)
                 : error_memory(err);
    if (rc == 0 && !parallel_for(threads, packing->hosts, improve_host, &all)) {
        rc = -1;
        for (int worker = 0; worker < threads; worker++)
            if (all.errors[worker].message[0]) *err = all.errors[worker];
    }
    members_free(&all.members);
    free(all.errors);
    return rc;
}

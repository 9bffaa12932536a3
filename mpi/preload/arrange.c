#include "mpi/preload/arrange.h"

#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "core/map/map.h"

/* The whole job waits for the answer. Up to here the default search takes well under a second. */
enum { MOST_RANKS_AT_DEFAULT_EFFORT = 512 };

struct process {
    struct location location;
    int32_t rank; /* so far */
};

static int by_location(const void *a, const void *b) {
    const struct process *x = a, *y = b;
    for (int i = 0; i < LOCATION_KEYS; i++)
        if (x->location.key[i] != y->location.key[i])
            return x->location.key[i] < y->location.key[i] ? -1 : 1;
    return x->rank - y->rank;
}

static int level_of_key(int key) {
    static const enum level_type types[] = {LEVEL_HOST, LEVEL_PACKAGE, LEVEL_NUMA, LEVEL_L3};
    if (key < AT_HOST) return level_id(LEVEL_SWITCH, SWITCH_TIERS - key);
    return level_id(types[key - AT_HOST], 1);
}

/* Its leaves are the sorted processes. `key` is room for a number for each. */
static int build_tree(const struct process *processes, int32_t *key, struct tree *tree,
                      int *host_level, struct error *err) {
    for (int k = 0; k < LOCATION_KEYS; k++) {
        for (int32_t i = 0; i < tree->leaves; i++) key[i] = processes[i].location.key[k];
        if (level_add(tree, level_of_key(k), key, err) < 0) return -1;
        if (k == AT_HOST) *host_level = tree->depth - 1;
    }
    return level_add(tree, level_id(LEVEL_CORE, 1), NULL, err);
}

static int build_graph(int ranks, const struct edge *edges, size_t count, struct graph *graph,
                       struct error *err) {
    struct entries entries = {.rows = ranks, .columns = ranks};
    int rc = 0;
    for (const struct edge *e = edges; e < edges + count && rc == 0; e++) {
        if (e->from < 0 || e->from >= ranks || e->to < 0 || e->to >= ranks || e->weight < 0)
            rc = error_set(err, NULL, "the edge from %d to %d is not valid", e->from, e->to);
        else
            rc = entries_add(&entries, e->from, e->to, (union weight){e->weight}, false, err);
    }
    if (rc == 0) rc = graph_build(&entries, graph, err);
    entries_free(&entries);
    return rc;
}

/* Returns the cost. */
static struct amount judge(const struct map_problem *problem, const int32_t *leaf,
                           struct amount *between_hosts) {
    struct amount traffic[MAX_LEVELS + 1];
    tree_traffic(problem->tree, problem->graph, leaf, traffic);
    for (int l = 0; l <= problem->host_level; l++) amount_add_scaled(between_hosts, traffic[l], 1);
    return tree_traffic_cost(problem->tree, traffic);
}

/* `leaf` is room for one of each rank. */
static int choose(const struct map_problem *problem, const struct process *processes, int32_t *leaf,
                  int *new_rank, struct arrangement *result, struct error *err) {
    const int32_t ranks = problem->graph->n;
    for (int32_t i = 0; i < ranks; i++) leaf[processes[i].rank] = i;
    const struct amount given_cost = judge(problem, leaf, &result->given);
    /* On one level all orders are alike. */
    if (problem->tree->depth > 1 && map_ranks(strategy_at(0), problem, leaf, err) < 0) return -1;
    const struct amount cost = judge(problem, leaf, &result->chosen);
    result->changed =
        amount_compare(cost, given_cost) < 0 && amount_compare(result->chosen, result->given) <= 0;
    if (!result->changed) result->chosen = result->given;
    for (int32_t v = 0; v < ranks && result->changed; v++) new_rank[processes[leaf[v]].rank] = v;
    return 0;
}

int arrange(int ranks, const struct location *locations, const struct edge *edges, size_t count,
            int *new_rank, struct arrangement *result, struct error *err) {
    *result = (struct arrangement){0};
    for (int p = 0; p < ranks; p++) new_rank[p] = p;
    struct graph graph = {0};
    struct tree tree = {.leaves = ranks};
    const enum effort effort = ranks > MOST_RANKS_AT_DEFAULT_EFFORT ? EFFORT_FAST : EFFORT_DEFAULT;
    struct map_problem problem = {
        .graph = &graph, .tree = &tree, .search = {.effort = effort, .threads = 1}};
    struct process *processes = array_new(ranks, sizeof *processes);
    int32_t *room = array_new(ranks, sizeof *room);
    int rc = processes && room ? build_graph(ranks, edges, count, &graph, err) : error_memory(err);
    if (rc == 0) {
        for (int p = 0; p < ranks; p++) processes[p] = (struct process){locations[p], p};
        qsort(processes, ranks, sizeof *processes, by_location);
        rc = build_tree(processes, room, &tree, &problem.host_level, err);
    }
    if (rc == 0) rc = choose(&problem, processes, room, new_rank, result, err);
    free(processes);
    free(room);
    graph_free(&graph);
    tree_free(&tree);
    return rc;
}

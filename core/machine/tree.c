#include "core/machine/tree.h"

#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"

static bool begins_group(const struct level *above, const int32_t *key, int32_t leaf) {
    return leaf == 0 || !key || key[leaf] != key[leaf - 1] ||
           (above && above->group[leaf] != above->group[leaf - 1]);
}

int tree_add_level(struct tree *tree, const char *name, double distance, const int32_t *key,
                   struct error *err) {
    const struct level *above = tree->depth ? &tree->level[tree->depth - 1] : NULL;
    struct level level = {.distance = distance};
    for (int32_t s = 0; s < tree->leaves; s++) level.count += begins_group(above, key, s);
    if (level.count <= (above ? above->count : 1)) return 0;
    if (tree->depth == MAX_LEVELS)
        return error_set(err, "describe it with fewer", "the machine has more than %d levels",
                         MAX_LEVELS);
    level.first = array_new((size_t)level.count + 1, sizeof *level.first);
    level.group = array_new(tree->leaves, sizeof *level.group);
    if (!level.first || !level.group) {
        free(level.first);
        free(level.group);
        return error_memory(err);
    }
    for (int32_t s = 0, g = -1; s < tree->leaves; s++) {
        if (begins_group(above, key, s)) level.first[++g] = s;
        level.group[s] = g;
    }
    level.first[level.count] = tree->leaves;
    snprintf(level.name, sizeof level.name, "%s", name);
    tree->level[tree->depth++] = level;
    return 0;
}

int tree_select(const struct tree *tree, const int32_t *leaves, int32_t count, struct tree *out,
                struct error *err) {
    struct tree chosen = {.leaves = count};
    int32_t *key = array_new(count, sizeof *key);
    int rc = key ? 0 : error_memory(err);
    for (int l = 0; l < tree->depth && rc == 0; l++) {
        const struct level *level = &tree->level[l];
        for (int32_t i = 0; i < count; i++) key[i] = level->group[leaves[i]];
        rc = tree_add_level(&chosen, level->name, level->distance, key, err);
    }
    free(key);
    if (rc == 0)
        *out = chosen;
    else
        tree_free(&chosen);
    return rc;
}

void tree_free(struct tree *tree) {
    for (int l = 0; l < tree->depth; l++) {
        free(tree->level[l].first);
        free(tree->level[l].group);
    }
    tree->leaves = tree->depth = 0;
}

void tree_traffic(const struct tree *tree, const struct graph *graph, const int32_t *leaf,
                  struct amount traffic[MAX_LEVELS + 1]) {
    memset(traffic, 0, ((size_t)tree->depth + 1) * sizeof *traffic);
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++)
            amount_add(&traffic[tree_parting(tree, leaf[v], leaf[graph->to[e]])], graph->weight[e],
                       graph->real);
}

struct amount tree_traffic_cost(const struct tree *tree, const struct amount *traffic) {
    struct amount cost = {0};
    for (int l = 0; l < tree->depth; l++)
        amount_add_scaled(&cost, traffic[l], tree->level[l].distance);
    return cost;
}

struct amount tree_cost(const struct tree *tree, const struct graph *graph, const int32_t *leaf) {
    struct amount traffic[MAX_LEVELS + 1];
    tree_traffic(tree, graph, leaf, traffic);
    return tree_traffic_cost(tree, traffic);
}

struct costing {
    const struct tree *tree;
    const struct graph *graph;
    const int32_t *const *leaf;
    struct amount *cost;
};

static bool count_cost(void *context, size_t index, int worker) {
    (void)worker;
    const struct costing *job = context;
    job->cost[index] = tree_cost(job->tree, job->graph, job->leaf[index]);
    return true;
}

void tree_costs(const struct tree *tree, const struct graph *graph, const int32_t *const leaf[2],
                int threads, struct amount cost[2]) {
    struct costing job = {tree, graph, leaf, cost};
    parallel_for(threads, 2, count_cost, &job);
}

/* Where ranks share cores, no node is ever too small for a cluster: it only gets more load. So the
 * clusters stay whole in the nodes of the lowest level that they load evenly enough. */
#include <math.h>

#include "core/base/memory.h"
#include "core/map/clusters/clusters.h"
#include "core/map/loads.h"
#include "core/map/node.h"

/* Over the mean load of a core. It covers the imbalances that partitions are usually made with. */
#define MOST_OVERLOAD 1.1
/* Over the most even packing. With less, clusters would be placed by their sizes, not their
 * traffic. */
#define SLACK 1.03

struct shared {
    const struct map_problem *problem;
    struct graph between;
    int64_t *size, total;
    int32_t *node; /* of each cluster */
};

/* Returns 1 with each cluster's node, 0 if the level's nodes would be too uneven, or -1. */
static int place_at(const struct shared *job, const struct strategy *strategy, int level,
                    struct error *err) {
    const struct tree *cores = job->problem->tree;
    const int32_t nodes = node_count(cores, level), count = job->between.n;
    if (count < nodes) return 0;
    int32_t *width = array_new(nodes, sizeof *width);
    int64_t *most = array_new(nodes, sizeof *most);
    struct tree tree = {0};
    struct map_problem problem = map_subproblem(job->problem, &job->between, &tree);
    problem.until_expired = job->problem->until_expired && nodes == cores->leaves;
    int rc = width && most ? tree_of_nodes(cores, level, &tree, err) : error_memory(err);
    for (int l = 0; l < tree.depth && job->problem->host_level >= 0; l++)
        if (tree.level[l].count == node_count(cores, job->problem->host_level))
            problem.host_level = l;
    for (int32_t g = 0; g < nodes && rc == 0; g++)
        width[g] = node_size(cores, (struct node){level, g});
    double busiest = 0;
    if (rc == 0) rc = loads_pack(&problem, job->size, width, job->node, most, &busiest, err);
    const double highest = MOST_OVERLOAD * (double)job->total / cores->leaves;
    const bool even = busiest <= highest;
    for (int32_t g = 0; g < nodes && rc == 0 && even; g++) {
        const int64_t allowed = (int64_t)(fmin(SLACK * busiest, highest) * width[g]);
        if (allowed > most[g]) most[g] = allowed;
    }
    if (rc == 0 && even) rc = loads_search(strategy, &problem, job->size, most, job->node, err);
    tree_free(&tree);
    free(width);
    free(most);
    return rc < 0 ? -1 : even;
}

static int place(const struct shared *job, const struct strategy *strategy, const int32_t *cluster,
                 int32_t *core, struct error *err) {
    const struct map_problem *problem = job->problem;
    const struct tree *cores = problem->tree;
    for (int level = cores->depth; level >= problem->host_level && level >= 0; level--) {
        if (level < cores->depth && node_count(cores, level) == cores->leaves) continue;
        const int placed = place_at(job, strategy, level, err);
        if (placed == 0) continue;
        for (int32_t v = 0; v < problem->graph->n && placed == 1; v++)
            core[v] = node_first(cores, (struct node){level, job->node[cluster[v]]});
        if (placed < 0 || level == cores->depth) return placed;
        return map_loads(strategy, problem, level, core, err) < 0 ? -1 : 1;
    }
    return 0;
}

int map_shared_clusters(const struct strategy *strategy, const struct map_problem *problem,
                        int32_t *core, struct error *err) {
    int32_t count, *cluster = clusters_renumber(problem, &count);
    struct shared job = {problem, .size = array_new(count, sizeof *job.size),
                         .node = array_new(count, sizeof *job.node)};
    int64_t *load = loads_of(problem->graph);
    int rc = cluster && load && job.size && job.node ? 0 : error_memory(err);
    if (rc == 0) rc = graph_quotient(problem->graph, cluster, count, &job.between, err);
    for (int32_t v = 0; v < problem->graph->n && rc == 0; v++) {
        job.size[cluster[v]] += load[v];
        job.total += load[v];
    }
    if (rc == 0) rc = place(&job, strategy, cluster, core, err);
    graph_free(&job.between);
    free(job.size);
    free(job.node);
    free(cluster);
    free(load);
    return rc;
}

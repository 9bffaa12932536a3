/* From the top of the tree down, cuts each node's ranks into its children. The cost is the sum
 * over the levels of the cut there times the step in distance to the next, so each level gets work
 * by its step. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/rng.h"
#include "core/cut/evolve.h"
#include "core/map/parts.h"
#include "core/map/strategies.h"

struct multisection {
    const struct tree *tree;
    const struct search *search;
    int host_level;
    struct cut_graph graph;
    const int32_t *start; /* each vertex's slot in the mapping to start from */
    int32_t *in_order;    /* the vertices by that slot */
    /* Each vertex has its group at level `above`, and is getting one at `level`. */
    int above, level;
    int32_t *parent, *child;
    struct members members; /* of the parents */
    struct budget budget;
    int threads; /* for each parent */
};

static double step(const struct tree *tree, int level) {
    return tree->level[level].distance -
           (level + 1 < tree->depth ? tree->level[level + 1].distance : 0);
}

/* The first cut of a level. A parent that still holds only what the start gave it follows the
 * start; any other fills its children in the start's order. */
static bool follow_start(struct multisection *job) {
    const struct tree *tree = job->tree;
    const int32_t parents = node_count(tree, job->above);
    int32_t *filled = array_new(parents, sizeof *filled);
    bool *changed = array_new(parents, sizeof *changed);
    const bool ok = filled && changed;
    for (int32_t v = 0; ok && v < job->graph.n; v++)
        changed[job->parent[v]] |= node_at(tree, job->above, job->start[v]).group != job->parent[v];
    for (int32_t i = 0; ok && i < job->graph.n; i++) {
        const int32_t v = job->in_order[i], p = job->parent[v];
        const int32_t next = node_first(tree, (struct node){job->above, p}) + filled[p]++;
        job->child[v] = node_at(tree, job->level, changed[p] ? next : job->start[v]).group;
    }
    free(filled);
    free(changed);
    return ok;
}

static uint64_t seed_for(const struct multisection *job, int32_t group) {
    return rng_stream(job->search->seed, (uint64_t)job->level << 32 | (uint32_t)group).state;
}

static bool cut_parent(void *context, size_t index, int worker) {
    (void)worker;
    const struct multisection *job = context;
    const int32_t parent = (int32_t)index, count = members_count(&job->members, parent);
    const int32_t *vertex = job->members.vertex + job->members.first[parent];
    const struct children groups =
        node_descendants(job->tree, (struct node){job->above, parent}, job->level);
    if (count < 2 || groups.end - groups.first < 2 || search_expired(job->search)) return true;
    struct cut_graph own = {0};
    struct parts parts = {0};
    int32_t *part = array_new(count, sizeof *part);
    for (int32_t i = 0; part && i < count; i++) part[i] = job->child[vertex[i]];
    const bool whole = count == job->graph.n;
    bool ok = part && parts_choose(job->tree, job->search, groups, true, count, part, &parts);
    parts.bounds.linked = job->level <= job->host_level;
    ok = ok &&
         (whole || cut_graph_extract(&job->graph, job->parent, &job->members, parent, &own)) &&
         evolve(whole ? &job->graph : &own, &parts.bounds, job->budget, seed_for(job, parent),
                job->threads, part);
    for (int32_t i = 0; ok && i < count; i++) job->child[vertex[i]] = parts.group[part[i]].id;
    cut_graph_free(&own);
    parts_free(&parts);
    free(part);
    return ok;
}

/* Refines a level across its parents' borders, at the cost of all levels down to it. */
static bool refine_across(struct multisection *job) {
    const struct tree *tree = job->tree;
    const struct children groups = {job->level, 0, tree->level[job->level].count};
    struct parts parts;
    struct tree upper = *tree, between = {0};
    upper.depth = job->level + 1;
    struct error err;
    int32_t *first = array_new(groups.end, sizeof *first);
    bool ok =
        parts_choose(job->tree, job->search, groups, false, job->graph.n, job->child, &parts) &&
        first;
    for (int32_t p = 0; ok && p < parts.bounds.parts; p++)
        first[p] = tree->level[job->level].first[parts.group[p].id];
    ok = ok && tree_select(&upper, first, parts.bounds.parts, &between, &err) == 0;
    if (ok && between.depth > 1) {
        const double below = tree->level[job->level].distance - step(tree, job->level);
        const double unit = between.level[between.depth - 1].distance - below;
        for (int l = 0; l < between.depth; l++)
            between.level[l].distance = (between.level[l].distance - below) / unit;
        parts.bounds.tree = &between;
        parts.bounds.linked = job->level <= job->host_level;
        ok = evolve(&job->graph, &parts.bounds, job->budget, seed_for(job, -1),
                    job->search->threads, job->child);
    }
    for (int32_t v = 0; ok && v < job->graph.n; v++) job->child[v] = parts.group[job->child[v]].id;
    tree_free(&between);
    parts_free(&parts);
    free(first);
    return ok;
}

static bool cut_level(struct multisection *job, double work) {
    const struct tree *tree = job->tree;
    const int32_t parents = node_count(tree, job->above);
    if (!follow_start(job) || !members_sort(job->parent, job->graph.n, parents, &job->members))
        return false;
    double highest = 0;
    for (int l = 0; l < tree->depth; l++) highest = fmax(highest, step(tree, l));
    const double share = step(tree, job->level) / highest;
    int busy = 0;
    for (int32_t p = 0; p < parents; p++) busy += members_count(&job->members, p) > 1;
    const int threads = job->search->threads, outer = busy < threads ? busy : threads;
    job->threads = outer > 1 ? threads / outer : threads;
    job->budget = budget_for(work * share);
    const bool ok = parallel_for(outer, parents, cut_parent, job);
    members_free(&job->members);
    if (!ok || busy < 2 || 4 * step(tree, job->level) < step(tree, job->above)) return ok;
    return search_expired(job->search) || refine_across(job);
}

/* Leaves each vertex's slot in job->child. */
static bool cut_levels(struct multisection *job, double work) {
    const struct tree *tree = job->tree;
    memset(job->parent, 0, job->graph.n * sizeof *job->parent);
    job->above = -1;
    for (int l = 0; l < tree->depth && tree->level[l].count < tree->leaves; l++) {
        if (step(tree, l) == 0) continue;
        search_progress(job->search, "mapping", (double)l / tree->depth);
        job->level = l;
        if (!cut_level(job, work)) return false;
        memcpy(job->parent, job->child, job->graph.n * sizeof *job->parent);
        job->above = l;
    }
    job->level = tree->depth;
    return follow_start(job);
}

/* In sweeps. Large graphs get fewer, so that the time grows more slowly than they do. */
static double work_for(const struct map_problem *problem) {
    static const double work[] = {
        [EFFORT_FAST] = 200, [EFFORT_DEFAULT] = 1500, [EFFORT_STRONG] = 25000};
    return work[problem->search.effort] / pow(1 + (double)graph_pairs(problem->graph) / 50000, 0.7);
}

static bool improve(struct multisection *job, const struct map_problem *problem,
                    const int32_t *original, int32_t *slot) {
    if (!cut_levels(job, work_for(problem))) return false;
    int32_t *found = job->parent;
    for (int32_t v = 0; v < job->graph.n; v++) found[original[v]] = job->child[v];
    map_keep_cheaper(problem, found, slot);
    return true;
}

int map_multisection_from(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const size_t n = (size_t)problem->graph->n;
    if (graph_pairs(problem->graph) == 0) return 0;
    int32_t *arrays = array_new(4 * n, sizeof *arrays);
    if (!arrays) return error_memory(err);
    int32_t *original = arrays, *start = arrays + n;
    struct multisection job = {problem->tree,  &problem->search,         problem->host_level,
                               .start = start, .parent = arrays + 2 * n, .child = arrays + 3 * n};
    struct members by_slot = {0};
    bool ok =
        cut_graph_import(problem->graph, false, problem->search.threads, original, &job.graph);
    for (size_t v = 0; ok && v < n; v++) start[v] = slot[original[v]];
    ok = ok && members_sort(start, job.graph.n, job.tree->leaves, &by_slot);
    job.in_order = by_slot.vertex;
    ok = ok && improve(&job, problem, original, slot);
    members_free(&by_slot);
    cut_graph_free(&job.graph);
    free(arrays);
    return ok ? 0 : error_memory(err);
}

int map_multisection(const struct map_problem *problem, int32_t *slot, struct error *err) {
    map_packed(problem, slot, err);
    return map_multisection_from(problem, slot, err);
}

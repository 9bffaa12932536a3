/* The cost is the sum over the levels of the cut there times the level's step. The upper steps are
 * the highest on any usual machine, so the upper cuts are made first and get most of the work. */
#include "core/map/descent.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/rng.h"
#include "core/cut/evolve.h"
#include "core/map/probe.h"
#include "core/map/regions.h"

/* In sweeps over a small graph. Each further strong round doubles it, up to a limit that keeps the
 * population's memory within reason. */
static const double WORK[] = {
    [EFFORT_FAST] = 520, [EFFORT_DEFAULT] = 5200, [EFFORT_STRONG] = 78000};
enum { MOST_DOUBLINGS = 3 };

/* Graphs with more pairs get less work for each, so that time grows more slowly than they do. */
#define SMALL_PAIRS 6000.0
#define WORK_DECAY 0.7

/* A full search of a graph this small takes a few milliseconds: there is nothing to save. */
enum { FEW_PAIRS = 100, DENSE_FROM = 128 };

/* Small parts have many layouts of nearly equal cost, so more passes find more than longer ones. */
enum { PASS_SWEEPS = 45, MANY_PASSES = 10 };

/* With slots to spare there are more starts to make, and sizes that float make each pass dearer. */
#define SPARE_WORK_SHARE 0.35

/* For parts of at least LARGE_PART vertices. A pass with branching and flows costs about as much as
 * one of a hundred sweeps without. */
enum { LARGE_PART = 200, LARGE_SWEEPS = 20 };
#define LARGE_WORK_SHARE 0.25
#define LARGE_BRANCHING 0.6
#define LARGE_FLOWS 0.2

/* Room beyond this share of a node is not imbalance to be shared out, but simply idle. */
#define MOST_SLACK 0.1

enum { WHOLE_LEVEL = -1 };

/* What tells the subgraphs of two parents apart, with their cuts in hand. */
struct fingerprint {
    int64_t vertices, arcs, weight, parts;
    double cut;
};

/* The state of one descent. Each vertex has its group at level `above`, and is getting one at
 * `level`. */
struct levels {
    const struct descent *descent;
    const struct tree *tree;
    const struct search *search;
    const int32_t *start;    /* each vertex's slot in the mapping to start from, or NULL */
    const int32_t *in_order; /* the vertices by that slot */
    int above, level;
    int32_t *parent, *child;
    struct members members; /* of the parents */
    bool *changed;          /* by parent: it holds a vertex that the start has elsewhere */
    double work;
    int threads;                /* for each parent */
    struct fingerprint settled; /* of the first parent, if the probe left it as it was */
};

bool descent_open(struct descent *descent, const struct map_problem *problem) {
    const double size = 1 + (double)graph_pairs(problem->graph) / SMALL_PAIRS;
    const int doublings = (int)fmin(problem->strong_rounds, MOST_DOUBLINGS);
    const double share = problem->graph->n < problem->tree->leaves ? SPARE_WORK_SHARE : 1;
    *descent = (struct descent){
        .problem = problem,
        .probes =
            problem->search.effort != EFFORT_STRONG && graph_pairs(problem->graph) > FEW_PAIRS,
        .original = array_new(problem->graph->n, sizeof *descent->original),
        .work = ldexp(share * WORK[problem->search.effort] / pow(size, WORK_DECAY), doublings)};
    return descent->original && cut_graph_import(problem->graph, false, problem->search.threads,
                                                 descent->original, &descent->graph);
}

void descent_close(struct descent *descent) {
    cut_graph_free(&descent->graph);
    free(descent->original);
    free(descent->capacity.least_before);
    free(descent->capacity.most_before);
    *descent = (struct descent){0};
}

/* The first cut of a level. A parent that still holds only what the start gave it follows the
 * start; any other fills its children in the start's order, which keeps most of its lower cuts. */
static bool follow_start(struct levels *job) {
    const struct tree *tree = job->tree;
    const int32_t n = job->descent->graph.n, parents = node_count(tree, job->above);
    int32_t *filled = array_new(parents, sizeof *filled);
    free(job->changed);
    bool *changed = job->changed = array_new(parents, sizeof *changed);
    const bool ok = filled && changed;
    for (int32_t v = 0; ok && v < n; v++)
        changed[job->parent[v]] |= node_at(tree, job->above, job->start[v]).group != job->parent[v];
    for (int32_t i = 0; ok && i < n; i++) {
        const int32_t v = job->in_order[i], p = job->parent[v];
        const int32_t next = node_first(tree, (struct node){job->above, p}) + filled[p]++;
        job->child[v] = node_at(tree, job->level, changed[p] ? next : job->start[v]).group;
    }
    free(filled);
    return ok;
}

/* Imbalance lowers a cut, and it is worth most where the step is highest. So a level takes the
 * share of the slack that its step has among those still to come, and leaves the rest to them.
 * What it does not use passes down as well (Schulz and Woydt, arXiv 2504.01726). */
static void keep_slack_back(const struct levels *job, int64_t load, struct parts *parts) {
    if (node_count(job->tree, job->level) == job->tree->leaves) return;
    const double below =
        job->level + 1 < job->tree->depth ? job->tree->level[job->level + 1].distance : 0;
    const double kept = below > 0 ? below / job->tree->level[job->level].distance : 0;
    double room = 0;
    for (int32_t p = 0; p < parts->bounds.parts; p++) room += (double)parts->most[p];
    const double slack = fmin(fmax(0, 1 - (double)load / room), MOST_SLACK);
    for (int32_t p = 0; p < parts->bounds.parts; p++) {
        parts->most[p] -= (int64_t)(kept * slack * (double)parts->most[p]);
        if (parts->most[p] < parts->least[p]) parts->most[p] = parts->least[p];
    }
}

/* Large parts have many coarse levels, which are cheap to try several times, and short borders,
 * which flows straighten. Both gain more there than long annealing does. */
static bool search_large_parts(const struct levels *job, const struct cut_graph *graph,
                               const struct bounds *bounds, struct cut_request request,
                               int32_t *part) {
    const bool strong = job->search->effort == EFFORT_STRONG;
    request.work = fmax(LARGE_WORK_SHARE * request.work, 2 * LARGE_SWEEPS);
    request.sweeps = strong ? 2 * LARGE_SWEEPS : LARGE_SWEEPS;
    request.branching = job->search->effort == EFFORT_FAST ? 0 : LARGE_BRANCHING;
    request.flows = job->search->effort == EFFORT_FAST ? 0 : strong ? 2 * LARGE_FLOWS : LARGE_FLOWS;
    double fault;
    return search_cut(graph, bounds, request, part, &fault);
}

static struct fingerprint fingerprint_of(const struct cut_graph *graph, const struct bounds *bounds,
                                         const int32_t *part) {
    struct fingerprint found = {graph->n, graph->start[graph->n], 0, bounds->parts,
                                bounds_cost(bounds, graph, part)};
    for (int32_t e = 0; e < graph->start[graph->n]; e++) found.weight += graph->weight[e];
    return found;
}

/* The tiles of a regular job are all alike, so the verdict on the first holds for the rest. */
static bool probe_parent(struct levels *job, int32_t parent, const struct cut_graph *graph,
                         const struct bounds *bounds, struct cut_request request, int32_t *part,
                         bool *settled) {
    const struct fingerprint own = fingerprint_of(graph, bounds, part), *first = &job->settled;
    *settled = own.vertices == first->vertices && own.arcs == first->arcs &&
               own.weight == first->weight && own.parts == first->parts && own.cut == first->cut;
    if (!*settled && !probe_cut(graph, bounds, request, part, settled)) return false;
    if (*settled && parent == 0) job->settled = own;
    return true;
}

/* Cuts the vertices of one parent, or with WHOLE_LEVEL refines all at once. `part` holds a first
 * cut unless the vertices have sizes and are cut for the first time. */
static bool search_parts(struct levels *job, const struct cut_graph *graph, int32_t parent,
                         struct parts *parts, int32_t *part) {
    const struct descent *descent = job->descent;
    const bool sized = descent->capacity.most_before, across = parent == WHOLE_LEVEL;
    const uint64_t stream = (uint64_t)job->level << 32 | (uint32_t)parent;
    struct cut_request request = {.work = job->work,
                                  .seed = rng_stream(job->search->seed, stream).state,
                                  .threads = across ? job->search->threads : job->threads,
                                  .start = across || !sized};
    struct bounds *bounds = &parts->bounds;
    bounds->linked = job->level <= descent->problem->host_level;
    if (sized) keep_slack_back(job, cut_graph_size(graph), parts);
    if (!sized && !across && descent->probes && !job->changed[parent]) {
        bool settled;
        if (!probe_parent(job, parent, graph, bounds, request, part, &settled)) return false;
        if (job->above < 0 && descent->problem->settled) *descent->problem->settled = settled;
        if (settled) return true;
    }
    if (!across && graph->n / bounds->parts >= LARGE_PART)
        return search_large_parts(job, graph, bounds, request, part);
    double fault;
    if (request.work > MANY_PASSES * PASS_SWEEPS && job->search->effort != EFFORT_STRONG)
        request.sweeps = PASS_SWEEPS;
    if (!search_cut(graph, bounds, request, part, &fault)) return false;
    return across || fault > 0 || refine_regions(graph, bounds, request, part);
}

/* `part` has the first cut as groups, if there is a start, and gets the result as groups. */
static bool cut_into(struct levels *job, const struct cut_graph *graph, int32_t parent,
                     struct children children, int32_t *part) {
    const int64_t load = cut_graph_size(graph);
    const struct parts_request request = {job->tree, job->search,         job->descent->capacity,
                                          children,  load > 0 ? load : 1, IDLE_ENOUGH};
    struct parts parts;
    const bool ok = parts_choose(&request, job->start ? graph->n : 0, part, &parts) &&
                    search_parts(job, graph, parent, &parts, part);
    if (ok) parts_to_groups(&parts, graph->n, part);
    parts_free(&parts);
    return ok;
}

static bool cut_parent(struct levels *job, int32_t parent) {
    const struct cut_graph *graph = &job->descent->graph;
    const int32_t count = members_count(&job->members, parent);
    const int32_t *vertex = job->members.vertex + job->members.first[parent];
    const struct children children =
        node_descendants(job->tree, (struct node){job->above, parent}, job->level);
    if (count == 0 || (job->start && (count == 1 || search_expired(job->search)))) return true;
    if (children.end - children.first == 1) {
        for (int32_t i = 0; i < count; i++) job->child[vertex[i]] = children.first;
        return true;
    }
    const bool whole = count == graph->n;
    struct cut_graph own = {0};
    int32_t *part = array_new(count, sizeof *part);
    for (int32_t i = 0; part && i < count; i++) part[i] = job->child[vertex[i]];
    const bool ok = part &&
                    (whole || cut_graph_extract(graph, job->parent, &job->members, parent, &own)) &&
                    cut_into(job, whole ? graph : &own, parent, children, part);
    for (int32_t i = 0; ok && i < count; i++) job->child[vertex[i]] = part[i];
    cut_graph_free(&own);
    free(part);
    return ok;
}

/* Whether the first parent goes ahead, so that its probe may save those of the others. */
static bool has_leader(const struct levels *job) {
    return job->start && job->descent->probes && !job->changed[0];
}

static bool cut_follower(void *context, size_t index, int worker) {
    (void)worker;
    return (index == 0 && has_leader(context)) || cut_parent(context, (int32_t)index);
}

/* The cut above was blind to this level. Where their steps are alike, as those of switches and
 * hosts are, it pays to refine both at once, across the parents' borders. It does not if no search
 * has bettered the start so far, nor where a quarter of all pairs talk, so that every part borders
 * on all. */
static bool is_worth_refining(const struct levels *job) {
    const struct cut_graph *graph = &job->descent->graph;
    const bool dense = graph->n > DENSE_FROM && graph->start[graph->n] / graph->n > graph->n / 4;
    if (dense || search_expired(job->search) ||
        level_step(job->tree, job->level) < LIKE_STEP * level_step(job->tree, job->above))
        return false;
    if (!job->start || !job->descent->probes) return true;
    for (int32_t v = 0; v < graph->n; v++)
        if (job->child[v] != node_at(job->tree, job->level, job->start[v]).group) return true;
    return false;
}

static bool refine_across(struct levels *job) {
    const struct cut_graph *graph = &job->descent->graph;
    const struct parts_request request = {job->tree, job->search, job->descent->capacity,
                                          node_descendants(job->tree, ROOT_NODE, job->level),
                                          .load = cut_graph_size(graph)};
    struct parts parts;
    const bool ok =
        parts_choose(&request, graph->n, job->child, &parts) &&
        parts_add_distances(&parts, job->tree, job->level) &&
        (!parts.bounds.tree || search_parts(job, graph, WHOLE_LEVEL, &parts, job->child));
    if (ok) parts_to_groups(&parts, graph->n, job->child);
    parts_free(&parts);
    return ok;
}

/* The parents are cut side by side. Threads that they leave over work inside them. */
static bool cut_level(struct levels *job) {
    const struct tree *tree = job->tree;
    const int32_t parents = node_count(tree, job->above);
    struct members members;
    if (!members_sort(job->parent, job->descent->graph.n, parents, &members)) return false;
    job->members = members;
    int busy = 0;
    for (int32_t p = 0; p < parents; p++) busy += members_count(&job->members, p) > 1;
    const int threads = job->search->threads, outer = busy < threads ? busy : threads;
    const double step = level_step(tree, job->level);
    job->work = step > 0 ? job->descent->work * step / highest_step(tree) : 0;
    job->settled = (struct fingerprint){0};
    job->threads = threads;
    bool ok = !has_leader(job) || cut_parent(job, 0);
    job->threads = outer > 1 ? threads / outer : threads;
    ok = ok && parallel_for(outer > 0 ? outer : 1, parents, cut_follower, job);
    members_free(&members);
    return ok && (busy < 2 || !is_worth_refining(job) || refine_across(job));
}

/* Leaves each vertex's leaf in job->child. Slots that are all equally far apart need no cut, but
 * leaves with capacities do. */
static bool cut_levels(struct levels *job, int kept_level) {
    const struct tree *tree = job->tree;
    for (job->above = -1, job->level = 0;; job->level++) {
        const bool last = node_count(tree, job->level) == tree->leaves;
        if (!last && level_step(tree, job->level) == 0) continue;
        if (job->start && !follow_start(job)) return false;
        if (last && job->start) return true;
        search_progress(job->search, "mapping", job->level / (tree->depth + 1.0));
        if (job->level > kept_level && !cut_level(job)) return false;
        if (last) return true;
        memcpy(job->parent, job->child, job->descent->graph.n * sizeof *job->parent);
        job->above = job->level;
    }
}

bool descend(const struct descent *descent, const int32_t *start, int kept_level, int32_t *leaf) {
    const struct map_problem *problem = descent->problem;
    const int32_t n = descent->graph.n;
    struct levels job = {descent, problem->tree, &problem->search,
                         .parent = array_new(n, sizeof *job.parent),
                         .child = array_new(n, sizeof *job.child)};
    int32_t *own_start = start ? array_new(n, sizeof *own_start) : NULL;
    struct members by_slot = {0};
    for (int32_t v = 0; own_start && v < n; v++) own_start[v] = start[descent->original[v]];
    bool ok = job.parent && job.child &&
              (!start || (own_start && members_sort(own_start, n, job.tree->leaves, &by_slot)));
    job.start = own_start;
    job.in_order = by_slot.vertex;
    ok = ok && cut_levels(&job, kept_level);
    for (int32_t v = 0; ok && v < n; v++) leaf[descent->original[v]] = job.child[v];
    members_free(&by_slot);
    free(own_start);
    free(job.parent);
    free(job.child);
    free(job.changed);
    return ok;
}

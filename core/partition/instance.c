#include "core/partition/instance.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/rounding.h"
#include "core/partition/metrics.h"

/* See least_wanted(). */
enum { UNDERFILL = 5 };

/* What the edges to the anchors may add up to, beside WEIGHT_TOTAL. */
static const double ANCHOR_TOTAL = WEIGHT_TOTAL / 4.0;

/* A distance of 0 counts as this share of the least that is not, so clusters still get a shape. */
static const double NO_DISTANCE = 1.0 / 64;

void instance_close(struct instance *instance) {
    cut_graph_free(&instance->graph);
    free(instance->original);
    free(instance->part);
    free(instance->limits);
}

void instance_take(struct instance *instance, const int32_t *part) {
    const struct cut_graph *graph = &instance->graph;
    for (int32_t v = 0; v < graph->n; v++)
        instance->part[v] =
            vertex_is_fixed(graph, v) ? graph->fixed[v] : part[instance->original[v]];
}

void instance_give(const struct instance *instance, int32_t *part) {
    for (int32_t v = 0; v < instance->graph.n - instance->graph.anchors; v++)
        part[instance->original[v]] = instance->part[v];
}

/* The bounds on the sum of several kinds follow from theirs, and are never required. */
static bool set_bounds(struct instance *instance, const struct partition_problem *problem,
                       const struct load_bounds *loads) {
    const int32_t first = loads->kinds > 1;
    const size_t count = (size_t)(first + loads->kinds) * problem->parts;
    int64_t *least = instance->limits = array_new(3 * count, sizeof *least);
    if (!least) return false;
    int64_t *most = least + count, *required = most + count;
    instance->bounds = (struct bounds){problem->parts,
                                       least,
                                       most,
                                       .search = &problem->search,
                                       .connected = problem->connected,
                                       .filled = true,
                                       .required_least = required};
    for (int32_t kind = 0; kind < loads->kinds; kind++)
        for (int32_t p = 0; p < problem->parts; p++) {
            const size_t at = bounds_at(&instance->bounds, p, first + kind);
            least[at] = least_wanted(problem, loads, p, kind, UNDERFILL);
            most[at] = loads->most[load_bounds_at(loads, p, kind)];
            required[at] = loads->least[load_bounds_at(loads, p, kind)];
            if (!first) continue;
            least[p] += (int64_t)((double)least[at] * load_bounds_unit(loads, kind));
            most[p] += 1 + (int64_t)((double)most[at] * load_bounds_unit(loads, kind));
        }
    return true;
}

static bool set_sizes(struct instance *instance, const struct graph *input,
                      const struct load_bounds *loads) {
    struct cut_graph *graph = &instance->graph;
    if (loads->kinds == 1) return true;
    free(graph->size);
    graph->extra_kinds = loads->kinds;
    graph->size = array_new((size_t)graph->n * (1 + loads->kinds), sizeof *graph->size);
    for (int32_t kind = 0; graph->size && kind < loads->kinds; kind++)
        for (int32_t v = 0; v < input->n; v++) {
            const int64_t load = vertex_load(input, instance->original[v], kind);
            graph->size[(size_t)(1 + kind) * graph->n + v] = load;
            graph->size[v] += (int64_t)((double)load * load_bounds_unit(loads, kind));
        }
    return graph->size;
}

static bool set_fixed(struct instance *instance, const struct partition_problem *problem) {
    struct cut_graph *graph = &instance->graph;
    if (!problem->fixed && !graph->anchors) return true;
    graph->fixed = array_new(graph->n, sizeof *graph->fixed);
    const int32_t n = problem->graph->n;
    for (int32_t v = 0; graph->fixed && v < graph->n; v++) {
        if (v >= n)
            graph->fixed[v] = v - n;
        else
            graph->fixed[v] = problem->fixed ? problem->fixed[instance->original[v]] : FREE;
    }
    return graph->fixed;
}

/* The engine wants a last level at distance 1. */
static void set_tree(struct instance *instance, const struct tree *tree) {
    if (!tree || tree->depth < 2 || tree->level[0].distance == 0) return;
    int last = tree->depth - 1;
    while (tree->level[last].distance == 0) last--;
    const double unit = tree->level[last].distance * (last + 1 < tree->depth ? NO_DISTANCE : 1);
    instance->tree = *tree;
    for (int l = 0; l < tree->depth; l++)
        instance->tree.level[l].distance = fmax(1, tree->level[l].distance / unit);
    instance->bounds.tree = &instance->tree;
}

/* The volume ignores weights. Coarsening and the first cut still go by edges, so a vertex's one
 * message is shared out among its edges, and the many edges of a hub count little. */
static void weigh_for_volume(struct instance *instance) {
    struct cut_graph *graph = &instance->graph;
    const int32_t unit = WEIGHT_TOTAL / graph->n / 2;
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            graph->weight[e] = 1 + unit / (graph->start[v + 1] - graph->start[v]) +
                               unit / (graph->start[u + 1] - graph->start[u]);
        }
    instance->bounds.volume_weight = unit;
}

static bool is_anchored(const struct instance *instance, const struct partition_problem *problem,
                        int32_t v) {
    return !problem->fixed || problem->fixed[instance->original[v]] == NOT_FIXED;
}

/* Copies the graph, with its weights times `scale`, and ties each free vertex to the anchor of the
 * cluster that it starts in. `homes` lists the vertices by that cluster. */
static void copy_with_anchors(struct instance *instance, const struct partition_problem *problem,
                              const struct members *homes, double scale, int32_t tie,
                              struct cut_graph *out) {
    const struct cut_graph *graph = &instance->graph;
    int32_t arcs = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            out->to[arcs] = graph->to[e];
            out->weight[arcs++] = (int32_t)ceil(graph->weight[e] * scale);
        }
        out->to[arcs] = graph->n + instance->part[v];
        out->weight[arcs] = tie;
        arcs += is_anchored(instance, problem, v);
        out->start[v + 1] = arcs;
        out->size[v] = graph->size[v];
    }
    for (int32_t p = 0; p < problem->parts; p++) {
        for (int32_t i = homes->first[p]; i < homes->first[p + 1]; i++) {
            out->to[arcs] = homes->vertex[i];
            out->weight[arcs] = tie;
            arcs += is_anchored(instance, problem, homes->vertex[i]);
        }
        out->start[graph->n + p + 1] = arcs;
    }
    out->anchors = problem->parts;
}

/* To leave its cluster, a vertex cuts its edge to that cluster's anchor. So the engine, which knows
 * only of cuts, weighs each move against what it gains. */
static bool add_anchors(struct instance *instance, const struct partition_problem *problem) {
    const int32_t n = instance->graph.n;
    instance_take(instance, problem->from);
    const double cost = bounds_cost(&(struct bounds){0}, &instance->graph, instance->part);
    struct members homes = {0};
    struct cut_graph anchored;
    const size_t arcs = (size_t)instance->graph.start[n] + 2 * (size_t)n;
    const bool ok = members_sort(instance->part, n, problem->parts, &homes) &&
                    cut_graph_allocate(&anchored, n + problem->parts, arcs, 0);
    if (ok) {
        const double all = problem->move_cost * cost,
                     scale = ANCHOR_TOTAL / fmax(all, ANCHOR_TOTAL);
        copy_with_anchors(instance, problem, &homes, scale, 1 + (int32_t)(all * scale / n),
                          &anchored);
        instance->bounds.volume_weight = (int32_t)ceil(instance->bounds.volume_weight * scale);
        cut_graph_free(&instance->graph);
        instance->graph = anchored;
    }
    members_free(&homes);
    return ok;
}

bool instance_open(struct instance *instance, const struct partition_problem *problem,
                   const struct load_bounds *loads) {
    const struct graph *input = problem->graph;
    instance->original = array_new(input->n, sizeof *instance->original);
    instance->part = array_new((size_t)input->n + problem->parts, sizeof *instance->part);
    if (!instance->original || !instance->part || !set_bounds(instance, problem, loads) ||
        !cut_graph_import(input, true, problem->search.threads, instance->original,
                          &instance->graph))
        return false;
    set_tree(instance, problem->tree);
    const bool volume = problem->objective == PARTITION_VOLUME;
    if (volume) weigh_for_volume(instance);
    if (problem->from && problem->move_cost > 0 && !add_anchors(instance, problem)) return false;
    struct cut_graph *graph = &instance->graph;
    if (volume && !nets_build(graph->n, input->n, graph->start, graph->to, &graph->nets))
        return false;
    return set_sizes(instance, input, loads) && set_fixed(instance, problem);
}

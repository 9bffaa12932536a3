#include "core/map/communities.h"

#include <math.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/map/clusters/homes.h"

enum {
    PROPAGATIONS = 4, /* a clique agrees on its label in two */
    MERGES = 8,
    /* A community that fills more nodes of the main level gains little from being packed. */
    MOST_NODES = 4,
};

/* Two fragments belong together if the traffic between them is this share of a typical rank's: half
 * of it in a ring, a sixth or more in a stencil... */
#define STRONG_LINK 0.15
/* ...and this share of all that leaves one of them, which a faint all-to-all is not. */
#define MAIN_LINK 0.125

/* Of all traffic, what fragments must keep inside to be packed by themselves. */
#define TIGHT_SHARE 0.65

struct communities {
    const struct graph *graph;
    int32_t *label, count;
};

/* Numbers the labels in use, which are below the number of ranks, by their first ranks. */
static bool renumber(struct communities *found) {
    int32_t *number = array_new(found->graph->n, sizeof *number);
    if (!number) return false;
    found->count = 0;
    for (int32_t v = 0; v < found->graph->n; v++) {
        if (!number[found->label[v]]) number[found->label[v]] = ++found->count;
        found->label[v] = number[found->label[v]] - 1;
    }
    free(number);
    return true;
}

/* `sum` has an entry per label, and is zero before and after. */
static int32_t heaviest_label(const struct communities *found, int32_t v, double *sum) {
    const struct graph *graph = found->graph;
    int32_t best = found->label[v];
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        sum[found->label[graph->to[e]]] += graph_weight(graph, e);
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (sum[found->label[graph->to[e]]] > sum[best]) best = found->label[graph->to[e]];
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        sum[found->label[graph->to[e]]] = 0;
    return best;
}

/* Label propagation: each rank joins the label that it talks to most. A dense community ends with
 * one label, and a sparse one in fragments, but a label seldom crosses a weak link. */
static bool propagate(struct communities *found) {
    const int32_t n = found->graph->n;
    double *sum = array_new(n, sizeof *sum);
    if (!sum) return false;
    for (int32_t v = 0; v < n; v++) found->label[v] = v;
    for (int32_t pass = 0, changed = 1; pass < PROPAGATIONS && changed; pass++) {
        changed = 0;
        for (int32_t v = 0; v < n; v++) {
            const int32_t label = heaviest_label(found, v, sum);
            changed += label != found->label[v];
            found->label[v] = label;
        }
    }
    free(sum);
    return renumber(found);
}

struct fragment {
    int32_t ranks, leader;
    double traffic, leaving; /* of all its ranks; with other fragments */
};

static double traffic_of(const struct graph *graph, int32_t v) {
    double sum = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) sum += graph_weight(graph, e);
    return sum;
}

static int32_t leader_of(struct fragment *fragments, int32_t f) {
    while (fragments[f].leader != f)
        f = fragments[f].leader = fragments[fragments[f].leader].leader;
    return f;
}

static bool belong_together(const struct fragment *a, const struct fragment *b, double link) {
    const double typical = fmax(a->traffic / a->ranks, b->traffic / b->ranks);
    return link >= STRONG_LINK * typical && link >= MAIN_LINK * fmin(a->leaving, b->leaving);
}

/* Joins the fragments that belong together. */
static int merge(struct communities *found, struct error *err) {
    const struct graph *graph = found->graph;
    struct graph between;
    if (graph_quotient(graph, found->label, found->count, &between, err) < 0) return -1;
    struct fragment *fragments = array_new(found->count, sizeof *fragments);
    if (fragments) {
        for (int32_t f = 0; f < found->count; f++)
            fragments[f] = (struct fragment){.leader = f, .leaving = traffic_of(&between, f)};
        for (int32_t v = 0; v < graph->n; v++) {
            fragments[found->label[v]].ranks++;
            fragments[found->label[v]].traffic += traffic_of(graph, v);
        }
        for (int32_t f = 0; f < found->count; f++)
            for (size_t e = between.start[f]; e < between.start[f + 1]; e++) {
                const int32_t other = between.to[e];
                if (!belong_together(&fragments[f], &fragments[other], graph_weight(&between, e)))
                    continue;
                const int32_t leader = leader_of(fragments, f);
                fragments[leader_of(fragments, other)].leader = leader;
            }
        for (int32_t v = 0; v < graph->n; v++)
            found->label[v] = leader_of(fragments, found->label[v]);
    }
    const bool ok = fragments && renumber(found);
    free(fragments);
    graph_free(&between);
    return ok ? 0 : error_memory(err);
}

/* Returns 1 if most ranks are in communities of more than one rank and at most `largest`. */
static int are_packable(const struct communities *found, int64_t largest, struct error *err) {
    int32_t *size = array_new(found->count, sizeof *size), packable = 0;
    if (!size) return error_memory(err);
    for (int32_t v = 0; v < found->graph->n; v++) size[found->label[v]]++;
    for (int32_t c = 0; c < found->count; c++) packable += size[c] <= largest ? size[c] : 0;
    free(size);
    return found->count > 1 && found->count < found->graph->n && 2 * packable > found->graph->n;
}

/* Any graph falls into fragments, but those of a mesh or stencil mean nothing. */
static bool hold_most_traffic(const struct communities *found) {
    const struct graph *graph = found->graph;
    double inside = 0, all = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            all += graph_weight(graph, e);
            if (found->label[graph->to[e]] == found->label[v]) inside += graph_weight(graph, e);
        }
    return inside >= TIGHT_SHARE * all;
}

static int find(struct communities *found, enum grain grain, int64_t largest, struct error *err) {
    if (!propagate(found)) return error_memory(err);
    int rc = are_packable(found, largest, err);
    if (grain == FRAGMENTS) return rc == 1 ? hold_most_traffic(found) : rc;
    for (int32_t pass = 0, before = 0; pass < MERGES && rc == 1 && found->count != before; pass++) {
        before = found->count;
        rc = merge(found, err) < 0 ? -1 : are_packable(found, largest, err);
    }
    return rc;
}

enum { LISTED = -1 };

/* Of ranks that pull alike, the one that has waited longest goes first, which keeps the listed ones
 * of a stencil compact. So the pull counts less by this share for each rank that is listed. */
static const double LATENESS = 1e-9;

/* Lists one community after the other, and in each always the rank that has most traffic with those
 * before it. Wherever the list has to be cut, heavy traffic then stays on one side. */
static bool list_ranks(const struct communities *found, int32_t *order) {
    const struct graph *graph = found->graph;
    double *pull = array_new(graph->n, sizeof *pull); /* LISTED once a rank is */
    struct heap waiting = {0};
    bool ok = pull;
    for (int32_t root = 0, count = 0; ok && root < graph->n; root++) {
        ok = heap_push(&waiting, 0, root);
        while (ok && waiting.count > 0) {
            const int32_t v = heap_pop(&waiting).id;
            if (pull[v] == LISTED) continue;
            pull[order[count++] = v] = LISTED;
            for (size_t e = graph->start[v]; ok && e < graph->start[v + 1]; e++) {
                const int32_t u = graph->to[e];
                if (pull[u] == LISTED || found->label[u] != found->label[root]) continue;
                pull[u] += graph_weight(graph, e);
                ok = heap_push(&waiting, pull[u] * (1 - LATENESS * count), u);
            }
        }
    }
    free(waiting.items);
    free(pull);
    return ok;
}

/* A community that no node holds becomes pieces that fill one each, and a rest. */
static void split_large(struct communities *found, const int32_t *order, int32_t widest) {
    found->count = 0;
    for (int32_t i = 0, community = -1, size = 0; i < found->graph->n; i++, size++) {
        if (found->label[order[i]] != community || size == widest) {
            community = found->label[order[i]];
            size = 0;
            found->count++;
        }
        found->label[order[i]] = found->count - 1;
    }
}

/* The ranks of each community take its slots in the listed order. */
static int pack(const struct map_problem *problem, const struct communities *found,
                const int32_t *order, int deepest, int32_t *slot, struct error *err) {
    struct homes homes;
    int32_t *slots = array_new(problem->graph->n, sizeof *slots);
    int rc = homes_open(&homes, problem, found->label, found->count, main_level(problem->tree),
                        deepest, err);
    if (rc == 0) rc = slots ? homes_wish_by_traffic(&homes, err) : error_memory(err);
    if (rc == 0) rc = homes_give_slots(&homes, slots, err);
    for (int32_t i = 0; i < problem->graph->n && rc == 0; i++) slot[order[i]] = slots[i];
    homes_close(&homes);
    free(slots);
    return rc;
}

/* To give each the lowest node that holds it is best where there is room for that. Where there is
 * not, it gets in the way of packing the main level, which matters more. */
static int pack_both_ways(const struct map_problem *problem, const struct communities *found,
                          const int32_t *order, int32_t *slot, struct error *err) {
    const struct tree *tree = problem->tree;
    if (pack(problem, found, order, main_level(tree), slot, err) < 0) return -1;
    if (node_count(tree, main_level(tree) + 1) == tree->leaves) return 0;
    int32_t *other = array_new(problem->graph->n, sizeof *other);
    const int rc = other ? pack(problem, found, order, tree->depth, other, err) : error_memory(err);
    if (rc == 0) map_keep_cheaper(problem, other, slot);
    free(other);
    return rc;
}

int map_communities(const struct map_problem *problem, enum grain grain, int32_t *slot,
                    struct error *err) {
    const int32_t n = problem->graph->n;
    if (problem->tree->depth == 0) return 0;
    const int32_t widest = widest_node(problem->tree, main_level(problem->tree));
    if (widest == 1) return 0;
    struct communities found = {problem->graph, .label = array_new(n, sizeof *found.label)};
    int32_t *order = array_new(n, sizeof *order);
    int rc = found.label && order ? find(&found, grain, (int64_t)MOST_NODES * widest, err)
                                  : error_memory(err);
    if (rc == 1 && !list_ranks(&found, order)) rc = error_memory(err);
    if (rc == 1) {
        struct map_problem quick = map_subproblem(problem, problem->graph, problem->tree);
        quick.search.effort = EFFORT_FAST;
        split_large(&found, order, widest);
        if (pack_both_ways(&quick, &found, order, slot, err) < 0) rc = -1;
    }
    free(found.label);
    free(order);
    return rc;
}

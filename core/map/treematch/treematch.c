/* TreeMatch (Jeannot, Mercier and Tessier, IEEE TPDS 2014) on sparse traffic and uneven trees.
 *
 * From the slots up, the contents of one level's nodes are the items that are grouped into the
 * nodes above. An item moves as a whole, so it needs a node of the same shape: that is its kind.
 * Empty nodes beside used ones are idle items, which pad the groups. */
#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/map/fill.h"
#include "core/map/node.h"
#include "core/map/strategies.h"
#include "core/map/treematch/grouping.h"

struct item {
    int32_t first_slot, size;
    uint64_t shape;
};

/* The children of those nodes of a level that hold a rank. */
struct step {
    struct item *items; /* in the order of their slots, and so of their positions */
    int32_t count, groups, kinds;
    int32_t *first, *kind; /* as in a grouping */
    int32_t *item_of;      /* each rank's */
};

static void step_free(struct step *step) {
    free(step->items);
    free(step->first);
    free(step->kind);
    free(step->item_of);
}

/* A hash of the sizes of everything inside a node. */
static uint64_t shape_of(const struct tree *tree, struct node node) {
    if (node.level == tree->depth) return 1;
    const struct children children = node_children(tree, node);
    uint64_t shape = 0;
    for (int32_t g = children.first; g < children.end; g++)
        shape = rng_stream(shape, shape_of(tree, (struct node){children.level, g})).state;
    return shape;
}

static bool list_items(struct step *step, const struct tree *tree, int level, const int32_t *slot,
                       int32_t n) {
    const size_t parents = node_count(tree, level), most = node_count(tree, level + 1);
    bool *used = array_new(parents, sizeof *used);
    int32_t *number = array_new(most, sizeof *number);
    step->items = array_new(most, sizeof *step->items);
    step->first = array_new(parents + 1, sizeof *step->first);
    step->item_of = array_new(n, sizeof *step->item_of);
    const bool ok = used && number && step->items && step->first && step->item_of;
    for (int32_t v = 0; v < n && ok; v++) used[node_at(tree, level, slot[v]).group] = true;
    for (size_t parent = 0; parent < parents && ok; parent++) {
        if (!used[parent]) continue;
        const struct children children = node_children(tree, (struct node){level, (int32_t)parent});
        for (int32_t g = children.first; g < children.end; g++) {
            const struct node node = {children.level, g};
            number[g] = step->count;
            step->items[step->count++] =
                (struct item){node_first(tree, node), node_size(tree, node), shape_of(tree, node)};
        }
        step->first[++step->groups] = step->count;
    }
    for (int32_t v = 0; v < n && ok; v++)
        step->item_of[v] = number[node_at(tree, level + 1, slot[v]).group];
    free(used);
    free(number);
    return ok;
}

/* Looks each shape up in a plain list: machines have few. */
static bool find_kinds(struct step *step) {
    struct item *known = array_new(step->count, sizeof *known);
    step->kind = array_new(step->count, sizeof *step->kind);
    const bool ok = known && step->kind;
    for (int32_t i = 0; i < step->count && ok; i++) {
        const struct item item = step->items[i];
        int32_t k = step->kinds - 1;
        while (k >= 0 && (known[k].shape != item.shape || known[k].size != item.size)) k--;
        if (k < 0) known[k = step->kinds++] = item;
        step->kind[i] = k;
    }
    free(known);
    return ok;
}

static bool items_are_the_ranks(const struct step *step, int32_t n) {
    for (int32_t v = 0; v < n; v++)
        if (step->item_of[v] != v) return false;
    return step->count == n;
}

/* Groups the items, and moves each with its ranks to its position. */
static int regroup(const struct step *step, const struct graph *graph, bool quick, int32_t *slot,
                   struct error *err) {
    int32_t *order = array_new(step->count, sizeof *order);
    int32_t *shift = array_new(step->count, sizeof *shift);
    struct graph between = {0};
    const bool of_ranks = items_are_the_ranks(step, graph->n);
    const struct grouping grouping = {
        of_ranks ? graph : &between, step->groups, step->kinds, step->first, step->kind, quick};
    int rc = order && shift ? 0 : error_memory(err);
    if (rc == 0 && !of_ranks) rc = graph_quotient(graph, step->item_of, step->count, &between, err);
    if (rc == 0) rc = group_items(&grouping, order, err);
    for (int32_t s = 0; s < step->count && rc == 0; s++)
        shift[order[s]] = step->items[s].first_slot - step->items[order[s]].first_slot;
    for (int32_t v = 0; v < graph->n && rc == 0; v++) slot[v] += shift[step->item_of[v]];
    graph_free(&between);
    free(order);
    free(shift);
    return rc;
}

static int group_levels(const struct map_problem *problem, bool quick, int32_t *slot,
                        struct error *err) {
    const struct tree *tree = problem->tree;
    const int32_t n = problem->graph->n;
    fill_slots(tree, n, 0, slot);
    int rc = 0;
    for (int level = tree->depth - 1; level >= 0 && rc == 0; level--) {
        if (search_expired(&problem->search)) break;
        search_progress(&problem->search, "grouping", 1 - (level + 1.0) / tree->depth);
        struct step step = {0};
        if (!list_items(&step, tree, level, slot, n) || !find_kinds(&step))
            rc = error_memory(err);
        else if (step.groups > 1 && step.groups < step.count)
            rc = regroup(&step, problem->graph, quick, slot, err);
        step_free(&step);
    }
    return rc;
}

int map_treematch(const struct map_problem *problem, int32_t *slot, struct error *err) {
    return group_levels(problem, false, slot, err);
}

int map_treematch_quickly(const struct map_problem *problem, int32_t *slot, struct error *err) {
    return group_levels(problem, true, slot, err);
}

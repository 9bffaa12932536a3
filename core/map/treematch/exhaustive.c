/* Branch and bound over all possible groups. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/map/treematch/grouping.h"

enum {
    MAX_CANDIDATES = 30000,
    MAX_ITEMS = 256,     /* that many candidates allow no more, even in pairs */
    MAX_STEPS = 1000000, /* candidates looked at; after that, the best so far has to do */
};

struct candidate {
    double kept;
    uint64_t mix;  /* of its members' kinds: it fits the groups that have the same */
    uint8_t *item; /* ascending */
    int32_t size;
};

struct cover {
    const struct grouping *grouping;
    double *weight;               /* items x items */
    struct candidate *candidates; /* by their first item, and the best first */
    int32_t count, steps;
    int32_t first[MAX_ITEMS + 1]; /* where those of each first item begin */
    double share[MAX_ITEMS];      /* the most that a group with this item keeps, per member */
    uint64_t mix[MAX_ITEMS];      /* by group */
    bool placed[MAX_ITEMS];
    const struct candidate *chosen[MAX_ITEMS], *best[MAX_ITEMS]; /* by group */
    double best_kept;
};

static uint64_t mix_of(const struct cover *c, int32_t item) {
    return rng_stream(0, c->grouping->kind[item]).state;
}

/* A group that the candidate fits and that is still empty, or -1. */
static int32_t vacancy(const struct cover *c, const struct candidate *candidate) {
    for (int32_t g = 0; g < c->grouping->groups; g++)
        if (c->mix[g] == candidate->mix && !c->chosen[g]) return g;
    return -1;
}

/* Lists the ways to complete a group whose first `members` items are set. Each one listed leaves a
 * copy of its items behind it for the next. */
static void list_candidates(struct cover *c, int32_t members, double kept, uint64_t mix) {
    const int32_t n = c->grouping->graph->n;
    struct candidate *next = &c->candidates[c->count];
    const int32_t size = next->size;
    if (members == size) {
        *next = (struct candidate){kept, mix, next->item, size};
        if (vacancy(c, next) < 0) return;
        next[1] =
            (struct candidate){.item = memcpy(next->item + size, next->item, size), .size = size};
        c->count++;
        return;
    }
    for (int32_t v = members ? next->item[members - 1] + 1 : 0; v <= n - size + members; v++) {
        uint8_t *item = c->candidates[c->count].item;
        double added = 0;
        for (int32_t i = 0; i < members; i++) added += c->weight[v * n + item[i]];
        item[members] = (uint8_t)v;
        list_candidates(c, members + 1, kept + added, mix + mix_of(c, v));
    }
}

static int by_first_item_and_kept(const void *a, const void *b) {
    const struct candidate *x = a, *y = b;
    if (x->item[0] != y->item[0]) return x->item[0] - y->item[0];
    if (x->kept != y->kept) return x->kept > y->kept ? -1 : 1;
    return (x->item > y->item) - (x->item < y->item);
}

/* Returns the sum of all shares. */
static double index_candidates(struct cover *c) {
    qsort(c->candidates, c->count, sizeof *c->candidates, by_first_item_and_kept);
    for (int32_t i = 0; i < c->count; i++) {
        const struct candidate *group = &c->candidates[i];
        c->first[group->item[0] + 1]++;
        for (int32_t m = 0; m < group->size; m++)
            c->share[group->item[m]] = fmax(c->share[group->item[m]], group->kept / group->size);
    }
    double sum = 0;
    for (int32_t v = 0; v < c->grouping->graph->n; v++) {
        c->first[v + 1] += c->first[v];
        sum += c->share[v];
    }
    return sum;
}

/* Items below v are placed. `hope` is the sum of the shares of those that are not. */
static void extend(struct cover *c, int32_t v, double kept, double hope) {
    while (v < c->grouping->graph->n && c->placed[v]) v++;
    if (v == c->grouping->graph->n) {
        if (kept <= c->best_kept) return;
        memcpy(c->best, c->chosen, sizeof c->best);
        c->best_kept = kept;
        return;
    }
    for (int32_t i = c->first[v]; i < c->first[v + 1] && c->steps++ < MAX_STEPS; i++) {
        const struct candidate *group = &c->candidates[i];
        double rest = hope;
        int32_t m = 0;
        for (; m < group->size && !c->placed[group->item[m]]; m++) rest -= c->share[group->item[m]];
        if (m < group->size || kept + group->kept + rest <= c->best_kept) continue;
        const int32_t g = vacancy(c, group);
        if (g < 0) continue;
        c->chosen[g] = group;
        for (m = 0; m < group->size; m++) c->placed[group->item[m]] = true;
        extend(c, v + 1, kept + group->kept, rest);
        for (m = 0; m < group->size; m++) c->placed[group->item[m]] = false;
        c->chosen[g] = NULL;
    }
}

static void seat_best(const struct cover *c, int32_t *order) {
    const struct grouping *grouping = c->grouping;
    for (int32_t s = 0; s < grouping->graph->n; s++) order[s] = -1;
    for (int32_t g = 0; g < grouping->groups; g++)
        for (int32_t m = 0; m < c->best[g]->size; m++) {
            const int32_t v = c->best[g]->item[m];
            int32_t s = grouping->first[g];
            while (order[s] >= 0 || grouping->kind[s] != grouping->kind[v]) s++;
            order[s] = v;
        }
}

/* Marks the sizes of the groups, and counts the sets of items of those sizes, up to too many. */
static size_t count_candidates(const struct grouping *grouping, bool *is_size) {
    const size_t n = grouping->graph->n;
    size_t count = 0;
    for (int32_t g = 0; g < grouping->groups; g++) {
        const size_t size = grouping->first[g + 1] - grouping->first[g];
        if (is_size[size]) continue;
        is_size[size] = true;
        size_t sets = 1;
        for (size_t i = 1; i <= size && sets <= MAX_CANDIDATES; i++)
            sets = sets * (n - size + i) / i;
        count += sets;
    }
    return count;
}

int group_exactly(const struct grouping *grouping, double kept, int32_t *order, struct error *err) {
    const struct graph *graph = grouping->graph;
    bool is_size[MAX_ITEMS + 1] = {false};
    if (graph->n > MAX_ITEMS) return 0;
    const size_t count = count_candidates(grouping, is_size);
    if (count > MAX_CANDIDATES) return 0;
    struct cover c = {grouping, array_new((size_t)graph->n * graph->n, sizeof *c.weight),
                      array_new(count + 1, sizeof *c.candidates), .best_kept = kept};
    uint8_t *items = array_new(count + 1, graph->n);
    const bool ok = c.weight && c.candidates && items;
    if (ok) {
        for (int32_t v = 0; v < graph->n; v++)
            for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
                c.weight[v * graph->n + graph->to[e]] = graph_weight(graph, e);
        for (int32_t g = 0; g < grouping->groups; g++)
            for (int32_t s = grouping->first[g]; s < grouping->first[g + 1]; s++)
                c.mix[g] += mix_of(&c, s);
        c.candidates[0].item = items;
        for (int32_t size = 1; size <= graph->n; size++) {
            c.candidates[c.count].size = size;
            if (is_size[size]) list_candidates(&c, 0, 0, 0);
        }
        extend(&c, 0, 0, index_candidates(&c));
        if (c.best[0]) seat_best(&c, order);
    }
    free(c.weight);
    free(c.candidates);
    free(items);
    return ok ? 0 : error_memory(err);
}

/* Branch and bound over all possible groups. */
#include <string.h>

#include "core/map/treematch/grouping.h"
#include "core/memory.h"

enum {
    MAX_CANDIDATES = 30000,
    MAX_ITEMS = 245,     /* that many candidates allow no more, even in pairs */
    MAX_SIZE = 8,        /* nor larger groups, if there are two */
    MAX_STEPS = 1000000, /* candidates looked at; after that, the best so far has to do */
};

struct candidate {
    double kept;
    uint8_t item[MAX_SIZE]; /* ascending */
};

struct cover {
    int32_t n, size, count;
    struct candidate *candidates; /* by their first item, and the best first */
    int32_t first[MAX_ITEMS + 1]; /* where those of each first item begin */
    double share[MAX_ITEMS];      /* the most that a group with this item keeps, per member */
    bool seated[MAX_ITEMS];
    int32_t order[MAX_ITEMS], *best_order, steps;
    double best;
};

/* n choose size, or any number above MAX_CANDIDATES. */
static int64_t count_candidates(int32_t n, int32_t size) {
    int64_t count = 1;
    for (int32_t i = 1; i <= size && count <= MAX_CANDIDATES; i++)
        count = count * (n - size + i) / i;
    return count;
}

static void list_candidates(struct cover *c, const double *weight, struct candidate group,
                            int members) {
    if (members == c->size) {
        c->candidates[c->count++] = group;
        c->first[group.item[0] + 1] = c->count;
        for (int i = 0; i < members; i++)
            if (group.kept / members > c->share[group.item[i]])
                c->share[group.item[i]] = group.kept / members;
        return;
    }
    for (int32_t v = members ? group.item[members - 1] + 1 : 0; v < c->n; v++) {
        struct candidate larger = group;
        larger.item[members] = (uint8_t)v;
        for (int i = 0; i < members; i++) larger.kept += weight[v * c->n + group.item[i]];
        list_candidates(c, weight, larger, members + 1);
    }
}

static int by_first_item_and_kept(const void *a, const void *b) {
    const struct candidate *x = a, *y = b;
    if (x->item[0] == y->item[0] && x->kept != y->kept) return x->kept > y->kept ? -1 : 1;
    return memcmp(x->item, y->item, sizeof x->item);
}

/* `hope` is the sum of the shares of the items without a seat. */
static void extend(struct cover *c, int32_t seats, double kept, double hope) {
    if (seats == c->n) {
        if (kept > c->best) memcpy(c->best_order, c->order, c->n * sizeof *c->order);
        if (kept > c->best) c->best = kept;
        return;
    }
    int32_t v = 0;
    while (c->seated[v]) v++;
    for (int32_t i = c->first[v]; i < c->first[v + 1] && c->steps < MAX_STEPS; i++) {
        const struct candidate *group = &c->candidates[i];
        c->steps++;
        double rest = hope;
        int m = 0;
        for (; m < c->size && !c->seated[group->item[m]]; m++) rest -= c->share[group->item[m]];
        if (m < c->size || kept + group->kept + rest <= c->best) continue;
        for (m = 0; m < c->size; m++) c->seated[c->order[seats + m] = group->item[m]] = true;
        extend(c, seats + c->size, kept + group->kept, rest);
        for (m = 0; m < c->size; m++) c->seated[group->item[m]] = false;
    }
}

int group_exactly(const struct grouping *grouping, double kept, int32_t *order, struct error *err) {
    const struct graph *graph = grouping->graph;
    struct cover c = {.n = graph->n, .size = grouping->first[1], .best_order = order, .best = kept};
    const int64_t count = count_candidates(c.n, c.size);
    if (count > MAX_CANDIDATES || grouping->groups < 2 || c.size < 2) return 0;
    double *weight = array_new((size_t)c.n * c.n, sizeof *weight), hope = 0;
    c.candidates = array_new(count, sizeof *c.candidates);
    const bool ok = weight && c.candidates;
    if (ok) {
        for (int32_t v = 0; v < c.n; v++)
            for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
                weight[v * c.n + graph->to[e]] = graph_weight(graph, e);
        list_candidates(&c, weight, (struct candidate){0}, 0);
        qsort(c.candidates, count, sizeof *c.candidates, by_first_item_and_kept);
        for (int32_t v = 0; v < c.n; v++) hope += c.share[v];
        extend(&c, 0, 0, hope);
    }
    free(weight);
    free(c.candidates);
    return ok ? 0 : error_memory(err);
}

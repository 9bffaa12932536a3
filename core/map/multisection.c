/* One descent goes from the start with the cheapest upper cuts. That is greedy: upper cuts that
 * cost the same may leave very different lower ones. So starts that come close get their lower
 * levels cut as well, which is little work, and the whole cost decides. */
#include "core/map/multisection.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/map/strategies.h"

/* Other upper cuts seldom save more than this share of what the lower levels cost. */
#define LOWER_SAVING 0.25

static const int RUNNERS_UP[] = {[EFFORT_FAST] = 0, [EFFORT_DEFAULT] = 2, [EFFORT_STRONG] = 4};

void start_measure(const struct map_problem *problem, struct start *start) {
    const struct tree *tree = problem->tree;
    struct amount traffic[MAX_LEVELS + 1];
    tree_traffic(tree, problem->graph, start->slot, traffic);
    start->cost = amount_value(tree_traffic_cost(tree, traffic));
    start->main_cost = 0;
    long double cut = 0;
    for (int l = 0; l <= main_level(tree); l++) {
        cut += amount_value(traffic[l]);
        start->main_cost += cut * level_step(tree, l);
    }
}

static bool is_before(const struct start *a, const struct start *b) {
    if (!a->slot || !b->slot) return a->slot;
    return a->main_cost != b->main_cost ? a->main_cost < b->main_cost : a->cost < b->cost;
}

/* Stable, so that equal starts keep the caller's order. */
static void sort_starts(struct start *starts, int count) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && is_before(&starts[j], &starts[j - 1]); j--) {
            const struct start moved = starts[j];
            starts[j] = starts[j - 1];
            starts[j - 1] = moved;
        }
}

static void keep_if_cheaper(const struct map_problem *problem, const struct start *other,
                            struct start *best) {
    if (!other->slot || other->cost > best->cost) return;
    memcpy(best->slot, other->slot, problem->graph->n * sizeof *best->slot);
    best->cost = other->cost;
    best->main_cost = other->main_cost;
}

/* `best` is the result of the descent from starts[0], and `found` has room for a mapping. */
static bool finish_runners_up(const struct descent *descent, const struct start *starts, int count,
                              struct start *best, struct start found) {
    const struct map_problem *problem = descent->problem;
    const long double reach = best->main_cost + LOWER_SAVING * (best->cost - best->main_cost);
    int left = RUNNERS_UP[problem->search.effort];
    for (int i = starts[0].main_cost == best->main_cost; i < count && left > 0; i++) {
        if (starts[i].main_cost >= reach || search_expired(&problem->search)) break;
        if (i > 0 && !is_before(&starts[i - 1], &starts[i])) continue; /* the same again */
        if (!descend(descent, starts[i].slot, main_level(problem->tree), found.slot)) return false;
        start_measure(problem, &found);
        if (found.cost < best->cost) keep_if_cheaper(problem, &found, best);
        left--;
    }
    return true;
}

bool multisection_from(const struct descent *descent, struct start *starts, int count,
                       int32_t *slot) {
    const struct map_problem *problem = descent->problem;
    const size_t n = problem->graph->n;
    sort_starts(starts, count);
    if (!starts[0].slot) return false;
    while (count > 1 && !starts[count - 1].slot) count--;
    struct start best = starts[0], found = {.slot = array_new(n, sizeof *found.slot)};
    best.slot = memcpy(slot, starts[0].slot, n * sizeof *slot);
    bool ok = found.slot;
    if (ok && best.cost > 0 && !search_expired(&problem->search)) {
        ok = descend(descent, starts[0].slot, -1, slot);
        if (ok) start_measure(problem, &best);
        ok = ok && finish_runners_up(descent, starts, count, &best, found);
    }
    for (int i = count - 1; ok && i >= 0; i--) keep_if_cheaper(problem, &starts[i], &best);
    free(found.slot);
    return ok;
}

int map_multisection(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const size_t n = problem->graph->n;
    struct start start = {.slot = array_new(n, sizeof *start.slot)};
    if (!start.slot) return error_memory(err);
    if (problem->best && problem->search.effort == EFFORT_STRONG)
        memcpy(start.slot, problem->best, n * sizeof *slot);
    else
        map_default_order(problem, start.slot);
    start_measure(problem, &start);
    struct descent descent;
    const bool ok = descent_open(&descent, problem) && multisection_from(&descent, &start, 1, slot);
    descent_close(&descent);
    free(start.slot);
    return ok ? 0 : error_memory(err);
}

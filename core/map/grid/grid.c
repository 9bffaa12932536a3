/* The grid strategy: recover the grid, tile it in a few ways, and keep the cheapest. */
#include "core/map/grid/grid.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/map/fill.h"
#include "core/map/strategies.h"

void grid_free(struct grid *grid) {
    for (int a = 0; a < grid->axes; a++) {
        free(grid->axis[a].kept);
        free(grid->axis[a].surplus);
    }
    free(grid->rank);
    *grid = (struct grid){0};
}

/* Equal boxes, and strips with dear and with cheap steps. */
enum { BOXES, DEAR_STEPS, CHEAP_STEPS, TILINGS };

struct tilings {
    const struct map_problem *problem;
    const struct grid *grid;
    int32_t *used;    /* the slots being tiled */
    struct tree tree; /* of those */
    int32_t *slot[TILINGS];
    long double cost[TILINGS]; /* INFINITY for a tiling that does not apply */
    int32_t *best;
    long double best_cost;
};

/* How many levels, from the top, have nodes of one size each. */
static int even_levels(const struct tree *tree) {
    for (int l = 0; l < tree->depth; l++) {
        const struct level *level = &tree->level[l];
        for (int32_t g = 0; g < level->count; g++)
            if (level->first[g + 1] - level->first[g] != level->first[1]) return l;
    }
    return tree->depth;
}

static bool run_tiling(void *context, size_t index, int worker) {
    (void)worker;
    struct tilings *c = context;
    const struct grid *grid = c->grid;
    struct tree even = c->tree;
    even.depth = even_levels(&c->tree);
    c->cost[index] = INFINITY;
    if (index == BOXES && even.depth == 0 && c->tree.depth > 0) return true;
    int32_t *cell = array_new(grid->cells, sizeof *cell), *slot = c->slot[index];
    const bool ok =
        cell && (index == BOXES ? tile_boxes(grid, &even, cell)
                                : tile_strips(grid, &c->tree, index == DEAR_STEPS ? 2 : 1, cell));
    for (int32_t i = 0; i < grid->cells && ok; i++) slot[grid->rank[cell[i]]] = c->used[i];
    if (ok) c->cost[index] = amount_value(tree_cost(c->problem->tree, c->problem->graph, slot));
    free(cell);
    return ok;
}

static int tile_used(struct tilings *c, struct error *err) {
    enum { WORTH_THREADS = 4096 }; /* cells */
    const struct search *search = &c->problem->search;
    const int32_t n = c->grid->cells;
    const size_t tilings = search->effort == EFFORT_FAST ? CHEAP_STEPS : TILINGS;
    if (tree_select(c->problem->tree, c->used, n, &c->tree, err) < 0) return -1;
    const bool ok = parallel_for(n < WORTH_THREADS ? 1 : search->threads, tilings, run_tiling, c);
    tree_free(&c->tree);
    if (!ok) return error_memory(err);
    for (size_t i = 0; i < tilings; i++) {
        if (c->cost[i] >= c->best_cost) continue;
        c->best_cost = c->cost[i];
        memcpy(c->best, c->slot[i], n * sizeof *c->best);
    }
    return 0;
}

/* Sharing spare slots evenly often makes the tiles equal, so it is tried down to each level, and on
 * more hosts than the ranks need. */
static int tile(const struct map_problem *problem, const struct grid *grid, int32_t *slot,
                struct error *err) {
    const size_t n = grid->cells;
    int32_t *arrays = array_new((1 + TILINGS) * n, sizeof *arrays);
    if (!arrays) return error_memory(err);
    struct tilings c = {problem, grid, .used = arrays, .best = slot, .best_cost = INFINITY};
    for (size_t i = 0; i < TILINGS; i++) c.slot[i] = arrays + (1 + i) * n;
    fill_slots(problem->tree, grid->cells, 0, c.used);
    int rc = tile_used(&c, err);
    for (int even = 1; even < problem->tree->depth && rc == 0 && !search_expired(&problem->search);
         even++) {
        int32_t *shared = c.slot[0];
        fill_slots(problem->tree, grid->cells, even, shared);
        if (memcmp(shared, c.used, n * sizeof *shared) == 0) continue;
        memcpy(c.used, shared, n * sizeof *shared);
        rc = tile_used(&c, err);
    }
    int32_t nodes[MOST_SPREADS];
    const int spreads = fill_spreads(problem->tree, grid->cells, nodes);
    for (int i = 0; i < spreads && rc == 0 && !search_expired(&problem->search); i++) {
        fill_spread(problem->tree, grid->cells, nodes[i], c.used);
        rc = tile_used(&c, err);
    }
    free(arrays);
    return rc;
}

int map_grid_try(const struct map_problem *problem, int32_t *slot, struct error *err) {
    struct grid grid;
    int rc = grid_recover(problem->graph, &grid, err);
    if (rc == 1 &&
        (grid_measure(&grid, problem->graph, err) < 0 || tile(problem, &grid, slot, err) < 0))
        rc = -1;
    grid_free(&grid);
    return rc;
}

int map_grid(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int found = map_grid_try(problem, slot, err);
    if (found == 0)
        return error_set(err, "choose the default strategy, which maps any traffic",
                         "the heavy traffic of these %d ranks does not form one Cartesian grid",
                         problem->graph->n);
    return found < 0 ? -1 : 0;
}

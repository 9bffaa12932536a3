/* The grid strategy: recover the grid, tile it in a few ways, and keep the cheapest. */
#include "core/map/grid/grid.h"

#include <math.h>
#include <string.h>

#include "core/map/fill.h"
#include "core/map/strategies.h"
#include "core/memory.h"

void grid_free(struct grid *grid) {
    for (int a = 0; a < grid->axes; a++) {
        free(grid->axis[a].kept);
        free(grid->axis[a].surplus);
    }
    free(grid->rank);
    *grid = (struct grid){0};
}

struct contest {
    const struct map_problem *problem;
    const struct grid *grid;
    int32_t *used; /* the slots being tiled */
    int32_t *cell; /* in each of them */
    int32_t *slot, *best;
    long double best_cost;
};

static void enter(struct contest *c) {
    const int32_t n = c->grid->cells;
    for (int32_t i = 0; i < n; i++) c->slot[c->grid->rank[c->cell[i]]] = c->used[i];
    const long double cost = amount_value(tree_cost(c->problem->tree, c->problem->graph, c->slot));
    if (cost >= c->best_cost) return;
    c->best_cost = cost;
    memcpy(c->best, c->slot, n * sizeof *c->best);
}

static int tile_used(struct contest *c, struct error *err) {
    struct tree tree;
    if (tree_select(c->problem->tree, c->used, c->grid->cells, &tree, err) < 0) return -1;
    int rc = tile_boxes(c->grid, &tree, c->cell, err);
    if (rc == 1) enter(c);
    const int cheapest_step = c->problem->search.effort == EFFORT_FAST ? 2 : 1;
    for (int price = 2; price >= cheapest_step && rc >= 0; price--) {
        rc = tile_strips(c->grid, &tree, price, c->cell, err);
        if (rc == 0) enter(c);
    }
    tree_free(&tree);
    return rc;
}

/* Spare slots are worth spreading where that makes the tiles equal, so each depth of it is tried.
 */
static int tile(const struct map_problem *problem, const struct grid *grid, int32_t *slot,
                struct error *err) {
    const size_t n = grid->cells;
    int32_t *scratch = array_new(3 * n, sizeof *scratch);
    if (!scratch) return error_memory(err);
    struct contest c = {problem, grid, scratch, scratch + n, scratch + 2 * n, slot, INFINITY};
    int rc = 0;
    for (int even = 0; rc == 0 && (even == 0 || even < problem->tree->depth); even++) {
        fill_slots(problem->tree, grid->cells, even, c.cell);
        if (even > 0 && memcmp(c.cell, c.used, n * sizeof *c.used) == 0) continue;
        memcpy(c.used, c.cell, n * sizeof *c.used);
        rc = tile_used(&c, err);
    }
    free(scratch);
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
        return error_set(err, "leave out --strategy: the default maps any traffic",
                         "the heavy traffic of these %d ranks does not form one Cartesian grid",
                         problem->graph->n);
    return found < 0 ? -1 : 0;
}

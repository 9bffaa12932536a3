/* The grid strategy: recover the grid, tile it in both ways, and keep the cheaper. */
#include "core/map/grid/grid.h"

#include <string.h>

#include "core/map/room.h"
#include "core/map/strategies.h"
#include "core/memory.h"

void grid_free(struct grid *grid) {
    for (int a = 0; a < grid->axes; a++) free(grid->axis[a].kept);
    free(grid->rank);
    *grid = (struct grid){0};
}

/* `tree` is the problem's, cut down to the slots in `used`. */
static int tile(const struct map_problem *problem, const struct grid *grid, const struct tree *tree,
                const int32_t *used, int32_t *slot, struct error *err) {
    const int32_t n = grid->cells;
    int32_t *cell = array_new(n, sizeof *cell), *boxed = array_new(n, sizeof *boxed);
    int rc = cell && boxed ? tile_strips(grid, tree, cell, err) : error_memory(err);
    if (rc == 0) {
        for (int32_t s = 0; s < n; s++) slot[grid->rank[cell[s]]] = used[s];
        rc = tile_boxes(grid, tree, cell, err);
    }
    if (rc == 1) {
        for (int32_t s = 0; s < n; s++) boxed[grid->rank[cell[s]]] = used[s];
        if (amount_compare(tree_cost(problem->tree, problem->graph, boxed),
                           tree_cost(problem->tree, problem->graph, slot)) <= 0)
            memcpy(slot, boxed, n * sizeof *slot);
    }
    free(cell);
    free(boxed);
    return rc < 0 ? -1 : 0;
}

int map_grid_try(const struct map_problem *problem, int32_t *slot, struct error *err) {
    struct grid grid;
    struct tree tree = {0};
    int32_t *used = NULL;
    int rc = grid_recover(problem->graph, &grid, err);
    if (rc == 1) {
        used = array_new(grid.cells, sizeof *used);
        if (!used)
            rc = error_memory(err);
        else if (fullest_slots(problem->tree, grid.cells, used, err) < 0 ||
                 tree_select(problem->tree, used, grid.cells, &tree, err) < 0 ||
                 grid_measure(&grid, problem->graph, err) < 0 ||
                 tile(problem, &grid, &tree, used, slot, err) < 0)
            rc = -1;
    }
    free(used);
    tree_free(&tree);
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

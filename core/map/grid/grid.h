/* A Cartesian grid of ranks: how it is found in a graph, and how it is cut into tiles. */
#ifndef MAPCTL_CORE_MAP_GRID_GRID_H
#define MAPCTL_CORE_MAP_GRID_GRID_H

#include "core/machine/tree.h"

enum { MAX_AXES = 27 }; /* of two cells each, they hold more than MAX_VERTICES */

struct axis {
    int32_t side, stride;
    double *kept;    /* by length, up to side + 1: the traffic inside a stretch of one line */
    double *surplus; /* by position: how far the traffic with the layer before is above the mean */
};

/* Cells are numbered with the first axis running fastest. Owns its arrays; {0} may be freed. */
struct grid {
    int32_t cells;
    int axes;
    struct axis axis[MAX_AXES];
    int32_t *rank; /* in each cell */
};

static inline int32_t axis_position(const struct axis *axis, int32_t cell) {
    return cell / axis->stride % axis->side;
}

/* Leaves out the axes' tables. Returns 1, or 0 if the graph is no grid, or -1. */
int grid_recover(const struct graph *graph, struct grid *grid, struct error *err);

/* Fills the axes' tables from the graph's weights. */
int grid_measure(struct grid *grid, const struct graph *graph, struct error *err);

/* The traffic along an axis inside a stretch of a line, whose length need not be whole. */
double axis_kept(const struct axis *axis, double length);

/* The traffic expected inside a box of these extents, one per axis. */
double grid_kept(const struct grid *grid, const double *extent);

void grid_free(struct grid *grid);

/* The tilings put a cell into each slot of a tree that has as many slots as the grid has cells.
 * They return false when memory runs out. */

/* The cheapest nesting of equal boxes, for a tree whose groups are equal on each level. */
bool tile_boxes(const struct grid *grid, const struct tree *tree, int32_t *cell);

/* Slabs, cut into strips, cut into near-boxes, at the exact sizes of any tree. The higher
 * `step_price` (1 or more), the harder it tries to cut between whole layers. */
bool tile_strips(const struct grid *grid, const struct tree *tree, double step_price,
                 int32_t *cell);

#endif

/* Plans how to cut a box into equal near-boxes: across one axis into slabs that hold whole numbers
 * of parts, each slab across another axis, and so on. A cut may end inside a layer of cells, which
 * leaves a step, so the sides of boxes are fractions. */
#ifndef MAPCTL_CORE_MAP_GRID_SLABS_H
#define MAPCTL_CORE_MAP_GRID_SLABS_H

#include "core/map/grid/grid.h"

struct box {
    double extent[MAX_AXES];
};

struct planner {
    const struct grid *grid;
    double step_price; /* a step counts this many times the traffic that it parts */
};

struct cut {
    int axis, across; /* a step lies across the second */
    int32_t slabs;
    int32_t unit; /* each slab holds a multiple of this many parts */
    double kept;  /* the traffic expected inside the parts in the end */
};

/* The first cut of the best plan for two or more parts. */
struct cut first_cut(const struct planner *planner, const struct box *box, int32_t parts);

#endif

/* Near-boxes for sizes that do not divide: carries out planned cuts at the tree's exact sizes. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/map/grid/slabs.h"
#include "core/map/node.h"

struct tiling {
    struct planner planner;
    const struct tree *tree;
    int32_t *cell, *spare, *key, *tally;
};

/* A stable counting sort of the cells in the slots [first, end). */
static void sort_along(const struct tiling *t, int32_t first, int32_t end, int a) {
    const struct axis *axis = &t->planner.grid->axis[a];
    int32_t low = axis_position(axis, t->cell[first]), high = low;
    for (int32_t s = first; s < end; s++) {
        const int32_t key = t->key[s] = axis_position(axis, t->cell[s]);
        if (key < low) low = key;
        if (key > high) high = key;
    }
    memset(t->tally + low, 0, (size_t)(high - low + 2) * sizeof *t->tally);
    for (int32_t s = first; s < end; s++) t->tally[t->key[s] + 1]++;
    for (int32_t key = low; key < high; key++) t->tally[key + 1] += t->tally[key];
    for (int32_t s = first; s < end; s++) t->spare[t->tally[t->key[s]]++] = t->cell[s];
    memcpy(t->cell + first, t->spare, (size_t)(end - first) * sizeof *t->cell);
}

/* Into how many equal parts a region would be cut to get the size that its typical cell has. */
static int32_t equal_parts(const int32_t *offset, struct children children) {
    double squares = 0;
    for (int32_t g = children.first; g < children.end; g++)
        squares += (double)(offset[g + 1] - offset[g]) * (offset[g + 1] - offset[g]);
    const double cells = offset[children.end] - offset[children.first];
    return (int32_t)fmax(2, round(cells * cells / squares));
}

/* Shares the cells that lie in the children's slots, and roughly form `box`, among them. */
static void divide(const struct tiling *t, struct children children, const struct box *box) {
    if (children.level == t->tree->depth) return;
    const int32_t *offset = t->tree->level[children.level].first;
    const int32_t first = offset[children.first], cells = offset[children.end] - first;
    if (children.end - children.first == cells) return;
    if (children.end - children.first == 1) {
        divide(t, node_children(t->tree, (struct node){children.level, children.first}), box);
        return;
    }
    const int32_t parts = equal_parts(offset, children);
    const struct cut cut = first_cut(&t->planner, box, parts);
    sort_along(t, first, first + cells, cut.across);
    sort_along(t, first, first + cells, cut.axis);
    struct children slab = {children.level, .end = children.first};
    for (int64_t i = 1; i <= cut.slabs; i++) {
        const int64_t planned = parts / cut.unit * i / cut.slabs * cut.unit * cells / parts;
        slab.first = slab.end++;
        while (slab.end < children.end - (cut.slabs - i) &&
               offset[slab.end] + offset[slab.end + 1] < 2 * (first + planned))
            slab.end++;
        struct box part = *box;
        part.extent[cut.axis] *= (double)(offset[slab.end] - offset[slab.first]) / cells;
        if (part.extent[cut.axis] < 1) {
            part.extent[cut.across] *= part.extent[cut.axis];
            part.extent[cut.axis] = 1;
        }
        divide(t, slab, &part);
    }
}

bool tile_strips(const struct grid *grid, const struct tree *tree, double step_price,
                 int32_t *cell) {
    const size_t n = grid->cells;
    int32_t *scratch = array_new(3 * n + 1, sizeof *scratch);
    if (!scratch) return false;
    const struct tiling t = {{grid, step_price}, tree, cell, scratch, scratch + n, scratch + 2 * n};
    struct box box = {{0}};
    for (int a = 0; a < grid->axes; a++) box.extent[a] = grid->axis[a].side;
    for (int32_t s = 0; s < grid->cells; s++) cell[s] = s;
    divide(&t, node_children(tree, ROOT_NODE), &box);
    free(scratch);
    return true;
}

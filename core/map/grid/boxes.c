/* A nesting of equal boxes is a chain of shapes from the whole grid down to one cell, each made by
 * dividing a side of the one before by a prime. The best chain is found by dynamic programming. */
#include "core/base/memory.h"
#include "core/map/factor.h"
#include "core/map/grid/grid.h"

/* The best way on from a shape. Shapes are numbered like the cell in their far corner. */
struct choice {
    double saving; /* by the traffic kept inside this shape and those below */
    int32_t prime; /* 0 until it is known */
    int axis;
};

struct nesting {
    const struct grid *grid;
    const struct tree *tree;
    struct choice *best;
    double extent[MAX_AXES];
};

/* The traffic inside the boxes of a tiling. */
static double kept_by(const struct grid *grid, const double *extent, int32_t boxes) {
    double kept = boxes * grid_kept(grid, extent);
    for (int a = 0; a < grid->axes; a++)
        for (int32_t p = (int32_t)extent[a]; p < grid->axis[a].side; p += (int32_t)extent[a])
            kept -= grid->axis[a].surplus[p];
    return kept;
}

/* The shape is that of `extent`, and l the next level whose size the chain has to meet. */
static double best_saving(struct nesting *n, int32_t shape, int32_t volume, int l) {
    const struct tree *tree = n->tree;
    struct choice *best = &n->best[shape];
    if (volume == 1 || best->prime) return best->saving;
    double here = 0;
    if (l < tree->depth && volume == tree->level[l].first[1]) {
        const double below = l + 1 < tree->depth ? tree->level[l + 1].distance : 0;
        here =
            (tree->level[l].distance - below) * kept_by(n->grid, n->extent, tree->level[l].count);
        l++;
    }
    const int32_t parts = l < tree->depth ? volume / tree->level[l].first[1] : volume;
    for (int a = 0; a < n->grid->axes; a++) {
        const int32_t side = (int32_t)n->extent[a];
        for (int32_t rest = side, p; rest > 1;) {
            for (p = smallest_factor(rest); rest % p == 0;) rest /= p;
            if (parts % p != 0) continue;
            const int32_t part = side / p,
                          smaller = shape - (side - part) * n->grid->axis[a].stride;
            n->extent[a] = part;
            const double saving = here + best_saving(n, smaller, volume / p, l);
            n->extent[a] = side;
            if (!best->prime || saving > best->saving) *best = (struct choice){saving, p, a};
        }
    }
    return best->saving;
}

/* Lists the cells of the box at the origin: those of its first part, and shifted copies of them. */
static void list_cells(const struct nesting *n, int32_t shape, int32_t volume, int32_t *cell) {
    const struct choice best = n->best[shape];
    if (best.prime == 0) { /* a single cell */
        cell[0] = 0;
        return;
    }
    const struct axis *axis = &n->grid->axis[best.axis];
    const int32_t shift = (axis_position(axis, shape) + 1) / best.prime * axis->stride;
    const int32_t part = volume / best.prime;
    list_cells(n, shape - (best.prime - 1) * shift, part, cell);
    for (int32_t i = part; i < volume; i++) cell[i] = cell[i - part] + shift;
}

bool tile_boxes(const struct grid *grid, const struct tree *tree, int32_t *cell) {
    struct nesting n = {grid, tree, array_new(grid->cells, sizeof *n.best), {0}};
    if (!n.best) return false;
    for (int a = 0; a < grid->axes; a++) n.extent[a] = grid->axis[a].side;
    best_saving(&n, grid->cells - 1, grid->cells, 0);
    list_cells(&n, grid->cells - 1, grid->cells, cell);
    free(n.best);
    return true;
}

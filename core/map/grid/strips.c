/* Near-boxes for sizes that do not divide. A region is cut across one axis into slabs that hold
 * whole numbers of a node's children, each slab across another axis, and so on. A cut may end
 * inside a layer of cells, which leaves a step. Cuts are planned on boxes with fractional sides. */
#include <math.h>
#include <string.h>

#include "core/map/grid/grid.h"
#include "core/map/node.h"
#include "core/memory.h"

enum {
    FREE_ORDER = 3, /* with more axes than this to cut, only the likeliest is tried next */
    MOST_TRIES = 4, /* counts of slabs on either side of the ideal */
};
static const double ROUNDING = 1e-6;

struct box {
    double extent[MAX_AXES];
};

/* Into `slabs` slabs, each of a multiple of `unit` parts. */
struct cut {
    int axis;
    int32_t slabs, unit;
    double kept; /* expected inside the parts in the end */
};

struct tiling {
    const struct grid *grid;
    const struct tree *tree;
    int32_t *cell, *spare, *key, *tally;
};

static double volume_of(const struct grid *grid, const struct box *box) {
    double volume = 1;
    for (int a = 0; a < grid->axes; a++) volume *= box->extent[a];
    return volume;
}

/* The axis across which a step in a cut across `a` parts the least traffic, and that traffic. */
static double step_loss(const struct grid *grid, const struct box *box, int a, int *across) {
    const double layer = volume_of(grid, box) / box->extent[a];
    double least = 0;
    *across = a;
    for (int b = 0; b < grid->axes; b++) {
        const double length = box->extent[b];
        if (b == a || length < 1 + ROUNDING) continue;
        const double lost =
            axis_kept(&grid->axis[b], length) - 2 * axis_kept(&grid->axis[b], fmax(length / 2, 1));
        if (*across != a && lost * layer / length >= least) continue;
        least = lost * layer / length;
        *across = b;
    }
    return least;
}

/* The fewest of `parts` parts that fill whole layers of a box of this length. */
static int32_t layer_unit(double length, int32_t parts) {
    int32_t a = (int32_t)(length + ROUNDING), b = parts;
    if (length - a > ROUNDING || a == 0) return parts;
    while (b) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return parts / a;
}

/* How many slabs each open axis would get if counts could be fractions: sides in proportion to the
 * weights, as far as the box allows. */
static void ideal_counts(const struct grid *grid, const struct box *box, int32_t parts,
                         uint32_t open, double *count) {
    double weight[MAX_AXES], low = INFINITY, high = 0;
    for (int a = 0; a < grid->axes; a++) {
        weight[a] = grid->axis[a].kept[2];
        low = fmin(low, 1 / weight[a]);
        high = fmax(high, box->extent[a] / weight[a]);
    }
    for (int round = 0; round < 10; round++) {
        const double scale = sqrt(low) * sqrt(high);
        double product = 1;
        for (int a = 0; a < grid->axes; a++) {
            const double side = fmax(scale * weight[a], 1);
            product *= count[a] = open >> a & 1 ? fmax(box->extent[a] / side, 1) : 1;
        }
        *(product > parts ? &low : &high) = scale;
    }
}

static struct cut plan(const struct grid *grid, const struct box *box, int32_t parts,
                       uint32_t open);

/* The traffic kept when the slabs are in turn cut across the other open axes. */
static double kept_after(const struct grid *grid, const struct box *box, int32_t parts,
                         uint32_t open, struct cut cut) {
    const double length = box->extent[cut.axis];
    const int32_t units = parts / cut.unit, thick = units % cut.slabs;
    const int32_t whole = layer_unit(length, parts);
    struct box slab = *box;
    double kept = 0;
    bool stepped = false;
    for (int more = 0; more <= (thick > 0); more++) {
        const int32_t share = (units / cut.slabs + more) * cut.unit;
        slab.extent[cut.axis] = length * share / parts;
        stepped |= share % whole != 0;
        kept += (more ? thick : cut.slabs - thick) *
                plan(grid, &slab, share, open & ~(1U << cut.axis)).kept;
    }
    int across;
    return kept - (stepped ? (cut.slabs - 1) * step_loss(grid, box, cut.axis, &across) : 0);
}

static void try_axis(const struct grid *grid, const struct box *box, int32_t parts, uint32_t open,
                     int a, double ideal, struct cut *best) {
    const double most = fmin(box->extent[a] + ROUNDING, parts);
    const int32_t low = (int32_t)fmax(fmax(2, fmin(ideal * 0.75, most)), ideal - MOST_TRIES);
    const int32_t high = (int32_t)fmin(fmin(most, ideal * 1.3 + 1), ideal + MOST_TRIES);
    const int32_t whole = layer_unit(box->extent[a], parts);
    for (int32_t slabs = low; slabs <= high; slabs++) {
        const bool rounds = whole > 1 && parts / whole >= slabs && parts % (slabs * whole) != 0;
        for (int i = 0; i <= rounds; i++) {
            struct cut cut = {a, slabs, i ? whole : 1, 0};
            cut.kept = kept_after(grid, box, parts, open, cut);
            if (cut.kept > best->kept) *best = cut;
        }
    }
}

/* The best first cut of a box into equal parts, across the axes in the set `open`. It keeps
 * -INFINITY if there is none that leaves slabs of a layer or more. */
static struct cut plan(const struct grid *grid, const struct box *box, int32_t parts,
                       uint32_t open) {
    if (parts == 1) return (struct cut){.kept = grid_kept(grid, box->extent)};
    int axes[MAX_AXES], count = 0;
    for (int a = 0; a < grid->axes; a++)
        if (open >> a & 1 && box->extent[a] > 2 - ROUNDING) axes[count++] = a;
    struct cut best = {.kept = -INFINITY};
    if (count == 1) try_axis(grid, box, parts, open, axes[0], parts, &best);
    if (count <= 1) return best;
    double ideal[MAX_AXES];
    ideal_counts(grid, box, parts, open, ideal);
    int likeliest = axes[0];
    for (int i = 1; i < count; i++)
        if (ideal[axes[i]] > ideal[likeliest]) likeliest = axes[i];
    for (int i = 0; i < count; i++)
        if (count <= FREE_ORDER || axes[i] == likeliest)
            try_axis(grid, box, parts, open, axes[i], ideal[axes[i]], &best);
    return best;
}

/* A stable counting sort of the cells in the slots [first, end). */
static void sort_along(const struct tiling *t, int32_t first, int32_t end, int a) {
    int32_t low = axis_position(&t->grid->axis[a], t->cell[first]), high = low;
    for (int32_t s = first; s < end; s++) {
        const int32_t key = t->key[s] = axis_position(&t->grid->axis[a], t->cell[s]);
        if (key < low) low = key;
        if (key > high) high = key;
    }
    memset(t->tally + low, 0, (size_t)(high - low + 2) * sizeof *t->tally);
    for (int32_t s = first; s < end; s++) t->tally[t->key[s] + 1]++;
    for (int32_t key = low; key < high; key++) t->tally[key + 1] += t->tally[key];
    for (int32_t s = first; s < end; s++) t->spare[t->tally[t->key[s]]++] = t->cell[s];
    memcpy(t->cell + first, t->spare, (size_t)(end - first) * sizeof *t->cell);
}

static struct cut halve_longest(const struct grid *grid, const struct box *box) {
    struct cut cut = {.slabs = 2, .unit = 1};
    for (int a = 1; a < grid->axes; a++)
        if (box->extent[a] > box->extent[cut.axis]) cut.axis = a;
    return cut;
}

/* Shares the cells that lie in the children's slots, and roughly form `box`, among them. */
static void divide(const struct tiling *t, struct children children, const struct box *box) {
    const struct tree *tree = t->tree;
    const struct node head = {children.level, children.first};
    const int32_t parts = children.end - children.first, first = node_first(tree, head);
    const int32_t end = node_first(tree, (struct node){children.level, children.end});
    if (children.level == tree->depth || parts == end - first) return;
    if (parts == 1) {
        divide(t, node_children(tree, head), box);
        return;
    }
    struct cut cut = plan(t->grid, box, parts, ~0U);
    if (cut.slabs == 0) cut = halve_longest(t->grid, box);
    int across;
    step_loss(t->grid, box, cut.axis, &across);
    sort_along(t, first, end, across);
    sort_along(t, first, end, cut.axis);
    struct children slab = {children.level, .end = children.first};
    for (int64_t i = 1; i <= cut.slabs; i++) {
        slab.first = slab.end;
        slab.end = children.first + (int32_t)(parts / cut.unit * i / cut.slabs) * cut.unit;
        const int32_t *offset = tree->level[children.level].first;
        struct box part = *box;
        part.extent[cut.axis] *= (double)(offset[slab.end] - offset[slab.first]) / (end - first);
        if (part.extent[cut.axis] < 1) {
            part.extent[across] *= part.extent[cut.axis];
            part.extent[cut.axis] = 1;
        }
        divide(t, slab, &part);
    }
}

int tile_strips(const struct grid *grid, const struct tree *tree, int32_t *cell,
                struct error *err) {
    const size_t n = grid->cells;
    int32_t *scratch = array_new(3 * n + 1, sizeof *scratch);
    if (!scratch) return error_memory(err);
    const struct tiling t = {grid, tree, cell, scratch, scratch + n, scratch + 2 * n};
    struct box box = {{0}};
    for (int a = 0; a < grid->axes; a++) box.extent[a] = grid->axis[a].side;
    for (int32_t s = 0; s < grid->cells; s++) cell[s] = s;
    divide(&t, node_children(tree, ROOT_NODE), &box);
    free(scratch);
    return 0;
}

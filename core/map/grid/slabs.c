#include "core/map/grid/slabs.h"

#include <math.h>

#include "core/map/factor.h"

enum {
    FREE_ORDER = 3, /* with more axes than this to cut, only the likeliest is tried next */
    MOST_TRIES = 4, /* counts of slabs on either side of the ideal */
};
static const double ROUNDING = 1e-6;

static double volume_of(const struct grid *grid, const struct box *box) {
    double volume = 1;
    for (int a = 0; a < grid->axes; a++) volume *= box->extent[a];
    return volume;
}

static double halving_loss(const struct axis *axis, double length) {
    return axis_kept(axis, length) - 2 * axis_kept(axis, length / 2);
}

/* The axis across which a step in a cut across `a` parts the least traffic, and that traffic. */
static double step_loss(const struct grid *grid, const struct box *box, int a, int *across) {
    const double layer = volume_of(grid, box) / box->extent[a];
    double least = 0;
    *across = a;
    for (int b = 0; b < grid->axes; b++) {
        const double length = box->extent[b];
        if (b == a || length < 1 + ROUNDING) continue;
        const double lost = halving_loss(&grid->axis[b], length);
        if (*across != a && lost * layer / length >= least) continue;
        least = lost * layer / length;
        *across = b;
    }
    return least;
}

/* The fewest of `parts` parts that fill whole layers of a box of this length. */
static int32_t layer_unit(double length, int32_t parts) {
    const int32_t layers = (int32_t)(length + ROUNDING);
    return length - layers > ROUNDING ? parts : parts / common_divisor(layers, parts);
}

/* How many slabs each open axis would get if counts could be fractions: sides in proportion to the
 * weights, as far as the box allows. */
static void ideal_counts(const struct grid *grid, const struct box *box, int32_t parts,
                         uint32_t open, double *count) {
    double weight[MAX_AXES], low = INFINITY, high = 0;
    for (int a = 0; a < grid->axes; a++) {
        /* One cell short of the whole, so that a ring is cut only once. */
        weight[a] = halving_loss(&grid->axis[a], fmax(box->extent[a] - 1, 2));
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

static struct cut plan(const struct planner *planner, const struct box *box, int32_t parts,
                       uint32_t open);

/* The traffic kept when the slabs are in turn cut across the other open axes. */
static double kept_after(const struct planner *planner, const struct box *box, int32_t parts,
                         uint32_t open, struct cut cut) {
    const double length = box->extent[cut.axis];
    const int32_t units = parts / cut.unit, thick = units % cut.slabs;
    const int32_t whole = layer_unit(length, parts);
    struct box slab = *box;
    double kept = 0;
    double steps = 0;
    for (int more = 0; more <= (thick > 0); more++) {
        const int32_t share = (units / cut.slabs + more) * cut.unit;
        slab.extent[cut.axis] = length * share / parts;
        steps = fmax(steps, (cut.slabs - 1) * (1 - (double)common_divisor(share, whole) / whole));
        kept += (more ? thick : cut.slabs - thick) *
                plan(planner, &slab, share, open & ~(1U << cut.axis)).kept;
    }
    return kept -
           planner->step_price * steps * step_loss(planner->grid, box, cut.axis, &cut.across);
}

static void try_slabs(const struct planner *planner, const struct box *box, int32_t parts,
                      uint32_t open, int a, int32_t slabs, struct cut *best) {
    const int32_t whole = layer_unit(box->extent[a], parts);
    const bool rounds = whole > 1 && parts / whole >= slabs && parts / whole % slabs != 0;
    for (int i = 0; i <= rounds; i++) {
        struct cut cut = {.axis = a, .slabs = slabs, .unit = i ? whole : 1};
        cut.kept = kept_after(planner, box, parts, open, cut);
        if (cut.kept > best->kept) *best = cut;
    }
}

/* Tries counts near the ideal, and the thinnest slabs, which suit cliques on the other axes. */
static void try_axis(const struct planner *planner, const struct box *box, int32_t parts,
                     uint32_t open, int a, double ideal, struct cut *best) {
    const int32_t most = (int32_t)fmin(box->extent[a] + ROUNDING, parts);
    const int32_t low = (int32_t)fmax(2, fmax(ideal * 0.75, ideal - MOST_TRIES));
    const int32_t high = (int32_t)fmin(ideal * 1.3 + 1, ideal + MOST_TRIES);
    for (int32_t slabs = low; slabs <= high && slabs < most; slabs++)
        try_slabs(planner, box, parts, open, a, slabs, best);
    try_slabs(planner, box, parts, open, a, most, best);
}

/* The best first cut of a box into equal parts, across the axes in the set `open`. It keeps
 * -INFINITY if there is none that leaves slabs of a layer or more. */
static struct cut plan(const struct planner *planner, const struct box *box, int32_t parts,
                       uint32_t open) {
    const struct grid *grid = planner->grid;
    if (parts == 1) return (struct cut){.kept = grid_kept(grid, box->extent)};
    int axes[MAX_AXES], count = 0;
    for (int a = 0; a < grid->axes; a++)
        if (open >> a & 1 && box->extent[a] > 2 - ROUNDING) axes[count++] = a;
    struct cut best = {.kept = -INFINITY};
    if (count == 1) try_axis(planner, box, parts, open, axes[0], parts, &best);
    if (count <= 1) return best;
    double ideal[MAX_AXES];
    ideal_counts(grid, box, parts, open, ideal);
    int likeliest = axes[0];
    for (int i = 1; i < count; i++)
        if (ideal[axes[i]] > ideal[likeliest]) likeliest = axes[i];
    for (int i = 0; i < count; i++)
        if (count <= FREE_ORDER || axes[i] == likeliest)
            try_axis(planner, box, parts, open, axes[i], ideal[axes[i]], &best);
    return best;
}

struct cut first_cut(const struct planner *planner, const struct box *box, int32_t parts) {
    struct cut cut = plan(planner, box, parts, ~0U);
    if (cut.slabs == 0) {
        cut = (struct cut){.slabs = 2, .unit = 1};
        for (int a = 1; a < planner->grid->axes; a++)
            if (box->extent[a] > box->extent[cut.axis]) cut.axis = a;
    }
    step_loss(planner->grid, box, cut.axis, &cut.across);
    return cut;
}

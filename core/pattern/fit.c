#include "core/pattern/fit.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/rng.h"

enum {
    MOST_AXES = 4,      /* lattice codes have so many; with more, any hypercube would be a grid */
    SAMPLE_RANKS = 256, /* thousands of shapes may divide the ranks, so each is tried on a few */
    LONGEST_BOX = 4096, /* cells along a rank's shortest side */
};
static const double most_misfit = 0.25;
static const double close_enough = 0.01; /* a smaller box is worth so much error in a weight */

struct candidate {
    struct shape dims;
    bool periodic[MOST_AXES];
    double face[MOST_AXES]; /* the mean weight between neighbours along each axis */
    double gain;            /* by how much the faces lower the sample's misfit */
};

struct fitting {
    const struct graph *graph;
    int32_t sample[SAMPLE_RANKS], samples;
    struct candidate best;
};

static double pair_weight(const struct graph *graph, int32_t v, int32_t u) {
    const size_t degree = graph->start[v + 1] - graph->start[v];
    const int32_t *found = bsearch(&u, graph->to + graph->start[v], degree, sizeof u, compare_ids);
    return found ? graph_weight(graph, found - graph->to) : 0;
}

/* The weights from the sample to the next rank along an axis, but not round its end; or, with
 * `wrap`, only those. Returns their mean, and adds to *gain what calling each `model` gains. */
static double scan_axis(const struct fitting *fitting, int32_t size, int32_t stride, bool wrap,
                        double model, double *gain) {
    double sum = 0;
    int count = 0;
    for (int32_t i = 0; i < fitting->samples; i++) {
        const int32_t v = fitting->sample[i], at = v / stride % size;
        if (wrap != (at == size - 1)) continue;
        const double weight = pair_weight(fitting->graph, v, wrap ? v - at * stride : v + stride);
        *gain += weight - fabs(weight - model);
        sum += weight;
        count++;
    }
    return count ? sum / count : 0;
}

/* Whether an axis wraps is read off one line of it, as the sample may miss the end of a long one.
 */
static void judge(struct fitting *fitting, const struct shape *dims) {
    struct candidate candidate = {.dims = *dims};
    const int32_t last = fitting->graph->n - 1; /* rank 0 is the likeliest to have other duties */
    int32_t stride = 1;
    for (int d = dims->count - 1; d >= 0; stride *= (int32_t)dims->size[d--]) {
        const int32_t size = (int32_t)dims->size[d];
        const double face = scan_axis(fitting, size, stride, false, 0, &candidate.gain);
        double gain = 0;
        scan_axis(fitting, size, stride, false, face, &gain);
        if (gain <= 0) return;
        candidate.periodic[d] =
            size > 2 && pair_weight(fitting->graph, last, last - (size - 1) * stride) > face / 2;
        if (candidate.periodic[d]) scan_axis(fitting, size, stride, true, face, &gain);
        candidate.face[d] = face;
        candidate.gain += gain;
    }
    if (candidate.gain > fitting->best.gain) fitting->best = candidate;
}

static void try_shapes(struct fitting *fitting, struct shape dims, int32_t rest) {
    dims.size[dims.count++] = rest;
    judge(fitting, &dims);
    for (int32_t side = 2; dims.count < MOST_AXES && side <= rest / side; side++) {
        if (rest % side != 0) continue;
        dims.size[dims.count - 1] = side;
        try_shapes(fitting, dims, rest / side);
        dims.size[dims.count - 1] = rest / side;
        if (side != rest / side) try_shapes(fitting, dims, side);
    }
}

/* Two ranks along an axis are neighbours either way. They are taken to wrap if all longer axes do,
 * and then share two faces. */
static void settle_short_axes(struct candidate *grid) {
    bool any = false, all = true;
    for (int d = 0; d < grid->dims.count; d++) {
        any |= grid->periodic[d];
        all &= grid->periodic[d] || grid->dims.size[d] == 2;
    }
    for (int d = 0; d < grid->dims.count && any && all; d++)
        if (grid->dims.size[d] == 2) {
            grid->periodic[d] = true;
            grid->face[d] /= 2;
        }
}

/* Of the diagonal across the last two axes; 0 if there are not two. */
static double edge_weight(const struct graph *graph, const struct candidate *grid) {
    const int count = grid->dims.count;
    if (count < 2) return 0;
    const int32_t last = graph->n - 1;
    double weight = pair_weight(graph, last, last - 1 - (int32_t)grid->dims.size[count - 1]);
    for (int d = count - 2; d < count; d++)
        if (grid->periodic[d] && grid->dims.size[d] == 2) weight /= 2;
    return weight;
}

/* A face weighs 2 x bytes x the box's volume / its side across the face, so the sides are inverse
 * to the weights. Fills the stencil for a box whose shortest side is given, and returns the largest
 * relative error of a weight. An `edge` of 0 is not compared. */
static double shape_box(const struct candidate *grid, int shortest, double edge,
                        struct pattern *stencil) {
    const int count = grid->dims.count;
    double heaviest = 0, volume = 1, side[MOST_AXES];
    for (int d = 0; d < count; d++) heaviest = fmax(heaviest, grid->face[d]);
    for (int d = 0; d < count; d++) {
        side[d] = fmin(round(shortest * heaviest / grid->face[d]), INT32_MAX);
        volume *= side[d];
        stencil->domain.size[d] = (int64_t)side[d] * grid->dims.size[d];
    }
    const double bytes = fmax(1, round(heaviest * shortest / volume / 2));
    stencil->bytes = (int64_t)bytes;
    double error = 0;
    for (int d = 0; d < count; d++)
        error = fmax(error, fabs(2 * bytes * volume / side[d] / grid->face[d] - 1));
    if (edge > 0 && count > 1)
        error =
            fmax(error, fabs(2 * bytes * volume / side[count - 1] / side[count - 2] / edge - 1));
    return error;
}

/* The smallest box that is exact, else the smallest that is close, else the closest. */
static struct pattern make_stencil(const struct candidate *grid, double edge) {
    struct pattern stencil = {.kind = pattern_kind_named("stencil"),
                              .dims = grid->dims,
                              .domain.count = grid->dims.count,
                              .corners = edge > 0,
                              .halo = 1};
    for (int d = 0; d < grid->dims.count; d++) stencil.periodic[d] = grid->periodic[d];
    const double rounding = 1e-12;
    double least = INFINITY;
    int best = 1;
    for (int shortest = 1; shortest <= LONGEST_BOX && least > rounding; shortest++) {
        const double error = shape_box(grid, shortest, edge, &stencil);
        if (error > rounding && (error >= least || least < close_enough)) continue;
        least = error;
        best = shortest;
    }
    shape_box(grid, best, edge, &stencil);
    return stencil;
}

static int measure_misfit(const struct graph *graph, struct pattern *stencil, double *misfit,
                          struct error *err) {
    *misfit = INFINITY;
    if (pattern_prepare(stencil, NULL, err) < 0) return 0; /* it is too large to be written */
    struct pattern_row row = {0};
    double total = 0, gain = 0;
    for (int32_t v = 0; v < graph->n && !row.out_of_memory; v++) {
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            total += graph_weight(graph, e);
        pattern_fill_row(stencil, v, &row);
        for (size_t i = 0; i < row.count; i++) {
            const double weight = pair_weight(graph, v, row.to[i]);
            gain += weight - fabs(weight - (double)row.weight[i].whole);
        }
    }
    *misfit = 1 - gain / total;
    const int rc = row.out_of_memory ? error_memory(err) : 0;
    pattern_row_free(&row);
    return rc;
}

/* Any small grid with corners would match it, and none would grow as it does. */
static bool is_all_to_all(const struct graph *graph) {
    if (graph_pairs(graph) < (size_t)graph->n * (graph->n - 1) / 2) return false;
    double lightest = INFINITY, heaviest = 0;
    for (size_t e = 0; e < graph->start[graph->n]; e++) {
        lightest = fmin(lightest, graph_weight(graph, e));
        heaviest = fmax(heaviest, graph_weight(graph, e));
    }
    return heaviest <= 2 * lightest;
}

int stencil_fit(const struct graph *graph, struct pattern *stencil, double *misfit,
                struct error *err) {
    if (is_all_to_all(graph)) return 0;
    struct fitting fitting = {.graph = graph};
    struct rng rng = {0};
    const bool few = graph->n <= SAMPLE_RANKS;
    for (int32_t i = 0; i < SAMPLE_RANKS && i < graph->n; i++)
        fitting.sample[fitting.samples++] = few ? i : (int32_t)rng_below(&rng, graph->n);
    try_shapes(&fitting, (struct shape){0}, graph->n);
    if (fitting.best.gain <= 0) return 0;
    settle_short_axes(&fitting.best);

    struct pattern with_corners = make_stencil(&fitting.best, edge_weight(graph, &fitting.best));
    double corners_misfit;
    *stencil = make_stencil(&fitting.best, 0);
    if (measure_misfit(graph, stencil, misfit, err) < 0 ||
        measure_misfit(graph, &with_corners, &corners_misfit, err) < 0)
        return -1;
    if (corners_misfit < *misfit) {
        *stencil = with_corners;
        *misfit = corners_misfit;
    }
    return *misfit <= most_misfit;
}

/* A position along an axis of the grid is written in digits of mixed radix: the lowest says where a
 * rank is inside its host, and each other one belongs to a dimension of the network. A host's
 * coordinate in a dimension is made of the digits that the axes have there. Both numbers are
 * reflected like a Gray code, so a step in the grid changes one digit by one: an axis with digits
 * in several dimensions snakes through them, and a dimension with digits of several axes holds
 * folds. The hops of any such choice of digits follow from a formula, so the choice can be
 * annealed. */
#include "core/network/search/stencil.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/map/factor.h"
#include "core/map/grid/grid.h"

/* The inside of the hosts comes after the network's dimensions. */
enum { MAX_PLACES = MAX_DIMENSIONS + 1 };

struct digits {
    int32_t radix[MAX_AXES][MAX_PLACES];
    /* From the lowest digit up: an axis's dimensions, and a dimension's axes. */
    uint8_t of_axis[MAX_AXES][MAX_DIMENSIONS], of_dimension[MAX_DIMENSIONS][MAX_AXES];
};

struct stencil {
    struct grid grid;
    const struct shape *shape;
    int axes, inside; /* the grid's, and the number of dimensions */
    /* By axis: the traffic across one cut between two layers, and between the last and the first.
     */
    double across[MAX_AXES], around[MAX_AXES];
    int32_t extent[MAX_PLACES];     /* of the box of hosts, and the room of each */
    int32_t corner[MAX_DIMENSIONS]; /* of that box */
};

static bool measure_axes(struct stencil *job, const struct graph *graph) {
    const struct grid *grid = &job->grid;
    int32_t *cell = array_new(graph->n, sizeof *cell);
    if (!cell) return false;
    for (int32_t c = 0; c < grid->cells; c++) cell[grid->rank[c]] = c;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++)
            for (int a = 0; a < job->axes; a++) {
                const struct axis *axis = &grid->axis[a];
                const int32_t apart =
                    abs(axis_position(axis, cell[v]) - axis_position(axis, cell[graph->to[e]]));
                if (apart > 1 && apart == axis->side - 1)
                    job->around[a] += graph_weight(graph, e);
                else
                    job->across[a] += graph_weight(graph, e) * apart / (axis->side - 1);
            }
    free(cell);
    return true;
}

/* The smallest box that holds the sites. */
static bool measure_box(struct stencil *job, const struct sites *sites) {
    if (!sites_corner(job->shape, sites, job->corner)) return false;
    for (int32_t s = 0; s < sites->count; s++) {
        int32_t at[MAX_DIMENSIONS];
        shape_coordinates(job->shape, sites->point[s], at);
        for (int d = 0; d < job->inside; d++) {
            const int32_t side = job->shape->side[d],
                          place = (at[d] - job->corner[d] + side) % side;
            if (place >= job->extent[d]) job->extent[d] = place + 1;
        }
    }
    return true;
}

static double hops_over(const struct stencil *job, int d, int32_t length) {
    const int32_t side = job->shape->side[d];
    return job->shape->kind == WIRING_TORUS && length < side ? fmin(length, side - length) : length;
}

/* The mean hops when a digit goes from 0 to `last`, above lower digits that span `block` places. */
static double hops_of_change(const struct stencil *job, int d, int32_t block, int32_t last) {
    if (last % 2 == 0) return hops_over(job, d, last * block);
    enum { SAMPLES = 16 };
    const int32_t step = block / SAMPLES + 1;
    double sum = 0, count = 0;
    for (int32_t i = step / 2; i < block; i += step, count++)
        sum += hops_over(job, d, (last - 1) * block + 2 * i + 1);
    return sum / count;
}

/* Fills the span of the digits below each in its dimension. Returns by how much, as a logarithm,
 * the digits overflow the box of hosts. */
static double measure_blocks(const struct stencil *job, const struct digits *digits,
                             int32_t block[MAX_AXES][MAX_PLACES]) {
    double overflow = 0;
    for (int d = 0; d <= job->inside; d++) {
        int32_t span = 1;
        for (int i = 0; i < job->axes; i++) {
            const int a = d < job->inside ? digits->of_dimension[d][i] : i;
            block[a][d] = span;
            span *= digits->radix[a][d];
        }
        if (span > job->extent[d]) overflow += 0.5 + log2((double)span / job->extent[d]);
    }
    return overflow;
}

/* The way round changes the highest digit, and the next ones for as long as radices are odd. */
static double cost_of_axis(const struct stencil *job, const struct digits *digits, int a,
                           const int32_t *block) {
    double cost = 0, lines = 1;
    bool wraps = true;
    for (int i = job->inside - 1; i >= 0; i--) {
        const int d = digits->of_axis[a][i];
        const int32_t radix = digits->radix[a][d];
        if (radix == 1) continue;
        cost += job->across[a] * lines * (radix - 1) * hops_of_change(job, d, block[d], 1);
        if (wraps) cost += job->around[a] * hops_of_change(job, d, block[d], radix - 1);
        wraps &= radix % 2;
        lines *= radix;
    }
    return cost;
}

/* The logarithm of the cost, and a penalty for not fitting. */
static double energy_of(const struct stencil *job, const struct digits *digits, bool *fits) {
    int32_t block[MAX_AXES][MAX_PLACES];
    const double overflow = measure_blocks(job, digits, block);
    double cost = 0, least = 0;
    for (int a = 0; a < job->axes; a++) {
        cost += cost_of_axis(job, digits, a, block[a]);
        least += job->across[a];
    }
    *fits = overflow == 0;
    return log(cost + least) + overflow;
}

static void swap_two(uint8_t *order, int count, struct rng *rng) {
    const int32_t i = rng_below(rng, count), j = rng_below(rng, count);
    const uint8_t kept = order[i];
    order[i] = order[j];
    order[j] = kept;
}

/* Moves a prime factor of one of the axis's digits to the place `to`. */
static void move_factor(int32_t *radix, int from, int to, struct rng *rng) {
    int32_t rest = radix[from], factor = 1;
    for (bool more = true; more && rest > 1; more = rng_below(rng, 2))
        rest /= factor = smallest_factor(rest);
    radix[from] /= factor;
    radix[to] *= factor;
}

static void change(const struct stencil *job, struct digits *digits, struct rng *rng) {
    const int a = rng_below(rng, job->axes), places = job->inside + 1;
    int from = rng_below(rng, places);
    while (digits->radix[a][from] == 1) from = (from + 1) % places;
    const int to = rng_below(rng, places), kind = rng_below(rng, 8);
    if (kind < 6) move_factor(digits->radix[a], from, to, rng);
    if (kind < 4) move_factor(digits->radix[rng_below(rng, job->axes)], to, from, rng);
    if (kind % 2) swap_two(digits->of_axis[a], job->inside, rng);
    if (kind % 3 == 0 && to < job->inside) swap_two(digits->of_dimension[to], job->axes, rng);
}

/* Several short annealings, from hot enough to pass through choices that do not fit. */
static bool choose_digits(const struct stencil *job, struct digits *best) {
    enum { STEPS = 64000, STEPS_IN_ROUND = 4000 };
    static const double HOT = 0.4, COLD = 0.01;
    struct digits digits;
    for (int a = 0; a < job->axes; a++)
        for (int d = 0; d <= job->inside; d++) {
            digits.radix[a][d] = d == a % job->inside ? job->grid.axis[a].side : 1;
            if (d == job->inside) continue;
            digits.of_axis[a][d] = (uint8_t)d;
            digits.of_dimension[d][a] = (uint8_t)a;
        }
    struct rng rng = rng_stream(0, 0);
    double energy = INFINITY, lowest = INFINITY;
    for (int step = 0; step < STEPS; step++) {
        const double temperature =
            HOT * pow(COLD / HOT, (double)(step % STEPS_IN_ROUND) / STEPS_IN_ROUND);
        struct digits changed = digits;
        bool fits;
        change(job, &changed, &rng);
        const double next = energy_of(job, &changed, &fits);
        if (fits && next < lowest) {
            lowest = next;
            *best = changed;
        }
        if (next > energy - temperature * log(1 - rng_unit(&rng))) continue;
        digits = changed;
        energy = next;
    }
    return lowest < INFINITY;
}

static int32_t point_of_cell(const struct stencil *job, const struct digits *digits, int32_t cell) {
    int32_t digit[MAX_AXES][MAX_DIMENSIONS], at[MAX_DIMENSIONS];
    for (int a = 0; a < job->axes; a++) {
        int32_t rest = axis_position(&job->grid.axis[a], cell) / digits->radix[a][job->inside];
        for (int i = 0; i < job->inside; i++) {
            const int d = digits->of_axis[a][i];
            const int32_t radix = digits->radix[a][d], plain = rest % radix;
            rest /= radix;
            digit[a][d] = rest % 2 ? radix - 1 - plain : plain;
        }
    }
    for (int d = 0; d < job->inside; d++) {
        int32_t place = 0;
        for (int i = job->axes - 1; i >= 0; i--) {
            const int a = digits->of_dimension[d][i];
            const int32_t radix = digits->radix[a][d];
            place = place * radix + (place % 2 ? radix - 1 - digit[a][d] : digit[a][d]);
        }
        at[d] = (job->corner[d] + place) % job->shape->side[d];
    }
    return shape_point(job->shape, at);
}

/* 1, or 0 if a rank falls on a point that the job lacks, or -1 without memory. */
static int place_cells(const struct stencil *job, const struct digits *digits,
                       const struct sites *sites, int32_t *site) {
    int32_t *site_at = array_new(shape_points(job->shape), sizeof *site_at);
    if (!site_at) return -1;
    for (int32_t s = 0; s < sites->count; s++) site_at[sites->point[s]] = s + 1;
    bool whole = true;
    for (int32_t cell = 0; cell < job->grid.cells && whole; cell++) {
        site[job->grid.rank[cell]] = site_at[point_of_cell(job, digits, cell)] - 1;
        whole = site[job->grid.rank[cell]] >= 0;
    }
    free(site_at);
    return whole;
}

int lay_stencil(const struct graph *graph, const struct shape *shape, const struct sites *sites,
                const int32_t *room, int32_t *site, struct error *err) {
    struct stencil job = {.shape = shape, .inside = shape->axes};
    int found = grid_recover(graph, &job.grid, err);
    job.axes = job.grid.axes;
    bool ok = found <= 0 || (measure_axes(&job, graph) && measure_box(&job, sites));
    job.extent[job.inside] = INT32_MAX;
    for (int32_t s = 0; s < sites->count; s++)
        if (room[s] < job.extent[job.inside]) job.extent[job.inside] = room[s];
    struct digits digits;
    if (ok && found > 0) {
        found = choose_digits(&job, &digits) ? place_cells(&job, &digits, sites, site) : 0;
        ok = found >= 0;
    }
    grid_free(&job.grid);
    return ok ? found : error_memory(err);
}

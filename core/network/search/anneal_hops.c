/* Hops add up axis by axis. So each item keeps, for each coordinate of each axis, what its traffic
 * would cost along that axis if it sat there. Judging a swap then takes a few look-ups however many
 * partners the items have, and only the few swaps that are taken pay for updates. */
#include <string.h>

#include "core/base/memory.h"
#include "core/network/search/anneal.h"

/* Past these, updates cost more than they save, or the table takes too much memory: costs are then
 * summed over the partners. */
enum { MAX_WIDTH = 256, MAX_TABLE = 1 << 26 };

enum { LANES = 4 }; /* each axis takes whole vectors of so many columns */

/* So few items often pass through the best arrangement, and it is cheap to copy. */
enum { FEW_ITEMS = 256 };

struct hops {
    struct board board;
    const struct shape *shape;
    int axes;
    int32_t first_column[MAX_DIMENSIONS + 1], width;
    int32_t *column; /* by site and axis: the axis's first column + the site's coordinate */
    float *cost;     /* by item and column; NULL if there is no table */
    float *hops;     /* by column and column, for those of one axis */
    int32_t *best;   /* the best sites so far, if the items are few */
    double above_best;
};

static float hops_between(const struct hops *job, int32_t a, int32_t b) {
    const int32_t *x = job->column + (size_t)a * job->axes,
                  *y = job->column + (size_t)b * job->axes;
    float hops = 0;
    for (int axis = 0; axis < job->axes; axis++)
        hops += job->hops ? job->hops[x[axis] * job->width + y[axis]]
                          : (float)shape_axis_hops(job->shape, axis, x[axis], y[axis]);
    return hops;
}

/* What the cost rises by if the item alone changes sites. */
static inline float rise_of_move(const struct hops *job, int32_t item, int32_t from, int32_t to) {
    float rise = 0;
    if (job->cost) {
        const float *cost = job->cost + (size_t)item * job->width;
        const int32_t *old = job->column + (size_t)from * job->axes;
        const int32_t *new = job->column + (size_t)to * job->axes;
        for (int axis = 0; axis < job->axes; axis++) rise += cost[new[axis]] - cost[old[axis]];
        return rise;
    }
    const struct traffic *traffic = job->board.traffic;
    for (size_t e = traffic->start[item]; e < traffic->start[item + 1]; e++) {
        const struct partner *partner = &traffic->partners[e];
        const int32_t site = job->board.site[partner->item];
        rise += (partner->out + partner->in) *
                (hops_between(job, to, site) - hops_between(job, from, site));
    }
    return rise;
}

static float weight_between(const struct traffic *traffic, int32_t a, int32_t b) {
    for (size_t e = traffic->start[a]; e < traffic->start[a + 1]; e++)
        if (traffic->partners[e].item == b)
            return traffic->partners[e].out + traffic->partners[e].in;
    return 0;
}

/* Tells the item's partners that its hops to the coordinates of an axis have changed so. Returns
 * the number of vectors that this took. */
static int64_t update_axis(const struct hops *job, int32_t item, int axis,
                           const float *restrict change) {
    const struct traffic *traffic = job->board.traffic;
    const int32_t first = job->first_column[axis], columns = job->first_column[axis + 1] - first;
    for (size_t e = traffic->start[item]; e < traffic->start[item + 1]; e++) {
        const struct partner *partner = &traffic->partners[e];
        const float weight = partner->out + partner->in;
        float *restrict cost = job->cost + (size_t)partner->item * job->width + first;
        for (int32_t c = 0; c < columns; c += LANES)
            for (int lane = 0; lane < LANES; lane++) cost[c + lane] += weight * change[c + lane];
    }
    return (int64_t)(traffic->start[item + 1] - traffic->start[item]) * (columns / LANES);
}

static const float *hops_from(const struct hops *job, int32_t site, int axis) {
    const int32_t column = job->column[(size_t)site * job->axes + axis];
    return job->hops + (size_t)column * job->width + job->first_column[axis];
}

static int64_t update_move(const struct hops *job, int32_t item, int32_t from, int32_t to) {
    int64_t vectors = 0;
    for (int axis = 0; job->cost && axis < job->axes; axis++) {
        const float *old = hops_from(job, from, axis), *new = hops_from(job, to, axis);
        if (old == new) continue;
        float change[MAX_WIDTH];
        const int32_t columns = job->first_column[axis + 1] - job->first_column[axis];
        for (int32_t c = 0; c < columns; c++) change[c] = new[c] - old[c];
        vectors += update_axis(job, item, axis, change);
    }
    return vectors;
}

static bool fill_table(struct hops *job) {
    const int32_t items = job->board.traffic->items;
    if (job->width > MAX_WIDTH || (int64_t)items * job->width > MAX_TABLE) return true;
    job->cost = array_new((size_t)items * job->width, sizeof *job->cost);
    job->hops = array_new((size_t)job->width * job->width, sizeof *job->hops);
    if (!job->cost || !job->hops) return false;
    for (int axis = 0; axis < job->axes; axis++) {
        const int32_t first = job->first_column[axis], end = first + job->shape->side[axis];
        for (int32_t a = first; a < end; a++)
            for (int32_t b = first; b < end; b++)
                job->hops[a * job->width + b] = (float)shape_axis_hops(job->shape, axis, a, b);
        for (int32_t item = 0; item < items; item++)
            update_axis(job, item, axis, hops_from(job, job->board.site[item], axis));
    }
    return true;
}

static bool prepare(struct hops *job) {
    const struct sites *sites = job->board.sites;
    for (int axis = 0; axis < job->axes; axis++) {
        job->width += (job->shape->side[axis] + LANES - 1) / LANES * LANES;
        job->first_column[axis + 1] = job->width;
    }
    job->column = array_new((size_t)sites->count * job->axes, sizeof *job->column);
    if (!job->column) return false;
    for (int32_t s = 0; s < sites->count; s++) {
        int32_t *column = job->column + (size_t)s * job->axes;
        shape_coordinates(job->shape, sites->point[s], column);
        for (int axis = 0; axis < job->axes; axis++) column[axis] += job->first_column[axis];
    }
    const int32_t items = job->board.traffic->items;
    if (items <= FEW_ITEMS) {
        if (!(job->best = array_new(items, sizeof *job->best))) return false;
        memcpy(job->best, job->board.site, items * sizeof *job->best);
    }
    return board_fill(&job->board) && fill_table(job);
}

/* In units of a schedule's work. */
enum { VECTORS_IN_UNIT = 12, PARTNERS_IN_UNIT = 32, SUMMED_IN_UNIT = 2 };

/* Less than this is the rounding of the table. */
static const float FLAT = 1e-5F;

static void take(struct hops *job, const struct swap *swap, float rise, struct cooling *cooling) {
    cooling->climbed += rise > FLAT;
    int64_t vectors = update_move(job, swap->item, swap->from, swap->to);
    if (swap->other >= 0) vectors += update_move(job, swap->other, swap->to, swap->from);
    cooling->work += 2 + vectors / VECTORS_IN_UNIT;
    board_swap(&job->board, swap);
    job->above_best += rise;
    if (!job->best || job->above_best > -FLAT) return;
    memcpy(job->best, job->board.site, job->board.traffic->items * sizeof *job->best);
    job->above_best = 0;
}

static void try_swap(struct hops *job, const struct swap *swap, struct cooling *cooling,
                     uint64_t bits) {
    const struct traffic *traffic = job->board.traffic;
    const int64_t partners = (int64_t)(traffic->start[swap->item + 1] - traffic->start[swap->item]);
    const float allowed = (float)cooling_allowance(cooling, bits);
    float rise = rise_of_move(job, swap->item, swap->from, swap->to);
    if (swap->other >= 0) rise += rise_of_move(job, swap->other, swap->to, swap->from);
    if (!job->cost) cooling->work += partners / SUMMED_IN_UNIT;
    /* Each move alone would have brought the two together, but they stay as far apart. */
    if (swap->other >= 0 && rise <= allowed) {
        rise += 2 * weight_between(traffic, swap->item, swap->other) *
                hops_between(job, swap->from, swap->to);
        cooling->work += 1 + partners / PARTNERS_IN_UNIT;
    }
    if (rise <= allowed)
        take(job, swap, rise, cooling);
    else if (cooling->probing && rise > FLAT)
        cooling_probe(cooling, rise);
}

bool anneal_hops(struct board board, const struct shape *shape, struct schedule schedule,
                 const struct search *search, struct rng *rng) {
    struct hops job = {board, shape, .axes = shape->axes};
    const bool ok = prepare(&job);
    struct cooling cooling;
    /* A unit of work is a try on three axes. */
    if (job.axes > 3) schedule.work *= 4.0 / (1 + job.axes);
    cooling_start(&cooling, schedule, search);
    for (struct sweep sweep = {0}; ok && cooling_goes_on(&cooling);) {
        struct swap swap;
        const uint64_t bits = rng_next(rng);
        if (board_draw(&job.board, sweep.item, bits, &swap)) try_swap(&job, &swap, &cooling, bits);
        sweep_on(&sweep, board.traffic->items);
    }
    if (ok && job.best) memcpy(board.site, job.best, board.traffic->items * sizeof *job.best);
    board_free(&job.board);
    free(job.best);
    free(job.column);
    free(job.cost);
    free(job.hops);
    return ok;
}

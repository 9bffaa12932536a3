/* A sweep gives each vertex an allowance, drawn around the temperature, and makes the vertex's best
 * move if that costs less. Uphill moves let a border wander out of a local minimum, and as the
 * temperature falls it settles in a deeper one. Few vertices move in a sweep, so the speed comes
 * from passing over the others without looking at their edges. */
#include "core/cut/anneal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/cut/accounts.h"
#include "core/cut/pieces.h"

enum {
    SAMPLE = 256,       /* border vertices, to find the first temperature by */
    BISECTIONS = 7,     /* find it within 3% */
    BATCH = 64,         /* vertices that are filtered in one loop without branches */
    RELIST_SWEEPS = 4,  /* a border moves too slowly to reach many new vertices sooner */
    RESCAN_SWEEPS = 16, /* another objective's losses also change when no neighbour moves */
    LEAST_QUENCH = 3,   /* sweeps, and one more for each... */
    SWEEPS_PER_QUENCH = 32,
};

/* A vertex whose best move costs this many temperatures moves once in 150 sweeps: it is left out.
 */
static const float OUT_OF_REACH = 5;
/* The temperature falls by this much before the quench. Below that, little moves any more. */
static const float COOLING = 0.9F;
/* The first stiffness, in temperatures for an excess of one vertex. A part then strays by about two
 * vertices: enough for moves to pass through it, and little for balance() to undo. */
static const float SOFTNESS = 0.15F;
/* Prices average the force over some ten sweeps. Quicker ones oscillate. */
static const float PRICE_RATE = 0.1F;
/* The quench ends just above zero, where moves that cost nothing are still made. */
static const float LAST_WARMTH = 0.01F;

/* What is known of a vertex without looking at its edges. Dense graphs do without. */
struct hint {
    float loss;     /* its best move raises the cost by at least this */
    int32_t target; /* where that move went when last looked at */
};

struct annealer {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    const struct objective_hooks *objective;
    int32_t *part;
    struct gain_table gains;
    struct detours detours;
    struct hint *hint;
    struct accounts first, *extra; /* for the kinds of size */
    int32_t extra_kinds;
    int32_t *active, active_count; /* the vertices that have a chance to move */
    float temperature;
    uint32_t noise;
};

static inline struct accounts *accounts_of(struct annealer *a, int32_t kind) {
    return kind ? &a->extra[kind - 1] : &a->first;
}

/* The rise of p's penalties if v joins it (sign 1) or leaves it (sign -1). */
static inline float penalty(const struct annealer *a, int32_t v, int32_t p, float sign) {
    float sum = accounts_penalty(&a->first, p, sign * (float)a->first.size[v]);
    for (int32_t i = 0; i < a->extra_kinds; i++)
        sum += accounts_penalty(&a->extra[i], p, sign * (float)a->extra[i].size[v]);
    return sum;
}

/* A quick estimate of the penalties for moving v to `to`, less a margin per unit of size. */
static inline float estimate(const struct accounts *accounts, int32_t v, int32_t from, int32_t to,
                             float margin) {
    return (accounts->of[from].leave + accounts->of[to].enter - margin) * (float)accounts->size[v];
}

/* Exponentially distributed around 1: a float's bits are nearly its logarithm. The uniform number
 * has 24 bits, and comes from a linear congruential generator. */
static inline float draw(uint32_t *noise) {
    enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127, UNIFORM_BITS = 24 };
    *noise = *noise * 1664525 + 1013904223;
    const float uniform = (float)(int32_t)(*noise >> (32 - UNIFORM_BITS) | 1);
    int32_t bits;
    memcpy(&bits, &uniform, sizeof bits);
    const int32_t top = (EXPONENT_BIAS + UNIFORM_BITS) << MANTISSA_BITS;
    return (float)(top - bits) * ((float)M_LN2 / (1 << MANTISSA_BITS));
}

static inline void find_losses(struct annealer *a, int32_t v, int32_t extra) {
    gains_find(&a->gains, v, extra);
    if (a->objective) a->objective->reweigh(a->objective->context, &a->gains, v);
}

static void move(struct annealer *a, int32_t v, int32_t to) {
    const struct cut_graph *graph = a->graph;
    const struct objective_hooks *objective = a->objective;
    const int32_t from = a->part[v];
    if (objective && objective->before_move) objective->before_move(objective->context, v, to);
    gains_move(&a->gains, v, to);
    accounts_move(&a->first, v, from, to);
    for (int32_t i = 0; i < a->extra_kinds; i++) accounts_move(&a->extra[i], v, from, to);
    if (a->gains.dense.n) return;
    if (objective) {
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            a->hint[graph->to[e]].loss = 0;
        return;
    }
    /* A neighbour that is left behind gains twice the edge by following, one in a third part at
     * most once, and one that is joined loses it once. */
    const float distance = (float)bounds_distance(a->bounds, from, to);
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t u = graph->to[e], p = a->part[u];
        const int32_t pull = 1 + (p == from) - 2 * (p == to);
        a->hint[u].loss -= distance * (float)(pull * graph->weight[e]);
    }
}

/* A part that v may move to without having a neighbour there: the cheapest for its bulkiest kind.
 */
static inline int32_t far_target(const struct annealer *a, int32_t v) {
    if (a->bounds->connected) return a->part[v];
    const struct accounts *bulkiest = &a->first;
    for (int32_t i = 0; i < a->extra_kinds; i++)
        if (i == 0 || (float)a->extra[i].size[v] * bulkiest->mean_size >
                          (float)bulkiest->size[v] * a->extra[i].mean_size)
            bulkiest = &a->extra[i];
    return bulkiest->cheapest;
}

static bool keeps_pieces_whole(struct annealer *a, int32_t v, int32_t to) {
    return vertex_touches(a->graph, a->part, v, to) &&
           vertex_has_detour(a->graph, a->part, v, &a->detours);
}

/* Finds v's best move, and makes it if it costs less than `allowance`. */
static inline void visit(struct annealer *a, int32_t v, float allowance) {
    if (vertex_is_fixed(a->graph, v)) return;
    const struct gain_table *gains = &a->gains;
    find_losses(a, v, far_target(a, v));
    const int32_t from = a->part[v];
    float best = FLT_MAX, least = FLT_MAX;
    int32_t chosen = 0;
    for (int32_t i = 1; i < gains->count; i++) {
        const float total = gains->loss[i] + penalty(a, v, gains->part[i], 1);
        chosen = total < best ? i : chosen;
        best = total < best ? total : best;
        least = gains->loss[i] < least ? gains->loss[i] : least;
    }
    if (chosen == 0) least = 0;
    a->hint[v] = (struct hint){least, gains->part[chosen]};
    if (!(best + penalty(a, v, from, -1) < allowance)) return;
    /* A part that has shrunk to nothing has no neighbours left to grow back from. */
    if (a->first.of[from].load - a->first.size[v] < a->first.least[from] / 2) return;
    if (a->bounds->connected && !keeps_pieces_whole(a, v, gains->part[chosen])) return;
    a->hint[v] = (struct hint){(least < 0 ? least : 0) - gains->loss[chosen], from};
    move(a, v, gains->part[chosen]);
}

/* Most vertices are passed over on their hints alone, in batches and without a branch. The margin
 * allows for a target that is cheaper to enter than the one in the hint. */
static void sweep(struct annealer *a) {
    const float margin = 2 * a->first.stiffness * a->first.mean_size;
    int32_t chosen[BATCH] = {0};
    float allowance[BATCH] = {0};
    const bool all = a->gains.dense.n > 0 || a->extra_kinds > 0;
    for (int32_t first = 0; first < a->active_count; first += BATCH) {
        int32_t count = 0;
        uint32_t noise = a->noise;
        const int32_t end = first + BATCH < a->active_count ? first + BATCH : a->active_count;
        for (int32_t i = first; i < end; i++) {
            const int32_t v = chosen[count] = a->active[i];
            const struct hint hint = a->hint[v];
            const float drawn = allowance[count] = a->temperature * draw(&noise);
            count +=
                all | (hint.loss + estimate(&a->first, v, a->part[v], hint.target, margin) < drawn);
        }
        a->noise = noise;
        for (int32_t i = 0; i < count; i++) visit(a, chosen[i], allowance[i]);
    }
}

static void list_active(struct annealer *a) {
    const float reach = a->gains.dense.n ? INFINITY : OUT_OF_REACH * a->temperature;
    const struct accounts first = a->first;
    int32_t count = 0;
    for (int32_t v = 0, n = a->graph->n; v < n; v++) {
        float loss = a->hint[v].loss + estimate(&first, v, a->part[v], first.cheapest, 0);
        for (int32_t i = 0; i < a->extra_kinds; i++)
            loss += estimate(&a->extra[i], v, a->part[v], a->extra[i].cheapest, 0);
        a->active[count] = v;
        count += loss < reach;
    }
    a->active_count = count;
}

/* Fills the hints, and lists the border as active. Returns the weight between the parts. */
static double scan_border(struct annealer *a) {
    const struct cut_graph *graph = a->graph;
    int64_t twice = 0;
    a->active_count = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        int32_t all = 0, foreign = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            all += graph->weight[e];
            foreign += graph->weight[e] & -(a->part[graph->to[e]] != a->part[v]);
        }
        twice += foreign;
        const bool fixed = vertex_is_fixed(graph, v);
        a->hint[v] = (struct hint){fixed ? INFINITY : (float)all, a->part[v]};
        if (!foreign || fixed) continue;
        a->active[a->active_count++] = v;
        find_losses(a, v, a->part[v]);
        for (int32_t i = 1; i < a->gains.count; i++)
            if (i == 1 || a->gains.loss[i] < a->hint[v].loss)
                a->hint[v] = (struct hint){a->gains.loss[i], a->gains.part[i]};
    }
    return (double)twice / 2;
}

/* The temperature at which a share `heat` of the border's uphill moves would be made. It follows
 * the light moves, so a few heavy edges do not set it. A poor start sets a floor under it, as the
 * stiffness that follows from it must withstand the rush downhill. */
static float first_temperature(const struct annealer *a, double heat) {
    float loss[SAMPLE], up = 0, down = 0;
    int count = 0, seen = 0;
    for (int32_t i = 0; i < a->active_count; i += 1 + a->active_count / SAMPLE, seen++) {
        const float own = a->hint[a->active[i]].loss;
        if (own > 0) up += loss[count++] = own;
        if (own < 0) down -= own;
    }
    float temperature = count ? up / (float)count / 4 : 1, step = 4;
    for (int round = 0; round < BISECTIONS; round++) {
        double moved = 0;
        for (int i = 0; i < count; i++) moved += expf(-loss[i] / temperature);
        temperature *= moved > heat * count ? 1 / step : step;
        step = sqrtf(step);
    }
    return fmaxf(temperature, down / (float)seen / 2);
}

/* Traffic that is spread over all pairs draws every vertex to the fullest part. This stiffness
 * cancels that pull. */
static float crowding(const struct annealer *a, double cut) {
    double total = 0, squares = 0;
    for (int32_t p = 0; p < a->bounds->parts; p++) {
        total += (double)a->first.of[p].load;
        squares += (double)a->first.of[p].load * (double)a->first.of[p].load;
    }
    const double apart = a->bounds->tree ? a->bounds->tree->level[0].distance : 1;
    return (float)(apart * cut / fmax(1, total * total - squares));
}

/* The temperature falls evenly while the stiffness doubles. A short quench then takes it to zero,
 * and triples the stiffness again, until balance() has little left to do. */
static void cool(struct annealer *a, double cut, struct schedule schedule) {
    const float hot = first_temperature(a, schedule.heat), base = crowding(a, cut);
    const int sweeps = schedule.sweeps, quench = LEAST_QUENCH + sweeps / SWEEPS_PER_QUENCH;
    const struct objective_hooks *objective = a->objective;
    for (int s = 0; s < sweeps + quench; s++) {
        if (s < sweeps && s % RELIST_SWEEPS == 0 && search_expired(a->bounds->search)) s = sweeps;
        const float done = s < sweeps ? (float)s / (float)sweeps : 1;
        const float quenched = s < sweeps ? 0 : (float)(s + 1 - sweeps) / (float)quench;
        a->temperature = hot * (1 - COOLING * done) * (1 + LAST_WARMTH - quenched);
        for (int32_t kind = 0; kind <= a->extra_kinds; kind++) {
            struct accounts *accounts = accounts_of(a, kind);
            const float soft = SOFTNESS * hot / (accounts->mean_size * accounts->mean_size);
            const float stiffness = (kind ? 0 : base) + soft * (1 + done) * (1 + 2 * quenched);
            accounts_reprice(accounts, stiffness, s ? PRICE_RATE : 0);
        }
        if (objective && objective->before_sweep) objective->before_sweep(objective->context, done);
        if (objective && s > 0 && s % RESCAN_SWEEPS == 0) scan_border(a);
        if (s % RELIST_SWEEPS == 0 || s == sweeps) list_active(a);
        sweep(a);
    }
}

/* `all` has room for the accounts of all kinds. An extra kind may lie on a few vertices only, so
 * its mean is that of those. */
static void open_accounts(struct annealer *a, int32_t kind, float *price, struct account *all) {
    const struct bounds *bounds = a->bounds;
    const size_t at = bounds_at(bounds, 0, kind);
    struct accounts *accounts = accounts_of(a, kind);
    *accounts = (struct accounts){.parts = bounds->parts,
                                  .size = a->graph->size + (size_t)kind * a->graph->n,
                                  .least = bounds->least + at,
                                  .most = bounds->most + at,
                                  .price = price + at,
                                  .of = all + at};
    int64_t total = 0, count = 0;
    for (int32_t v = 0; v < a->graph->n; v++) {
        accounts->of[a->part[v]].load += accounts->size[v];
        total += accounts->size[v];
        count += accounts->size[v] > 0;
    }
    accounts->mean_size = count ? (float)total / (float)count : 1;
}

static bool loads_match_a_recount(const struct annealer *a) {
    int64_t *load = bounds_loads(a->bounds, a->graph, a->part);
    bool match = true;
    for (size_t i = 0; load && i < bounds_count(a->bounds, a->graph); i++)
        match &= load[i] == a->first.of[i].load;
    free(load);
    return match;
}

bool anneal(const struct cut_graph *graph, const struct bounds *bounds, struct schedule schedule,
            struct rng *rng, float *price, int32_t *part) {
    struct annealer a = {.graph = graph,
                         .bounds = bounds,
                         .objective = schedule.objective,
                         .part = part,
                         .hint = array_new(graph->n, sizeof *a.hint),
                         .extra = array_new(graph->extra_kinds, sizeof *a.extra),
                         .extra_kinds = graph->extra_kinds,
                         .active = array_new(graph->n, sizeof *a.active),
                         .noise = (uint32_t)rng_next(rng)};
    struct account *all = array_new(bounds_count(bounds, graph), sizeof *all);
    a.detours.mark = array_new(bounds->connected ? graph->n : 0, sizeof *a.detours.mark);
    const bool ok = a.hint && a.extra && a.active && all && a.detours.mark &&
                    gains_init(&a.gains, graph, bounds, part);
    if (ok) {
        for (int32_t kind = 0; kind <= a.extra_kinds; kind++) open_accounts(&a, kind, price, all);
        const double cut = scan_border(&a);
        if (a.active_count > 0) cool(&a, cut, schedule);
        INVARIANT(loads_match_a_recount(&a));
    }
    gains_free(&a.gains);
    free(a.detours.mark);
    free(a.hint);
    free(a.extra);
    free(a.active);
    free(all);
    return ok;
}

#include "core/cut/anneal.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/gain_table.h"

enum { SAMPLE = 256, BATCH = 64 };

/* What is known of a vertex without looking at its edges. Dense graphs do without. */
struct hint {
    float loss;     /* its best move raises the cost by at least this */
    int32_t target; /* where that move went when last looked at */
};

/* A part's size pays stiffness x (distance from its bounds)^2, with the bounds shifted by its
 * price (an augmented Lagrangian). */
struct account {
    int64_t load;
    float above, below; /* the load less the shifted upper and lower bound */
    float enter, leave; /* what a vertex of the mean size pays for that, per unit */
};

struct annealer {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int32_t *part;
    float *price;
    struct gain_table gains;
    struct hint *hint;
    struct account *account;
    int32_t *active, active_count; /* the vertices that have a chance to move */
    int32_t cheapest;              /* the part that is cheapest to enter */
    float temperature, stiffness, mean_size;
    uint32_t noise;
};

static inline float excess_cost(const struct account *account, float change) {
    const float above = account->above + change, below = account->below + change;
    const float excess = (above > 0 ? above : 0) + (below < 0 ? below : 0);
    return excess * excess;
}

static inline float penalty(const struct annealer *a, int32_t p, float change) {
    return a->stiffness * (excess_cost(&a->account[p], change) - excess_cost(&a->account[p], 0));
}

static void settle(struct annealer *a, int32_t p) {
    struct account *account = &a->account[p];
    const float shift = a->price[p] / (2 * a->stiffness);
    account->above = (float)(account->load - a->bounds->most[p]) + shift;
    account->below = (float)(account->load - a->bounds->least[p]) + shift;
    account->enter = penalty(a, p, a->mean_size) / a->mean_size;
    account->leave = penalty(a, p, -a->mean_size) / a->mean_size;
}

/* Prices follow the force that it takes to hold each part within its bounds. */
static void reprice(struct annealer *a, float rate) {
    for (int32_t p = 0; p < a->bounds->parts; p++) {
        settle(a, p);
        const struct account *account = &a->account[p];
        const float excess = fmaxf(account->above, 0) + fminf(account->below, 0);
        a->price[p] += rate * (2 * a->stiffness * excess - a->price[p]);
        settle(a, p);
        if (p == 0 || account->enter < a->account[a->cheapest].enter) a->cheapest = p;
    }
}

/* Exponentially distributed around 1: a float's bits are nearly its logarithm. */
static inline float draw(uint32_t *noise) {
    *noise = *noise * 1664525 + 1013904223;
    const float uniform = (float)(int32_t)(*noise >> 8 | 1);
    int32_t bits;
    memcpy(&bits, &uniform, sizeof bits);
    return (float)((151 << 23) - bits) * (0.693F / (1 << 23));
}

static void move(struct annealer *a, int32_t v, int32_t to) {
    const struct cut_graph *graph = a->graph;
    const int32_t from = a->part[v];
    gains_move(&a->gains, v, to);
    a->account[from].load -= graph->size[v];
    a->account[to].load += graph->size[v];
    settle(a, from);
    settle(a, to);
    if (a->gains.dense.n) return;
    const float distance = (float)bounds_distance(a->bounds, from, to);
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t u = graph->to[e], p = a->part[u];
        const int32_t pull = 1 + (p == from) - 2 * (p == to);
        a->hint[u].loss -= distance * (float)(pull * graph->weight[e]);
    }
}

/* Finds v's best move, and makes it if it costs less than `allowance`. */
static inline void visit(struct annealer *a, int32_t v, float allowance) {
    struct gain_table *gains = &a->gains;
    gains_find(gains, v, a->cheapest);
    const int32_t from = a->part[v];
    const float size = (float)a->graph->size[v];
    float best = FLT_MAX, least = FLT_MAX;
    int32_t chosen = 0;
    for (int32_t i = 1; i < gains->count; i++) {
        const float total = gains->loss[i] + penalty(a, gains->part[i], size);
        chosen = total < best ? i : chosen;
        best = total < best ? total : best;
        least = gains->loss[i] < least ? gains->loss[i] : least;
    }
    if (chosen == 0) least = 0;
    a->hint[v] = (struct hint){least, gains->part[chosen]};
    best += penalty(a, from, -size);
    /* A part that has shrunk to nothing has no neighbours left to grow back from. */
    const int64_t left = a->account[from].load - a->graph->size[v];
    if (!(best < allowance) || left < a->bounds->least[from] / 2) return;
    const float loss = gains->loss[chosen];
    a->hint[v] = (struct hint){(least < 0 ? least : 0) - loss, from};
    move(a, v, gains->part[chosen]);
}

/* Most vertices are passed over on their hints alone, in batches and without a branch. The margin
 * allows for a target that is cheaper to enter than the one in the hint. */
static void sweep(struct annealer *a) {
    const float margin = 2 * a->stiffness * a->mean_size;
    int32_t chosen[BATCH] = {0};
    float allowance[BATCH] = {0};
    const bool all = a->gains.dense.n > 0;
    for (int32_t first = 0; first < a->active_count; first += BATCH) {
        int32_t count = 0;
        uint32_t noise = a->noise;
        const int32_t end = first + BATCH < a->active_count ? first + BATCH : a->active_count;
        for (int32_t i = first; i < end; i++) {
            const int32_t v = chosen[count] = a->active[i];
            const struct hint hint = a->hint[v];
            const float penalties = a->account[a->part[v]].leave + a->account[hint.target].enter;
            const float drawn = allowance[count] = a->temperature * draw(&noise);
            count += all | (hint.loss + (penalties - margin) * (float)a->graph->size[v] < drawn);
        }
        a->noise = noise;
        for (int32_t i = 0; i < count; i++) visit(a, chosen[i], allowance[i]);
    }
}

/* Leaves out the vertices whose chance to move in a sweep is below e^-5. */
static void list_active(struct annealer *a) {
    const float reach = 5 * a->temperature;
    const float enter = a->account[a->cheapest].enter;
    int32_t count = 0;
    for (int32_t v = 0; v < a->graph->n; v++) {
        a->active[count] = v;
        const float penalties = a->account[a->part[v]].leave + enter;
        count += a->hint[v].loss + penalties * (float)a->graph->size[v] < reach || a->gains.dense.n;
    }
    a->active_count = count;
}

/* Fills the hints, and lists the border as active. Returns the weight between the parts. */
static double scan_gains(struct annealer *a) {
    const struct cut_graph *graph = a->graph;
    int64_t twice = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        int32_t all = 0, foreign = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            all += graph->weight[e];
            foreign += graph->weight[e] & -(a->part[graph->to[e]] != a->part[v]);
        }
        a->hint[v] = (struct hint){(float)all, a->part[v]};
        if (!foreign) continue;
        twice += foreign;
        a->active[a->active_count++] = v;
        gains_find(&a->gains, v, a->part[v]);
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
    for (int round = 0; round < 7; round++) {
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
        total += (double)a->account[p].load;
        squares += (double)a->account[p].load * (double)a->account[p].load;
    }
    const double apart = a->bounds->tree ? a->bounds->tree->level[0].distance : 1;
    return (float)(apart * cut / fmax(1, total * total - squares));
}

/* The temperature falls evenly while the sizes stiffen. A short quench then takes it to zero, and
 * stiffens them until balance() has little left to do. */
static void cool(struct annealer *a, double cut, struct schedule schedule) {
    const float hot = first_temperature(a, schedule.heat), base = crowding(a, cut);
    const float soft = 0.15F * hot / (a->mean_size * a->mean_size);
    const int sweeps = schedule.sweeps, quench = 3 + sweeps / 32;
    for (int s = 0; s < sweeps + quench; s++) {
        if (s < sweeps && s % 4 == 0 && search_expired(a->bounds->search)) s = sweeps;
        const float done = s < sweeps ? (float)s / (float)sweeps : 1;
        const float quenched = s < sweeps ? 0 : (float)(s + 1 - sweeps) / (float)quench;
        a->temperature = hot * (1 - 0.9F * done) * (1.01F - quenched);
        a->stiffness = base + soft * (1 + done) * (1 + 2 * quenched);
        reprice(a, s ? 0.1F : 0);
        if (s % 4 == 0 || s == sweeps) list_active(a);
        sweep(a);
    }
}

bool anneal(const struct cut_graph *graph, const struct bounds *bounds, struct schedule schedule,
            struct rng *rng, float *price, int32_t *part) {
    struct annealer a = {.graph = graph,
                         .bounds = bounds,
                         .part = part,
                         .price = price,
                         .hint = array_new(graph->n, sizeof *a.hint),
                         .account = array_new(bounds->parts, sizeof *a.account),
                         .active = array_new(graph->n, sizeof *a.active),
                         .mean_size = fmaxf(1, (float)cut_graph_size(graph) / (float)graph->n),
                         .noise = (uint32_t)rng_next(rng)};
    const bool ok = a.hint && a.account && a.active && gains_init(&a.gains, graph, bounds, part);
    if (ok) {
        for (int32_t v = 0; v < graph->n; v++) a.account[part[v]].load += graph->size[v];
        const double cut = scan_gains(&a);
        if (cut > 0) cool(&a, cut, schedule);
    }
    gains_free(&a.gains);
    free(a.hint);
    free(a.account);
    free(a.active);
    return ok;
}

/* The energy is the cost plus a soft maximum of the parts' traffic, so each part has a price per
 * unit of traffic that rises steeply toward the busiest. High prices would freeze the very parts
 * that have to change shape, so a move is the hotter the dearer its two parts are. Sizes are held
 * by prices too, as in core/cut/anneal.c. */
#include "core/map/bottleneck/relieve.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/cut/gain_table.h"

/* From the first sweep to the last, a part with 1/sharpness less traffic is e times cheaper. */
static const double FIRST_SHARPNESS = 15, LAST_SHARPNESS = 60;
static const double STIFFNESS = 0.15, QUENCH = 0.1, MULTIPLIER_RATE = 0.1;

enum { STALE_SWEEPS = 16 };

struct account {
    int64_t load, traffic;
    double price;      /* of a unit of its traffic */
    double multiplier; /* of a unit of its size */
};

struct annealer {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int32_t *part;
    struct gain_table cut, cost; /* the second only if the bounds has a tree */
    struct account *account;
    int32_t *inside, *outside; /* by vertex: its traffic with its own part, and with others */
    float *least_rise;         /* by vertex: of its moves when last looked at */
    double busiest, slope, top_price, stiffness;
};

static void reprice(const struct annealer *a, struct account *account) {
    account->price =
        a->top_price * exp(fmin(a->slope * ((double)account->traffic - a->busiest), 3));
}

/* The force that holds a part to its size, were its load higher by `more`. */
static double pressure(const struct annealer *a, int32_t p, double more) {
    const double over = (double)(a->account[p].load - a->bounds->most[p]) + more;
    const double force = a->account[p].multiplier + 2 * a->stiffness * over;
    return force < 0 && a->bounds->least[p] == 0 ? 0 : force;
}

static void set_prices(struct annealer *a, double sharpness, double stress) {
    const int32_t parts = a->bounds->parts;
    a->busiest = 1;
    for (int32_t p = 0; p < parts; p++)
        a->busiest = fmax(a->busiest, (double)a->account[p].traffic);
    a->slope = sharpness / a->busiest;
    a->top_price = 1;
    double sum = 0;
    for (int32_t p = 0; p < parts; p++) {
        reprice(a, &a->account[p]);
        sum += a->account[p].price;
    }
    a->top_price = stress * parts / sum;
    for (int32_t p = 0; p < parts; p++) {
        a->account[p].price *= a->top_price;
        a->account[p].multiplier +=
            MULTIPLIER_RATE * (pressure(a, p, 0) - a->account[p].multiplier);
    }
}

/* The rise of the soft maximum, to the second order. */
static double charge(const struct annealer *a, int32_t p, double added) {
    const double bend = a->slope * added / 2;
    return a->account[p].price * added * (added > 0 ? 1 + bend : 1 / (1 - bend));
}

static void move(struct annealer *a, int32_t v, int32_t to) {
    const struct cut_graph *graph = a->graph;
    const int32_t from = a->part[v], all = a->inside[v] + a->outside[v];
    a->account[from].traffic += a->inside[v] - a->outside[v];
    a->inside[v] = 0;
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t u = graph->to[e], p = a->part[u];
        const int32_t joined = ((p == to) - (p == from)) * graph->weight[e];
        a->inside[u] += joined;
        a->outside[u] -= joined;
        if (joined) a->least_rise[u] = -INFINITY;
        a->inside[v] += p == to ? graph->weight[e] : 0;
    }
    a->outside[v] = all - a->inside[v];
    gains_move(&a->cut, v, to);
    if (a->bounds->tree) {
        a->part[v] = from; /* both gains have to see it leave */
        gains_move(&a->cost, v, to);
    }
    a->least_rise[v] = -INFINITY;
    a->account[to].traffic += a->outside[v] - a->inside[v];
    a->account[from].load--;
    a->account[to].load++;
    reprice(a, &a->account[from]);
    reprice(a, &a->account[to]);
}

/* Makes v's best move, if that raises the energy by less than `allowance`. */
static void visit(struct annealer *a, int32_t v, double allowance) {
    const int32_t from = a->part[v];
    gains_find(&a->cut, v, from);
    if (a->bounds->tree) gains_find(&a->cost, v, from);
    const float *cost = a->bounds->tree ? a->cost.loss : a->cut.loss;
    const double exposed = a->inside[v] - a->outside[v];
    const double leave = charge(a, from, exposed) - pressure(a, from, -0.5);
    int32_t best = from;
    double least = INFINITY;
    for (int32_t i = 1; i < a->cut.count; i++) {
        const int32_t to = a->cut.part[i];
        const double enter = charge(a, to, 2 * a->cut.loss[i] - exposed) + pressure(a, to, 0.5);
        const double warmth = 1 + (a->account[from].price + a->account[to].price) / 2;
        const double rise = (2 * cost[i] + leave + enter) / warmth;
        best = rise < least ? to : best;
        least = rise < least ? rise : least;
    }
    a->least_rise[v] = (float)least;
    if (least < allowance) move(a, v, best);
}

/* Passes over the vertices whose moves were far too dear when last looked at, but not for long. */
static void sweep(struct annealer *a, int number, float temperature, struct rng *rng) {
    const float slack = 4 * (float)a->stiffness;
    for (int32_t v = 0; v < a->graph->n; v++) {
        if (a->outside[v] == 0) continue;
        const float allowance = -temperature * logf((float)(1 - rng_unit(rng)));
        if (allowance + slack > a->least_rise[v] || (v + number) % STALE_SWEEPS == 0)
            visit(a, v, allowance);
    }
}

/* Opens the accounts. Returns a typical vertex's traffic: a mean that heavy ones do not sway. */
static double scan_gains(struct annealer *a) {
    const struct cut_graph *graph = a->graph;
    double logs = 0, talkers = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            (a->part[graph->to[e]] == a->part[v] ? a->inside : a->outside)[v] += graph->weight[e];
        a->account[a->part[v]].load++;
        a->account[a->part[v]].traffic += a->outside[v];
        if (a->inside[v] + a->outside[v] == 0) continue;
        logs += log(a->inside[v] + a->outside[v]);
        talkers++;
    }
    return exp(logs / fmax(talkers, 1));
}

static void cool(struct annealer *a, struct relief relief, struct rng *rng) {
    const double hot = relief.heat * scan_gains(a);
    for (int s = 0; s < relief.sweeps && !search_expired(a->bounds->search); s++) {
        const double done = (double)s / relief.sweeps, quenched = fmax(0, 1 - (1 - done) / QUENCH);
        const double temperature = hot * (1 - 0.9 * done) * (1 - quenched);
        a->stiffness = STIFFNESS * hot * (1 + done) * (1 + 10 * quenched);
        set_prices(a, FIRST_SHARPNESS + (LAST_SHARPNESS - FIRST_SHARPNESS) * done, relief.stress);
        sweep(a, s, (float)temperature, rng);
    }
}

bool relieve(const struct cut_graph *graph, const struct bounds *bounds, struct relief relief,
             struct rng *rng, int32_t *part) {
    struct bounds flat = *bounds;
    flat.tree = NULL;
    struct annealer a = {.graph = graph,
                         .bounds = bounds,
                         .part = part,
                         .account = array_new(bounds->parts, sizeof *a.account),
                         .inside = array_new(graph->n, sizeof *a.inside),
                         .outside = array_new(graph->n, sizeof *a.outside),
                         .least_rise = array_new(graph->n, sizeof *a.least_rise)};
    float *no_prices = array_new(bounds->parts, sizeof *no_prices);
    bool ok = a.account && a.inside && a.outside && a.least_rise && no_prices &&
              gains_init(&a.cut, graph, &flat, part) &&
              (!bounds->tree || gains_init(&a.cost, graph, bounds, part));
    if (ok) cool(&a, relief, rng);
    double fault;
    ok = ok && balance(graph, bounds, no_prices, part, &fault);
    gains_free(&a.cut);
    gains_free(&a.cost);
    free(a.account);
    free(a.inside);
    free(a.outside);
    free(a.least_rise);
    free(no_prices);
    return ok;
}

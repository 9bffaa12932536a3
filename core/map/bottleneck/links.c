/* The annealer lowers the cost plus a soft maximum of the links' traffic. So each link has a price
 * for a unit of traffic, which rises steeply toward the busiest. High prices would freeze the very
 * parts that have to change shape, so a move is the hotter the dearer its two links are. */
#include "core/map/bottleneck/links.h"

#include <math.h>

#include "core/base/invariant.h"
#include "core/base/memory.h"

/* A link with 1/sharpness less traffic is e times cheaper. A blunt maximum first lets all the busy
 * links shed traffic, and a sharp one then sees only the busiest. */
static const float FIRST_SHARPNESS = 15, LAST_SHARPNESS = 60;
/* Within a sweep a link may pass the busiest. Its price stops at e to this times the top one. */
static const float MOST_OVERSHOOT = 3;

struct link {
    int64_t traffic;
    float price;
};

struct links {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    const int32_t *part;
    float stress, busiest, slope, top_price;
    struct link *link;
    int32_t *traffic; /* of each vertex */
    int32_t *tie;     /* one vertex's traffic with each part; zeros between uses */
};

static void reprice(const struct links *links, struct link *link) {
    const float exponent = links->slope * ((float)link->traffic - links->busiest);
    link->price = links->top_price * expf(exponent < MOST_OVERSHOOT ? exponent : MOST_OVERSHOOT);
}

static void before_sweep(void *context, float done) {
    struct links *links = context;
    const int32_t parts = links->bounds->parts;
    links->busiest = 1;
    for (int32_t p = 0; p < parts; p++)
        links->busiest = fmaxf(links->busiest, (float)links->link[p].traffic);
    links->slope = (FIRST_SHARPNESS + (LAST_SHARPNESS - FIRST_SHARPNESS) * done) / links->busiest;
    links->top_price = 1;
    float sum = 0;
    for (int32_t p = 0; p < parts; p++) {
        reprice(links, &links->link[p]);
        sum += links->link[p].price;
    }
    links->top_price = links->stress * (float)parts / fmaxf(sum, 1);
    for (int32_t p = 0; p < parts; p++) links->link[p].price *= links->top_price;
}

/* The rise of the soft maximum when a link gets more traffic, to the second order. */
static inline float charge(const struct links *links, int32_t p, float added) {
    const float bend = links->slope * added / 2;
    return links->link[p].price * added * (added > 0 ? 1 + bend : 1 / (1 - bend));
}

/* A vertex that joins a part brings all its traffic to the part's link, but for what it has with
 * the part, which leaves the link instead. */
static void reweigh(void *context, struct gain_table *gains, int32_t v) {
    const struct links *links = context;
    const struct cut_graph *graph = links->graph;
    const int32_t from = gains->part[0], first = graph->start[v], end = graph->start[v + 1];
    const float all = (float)links->traffic[v];
    for (int32_t e = first; e < end; e++) links->tie[links->part[graph->to[e]]] += graph->weight[e];
    const float leave = charge(links, from, 2 * (float)links->tie[from] - all);
    for (int32_t i = 1; i < gains->count; i++) {
        const int32_t to = gains->part[i];
        const float enter = charge(links, to, all - 2 * (float)links->tie[to]);
        const float warmth = 1 + (links->link[from].price + links->link[to].price) / 2;
        gains->loss[i] = (gains->loss[i] + (leave + enter) / 2) / warmth;
    }
    for (int32_t i = 0; i < gains->count; i++) links->tie[gains->part[i]] = 0;
}

static int64_t traffic_with(const struct links *links, int32_t v, int32_t p) {
    const struct cut_graph *graph = links->graph;
    int32_t sum = 0;
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        sum += graph->weight[e] & -(links->part[graph->to[e]] == p);
    return sum;
}

static void before_move(void *context, int32_t v, int32_t to) {
    struct links *links = context;
    const int32_t from = links->part[v];
    links->link[from].traffic += 2 * traffic_with(links, v, from) - links->traffic[v];
    links->link[to].traffic += links->traffic[v] - 2 * traffic_with(links, v, to);
    reprice(links, &links->link[from]);
    reprice(links, &links->link[to]);
}

static void add_traffic(struct links *links, int sign) {
    for (int32_t v = 0; v < links->graph->n; v++) {
        const int32_t p = links->part[v];
        links->link[p].traffic += sign * (links->traffic[v] - traffic_with(links, v, p));
    }
}

bool links_open(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                double stress, struct objective_hooks *out) {
    struct links *links = array_new(1, sizeof *links);
    *out = (struct objective_hooks){links, reweigh, before_move, before_sweep};
    if (!links) return false;
    *links = (struct links){graph,
                            bounds,
                            part,
                            (float)stress,
                            .link = array_new(bounds->parts, sizeof *links->link),
                            .traffic = array_new(graph->n, sizeof *links->traffic),
                            .tie = array_new(bounds->parts, sizeof *links->tie)};
    if (!links->link || !links->traffic || !links->tie) return false;
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            links->traffic[v] += graph->weight[e];
    add_traffic(links, 1);
    before_sweep(links, 0);
    return true;
}

static bool traffic_matches_a_recount(struct links *links) {
    bool match = true;
    add_traffic(links, -1);
    for (int32_t p = 0; p < links->bounds->parts; p++) match &= links->link[p].traffic == 0;
    add_traffic(links, 1);
    return match;
}

void links_close(struct objective_hooks *objective) {
    struct links *links = objective->context;
    if (!links) return;
    INVARIANT(!links->link || !links->traffic || !links->tie || traffic_matches_a_recount(links));
    free(links->link);
    free(links->traffic);
    free(links->tie);
    free(links);
}

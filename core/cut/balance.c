#include "core/cut/balance.h"

#include <float.h>
#include <math.h>

#include "core/base/memory.h"
#include "core/cut/gain_table.h"
#include "core/cut/queue.h"

/* A part in Dijkstra's search for a chain. */
struct stop {
    float cost;
    int32_t vertex; /* whose move reaches this part; -1 where a chain begins */
    int32_t head;   /* of the list of the part's vertices */
    bool reached, done;
};

struct balancer {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    const float *price;
    int32_t *part;
    int64_t *load;
    int32_t *next;
    struct stop *stop;
    int32_t *reached, reached_count;
    struct queue queue;
    struct gain_table gains;
};

static void reach(struct balancer *b, int32_t p, float cost, int32_t vertex) {
    struct stop *stop = &b->stop[p];
    if (stop->reached && (stop->done || stop->cost <= cost)) return;
    if (!stop->reached) b->reached[b->reached_count++] = p;
    *stop = (struct stop){cost, vertex, stop->head, .reached = true};
    queue_set(&b->queue, p, -cost);
}

/* Offers every move out of part p: to a neighbour's part, or straight to `sink`. Losses are taken
 * net of prices, which leaves few of them negative. */
static void expand(struct balancer *b, int32_t p, int32_t sink) {
    const int32_t arrived = b->stop[p].vertex;
    const int32_t origin = arrived < 0 ? p : b->part[arrived];
    if (origin != p) gains_move(&b->gains, arrived, p);
    for (int32_t v = b->stop[p].head; v >= 0; v = b->next[v]) {
        if (b->graph->size[v] == 0) continue;
        gains_find(&b->gains, v, sink);
        for (int32_t i = 1; i < b->gains.count; i++) {
            const int32_t q = b->gains.part[i];
            const float net =
                b->gains.loss[i] + (b->price[q] - b->price[p]) * (float)b->graph->size[v];
            reach(b, q, b->stop[p].cost + (net > 0 ? net : 0) + 1, v);
        }
    }
    if (origin != p) gains_move(&b->gains, arrived, origin);
}

static void relink(struct balancer *b, int32_t v, int32_t to) {
    int32_t *link = &b->stop[b->part[v]].head;
    while (*link != v) link = &b->next[*link];
    *link = b->next[v];
    b->load[b->part[v]] -= b->graph->size[v];
    b->next[v] = b->stop[to].head;
    b->stop[to].head = v;
    b->load[to] += b->graph->size[v];
    gains_move(&b->gains, v, to);
}

/* Sends a vertex from `source` toward a part whose load is below its entry of `bound`. `sink` is
 * one such part. */
static void send(struct balancer *b, int32_t source, const int64_t *bound, int32_t sink) {
    reach(b, source, 0, -1);
    while (b->queue.count > 0) {
        int32_t p = queue_pop(&b->queue);
        b->stop[p].done = true;
        if (b->load[p] >= bound[p]) {
            expand(b, p, sink);
            continue;
        }
        for (int32_t v; (v = b->stop[p].vertex) >= 0;) {
            const int32_t from = b->part[v];
            relink(b, v, p);
            p = from;
        }
        break;
    }
    queue_clear(&b->queue);
    while (b->reached_count > 0) b->stop[b->reached[--b->reached_count]].reached = false;
}

static int64_t total_excess(const struct balancer *b) {
    int64_t total = 0;
    for (int32_t p = 0; p < b->bounds->parts; p++)
        total += llabs(bounds_excess(b->bounds, p, b->load[p]));
    return total;
}

/* Moves load from parts above `from` to parts below `to`, while there are both. A part gets no
 * more turns than it has load to give, as chains of unequal vertices need not help. */
static void drain(struct balancer *b, const int64_t *from, const int64_t *to) {
    const int32_t parts = b->bounds->parts;
    for (int32_t p = 0, sink = 0; p < parts; p++)
        for (int64_t before = INT64_MAX; b->load[p] > from[p] && b->load[p] < before;) {
            while (sink < parts && b->load[sink] >= to[sink]) sink++;
            if (sink == parts) return;
            before = b->load[p];
            send(b, p, to, sink);
        }
}

bool balance(const struct cut_graph *graph, const struct bounds *bounds, const float *price,
             int32_t *part, bool *balanced) {
    const size_t parts = (size_t)bounds->parts;
    struct balancer b = {.graph = graph,
                         .bounds = bounds,
                         .price = price,
                         .part = part,
                         .load = bounds_loads(bounds, graph, part),
                         .next = array_new(graph->n, sizeof *b.next),
                         .stop = array_new(parts, sizeof *b.stop),
                         .reached = array_new(parts, sizeof *b.reached),
                         .queue = {array_new(parts + 1, sizeof *b.queue.entry),
                                   array_new(parts, sizeof *b.queue.place), 0}};
    bool ok = b.load && b.next && b.stop && b.reached && b.queue.entry && b.queue.place;
    *balanced = ok && total_excess(&b) == 0;
    if (ok && !*balanced) ok = gains_init(&b.gains, graph, bounds, part);
    if (ok && !*balanced) {
        for (size_t p = 0; p < parts; p++) b.stop[p].head = -1;
        for (int32_t v = graph->n - 1; v >= 0; v--) {
            b.next[v] = b.stop[part[v]].head;
            b.stop[part[v]].head = v;
        }
        for (int round = 0; round < 4 && total_excess(&b) > 0; round++) {
            drain(&b, bounds->most, bounds->least);
            drain(&b, bounds->most, bounds->most);
            drain(&b, bounds->least, bounds->least);
        }
        *balanced = total_excess(&b) == 0;
    }
    gains_free(&b.gains);
    free(b.load);
    free(b.next);
    free(b.stop);
    free(b.reached);
    free(b.queue.entry);
    free(b.queue.place);
    return ok;
}

/* A part that is too full passes a vertex to a neighbour, which passes one on, until a part with
 * room is reached. Only borders move, and where prices say that a border wants to move anyway, that
 * is free. Dijkstra's search over the parts finds the cheapest such chain. No part on a chain ends
 * further from its bounds than it was, so each chain is progress. */
#include <math.h>

#include "core/base/memory.h"
#include "core/cut/balance/state.h"
#include "core/cut/queue.h"

enum {
    /* A search that has looked into so many parts takes the best chain that it has, perhaps a leap.
     * Without the limit, many small parts would take quadratic time. */
    MOST_EXPANDED = 48,
    NEAR_PARTS = 16, /* on each side by number, among which a leap's target is sought first */
    BULK = 4,        /* from so many vertices on, one chain carries them all */
};

/* A part in the search. */
struct stop {
    float cost;
    int32_t vertex; /* whose move reaches this part; NO_VERTEX at the source */
    bool reached, done;
};

struct chains {
    struct partition_state *state;
    int32_t kind;
    bool filling; /* the chain is to help the part at its end, not the one at its source */
    int32_t source;
    int32_t leap; /* a part that any vertex may go to, though it has no neighbour there */
    struct stop *stop;
    int32_t *reached, reached_count;
    struct stop last; /* the last move of the best chain so far */
    int32_t end;      /* and where that goes */
    int32_t *path;    /* the parts of that chain, from its end back */
    struct queue parts, vertices;
    int32_t cursor; /* no part before it had room, or a surplus, when it was passed */
};

static void reach(struct chains *c, int32_t p, float cost, int32_t vertex) {
    if (!c->stop[p].reached) c->reached[c->reached_count++] = p;
    c->stop[p] = (struct stop){cost, vertex, .reached = true};
    queue_set(&c->parts, p, -cost);
}

static void forget_reached(struct chains *c) {
    queue_clear(&c->parts);
    while (c->reached_count > 0) c->stop[c->reached[--c->reached_count]] = (struct stop){0};
}

/* Whether the chain through p, whose vertex came from `origin`, may end by moving v to q. It may
 * return to the source, which then trades a larger vertex for a smaller one. */
static bool may_end(const struct chains *c, int32_t p, int32_t origin, int32_t v, int32_t q) {
    const struct partition_state *state = c->state;
    int32_t given = NO_VERTEX;
    if (c->stop[q].done) {
        for (given = c->stop[p].vertex; origin != q && origin != c->source;) {
            given = c->stop[origin].vertex;
            origin = state->part[given];
        }
        if (origin != q) given = NO_VERTEX;
        if (origin == q && (q != c->source || state->bounds->connected)) return false;
    }
    if (given == NO_VERTEX && !state_can_spare(state, c->source)) return false;
    const double before = state_fault(state, q), after = state_fault_after(state, q, v, given);
    return c->filling || given != NO_VERTEX ? after < before : after <= before;
}

static bool may_give(const struct chains *c, int32_t p, int32_t v, double fault) {
    if (vertex_size(c->state->graph, v, c->kind) == 0) return false;
    const double after = state_fault_after(c->state, p, c->stop[p].vertex, v);
    return p == c->source && !c->filling ? after < fault : after <= fault;
}

/* Offers every move of v. Losses are taken net of prices, which leaves few of them negative. */
static void offer_moves(struct chains *c, int32_t p, int32_t origin, int32_t v) {
    struct partition_state *state = c->state;
    const struct gain_table *gains = &state->gains;
    gains_find(&state->gains, v, c->leap == NO_PART ? p : c->leap);
    state_charge(state, v);
    for (int32_t i = 1; i < gains->count; i++) {
        const int32_t q = gains->part[i];
        float net = gains->loss[i];
        if (state->price) net += (state->price[q] - state->price[p]) * (float)state->graph->size[v];
        const float cost = c->stop[p].cost + (net > 0 ? net : 0) + 1;
        if (cost >= c->last.cost) continue;
        const bool ends = may_end(c, p, origin, v, q);
        const bool nearer = !c->stop[q].reached || (!c->stop[q].done && cost < c->stop[q].cost);
        if (!(ends || nearer) || !state_keeps_pieces(state, v, q)) continue;
        if (ends) {
            c->last = (struct stop){cost, .vertex = v};
            c->end = q;
        } else {
            reach(c, q, cost, v);
        }
    }
}

/* The vertex that reaches p counts as being there already. */
static void expand(struct chains *c, int32_t p) {
    struct partition_state *state = c->state;
    const int32_t arrived = c->stop[p].vertex;
    const int32_t origin = arrived == NO_VERTEX ? p : state->part[arrived];
    const double fault = state_fault(state, p);
    c->stop[p].done = true;
    if (origin != p) gains_move(&state->gains, arrived, p);
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v])
        if (may_give(c, p, v, fault)) offer_moves(c, p, origin, v);
    if (origin != p) gains_move(&state->gains, arrived, origin);
}

/* Makes the moves of the cheapest chain. Returns their number, and leaves their parts in `path`. */
static int32_t use_cheapest_chain(struct chains *c) {
    struct partition_state *state = c->state;
    c->last = (struct stop){INFINITY, .vertex = NO_VERTEX};
    reach(c, c->source, 0, NO_VERTEX);
    for (int expanded = 0; c->parts.count > 0 && -c->parts.entry[1].key < c->last.cost;) {
        /* Connected parts have no leap to fall back on. */
        const bool has_way_out = c->last.vertex != NO_VERTEX || !state->bounds->connected;
        if (expanded++ >= MOST_EXPANDED && has_way_out) break;
        expand(c, queue_pop(&c->parts));
    }
    int32_t moves = 0;
    c->path[0] = c->end;
    for (int32_t v = c->last.vertex; v != NO_VERTEX; v = c->stop[c->path[moves]].vertex) {
        c->path[moves + 1] = state->part[v];
        state_move(state, v, c->path[moves++]);
    }
    forget_reached(c);
    return moves;
}

/* Moves the cheapest vertices from p to q, as far as q has room. Returns the load moved. */
static int64_t shift(struct chains *c, int32_t p, int32_t q, int64_t wanted) {
    struct partition_state *state = c->state;
    const struct cut_graph *graph = state->graph;
    const float distance = (float)bounds_distance(state->bounds, p, q);
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
        queue_set(&c->vertices, v, -gains_loss(&state->gains, v, q));
        state_charge(state, v);
    }
    int64_t moved = 0;
    while (moved < wanted && c->vertices.count > 0 && state_can_spare(state, p)) {
        const int32_t v = queue_pop(&c->vertices);
        const int64_t size = vertex_size(graph, v, c->kind);
        if (size == 0 || state_fault_after(state, q, v, NO_VERTEX) > state_fault(state, q))
            continue;
        if (moved + size > wanted) break;
        if (!state_keeps_pieces(state, v, q)) continue;
        state_move(state, v, q);
        moved += size;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            const float saved = 2 * distance * (float)graph->weight[e];
            if (c->vertices.place[u])
                queue_set(&c->vertices, u, queue_key(&c->vertices, u) + saved);
        }
    }
    queue_clear(&c->vertices);
    return moved;
}

/* Sends more along the last chain. The part at its end receives first, so none is overfilled. */
static void shift_along_path(struct chains *c, int32_t moves, int64_t size) {
    const struct partition_state *state = c->state;
    const int64_t sent = c->filling ? state_surplus(state, c->source, c->kind)
                                    : -state_room(state, c->source, c->kind);
    const int64_t taken =
        c->filling ? -state_surplus(state, c->end, c->kind) : state_room(state, c->end, c->kind);
    int64_t wanted = sent < taken ? sent : taken;
    if (wanted / BULK < size) return;
    for (int32_t i = 0; i < moves && wanted > 0; i++)
        wanted = shift(c, c->path[i + 1], c->path[i], wanted);
}

/* What another part has to offer: a surplus when filling, else room. */
static int64_t offer_of(const struct chains *c, int32_t p) {
    if (!c->filling) return state_room(c->state, p, c->kind);
    return c->state->head[p] == NO_VERTEX ? 0 : state_surplus(c->state, p, c->kind);
}

/* The part that offers most of those with numbers near p's, which lie near it in a machine or a
 * recursive bisection; else any that offers something. */
static int32_t find_helper(struct chains *c, int32_t p) {
    const int32_t parts = c->state->bounds->parts;
    int32_t best = p;
    for (int32_t d = 1; d <= NEAR_PARTS; d++)
        for (int32_t q = p - d; q <= p + d; q += 2 * d)
            if (q >= 0 && q < parts && offer_of(c, q) > offer_of(c, best)) best = q;
    if (offer_of(c, best) > 0) return best;
    while (c->cursor < parts && offer_of(c, c->cursor) <= 0) c->cursor++;
    return c->cursor < parts ? c->cursor : NO_PART;
}

/* The part with a surplus that is fewest borders away from p, as far as the search may look. */
static int32_t find_donor(struct chains *c, int32_t p) {
    struct partition_state *state = c->state;
    const struct cut_graph *graph = state->graph;
    const int32_t limit = state->bounds->connected ? INT32_MAX : MOST_EXPANDED;
    int32_t best = p;
    reach(c, p, 0, NO_VERTEX);
    for (int32_t i = 0; i < c->reached_count && i < limit && offer_of(c, best) <= 0; i++)
        for (int32_t v = state->head[c->reached[i]]; v != NO_VERTEX; v = state->next[v]) {
            state_charge(state, v);
            for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
                const int32_t q = state->part[graph->to[e]];
                if (c->stop[q].reached) continue;
                reach(c, q, 0, NO_VERTEX);
                if (offer_of(c, q) > offer_of(c, best)) best = q;
            }
        }
    forget_reached(c);
    return offer_of(c, best) > 0 ? best : find_helper(c, p);
}

static int64_t need_of(const struct chains *c, int32_t p) {
    return c->filling ? -state_surplus(c->state, p, c->kind) : -state_room(c->state, p, c->kind);
}

static void mend(struct chains *c, int32_t p) {
    struct partition_state *state = c->state;
    while (need_of(c, p) > 0 && state->work > 0) {
        c->source = c->filling ? find_donor(c, p) : p;
        c->leap = c->filling ? p : find_helper(c, p);
        if (c->source == NO_PART || c->leap == NO_PART) return;
        if (state->bounds->connected) c->leap = NO_PART;
        const int32_t moves = use_cheapest_chain(c);
        if (moves == 0) return;
        const int64_t size = vertex_size(state->graph, c->last.vertex, c->kind);
        if (c->end != c->source) shift_along_path(c, moves, size);
    }
}

bool balance_by_chains(struct partition_state *state) {
    const size_t parts = (size_t)state->bounds->parts, n = (size_t)state->graph->n;
    struct chains c = {.state = state,
                       .stop = array_new(parts, sizeof *c.stop),
                       .reached = array_new(parts, sizeof *c.reached),
                       .path = array_new(parts + 1, sizeof *c.path)};
    const bool ok =
        c.stop && c.reached && c.path && queue_open(&c.parts, parts) && queue_open(&c.vertices, n);
    for (int pass = 0; ok && pass < 2; pass++)
        for (c.kind = state->kinds - 1; c.kind >= 0; c.kind--) {
            c.filling = pass == 1;
            c.cursor = 0;
            for (size_t p = 0; p < parts; p++) mend(&c, (int32_t)p);
        }
    free(c.stop);
    free(c.reached);
    free(c.path);
    queue_close(&c.parts);
    queue_close(&c.vertices);
    return ok;
}

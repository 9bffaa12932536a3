/* A partition under repair: what each part holds, and by how much that misses its bounds. */
#ifndef MAPCTL_CORE_CUT_BALANCE_STATE_H
#define MAPCTL_CORE_CUT_BALANCE_STATE_H

#include "core/cut/gain_table.h"
#include "core/cut/pieces.h"

enum { NO_VERTEX = -1, NO_PART = -1 };

struct partition_state {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    const int64_t *least; /* the lower bounds that have to hold */
    const float *price;   /* may be NULL */
    int32_t *part;        /* borrowed */
    int32_t kinds;
    int64_t *load; /* laid out as the bounds are */
    double *unit;  /* by kind: 1 over the sum of the sizes */
    /* The rest is there after state_list(). */
    int32_t *count;                  /* by part: its vertices, without anchors */
    int32_t *head, *next, *previous; /* each part's free vertices as a list */
    struct gain_table gains;
    struct detours detours;
    int64_t work; /* arcs and candidates that may still be looked at */
};

/* Enough to tell the faults of the loads. Call state_close() either way. */
bool state_open(struct partition_state *state, const struct cut_graph *graph,
                const struct bounds *bounds, int32_t *part);
/* Makes ready for moves. */
bool state_list(struct partition_state *state);
void state_close(struct partition_state *state);

void state_move(struct partition_state *state, int32_t v, int32_t to);
/* Moves every vertex to its part in `saved`. */
void state_restore(struct partition_state *state, const int32_t *saved);

/* How far p's load is below its upper bound, and above its lower one; negative if it breaks it. */
static inline int64_t state_room(const struct partition_state *state, int32_t p, int32_t kind) {
    const size_t at = bounds_at(state->bounds, p, kind);
    return state->bounds->most[at] - state->load[at];
}

static inline int64_t state_surplus(const struct partition_state *state, int32_t p, int32_t kind) {
    const size_t at = bounds_at(state->bounds, p, kind);
    return state->load[at] - state->least[at];
}

/* How far p's load would be outside its bounds after a change. */
static inline int64_t state_excess_after(const struct partition_state *state, int32_t p,
                                         int32_t kind, int64_t change) {
    const int64_t room = state_room(state, p, kind) - change;
    const int64_t surplus = state_surplus(state, p, kind) + change;
    const int64_t nearest = room < surplus ? room : surplus;
    return nearest < 0 ? -nearest : 0;
}

/* The squares of p's distances from its bounds, each as a fraction of its kind's total, once `in`
 * has joined it and `out` has left; either may be NO_VERTEX. Squares favour spreading an excess
 * that cannot be removed, which often brings it to a part that can pass it on. */
static inline double state_fault_after(const struct partition_state *state, int32_t p, int32_t in,
                                       int32_t out) {
    double fault = 0;
    for (int32_t kind = 0; kind < state->kinds; kind++) {
        int64_t change = in == NO_VERTEX ? 0 : vertex_size(state->graph, in, kind);
        if (out != NO_VERTEX) change -= vertex_size(state->graph, out, kind);
        const double fraction =
            (double)state_excess_after(state, p, kind, change) * state->unit[kind];
        fault += fraction * fraction;
    }
    return fault;
}

static inline double state_fault(const struct partition_state *state, int32_t p) {
    return state_fault_after(state, p, NO_VERTEX, NO_VERTEX);
}

double state_total_fault(const struct partition_state *state);

/* Whether v can go to `to` without breaking a part that is to be connected. */
bool state_keeps_pieces(struct partition_state *state, int32_t v, int32_t to);

/* Whether p may give a vertex and get none. */
static inline bool state_can_spare(const struct partition_state *state, int32_t p) {
    return state->count[p] > 1 || !state->bounds->filled;
}

/* Takes a look at v's edges off the work that is left. */
static inline void state_charge(struct partition_state *state, int32_t v) {
    state->work -= 1 + state->graph->start[v + 1] - state->graph->start[v];
}

/* The phases of balance(); each file says what its phase does. */
bool fill_empty_parts(struct partition_state *state);
bool balance_by_chains(struct partition_state *state);
bool balance_by_swaps(struct partition_state *state, uint64_t seed);
void eject_from_overloaded(struct partition_state *state, uint64_t seed);
bool repack_pairs(struct partition_state *state);
bool balance_by_size(struct partition_state *state);
bool pack_largest_first(struct partition_state *state);

#endif

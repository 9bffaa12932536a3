/* What chains leave: sizes that fit only in certain ways. A part that breaks a bound meets others,
 * its neighbours first, and the two move or swap vertices wherever that lowers the sum of their
 * faults. Each brings only its cheapest vertex of each size, so a meeting takes a bounded number of
 * comparisons however large the parts are. */
#include <math.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/cut/balance/state.h"

/* A hand has a place for each size, by a hash, and one for giving nothing. */
enum { HAND = 32 };

/* Beyond its neighbours, a part first meets so many on each side by number, and then four times as
 * many in each round that finds nothing. */
enum { FIRST_REACH = 4, REACH_GROWTH = 4 };

/* A gain in fault below this share of it is rounding. */
static const double LEAST_GAIN = 1e-12;

struct offer {
    int32_t vertex;
    float loss;
};

struct swaps {
    struct partition_state *state;
    uint64_t seed;
    int32_t *neighbour; /* the parts next to the one in hand */
    bool *listed;       /* by part */
};

static int place_in_hand(const struct swaps *s, int32_t v) {
    uint64_t hash = s->seed;
    for (int32_t kind = 0; kind < s->state->kinds; kind++)
        hash = rng_stream(hash, (uint64_t)vertex_size(s->state->graph, v, kind)).state;
    return (int)(hash % HAND);
}

/* Lists what p could give to q. Returns how many offers there are, the empty one among them. */
static int deal(struct swaps *s, int32_t p, int32_t q, struct offer *hand) {
    struct partition_state *state = s->state;
    for (int i = 0; i < HAND; i++) hand[i] = (struct offer){NO_VERTEX, INFINITY};
    int index = 0, count = 0;
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
        struct offer *place = &hand[state->count[p] <= HAND ? index++ : place_in_hand(s, v)];
        const float loss = gains_loss(&state->gains, v, q);
        state_charge(state, v);
        if (loss < place->loss && state_keeps_pieces(state, v, q)) *place = (struct offer){v, loss};
    }
    for (int i = 0; i < HAND; i++)
        if (hand[i].vertex != NO_VERTEX) hand[count++] = hand[i];
    hand[count] = (struct offer){NO_VERTEX, 0};
    return count + 1;
}

/* The second move was judged before the first was made, so pieces are checked again. */
static bool swap(struct partition_state *state, int32_t p, int32_t v, int32_t q, int32_t u) {
    if (v != NO_VERTEX) state_move(state, v, q);
    if (u == NO_VERTEX) return true;
    const bool whole = state_keeps_pieces(state, u, p);
    if (whole) state_move(state, u, p);
    if (!whole && v != NO_VERTEX) state_move(state, v, p);
    return whole;
}

/* Makes the swap that costs least for the fault that it removes. Returns whether there was one. */
static bool meet(struct swaps *s, int32_t p, int32_t q) {
    struct partition_state *state = s->state;
    struct offer ours[HAND + 1], theirs[HAND + 1];
    const int our_count = deal(s, p, q, ours), their_count = deal(s, q, p, theirs);
    const double before = state_fault(state, p) + state_fault(state, q);
    double best = 0;
    int32_t best_v = NO_VERTEX, best_u = NO_VERTEX;
    state->work -= HAND + (int64_t)our_count * their_count;
    for (int i = 0; i < our_count; i++)
        for (int j = 0; j < their_count; j++) {
            const int32_t v = ours[i].vertex, u = theirs[j].vertex;
            if (u == NO_VERTEX && !state_can_spare(state, p)) continue;
            if (v == NO_VERTEX && !state_can_spare(state, q)) continue;
            const double gain =
                before - state_fault_after(state, p, u, v) - state_fault_after(state, q, v, u);
            const double worth = gain / (1 + fmaxf(0, ours[i].loss + theirs[j].loss));
            if (gain <= LEAST_GAIN * before || worth <= best) continue;
            best = worth;
            best_v = v;
            best_u = u;
        }
    return best > 0 && swap(state, p, best_v, q, best_u);
}

static int32_t list_neighbours(struct swaps *s, int32_t p) {
    struct partition_state *state = s->state;
    const struct cut_graph *graph = state->graph;
    int32_t count = 0;
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
        state_charge(state, v);
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t q = state->part[graph->to[e]];
            if (q != p && !s->listed[q]) s->neighbour[count++] = q;
            s->listed[q] = q != p;
        }
    }
    for (int32_t i = 0; i < count; i++) s->listed[s->neighbour[i]] = false;
    return count;
}

static bool meet_while_it_helps(struct swaps *s, int32_t p, int32_t q) {
    bool helped = false;
    if (q < 0 || q >= s->state->bounds->parts) return false;
    while (s->state->work > 0 && state_fault(s->state, p) > 0 && meet(s, p, q)) helped = true;
    return helped;
}

static bool mend(struct swaps *s, int32_t p, int32_t reach) {
    bool helped = false;
    const int32_t neighbours = list_neighbours(s, p);
    for (int32_t i = 0; i < neighbours; i++) helped |= meet_while_it_helps(s, p, s->neighbour[i]);
    for (int32_t d = 1; d <= reach && s->state->work > 0 && state_fault(s->state, p) > 0; d++) {
        helped |= meet_while_it_helps(s, p, p + d);
        helped |= meet_while_it_helps(s, p, p - d);
    }
    return helped;
}

bool balance_by_swaps(struct partition_state *state, uint64_t seed) {
    const int32_t parts = state->bounds->parts;
    struct swaps s = {state, seed, array_new(parts, sizeof *s.neighbour),
                      array_new(parts, sizeof *s.listed)};
    const bool ok = s.neighbour && s.listed;
    for (int32_t reach = 0; ok && state->work > 0;) {
        bool helped = false;
        for (int32_t p = 0; p < parts && state->work > 0; p++)
            if (state_fault(state, p) > 0) helped |= mend(&s, p, reach);
        state->work -= parts;
        if (helped) continue;
        if (reach >= parts || state->bounds->connected) break;
        reach = reach ? reach * REACH_GROWTH : FIRST_REACH;
    }
    free(s.neighbour);
    free(s.listed);
    return ok;
}

/* Where no single step helps, one that does harm may open a way: a part whose vertices are all too
 * large gives one away, and is filled up with small ones afterwards. */
void eject_from_overloaded(struct partition_state *state, uint64_t seed) {
    const int32_t parts = state->bounds->parts;
    struct rng rng = {seed};
    for (int32_t p = 0; p < parts; p++) {
        if (state_fault(state, p) == 0 || !state_can_spare(state, p)) continue;
        int32_t chosen = NO_VERTEX, target = p;
        double best = INFINITY;
        for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
            const struct gain_table *gains = &state->gains;
            gains_find(&state->gains, v, rng_below(&rng, parts));
            state_charge(state, v);
            for (int32_t i = 1; i < gains->count; i++) {
                const double cost = (1 + fmaxf(0, gains->loss[i])) * rng_unit(&rng);
                if (cost >= best || !state_keeps_pieces(state, v, gains->part[i])) continue;
                best = cost;
                chosen = v;
                target = gains->part[i];
            }
        }
        if (chosen != NO_VERTEX) state_move(state, chosen, target);
    }
}

/* Where parts hold few vertices and no room is to spare, this is bin packing, and swaps get stuck.
 * Here two parts pool some vertices and share them out anew, in a random one of the best ways. Most
 * such steps gain nothing, but they change which sizes lie together, until an excess fits a gap. */
#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/cut/balance/state.h"

enum { FROM_EACH = 3, POOL = 2 * FROM_EACH, SETS = 1 << POOL, COUNT = -1 };

struct pool {
    int count;
    int32_t vertex[POOL];
};

/* Adds a random sample of p's vertices. */
static void pool_from(struct partition_state *state, int32_t p, struct rng *rng,
                      struct pool *pool) {
    int32_t *sample = pool->vertex + pool->count, seen = 0;
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v], seen++) {
        const int32_t place = seen < FROM_EACH ? seen : rng_below(rng, seen + 1);
        if (place < FROM_EACH) sample[place] = v;
    }
    pool->count += seen < FROM_EACH ? seen : FROM_EACH;
    state->work -= seen;
}

/* A set of the pool's vertices that change sides is a bit mask. Sets gained[set] to what p gains by
 * it of one kind of size, or with COUNT in vertices. */
static void sum_sets(const struct partition_state *state, const struct pool *pool, int32_t p,
                     int32_t kind, int64_t gained[SETS]) {
    gained[0] = 0;
    for (int i = 0; i < pool->count; i++) {
        const int32_t v = pool->vertex[i];
        const int64_t size = kind == COUNT ? 1 : vertex_size(state->graph, v, kind);
        for (int others = 0; others < 1 << i; others++)
            gained[others | 1 << i] = gained[others] + (state->part[v] == p ? -size : size);
    }
}

static void share_anew(struct partition_state *state, int32_t p, int32_t q, struct rng *rng) {
    if (p == q) return;
    struct pool pool = {0};
    pool_from(state, p, rng, &pool);
    pool_from(state, q, rng, &pool);
    const int sets = 1 << pool.count;
    int64_t gained[SETS] = {0};
    double excess[SETS] = {0};
    for (int32_t kind = 0; kind < state->kinds; kind++) {
        sum_sets(state, &pool, p, kind, gained);
        for (int set = 0; set < sets; set++)
            excess[set] +=
                state->unit[kind] * (double)(state_excess_after(state, p, kind, gained[set]) +
                                             state_excess_after(state, q, kind, -gained[set]));
    }
    sum_sets(state, &pool, p, COUNT, gained);
    int chosen = 0, ties = 0;
    for (int set = 1; set < sets; set++) {
        const bool empties = gained[set] == -state->count[p] || gained[set] == state->count[q];
        if (excess[set] > excess[chosen] || (empties && state->bounds->filled)) continue;
        if (excess[set] < excess[chosen]) ties = 0;
        if (rng_below(rng, ++ties) == 0) chosen = set;
    }
    for (int i = 0; i < pool.count; i++)
        if (chosen >> i & 1) state_move(state, pool.vertex[i], p + q - state->part[pool.vertex[i]]);
    state->work -= (int64_t)sets * state->kinds;
}

static bool has_room(const struct partition_state *state, int32_t p) {
    for (int32_t kind = 0; kind < state->kinds; kind++)
        if (state_room(state, p, kind) > 0) return true;
    return false;
}

/* In each round, a part that breaks a bound meets one with room, and each meets a random third. */
bool repack_pairs(struct partition_state *state) {
    const int32_t parts = state->bounds->parts;
    int32_t *roomy = array_new(parts, sizeof *roomy);
    struct rng rng = {0};
    while (roomy && state->work > 0 && state_total_fault(state) > 0) {
        int32_t count = 0;
        for (int32_t p = 0; p < parts; p++)
            if (has_room(state, p)) roomy[count++] = p;
        if (count == 0) break;
        state->work -= parts;
        for (int32_t p = 0; p < parts && state->work > 0; p++) {
            if (state_fault(state, p) == 0) continue;
            const int32_t q = roomy[rng_below(&rng, count)];
            share_anew(state, p, rng_below(&rng, parts), &rng);
            share_anew(state, q, rng_below(&rng, parts), &rng);
            share_anew(state, p, q, &rng);
        }
    }
    free(roomy);
    return roomy;
}

/* Where parts hold few vertices and no room is to spare, this is bin packing, and swaps get stuck.
 * Here two parts pool some vertices and share them out anew, in a random one of the best ways. Most
 * such steps gain nothing, but they change which sizes lie together, until an excess fits a gap. */
#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/cut/balance/state.h"

enum { FROM_EACH = 3, POOL = 2 * FROM_EACH };

struct pool {
    int count;
    int32_t vertex[POOL];
};

static int64_t excess_after(const struct partition_state *state, int32_t p, int64_t change) {
    const int64_t room = state_room(state, p, 0) - change;
    const int64_t surplus = state_surplus(state, p, 0) + change;
    return room < 0 ? -room : surplus < 0 ? -surplus : 0;
}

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

/* Tries every set of the pool's vertices that could change sides, each written as a bit mask. */
static void share_anew(struct partition_state *state, int32_t p, int32_t q, struct rng *rng) {
    if (p == q) return;
    struct pool pool = {0};
    pool_from(state, p, rng, &pool);
    pool_from(state, q, rng, &pool);
    int64_t gained[1 << POOL] = {0}; /* by p */
    int32_t joined[1 << POOL] = {0};
    int64_t least = excess_after(state, p, 0) + excess_after(state, q, 0);
    int chosen = 0, ties = 0;
    for (int i = 0; i < pool.count; i++) {
        const int sign = state->part[pool.vertex[i]] == p ? -1 : 1;
        for (int others = 0; others < 1 << i; others++) {
            const int set = others | 1 << i;
            gained[set] = gained[others] + sign * state->graph->size[pool.vertex[i]];
            joined[set] = joined[others] + sign;
            const int64_t excess =
                excess_after(state, p, gained[set]) + excess_after(state, q, -gained[set]);
            const bool empties = joined[set] == -state->count[p] || joined[set] == state->count[q];
            if (excess > least || (empties && state->bounds->filled)) continue;
            if (excess < least) ties = 0;
            least = excess;
            if (rng_below(rng, ++ties) == 0) chosen = set;
        }
    }
    for (int i = 0; i < pool.count; i++)
        if (chosen >> i & 1) state_move(state, pool.vertex[i], p + q - state->part[pool.vertex[i]]);
    state->work -= 1 << pool.count;
}

/* In each round, a part that breaks a bound meets one with room, and each meets a random third. */
bool repack_pairs(struct partition_state *state) {
    const int32_t parts = state->bounds->parts;
    int32_t *roomy = array_new(parts, sizeof *roomy);
    struct rng rng = {0};
    while (roomy && state->work > 0 && state_total_fault(state) > 0) {
        int32_t count = 0;
        for (int32_t p = 0; p < parts; p++)
            if (state_room(state, p, 0) > 0) roomy[count++] = p;
        if (count == 0) break;
        state->work -= parts;
        for (int32_t p = 0; p < parts && state->work > 0; p++) {
            if (excess_after(state, p, 0) == 0) continue;
            const int32_t q = roomy[rng_below(&rng, count)];
            share_anew(state, p, rng_below(&rng, parts), &rng);
            share_anew(state, q, rng_below(&rng, parts), &rng);
            share_anew(state, p, q, &rng);
        }
    }
    free(roomy);
    return roomy;
}

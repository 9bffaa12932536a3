/* A cluster that is too full passes load to a neighbour, which passes as much on, until a cluster
 * with room is reached; one that is too light draws load the same way. Only borders move. */
#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/partition/metrics.h"
#include "core/partition/repair.h"

enum {
    NO_CLUSTER = -1,
    PASSES = 32,
    CONNECTED_PASSES = 512,
    FAILURES = 3,
    CONNECTED_FAILURES = 24
};

struct chains {
    struct partition_state *state;
    int32_t kind;
    bool sheds;  /* the cluster at the search's root is too full, not too light */
    bool wander; /* the search skips edges at random, to find another chain than the last */
    struct rng rng;
    int32_t *parent, *queue; /* by cluster; a parent is NO_CLUSTER between searches */
    double *gain;            /* by vertex */
    struct heap heap;
    bool out_of_memory;
};

/* The load that a cluster at the far end of a chain can take or give. */
static int64_t slack_of(const struct chains *chains, int32_t p) {
    const struct partition_state *state = chains->state;
    const size_t at = load_bounds_at(state->bounds, p, chains->kind);
    return chains->sheds ? state->bounds->most[at] - state->load[at]
                         : state->load[at] - state->bounds->least[at];
}

/* Queues the unseen clusters next to v. Returns the one behind v's heaviest edge that can end the
 * chain, if any. */
static int32_t look_around(struct chains *chains, int32_t v, int32_t *count) {
    struct partition_state *state = chains->state;
    const struct graph *graph = state->graph;
    const int32_t p = state->part[v];
    struct keyed end = {0, NO_CLUSTER};
    state->work -= 1 + (int64_t)(graph->start[v + 1] - graph->start[v]);
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t q = state->part[graph->to[e]], mover = chains->sheds ? v : graph->to[e];
        if (q == p || (chains->parent[q] != NO_CLUSTER && chains->parent[q] != p)) continue;
        const int64_t load = vertex_load(graph, mover, chains->kind);
        const bool ends = load <= slack_of(chains, q) && graph_weight(graph, e) > end.key;
        if (!load || (!ends && chains->parent[q] == p)) continue;
        if (chains->wander && rng_below(&chains->rng, 2)) continue;
        if (!state_may_leave(state, mover)) continue;
        if (chains->parent[q] == NO_CLUSTER) chains->parent[chains->queue[(*count)++] = q] = p;
        if (ends) end = (struct keyed){graph_weight(graph, e), q};
    }
    return end.id;
}

/* Searches breadth first. Sets *count to the clusters queued, and returns the chain's far end. */
static int32_t find_chain(struct chains *chains, int32_t root, int32_t *count) {
    const struct partition_state *state = chains->state;
    struct keyed best = {0, NO_CLUSTER};
    chains->parent[chains->queue[0] = root] = root;
    *count = 1;
    for (int32_t i = 0; i < *count && best.id == NO_CLUSTER; i++) {
        const int32_t p = chains->queue[i];
        for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
            const int32_t q = look_around(chains, v, count);
            if (q == NO_CLUSTER) continue;
            const double gain =
                pull_of(state->graph, state->part, v, q) - pull_of(state->graph, state->part, v, p);
            if (best.id == NO_CLUSTER || gain > best.key) best = (struct keyed){gain, q};
        }
    }
    return best.id;
}

static void offer(struct chains *chains, int32_t v, double gain) {
    chains->gain[v] = gain;
    if (!heap_push(&chains->heap, gain, v)) chains->out_of_memory = true;
}

/* Moves the vertices of p that gain most, as far as q has room. Returns the load moved. */
static int64_t shift(struct chains *chains, int32_t p, int32_t q, int64_t wanted) {
    struct partition_state *state = chains->state;
    const struct graph *graph = state->graph;
    chains->heap.count = 0;
    for (int32_t v = state->head[p]; v != NO_VERTEX; v = state->next[v]) {
        const double pull = pull_of(graph, state->part, v, q);
        chains->gain[v] = pull - pull_of(graph, state->part, v, p);
        if (pull > 0 || !state->connected) offer(chains, v, chains->gain[v]);
        state->work -= 1 + (int64_t)(graph->start[v + 1] - graph->start[v]);
    }
    int64_t moved = 0;
    while (moved < wanted && chains->heap.count) {
        const struct keyed top = heap_pop(&chains->heap);
        const int32_t v = top.id;
        const int64_t load = vertex_load(graph, v, chains->kind);
        if (state->part[v] != p || top.key != chains->gain[v] || !load) continue;
        if (!state_fits(state, v, q) || !state_may_leave(state, v)) continue;
        state_move(state, v, q);
        moved += load;
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (state->part[graph->to[e]] == p)
                offer(chains, graph->to[e],
                      chains->gain[graph->to[e]] + 2 * graph_weight(graph, e));
    }
    return moved;
}

/* The cluster that receives last moves first, so that none is ever overfilled. */
static void use_a_chain(struct chains *chains, int32_t root, int64_t wanted) {
    int32_t count, length = 0;
    const int32_t end = find_chain(chains, root, &count);
    int32_t *chain = chains->queue + chains->state->bounds->parts;
    for (int32_t p = end; p != NO_CLUSTER && p != root; p = chains->parent[p]) chain[length++] = p;
    chain[length] = root;
    for (int32_t i = 0; i < count; i++) chains->parent[chains->queue[i]] = NO_CLUSTER;
    if (length && slack_of(chains, end) < wanted) wanted = slack_of(chains, end);
    for (int32_t i = 0; i < length && wanted > 0; i++)
        wanted = chains->sheds ? shift(chains, chain[i + 1], chain[i], wanted)
                               : shift(chains, chain[length - i - 1], chain[length - i], wanted);
}

/* Returns whether the cluster came nearer to its bounds. */
static bool mend(struct chains *chains, int32_t p) {
    struct partition_state *state = chains->state;
    const int sign = chains->sheds ? 1 : -1;
    const int64_t before = sign * state_excess(state, p, chains->kind);
    int64_t left = before;
    for (int failures = 0; left > 0 && state->work > 0 &&
                           failures < (state->connected ? CONNECTED_FAILURES : FAILURES);) {
        chains->wander = failures > 0;
        use_a_chain(chains, p, left);
        const int64_t now = sign * state_excess(state, p, chains->kind);
        failures = now < left ? 0 : failures + 1;
        left = now;
    }
    return left < before;
}

bool repair_by_chains(struct partition_state *state, uint64_t seed) {
    const int32_t parts = state->bounds->parts;
    struct chains chains = {.state = state,
                            .rng = {seed},
                            .parent = array_new(parts, sizeof *chains.parent),
                            .queue = array_new(2 * (size_t)parts, sizeof *chains.queue),
                            .gain = array_new(state->graph->n, sizeof *chains.gain)};
    const bool ok = chains.parent && chains.queue && chains.gain;
    for (int32_t p = 0; ok && p < parts; p++) chains.parent[p] = NO_CLUSTER;
    state_allow(state, state->connected ? CONNECTED_PASSES : PASSES);
    for (bool progress = ok; progress;) {
        progress = false;
        for (int32_t step = 0; step < 2 * state->bounds->kinds; step++) {
            chains.kind = step / 2;
            chains.sheds = step % 2 == 0;
            for (int32_t p = 0; p < parts; p++) progress |= mend(&chains, p);
        }
    }
    free(chains.parent);
    free(chains.queue);
    free(chains.gain);
    free(chains.heap.items);
    return ok && !chains.out_of_memory;
}

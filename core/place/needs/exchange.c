/* Fiduccia-Mattheyses passes over two hosts at a time. Ranks cross over one by one, the most
 * gainful first, even if that loses or overfills a host; an overfull host must then give up a rank
 * that relieves it. The pass is kept up to the best state in which everything fitted. So one rank
 * of four cores can trade places with four ranks of one, which no single swap could do. */
#include "core/place/needs/exchange.h"

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/network/prediction.h"

enum {
    END = -1,
    PATIENCE = 16, /* states that fit but are no better, after which a pass seldom recovers */
    PARTNERS = 16, /* for each host: a block of a 3D grid has 6 with heavy traffic */
    WORK_PER_RANK = 4000, /* with the next, a bound on the steps: some ten rounds of passes */
    WORK_PER_EDGE = 200,
};

/* Gains below this share of the traffic's cost are rounding errors. */
static const double noise = 1e-9;

struct exchange {
    struct packing *packing;
    const struct graph *graph;
    int64_t work_left;
    int32_t *head, *next; /* each host's ranks as a list */
    int32_t *changed;     /* by host: the last round in which its ranks changed */
    struct keyed *partners;
    double *traffic; /* by host; zero between uses */

    /* Of the pass in hand. */
    int32_t pair[2], count;
    double distance, scale;
    int32_t *ranks; /* of both hosts: those that have moved come first, in that order */
    double *gain;   /* by rank */
};

static double host_distance(const struct machine *machine, int32_t a, int32_t b) {
    return a == b ? 0
                  : machine_distance(machine, machine->hosts[a].first_core,
                                     machine->hosts[b].first_core);
}

static int32_t other_host(const struct exchange *exchange, int32_t rank) {
    return exchange->pair[exchange->packing->host[rank] == exchange->pair[0]];
}

static double count_gain(struct exchange *exchange, int32_t v) {
    const struct graph *graph = exchange->graph;
    const struct packing *packing = exchange->packing;
    const int32_t from = packing->host[v], to = other_host(exchange, v);
    double gain = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t host = packing->host[graph->to[e]];
        double saved = host == from ? -exchange->distance : exchange->distance;
        if (host != from && host != to)
            saved = host_distance(packing->machine, from, host) -
                    host_distance(packing->machine, to, host);
        gain += graph_weight(graph, e) * saved;
        exchange->scale += graph_weight(graph, e) * exchange->distance;
    }
    exchange->work_left -= (int64_t)(graph->start[v + 1] - graph->start[v]);
    return gain;
}

static void cross_over(struct exchange *exchange, int32_t v) {
    const struct graph *graph = exchange->graph;
    struct packing *packing = exchange->packing;
    const int32_t from = packing->host[v], to = other_host(exchange, v);
    packing_put(packing, v, to);
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t u = graph->to[e];
        const double change = 2 * graph_weight(graph, e) * exchange->distance;
        if (packing->host[u] == from) exchange->gain[u] += change;
        if (packing->host[u] == to) exchange->gain[u] -= change;
    }
    exchange->work_left -= (int64_t)(graph->start[v + 1] - graph->start[v]);
}

static bool relieves(const struct demand *demand, unsigned shortage) {
    return shortage & (SHORT_OF_CORES | SHORT_OF_RANKS) ||
           (shortage & SHORT_OF_GPUS && demand->gpus) ||
           (shortage & SHORT_OF_MEMORY && demand->memory);
}

static struct crowding crowding_change(const struct exchange *exchange, int32_t v) {
    const struct packing *packing = exchange->packing;
    const struct demand *demand = &packing->demands[v];
    const int32_t from = packing->host[v], to = other_host(exchange, v);
    return crowding_sum(packing_rise(packing, from, &packing->usages[from], demand, -1),
                        packing_rise(packing, to, &packing->usages[to], demand, 1), 1);
}

static unsigned shortage_of(const struct exchange *exchange, int side) {
    const int32_t host = exchange->pair[side];
    return packing_shortage(exchange->packing, host, &exchange->packing->usages[host]);
}

/* The index of the most gainful rank from `moved` on that may cross now, or END. */
static int32_t choose_move(struct exchange *exchange, int32_t moved, bool too_crowded) {
    const struct packing *packing = exchange->packing;
    const unsigned shortage[] = {shortage_of(exchange, 0), shortage_of(exchange, 1)};
    int32_t best = END;
    for (int32_t i = moved; i < exchange->count; i++) {
        const int32_t v = exchange->ranks[i];
        if (best != END && exchange->gain[v] <= exchange->gain[exchange->ranks[best]]) continue;
        const struct demand *demand = &packing->demands[v];
        bool allowed = true;
        if (shortage[0] || shortage[1])
            allowed = relieves(demand, shortage[packing->host[v] == exchange->pair[1]]);
        else if (too_crowded)
            allowed = crowding_compare(crowding_change(exchange, v), (struct crowding){0}) < 0;
        if (allowed && packing_admits(packing, other_host(exchange, v), demand)) best = i;
    }
    exchange->work_left -= exchange->count - moved;
    return best;
}

/* Relative to the start of a pass. */
struct state {
    int32_t moved;
    double gain;
    struct crowding crowding;
};

/* Returns whether any rank has moved for good. */
static bool run_pass(struct exchange *exchange) {
    struct state now = {0}, best = {0};
    for (int32_t vain = 0; vain < PATIENCE && exchange->work_left > 0;) {
        const bool too_crowded = crowding_compare(now.crowding, best.crowding) > 0;
        const int32_t chosen = choose_move(exchange, now.moved, too_crowded);
        if (chosen == END) break;
        const int32_t v = exchange->ranks[chosen];
        exchange->ranks[chosen] = exchange->ranks[now.moved];
        exchange->ranks[now.moved++] = v;
        now.gain += exchange->gain[v];
        now.crowding = crowding_sum(now.crowding, crowding_change(exchange, v), 1);
        cross_over(exchange, v);
        if (shortage_of(exchange, 0) || shortage_of(exchange, 1)) continue;
        const int order = crowding_compare(now.crowding, best.crowding);
        const bool better = order ? order < 0 : now.gain > best.gain + noise * exchange->scale;
        if (better) best = now;
        vain = better ? 0 : vain + 1;
    }
    while (now.moved > best.moved) {
        const int32_t v = exchange->ranks[--now.moved];
        packing_put(exchange->packing, v, other_host(exchange, v));
    }
    return best.moved > 0;
}

static void enlist(struct exchange *exchange, int32_t rank) {
    int32_t *head = &exchange->head[exchange->packing->host[rank]];
    exchange->next[rank] = *head;
    *head = rank;
}

static bool improve_pair(struct exchange *exchange, int32_t a, int32_t b) {
    exchange->pair[0] = a;
    exchange->pair[1] = b;
    exchange->distance = host_distance(exchange->packing->machine, a, b);
    exchange->scale = 0;
    exchange->count = 0;
    for (int side = 0; side < 2; side++)
        for (int32_t v = exchange->head[exchange->pair[side]]; v != END; v = exchange->next[v]) {
            exchange->ranks[exchange->count++] = v;
            exchange->gain[v] = count_gain(exchange, v);
        }
    if (!run_pass(exchange)) return false;
    exchange->head[a] = exchange->head[b] = END;
    for (int32_t i = 0; i < exchange->count; i++) enlist(exchange, exchange->ranks[i]);
    return true;
}

/* Lists the hosts that this one has the most traffic with, and returns how many. */
static int32_t find_partners(struct exchange *exchange, int32_t host) {
    const struct graph *graph = exchange->graph;
    int32_t count = 0;
    for (int32_t v = exchange->head[host]; v != END; v = exchange->next[v]) {
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t other = exchange->packing->host[graph->to[e]];
            if (other == host) continue;
            if (exchange->traffic[other] == 0) exchange->partners[count++].id = other;
            exchange->traffic[other] += graph_weight(graph, e);
        }
        exchange->work_left -= 1 + (int64_t)(graph->start[v + 1] - graph->start[v]);
    }
    for (struct keyed *partner = exchange->partners; partner < exchange->partners + count;
         partner++) {
        partner->key = exchange->traffic[partner->id];
        exchange->traffic[partner->id] = 0;
    }
    keyed_sort(exchange->partners, count);
    return count < PARTNERS ? count : PARTNERS;
}

/* Visits the pairs of which a host has changed since their last visit. */
static bool run_round(struct exchange *exchange, int32_t round) {
    int32_t *changed = exchange->changed;
    bool improved = false;
    for (int32_t a = 0; a < exchange->packing->hosts && exchange->work_left > 0; a++)
        for (int32_t i = 0, count = find_partners(exchange, a); i < count; i++) {
            const int32_t b = exchange->partners[i].id;
            if (changed[a] < round - 1 && changed[b] < round - 1) continue;
            if (!improve_pair(exchange, a, b)) continue;
            changed[a] = changed[b] = round;
            improved = true;
        }
    return improved;
}

int packing_exchange(struct packing *packing, const struct graph *graph, struct error *err) {
    const int32_t ranks = packing->ranks, hosts = packing->hosts;
    struct exchange exchange = {.packing = packing,
                                .graph = graph,
                                .work_left = WORK_PER_RANK * (int64_t)ranks +
                                             WORK_PER_EDGE * (int64_t)graph->start[ranks],
                                .head = array_new(hosts, sizeof *exchange.head),
                                .next = array_new(ranks, sizeof *exchange.next),
                                .changed = array_new(hosts, sizeof *exchange.changed),
                                .partners = array_new(hosts, sizeof *exchange.partners),
                                .traffic = array_new(hosts, sizeof *exchange.traffic),
                                .ranks = array_new(ranks, sizeof *exchange.ranks),
                                .gain = array_new(ranks, sizeof *exchange.gain)};
    const bool allocated = exchange.head && exchange.next && exchange.changed &&
                           exchange.partners && exchange.traffic && exchange.ranks && exchange.gain;
    if (allocated) {
        for (int32_t h = 0; h < hosts; h++) exchange.head[h] = END;
        for (int32_t v = ranks - 1; v >= 0; v--) enlist(&exchange, v);
        for (int32_t round = 1; run_round(&exchange, round);) round++;
    }
    free(exchange.head);
    free(exchange.next);
    free(exchange.changed);
    free(exchange.partners);
    free(exchange.traffic);
    free(exchange.ranks);
    free(exchange.gain);
    return allocated ? 0 : error_memory(err);
}

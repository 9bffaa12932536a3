#include "core/place/load.h"

#include <math.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/base/memory.h"

/* An overloaded bin looks at so many neighbours on each side, and at so many items of each. */
enum { REACH = 256, SAMPLE = 32, NONE = -1 };
static const double tolerance = 1.01;

/* Items are ranks in the order of their slots; bins are the distinct bindings. */
struct packing {
    int32_t items, bins;
    double *weight;
    int32_t *bin, *next; /* by item; the items of a bin form a list */
    int32_t *head;       /* by bin */
    double *load;
};

static void put(struct packing *packing, int32_t item, int32_t bin) {
    packing->bin[item] = bin;
    packing->next[item] = packing->head[bin];
    packing->head[bin] = item;
    packing->load[bin] += packing->weight[item];
}

static void move(struct packing *packing, int32_t item, int32_t bin) {
    int32_t *link = &packing->head[packing->bin[item]];
    while (*link != item) link = &packing->next[*link];
    *link = packing->next[item];
    packing->load[packing->bin[item]] -= packing->weight[item];
    put(packing, item, bin);
}

static void empty(struct packing *packing) {
    for (int32_t b = 0; b < packing->bins; b++) {
        packing->head[b] = NONE;
        packing->load[b] = 0;
    }
}

static double highest(const double *values, int32_t count) {
    double most = 0;
    for (int32_t i = 0; i < count; i++) most = fmax(most, values[i]);
    return most;
}

/* Makes the move or swap that takes most off bin `from` and leaves `to` within the limit. */
static bool exchange(struct packing *packing, int32_t from, int32_t to, double limit) {
    if (to < 0 || to >= packing->bins || packing->load[to] >= limit) return false;
    int32_t out = NONE, in = NONE;
    double best = 0;
    for (int32_t i = packing->head[from], n = 0; i != NONE && n < SAMPLE; i = packing->next[i], n++)
        for (int32_t j = packing->head[to], m = 0;; j = ++m < SAMPLE ? packing->next[j] : NONE) {
            const double shift = packing->weight[i] - (j == NONE ? 0 : packing->weight[j]);
            if (shift > best && packing->load[to] + shift <= limit) {
                best = shift;
                out = i;
                in = j;
            }
            if (j == NONE) break;
        }
    if (out != NONE) move(packing, out, to);
    if (in != NONE) move(packing, in, from);
    return out != NONE;
}

/* Brings bins down to the limit with the help of their nearest neighbours. Returns the highest
 * load that remains. */
static double relieve(struct packing *packing, double limit) {
    for (int32_t b = 0; b < packing->bins; b++)
        for (int32_t d = 1, steps = 0; d <= REACH && steps < REACH && packing->load[b] > limit;)
            if (exchange(packing, b, b + d, limit) || exchange(packing, b, b - d, limit))
                steps++;
            else
                d++;
    return highest(packing->load, packing->bins);
}

/* Blind to traffic, but nearly optimal: each item in turn goes to the lightest bin. */
static bool pack_heaviest_first(struct packing *packing) {
    struct keyed *order = array_new(packing->items, sizeof *order);
    struct heap lightest = {0};
    bool fine = order;
    for (int32_t b = 0; fine && b < packing->bins; b++) fine = heap_push(&lightest, 0, b);
    if (fine) {
        for (int32_t i = 0; i < packing->items; i++)
            order[i] = (struct keyed){packing->weight[i], i};
        keyed_sort(order, packing->items);
        empty(packing);
        for (int32_t i = 0; i < packing->items; i++) {
            const int32_t bin = heap_pop(&lightest).id;
            put(packing, order[i].id, bin);
            heap_push(&lightest, -packing->load[bin], bin);
        }
    }
    free(order);
    free(lightest.items);
    return fine;
}

/* Keeps neighbours together: cuts the items, in order, into runs of about equal load. */
static void pack_in_order(struct packing *packing, double mean) {
    double before = 0;
    empty(packing);
    for (int32_t i = 0, b = 0; i < packing->items; before += packing->weight[i++]) {
        const int32_t bins_left = packing->bins - b;
        const bool full = before + packing->weight[i] / 2 > mean * (b + 1);
        b += i && bins_left > 1 && (full || packing->items - i < bins_left);
        put(packing, i, b);
    }
}

/* `bin` holds each item's bin, and is changed only if the loads call for it. */
static bool even_out(struct packing *packing, int32_t *bin) {
    double total = 0;
    empty(packing);
    for (int32_t i = 0; i < packing->items; i++) {
        put(packing, i, bin[i]);
        total += packing->weight[i];
    }
    const double mean = total / packing->bins, given = highest(packing->load, packing->bins);
    const double ideal = fmax(ceil(mean), highest(packing->weight, packing->items));
    if (!pack_heaviest_first(packing)) return false;
    const double limit = tolerance * relieve(packing, ideal);
    if (given <= limit) return true;
    memcpy(bin, packing->bin, packing->items * sizeof *bin);
    pack_in_order(packing, mean);
    if (relieve(packing, limit) <= limit) memcpy(bin, packing->bin, packing->items * sizeof *bin);
    return true;
}

/* The ranks of a plan by slot, and room to pack any range of them. */
struct balancing {
    const struct plan *plan;
    const struct graph *graph;
    int32_t *rank;
    int32_t *bin, *slot_of_bin; /* of the range in hand */
    struct packing packing;
};

static bool balance_range(struct balancing *work, int32_t begin, int32_t end, int32_t *slot) {
    const struct binding *bindings = work->plan->bindings;
    struct packing *packing = &work->packing;
    packing->items = end - begin;
    packing->bins = 0;
    for (int32_t s = begin; s < end; s++) {
        if (s == begin || !bindings_overlap(&bindings[s - 1], &bindings[s]))
            work->slot_of_bin[packing->bins++] = s;
        work->bin[s - begin] = packing->bins - 1;
        packing->weight[s - begin] =
            (double)work->graph->load[(size_t)work->rank[s] * work->graph->load_count];
    }
    if (!even_out(packing, work->bin)) return false;
    for (int32_t s = begin; s < end; s++)
        slot[work->rank[s]] = work->slot_of_bin[work->bin[s - begin]];
    return true;
}

int load_balance(const struct plan *plan, const struct graph *graph, int32_t *slot,
                 struct error *err) {
    const bool by_host = plan->constraints.ranks_per_host || plan->constraints.keep_hosts;
    const int32_t n = graph->n;
    struct balancing work = {.plan = plan, .graph = graph};
    struct packing *packing = &work.packing;
    int32_t **wholes[] = {&work.rank,    &work.bin,      &work.slot_of_bin,
                          &packing->bin, &packing->next, &packing->head};
    packing->weight = array_new(n, sizeof *packing->weight);
    packing->load = array_new(n, sizeof *packing->load);
    bool fine = packing->weight && packing->load;
    for (size_t i = 0; i < COUNT_OF(wholes); i++)
        fine &= (*wholes[i] = array_new(n, sizeof(int32_t))) != NULL;
    for (int32_t v = 0; fine && v < n; v++) work.rank[slot[v]] = v;
    for (int32_t begin = 0, end; fine && begin < n; begin = end) {
        end = by_host ? plan_host_end(plan, begin) : n;
        fine = balance_range(&work, begin, end, slot);
    }
    for (size_t i = 0; i < COUNT_OF(wholes); i++) free(*wholes[i]);
    free(packing->weight);
    free(packing->load);
    return fine ? 0 : error_memory(err);
}

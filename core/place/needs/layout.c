#include "core/place/needs/layout.h"

#include <string.h>

#include "core/base/heap.h"
#include "core/base/members.h"
#include "core/base/memory.h"

enum { NONE = -1 };

struct carver {
    const struct packing *packing;
    const struct graph *graph;
    struct layout *layout;
    int32_t *anchor; /* by rank */

    /* Of the host in hand. */
    const struct host_kind *kind;
    int32_t *free;            /* by core: 1, or its hardware threads that are left */
    int32_t first_free;       /* no core before it is */
    int32_t visits[MAX_GPUS]; /* how many ranks have been laid next to each GPU */
};

static int32_t units_of(const struct carver *carver, const struct core *core) {
    if (core->barred) return 0;
    return carver->packing->constraints->per_thread ? core->cpu_count : 1;
}

/* Frees the fastest kinds of core that suffice, and returns how much is free. */
static int32_t free_cores(struct carver *carver, int64_t needed) {
    const struct host_kind *kind = carver->kind;
    carver->first_free = 0;
    for (int32_t speed = 0;;) {
        int32_t count = 0, slower = INT32_MAX;
        for (int32_t c = 0; c < kind->core_count; c++) {
            const struct core *core = &kind->cores[c];
            count += carver->free[c] = core->speed <= speed ? units_of(carver, core) : 0;
            if (core->speed > speed && core->speed < slower) slower = core->speed;
        }
        if (count >= needed || slower == INT32_MAX) return count;
        speed = slower;
    }
}

/* Anchors the ranks one after another, with even gaps between them if they are to spread. */
static void anchor_in_order(struct carver *carver, const int32_t *ranks, int32_t count,
                            int64_t needed, int32_t free) {
    const bool stretch = carver->packing->spread || needed > free;
    int64_t before = 0, passed = 0;
    for (int32_t i = 0, c = 0; i < count; i++) {
        const int64_t position = stretch ? before * free / needed : before;
        for (; passed + carver->free[c] <= position; c++) passed += carver->free[c];
        carver->anchor[ranks[i]] = c;
        before += carver->packing->demands[ranks[i]].cores;
    }
}

struct range {
    int32_t begin, end;
};

/* Level -1 is the whole host. */
static struct range group_around(const struct tree *tree, int l, int32_t core) {
    if (l < 0) return (struct range){0, tree->leaves};
    const int32_t *first = &tree->level[l].first[tree->level[l].group[core]];
    return (struct range){first[0], first[1]};
}

/* The first free core of the first group of level `l` in the range that has `width` free. */
static int32_t find_room(const struct carver *carver, struct range range, int l, int32_t width) {
    const struct tree *tree = &carver->kind->tree;
    if (l >= 0 && tree->level[l].count == tree->leaves && width > 1) return NONE;
    int32_t start = NONE, found = 0;
    for (int32_t c = range.begin > carver->first_free ? range.begin : carver->first_free;
         c < range.end; c++) {
        if (!carver->free[c]) continue;
        if (start == NONE || (l >= 0 && tree->level[l].group[c] != tree->level[l].group[start])) {
            start = c;
            found = 0;
        }
        if (++found == width) return start;
    }
    return NONE;
}

/* Climbs from the anchor to the first group that has room, and in that descends to the smallest. */
static int32_t room_near(const struct carver *carver, int32_t anchor, int32_t width) {
    const struct tree *tree = &carver->kind->tree;
    int scope = tree->depth - 1;
    while (scope >= 0 && find_room(carver, group_around(tree, scope, anchor), scope, width) == NONE)
        scope--;
    int32_t start = NONE;
    for (int l = tree->depth - 1; start == NONE; l--)
        start = find_room(carver, group_around(tree, scope, anchor), l, width);
    return start;
}

static void take_cores(struct carver *carver, int32_t rank, int32_t anchor) {
    const struct packing *packing = carver->packing;
    const int32_t width = packing->demands[rank].cores, start = room_near(carver, anchor, width);
    struct binding *binding = &carver->layout->bindings[rank];
    const int32_t thread = carver->kind->cores[start].cpu_count - carver->free[start];
    binding->core = packing->machine->hosts[packing->host[rank]].first_core + start;
    binding->thread = (int16_t)(packing->constraints->per_thread ? thread : -1);
    binding->gpu = -1;
    int32_t *numbers = carver->layout->numbers + binding->cores;
    for (int32_t c = start, taken = 0; taken < width; c++)
        if (carver->free[c]) {
            carver->free[c]--;
            numbers[taken++] = c;
        }
    while (carver->first_free < carver->kind->core_count && !carver->free[carver->first_free])
        carver->first_free++;
}

static int32_t room_beside(const struct carver *carver, int32_t gpu, int32_t width) {
    const struct gpu *own = &carver->kind->gpus[gpu];
    return find_room(carver, (struct range){own->first_core, own->first_core + own->core_count}, -1,
                     width);
}

/* Of the GPUs with the fewest visits: one with room beside it, then the nearest. */
static int32_t choose_gpu(const struct carver *carver, int32_t anchor, int32_t width) {
    int32_t best = 0;
    int64_t lowest = INT64_MAX;
    for (int32_t g = 0; g < carver->kind->gpu_count; g++) {
        const bool cramped = width && room_beside(carver, g, width) == NONE;
        const int64_t key = (2 * (int64_t)carver->visits[g] + cramped) * (MAX_LEVELS + 2) +
                            gpu_remoteness(carver->kind, g, anchor);
        if (key >= lowest) continue;
        lowest = key;
        best = g;
    }
    return best;
}

/* Moves a rank's anchor beside GPUs that are still to be had. Which it gets is settled later. */
static int32_t anchor_at_gpus(struct carver *carver, const struct demand *demand, int32_t anchor) {
    for (int32_t i = 0; i < demand->gpus; i++) {
        const int32_t g = choose_gpu(carver, anchor, i ? 0 : demand->cores);
        carver->visits[g] = demand->shares_gpu ? carver->visits[g] + 1 : INT32_MAX;
        if (i || (gpu_remoteness(carver->kind, g, anchor) == 0 && carver->free[anchor])) continue;
        const int32_t beside = room_beside(carver, g, 1);
        anchor = beside == NONE ? carver->kind->gpus[g].first_core : beside;
    }
    return anchor;
}

/* Ranks with GPUs choose first, then wide ones, and last those without an anchor. */
static int compare_claims(const void *a, const void *b, void *context) {
    const struct carver *carver = context;
    const int32_t u = *(const int32_t *)a, v = *(const int32_t *)b;
    const struct demand *x = &carver->packing->demands[u], *y = &carver->packing->demands[v];
    if (x->gpus != y->gpus) return y->gpus - x->gpus;
    if (x->shares_gpu != y->shares_gpu) return x->shares_gpu - y->shares_gpu;
    if (x->cores != y->cores) return y->cores - x->cores;
    const int order = (carver->anchor[u] == NO_ANCHOR) - (carver->anchor[v] == NO_ANCHOR);
    return order ? order : u - v;
}

static void lay_rank(struct carver *carver, int32_t rank) {
    int32_t anchor = carver->anchor[rank];
    if (anchor == NO_ANCHOR || anchor >= carver->kind->core_count) anchor = carver->first_free;
    take_cores(carver, rank, anchor_at_gpus(carver, &carver->packing->demands[rank], anchor));
}

static void join(struct carver *carver, int32_t rank, int32_t leader) {
    struct layout *layout = carver->layout;
    const int32_t own = layout->bindings[rank].cores;
    memmove(layout->numbers + own, layout->numbers + layout->bindings[leader].cores,
            carver->packing->demands[rank].cores * sizeof *layout->numbers);
    layout->bindings[rank] = layout->bindings[leader];
    layout->bindings[rank].cores = own;
}

/* Consecutive ranks share a place. */
static void share_in_order(struct carver *carver, const int32_t *ranks, int32_t count,
                           int32_t places) {
    for (int32_t i = 0, leader = 0, place = NONE; i < count; i++) {
        const int32_t own = (int32_t)((int64_t)i * places / count);
        if (own != place) take_cores(carver, leader = ranks[i], carver->first_free);
        join(carver, ranks[i], leader);
        place = own;
    }
}

/* The heaviest ranks open the places, and each further one joins the lightest. */
static bool share_by_load(struct carver *carver, const int32_t *ranks, int32_t count,
                          int32_t places) {
    const struct graph *graph = carver->graph;
    struct keyed *heaviest = array_new(count, sizeof *heaviest);
    struct heap lightest = {0};
    bool fine = heaviest;
    for (int32_t i = 0; i < count && fine; i++)
        heaviest[i] =
            (struct keyed){(double)graph->load[(size_t)ranks[i] * graph->load_count], ranks[i]};
    if (fine) keyed_sort(heaviest, count);
    for (int32_t i = 0; i < count && fine; i++) {
        const struct keyed rank = heaviest[i];
        const struct keyed place = i < places ? (struct keyed){0, rank.id} : heap_pop(&lightest);
        if (i < places) take_cores(carver, rank.id, carver->first_free);
        join(carver, rank.id, place.id);
        fine = heap_push(&lightest, place.key - rank.key, place.id);
    }
    free(heaviest);
    free(lightest.items);
    return fine;
}

/* `ranks` ascend, and are left in another order. `scratch` has room for as many. */
static bool carve_host(struct carver *carver, int32_t host, int32_t *ranks, int32_t count,
                       bool anchored, int32_t *scratch) {
    const struct packing *packing = carver->packing;
    const struct usage *usage = &packing->usages[host];
    const int32_t width = packing->constraints->cores_per_rank;
    const int64_t needed = usage->cores + (int64_t)usage->core_sharers * width;
    carver->kind = &packing->machine->kinds[packing->machine->hosts[host].kind];
    memset(carver->visits, 0, sizeof carver->visits);
    const int32_t free = free_cores(carver, needed);
    if (!anchored) anchor_in_order(carver, ranks, count, needed, free);
    qsort_r(ranks, count, sizeof *ranks, compare_claims, carver);
    int32_t sharers = 0;
    for (int32_t i = 0; i < count; i++)
        if (needed > free && packing->demands[ranks[i]].shares_cores)
            scratch[sharers++] = ranks[i];
        else
            lay_rank(carver, ranks[i]);
    const int32_t places = (int32_t)((free - usage->cores) / width);
    carver->layout->shared |= sharers > 0;
    if (sharers && carver->graph && carver->graph->load_count) {
        if (!share_by_load(carver, scratch, sharers, places)) return false;
    } else {
        share_in_order(carver, scratch, sharers, places);
    }
    layout_deal_gpus(packing, ranks, count, carver->layout);
    return true;
}

int layout_carve(const struct packing *packing, const int32_t *anchor, const struct graph *graph,
                 struct layout *layout, struct error *err) {
    const struct machine *machine = packing->machine;
    int32_t most_cores = 0;
    for (int32_t k = 0; k < machine->kind_count; k++)
        if (machine->kinds[k].core_count > most_cores) most_cores = machine->kinds[k].core_count;
    struct carver carver = {.packing = packing,
                            .graph = graph,
                            .layout = layout,
                            .anchor = array_new(packing->ranks, sizeof *carver.anchor),
                            .free = array_new(most_cores, sizeof *carver.free)};
    struct members members = {0};
    bool fine = carver.anchor && carver.free &&
                members_sort(packing->host, packing->ranks, packing->hosts, &members);
    if (fine && anchor) memcpy(carver.anchor, anchor, packing->ranks * sizeof *anchor);
    layout->shared = false;
    for (int32_t h = 0; h < packing->hosts && fine; h++)
        if (members_count(&members, h))
            fine = carve_host(&carver, h, members.vertex + members.first[h],
                              members_count(&members, h), anchor, members.local);
    members_free(&members);
    free(carver.anchor);
    free(carver.free);
    return fine ? 0 : error_memory(err);
}

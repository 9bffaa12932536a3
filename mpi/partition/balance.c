/* In each round, every process offers those of its vertices that cost least to move. All processes
 * then go through the same list of offers, the cheapest first, so all take the same ones and the
 * loads stay exact. One pass of rounds drains the parts above their upper bounds, and a second
 * fills those below their lower ones. */
#include "mpi/partition/balance.h"

#include "core/base/heap.h"
#include "core/base/memory.h"

/* Of all processes in one round. It bounds the memory; what is left waits for the next. */
enum { MAX_OFFERS = 1 << 20 };

/* A round moves what is needed, or MAX_OFFERS vertices. With loads it may gain next to nothing. */
enum { MAX_ROUNDS = 1000 };

/* A process offers this many times what a part has to give, as some of it will find no room. */
enum { SURPLUS = 2 };

enum { ANYWHERE = -1 };

struct offer {
    int64_t gain, load;
    int32_t process, v;
    int32_t from, to; /* `to` is the neighbouring part that gains most, or ANYWHERE */
};

struct balancer {
    const struct slice *slice;
    struct spread_bounds bounds;
    bool draining;
    const int64_t *limit; /* the bounds of this pass: parts above them give to parts below */
    int32_t *part;
    int64_t *load;
    int64_t *pull;    /* by part: zero between uses */
    int64_t *offered; /* by part */
    struct heap room; /* the parts below their limit, by how far */
};

static int64_t load_of(const struct balancer *balancer, int32_t v) {
    return balancer->bounds.by_number ? 1 : slice_load(balancer->slice, v);
}

static int64_t above_limit(const struct balancer *balancer, int32_t p) {
    return balancer->load[p] - balancer->limit[p];
}

/* The load that this pass still has to move. */
static int64_t misplaced(const struct balancer *balancer) {
    int64_t sum = 0;
    for (int32_t p = 0; p < balancer->bounds.parts; p++) {
        const int64_t off =
            balancer->draining ? above_limit(balancer, p) : -above_limit(balancer, p);
        if (off > 0) sum += off;
    }
    return sum;
}

/* A move must bring the two parts closer together, which rules out cycles. Draining may thus
 * overfill a part by less than it relieves the other: that one then passes on lighter vertices. */
static bool helps(const struct balancer *balancer, int64_t load, int32_t from, int32_t to) {
    const int64_t given = above_limit(balancer, from), room = -above_limit(balancer, to);
    if (load == 0 || given <= 0 || room <= 0) return false;
    if (balancer->draining) return load < given + room;
    return load <= given && balancer->load[to] + load <= balancer->bounds.most[to];
}

static struct offer offer_of(const struct balancer *balancer, int32_t v) {
    const struct slice *slice = balancer->slice;
    int64_t *pull = balancer->pull, best = 0;
    struct offer offer = {
        .load = load_of(balancer, v), .v = v, .from = balancer->part[v], .to = ANYWHERE};
    for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++) {
        const int32_t p = balancer->part[slice->to[e]];
        pull[p] += slice_weight(slice, e);
        if (pull[p] > best && helps(balancer, offer.load, offer.from, p)) {
            best = pull[p];
            offer.to = p;
        }
    }
    offer.gain = best - pull[offer.from];
    for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++)
        pull[balancer->part[slice->to[e]]] = 0;
    return offer;
}

static bool find_room(struct balancer *balancer) {
    balancer->room.count = 0;
    for (int32_t p = 0; p < balancer->bounds.parts; p++)
        if (above_limit(balancer, p) < 0 &&
            !heap_push(&balancer->room, -(double)above_limit(balancer, p), p))
            return false;
    return true;
}

/* The part that is farthest below its limit, or ANYWHERE if none is. Room only shrinks. */
static int32_t roomiest(struct balancer *balancer) {
    while (balancer->room.count) {
        const struct keyed top = balancer->room.items[0];
        const double room = -(double)above_limit(balancer, top.id);
        if (room >= top.key) return top.id;
        heap_pop(&balancer->room);
        if (room > 0) heap_push(&balancer->room, room, top.id);
    }
    return ANYWHERE;
}

static bool make_offers(struct balancer *balancer, int64_t needed, struct parcel *offers) {
    const size_t most = MAX_OFFERS / (size_t)world_size() + 1;
    const int rank = world_rank();
    struct heap cheapest = {0};
    bool ok = find_room(balancer);
    const int32_t last_resort = ok ? roomiest(balancer) : ANYWHERE;
    for (int32_t v = 0; ok && last_resort != ANYWHERE && v < balancer->slice->count; v++)
        if (helps(balancer, load_of(balancer, v), balancer->part[v], last_resort))
            ok = heap_push(&cheapest, (double)offer_of(balancer, v).gain, v);
    for (int32_t p = 0; p < balancer->bounds.parts; p++) balancer->offered[p] = 0;
    while (ok && cheapest.count && offers->count < most) {
        const int32_t v = heap_pop(&cheapest).id, p = balancer->part[v];
        const int64_t offered = balancer->offered[p] / SURPLUS;
        if (offered >= above_limit(balancer, p) || offered >= needed) continue;
        struct offer offer = offer_of(balancer, v);
        offer.process = rank;
        balancer->offered[p] += offer.load;
        ok = parcel_add(offers, &offer);
    }
    free(cheapest.items);
    return ok;
}

static int by_gain(const void *a, const void *b) {
    const struct offer *x = a, *y = b;
    if (x->gain != y->gain) return x->gain > y->gain ? -1 : 1;
    return x->process != y->process ? x->process - y->process : x->v - y->v;
}

/* Returns how many were taken. */
static size_t take_offers(struct balancer *balancer, struct offer *offers, size_t count) {
    const int rank = world_rank();
    size_t taken = 0;
    qsort(offers, count, sizeof *offers, by_gain);
    for (const struct offer *offer = offers; offer < offers + count; offer++) {
        const int32_t to = offer->to == ANYWHERE ? roomiest(balancer) : offer->to;
        if (to == ANYWHERE || !helps(balancer, offer->load, offer->from, to)) continue;
        balancer->load[offer->from] -= offer->load;
        balancer->load[to] += offer->load;
        if (offer->process == rank) balancer->part[offer->v] = to;
        taken++;
    }
    return taken;
}

static int run_pass(struct balancer *balancer, bool draining, struct error *err) {
    balancer->draining = draining;
    balancer->limit = draining ? balancer->bounds.most : balancer->bounds.least;
    size_t taken = 1;
    int rc = 0;
    for (int round = 0; rc == 0 && taken > 0 && round < MAX_ROUNDS; round++) {
        const int64_t needed = misplaced(balancer);
        if (needed == 0) break;
        struct parcel offers = {.size = sizeof(struct offer)};
        rc = world_allocated(make_offers(balancer, needed, &offers), err);
        if (rc == 0) rc = parcel_gather(&offers, true, err);
        if (rc == 0) {
            taken = take_offers(balancer, offers.items, offers.count);
            slice_update_ghosts(balancer->slice, balancer->part);
        }
        parcel_free(&offers);
    }
    return rc;
}

int spread_balance(const struct slice *slice, struct spread_bounds bounds, int32_t *part,
                   struct error *err) {
    struct balancer balancer = {.slice = slice,
                                .bounds = bounds,
                                .part = part,
                                .load = array_new(bounds.parts, sizeof *balancer.load),
                                .pull = array_new(bounds.parts, sizeof *balancer.pull),
                                .offered = array_new(bounds.parts, sizeof *balancer.offered)};
    int rc = world_allocated(balancer.load && balancer.pull && balancer.offered, err);
    if (rc == 0) {
        slice_tally(slice, part, bounds.parts, bounds.by_number ? NULL : balancer.load,
                    bounds.by_number ? balancer.load : NULL);
        rc = run_pass(&balancer, true, err);
    }
    if (rc == 0) rc = run_pass(&balancer, false, err);
    free(balancer.load);
    free(balancer.pull);
    free(balancer.offered);
    free(balancer.room.items);
    return rc;
}

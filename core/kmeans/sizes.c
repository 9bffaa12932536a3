#include "core/kmeans/sizes.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"

enum { DIGIT_BITS = 8, DIGITS = 4, WAITING = -1 };

/* Asking for the time costs as much as a short row does. */
enum { ROWS_PER_CLOCK = 64 };

struct ranked {
    uint32_t key;
    int32_t row;
};

/* A key that falls as the value rises. The leading bits of a double of 0 or more rise with it. */
static uint32_t falling_key(double value) {
    uint64_t bits = 0;
    if (value > 0) memcpy(&bits, &value, sizeof bits);
    return UINT32_MAX - (uint32_t)(bits >> 32);
}

static void sort_by_digit(const struct ranked *from, int32_t count, int digit, struct ranked *to) {
    const unsigned shift = (unsigned)digit * DIGIT_BITS, mask = (1U << DIGIT_BITS) - 1;
    int32_t next[(1 << DIGIT_BITS) + 1] = {0};
    for (int32_t i = 0; i < count; i++) next[(from[i].key >> shift & mask) + 1]++;
    for (unsigned d = 0; d < mask; d++) next[d + 1] += next[d];
    for (int32_t i = 0; i < count; i++) to[next[from[i].key >> shift & mask]++] = from[i];
}

/* The rows by falling value[r] - less[r], to six digits, for free(); `less` may be NULL. This is a
 * radix sort: one that compares would take most of a step, and more the more rows there are. */
static struct ranked *rank_rows(const double *value, const double *less, int32_t count) {
    struct ranked *order = array_new(2 * (size_t)count, sizeof *order);
    if (!order) return NULL;
    for (int32_t r = 0; r < count; r++)
        order[r] = (struct ranked){falling_key(less ? value[r] - less[r] : value[r]), r};
    for (int digit = 0; digit < DIGITS; digit += 2) {
        sort_by_digit(order, count, digit, order + count);
        sort_by_digit(order + count, count, digit + 1, order);
    }
    return order;
}

bool sizes_fill_empty(int32_t rows, int32_t parts, struct choices choices, int32_t *size) {
    int32_t *part = choices.nearest, used = 0;
    memset(size, 0, parts * sizeof *size);
    for (int32_t r = 0; r < rows; r++) used += size[part[r]]++ == 0;
    if (used == parts) return true;
    struct ranked *farthest = rank_rows(choices.distance, NULL, rows);
    if (!farthest) return false;
    for (int32_t p = 0, i = 0; p < parts; p++) {
        if (size[p] > 0) continue;
        while (size[part[farthest[i].row]] < 2) i++;
        size[part[farthest[i].row]]--;
        part[farthest[i].row] = p;
        size[p] = 1;
    }
    free(farthest);
    return true;
}

struct filling {
    const struct load_bounds *bounds;
    int32_t *size;
    int64_t spare; /* the rows that are not needed to bring every cluster up to its least size */
    int32_t open;  /* no cluster below this one has room */
};

static bool has_room(const struct filling *filling, int32_t p) {
    const int64_t *limit = filling->spare > 0 ? filling->bounds->most : filling->bounds->least;
    return filling->size[p] < limit[p];
}

static void take_row(struct filling *filling, int32_t p) {
    if (filling->size[p] >= filling->bounds->least[p]) filling->spare--;
    filling->size[p]++;
}

static int32_t first_with_room(struct filling *filling) {
    while (!has_room(filling, filling->open)) filling->open++;
    return filling->open;
}

static int32_t nearest_with_room(const struct centres *centres, struct filling *filling,
                                 int32_t r) {
    int32_t nearest = first_with_room(filling), block = -1;
    double least = INFINITY, product[LANES] = {0};
    for (int32_t p = nearest; p < centres->parts; p++) {
        if (!has_room(filling, p)) continue;
        if (p / LANES != block) {
            block = p / LANES;
            block_products(centres, r, block * LANES, product);
        }
        const double distance = centre_distance(centres, r, p, product[p % LANES]);
        if (distance >= least) continue;
        least = distance;
        nearest = p;
    }
    return nearest;
}

bool sizes_keep_bounds(const struct centres *centres, const struct load_bounds *bounds,
                       const struct search *search, struct choices choices, int32_t *size) {
    const int32_t rows = centres->matrix->rows.count;
    struct ranked *by_regret = rank_rows(choices.second, choices.distance, rows);
    if (!by_regret) return false;
    struct filling filling = {.bounds = bounds, .size = size, .spare = rows};
    for (int32_t p = 0; p < centres->parts; p++) {
        filling.spare -= bounds->least[p];
        size[p] = 0;
    }
    for (int32_t i = 0; i < rows; i++) {
        int32_t *choice = &choices.nearest[by_regret[i].row];
        if (has_room(&filling, *choice))
            take_row(&filling, *choice);
        else
            *choice = WAITING;
    }
    free(by_regret);
    /* These go in the order in which they lie in memory. */
    bool late = false;
    for (int32_t r = 0; r < rows; r++) {
        if (r % ROWS_PER_CLOCK == 0) late = search_expired(search);
        if (choices.nearest[r] != WAITING) continue;
        choices.nearest[r] =
            late ? first_with_room(&filling) : nearest_with_room(centres, &filling, r);
        take_row(&filling, choices.nearest[r]);
    }
    return true;
}

/* Collectives with a root, as Open MPI routes them. */
#include "core/pattern/kinds.h"

/* How far the rank comes after the root, round the end. */
static int64_t position(const struct pattern *pattern, const struct pattern_row *row) {
    return (row->rank - pattern->root + pattern->ranks) % pattern->ranks;
}

/* The items on the link above a subtree, which is `count` ranks from rank `first` on. */
typedef int64_t link_items(const struct pattern *pattern, int64_t first, int64_t count);

static int64_t whole_vector(const struct pattern *pattern, int64_t first, int64_t count) {
    (void)first;
    (void)count;
    return vector_items(pattern);
}

static void add_star(const struct pattern *pattern, struct pattern_row *row, link_items *items) {
    if (row->rank != pattern->root)
        row_add(pattern, row, pattern->root, items(pattern, row->rank, 1));
    else
        for (int32_t peer = 0; peer < pattern->ranks; peer++)
            row_add(pattern, row, peer, items(pattern, peer, 1));
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* The binomial tree whose subtrees are runs of positions. A position's lowest bit is the distance
 * to its parent and the length of its run; children follow at each smaller power of two. */
static void add_binomial(const struct pattern *pattern, struct pattern_row *row,
                         link_items *items) {
    const int64_t at = position(pattern, row), lowest_bit = at & -at;
    const int64_t run = at ? least(lowest_bit, pattern->ranks - at) : pattern->ranks;
    if (at) row_add(pattern, row, row->rank - lowest_bit, items(pattern, row->rank, run));
    for (int64_t step = 1; step < run; step *= 2)
        row_add(pattern, row, row->rank + step,
                items(pattern, row->rank + step, least(step, run - step)));
}

void broadcast_linear(const struct pattern *pattern, struct pattern_row *row) {
    add_star(pattern, row, whole_vector);
}

/* A broadcast takes another binomial tree than the other collectives: in each round, those who have
 * the data send it as many positions on as there are of them. */
void broadcast_binomial(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t at = position(pattern, row);
    int64_t step = 1;
    while (step <= at) step *= 2;
    if (at) row_add(pattern, row, row->rank - step / 2, vector_items(pattern));
    for (; at + step < pattern->ranks; step *= 2)
        row_add(pattern, row, row->rank + step, vector_items(pattern));
}

void broadcast_ring(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t at = position(pattern, row);
    if (at > 0) row_add(pattern, row, row->rank - 1, vector_items(pattern));
    if (at + 1 < pattern->ranks) row_add(pattern, row, row->rank + 1, vector_items(pattern));
}

void reduce_binomial(const struct pattern *pattern, struct pattern_row *row) {
    add_binomial(pattern, row, whole_vector);
}

void scatter_linear(const struct pattern *pattern, struct pattern_row *row) {
    add_star(pattern, row, held_items);
}

void scatter_binomial(const struct pattern *pattern, struct pattern_row *row) {
    add_binomial(pattern, row, held_items);
}

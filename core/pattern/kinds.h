/* The functions behind the table of kinds, and what they share. */
#ifndef MAPCTL_CORE_PATTERN_KINDS_H
#define MAPCTL_CORE_PATTERN_KINDS_H

#include "core/pattern/pattern.h"

/* For a, b >= 0. A result that does not fit sticks at INT64_MAX, which pattern_measure() refuses.
 */
static inline int64_t capped_product(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* Of `items` in `parts` chunks, of which the first items % parts hold one more than the rest. */
static inline int64_t chunk_start(int64_t items, int64_t parts, int64_t index) {
    const int64_t longer = items % parts;
    return index * (items / parts) + (index < longer ? index : longer);
}

static inline int64_t chunk_size(int64_t items, int64_t parts, int64_t index) {
    return items / parts + (index < items % parts);
}

/* Adds `items` x pattern->bytes to the traffic with `peer`, which counts modulo the ranks. */
void row_add(const struct pattern *pattern, struct pattern_row *row, int64_t peer, int64_t items);

/* Lets a kind refuse at once what pattern_measure() would only after counting that many pairs. */
int pattern_check_pairs(const struct pattern *pattern, int64_t pairs, struct error *err);

/* The items that member `index` of a ring sends to the next in an allreduce of `items`. */
int64_t ring_allreduce_items(int64_t items, int64_t members, int64_t index);

/* The items of a vector that travels whole. */
static inline int64_t vector_items(const struct pattern *pattern) {
    return pattern->items < 0 ? 1 : pattern->items;
}

/* The items that `count` ranks hold, from rank `first` on and round the end. */
int64_t held_items(const struct pattern *pattern, int64_t first, int64_t count);

/* grids.c */
int grid_count_ranks(struct pattern *pattern, struct error *err);
int64_t grid_neighbour_pairs(const struct pattern *pattern);
pattern_preparer stencil_prepare, pencil_prepare;
pattern_traffic stencil_traffic, pencil_traffic;

/* training.c */
pattern_preparer training_prepare;
pattern_traffic training_traffic;

/* rooted.c. A pair's traffic has no direction, so a gather equals a scatter, and a reduction
 * equals a broadcast along the same tree. */
pattern_traffic broadcast_linear, broadcast_binomial, broadcast_ring, reduce_binomial;
pattern_traffic scatter_linear, scatter_binomial;

/* unrooted.c */
pattern_preparer collective_prepare, allgather_prepare, allreduce_prepare;
pattern_traffic ring_traffic;
pattern_traffic barrier_binomial, barrier_ring, barrier_doubling, barrier_bruck;
pattern_traffic allgather_linear, allgather_binomial, allgather_ring, allgather_doubling,
    allgather_bruck;
pattern_traffic alltoall_direct, alltoall_bruck;
pattern_traffic allreduce_linear, allreduce_binomial, allreduce_ring, allreduce_doubling,
    allreduce_rabenseifner;

#endif

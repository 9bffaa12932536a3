/* The arithmetic of k-means on sparse rows. Centres are stored column by column, in blocks of LANES
 * clusters, so that one entry of a row meets a whole block in one vector operation. */
#ifndef MAPCTL_CORE_KMEANS_CENTRES_H
#define MAPCTL_CORE_KMEANS_CENTRES_H

#include "core/graph/graph.h"

enum { LANES = 8, LOOKAHEAD = 32 };

/* A matrix in CSR with repeated entries summed. Owns its arrays; {0} may be freed. */
struct sparse_rows {
    int32_t count, columns;
    size_t *start;
    int32_t *column; /* has LOOKAHEAD more at its end, for prefetching */
    double *value;
    double *norm; /* each row's squared length */
    /* Runs of rows of about equal work, for threads: chunk c is [chunk[c], chunk[c+1]). */
    int32_t *chunk, chunks;
};

/* `count` is at least entries->rows. */
int sparse_rows_build(const struct entries *entries, int32_t count, struct sparse_rows *out,
                      struct error *err);
void sparse_rows_free(struct sparse_rows *rows);

/* Zeroed blocks in which no column straddles two cache lines, or NULL. Free *memory. */
double *blocks_new(const struct sparse_rows *rows, size_t count, void **memory);

/* Where a centre's value in a column lies among the blocks. */
static inline size_t centre_at(const struct sparse_rows *rows, int32_t p, int32_t column) {
    return ((size_t)(p / LANES) * rows->columns + column) * LANES + p % LANES;
}

/* The squared distances from a row to the centres of one block, whose squared lengths are `norm`.
 * Rounding may leave one slightly below 0. */
static inline void block_distances(const struct sparse_rows *rows, int32_t row, const double *block,
                                   const double *norm, double distance[LANES]) {
    typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
    pair dot[LANES / 2] = {{0}};
    for (size_t e = rows->start[row]; e < rows->start[row + 1]; e++) {
        __builtin_prefetch(block + (size_t)rows->column[e + LOOKAHEAD] * LANES);
        const pair *centre = (const pair *)(block + (size_t)rows->column[e] * LANES);
        for (int i = 0; i < LANES / 2; i++) dot[i] += rows->value[e] * centre[i];
    }
    for (int i = 0; i < LANES; i++) distance[i] = rows->norm[row] + norm[i] - 2 * dot[i / 2][i % 2];
}

/* Adds the mean of some rows to `mean`, which is zero, and returns their inertia if `hits`, one
 * zero for each column, is given; it is left zero. */
double mean_of_rows(const struct sparse_rows *rows, const int32_t *chosen, int32_t count,
                    double *mean, int32_t *hits);

#endif

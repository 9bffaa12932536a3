/* The centres of k-means on the CPU, and the two halves of a step: finding each row's nearest
 * centre, and moving each centre to the mean of its rows. */
#ifndef MAPCTL_CORE_KMEANS_CENTRES_H
#define MAPCTL_CORE_KMEANS_CENTRES_H

#include "core/base/search.h"
#include "core/kmeans/sparse.h"

/* Centres are stored column by column, in blocks of this many clusters, so that one entry of a row
 * meets a whole block in one cache line. */
enum { LANES = 8 };

/* Rounding must not make rows wander among equal centres, so a row's own centre counts as nearer by
 * this part of the row's squared length. */
#define HEAD_START 1e-14

/* Owns its arrays; {0} may be freed. */
struct centres {
    const struct sparse_matrix *matrix;
    int32_t parts, lanes; /* `lanes` is `parts` rounded up to whole blocks */
    double *blocks;       /* aligned within `memory`, and followed by a column of zeros */
    void *memory;
    double *norm; /* by lane: the centre's squared length, and infinite past `parts` */
};

/* The rows' clusters. */
struct labels {
    int32_t *part; /* by row */
    int32_t *size; /* by cluster; none is 0 */
};

/* By row: its nearest centre, and its squared distances to that and to the second nearest. */
struct choices {
    int32_t *nearest;
    double *distance, *second;
};

/* Makes centres of zeros. These return false when memory runs out. */
bool centres_new(const struct sparse_matrix *matrix, int32_t parts, struct centres *out);
bool centres_update(struct centres *centres, struct labels labels, int threads);
void centres_free(struct centres *centres);

/* `part` has each row's own centre. Returns false if the time ran out first. */
bool centres_assign(const struct centres *centres, const int32_t *part, const struct search *search,
                    struct choices choices);

/* Where a centre's value in a column lies among the blocks. */
static inline size_t centre_at(const struct centres *centres, int32_t p, int32_t column) {
    return ((size_t)(p / LANES) * centres->matrix->columns.count + column) * LANES + p % LANES;
}

/* The products of a row with a block. If `used` is given, the block is zero in all other columns,
 * and column `zeros` is one of those: reading that instead stays within the cache. */
static inline void sparse_block_products(const struct sparse_lines *rows, int32_t row,
                                         const double *block, const bool *used, int32_t zeros,
                                         double product[LANES]) {
    typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));
    pair total[LANES / 2] = {{0}};
    for (size_t e = rows->start[row]; e < rows->start[row + 1];) {
        pair sum[LANES / 2] = {{0}};
        for (const size_t end = segment_end(e, rows->start[row + 1]); e < end; e++) {
            if (!used) __builtin_prefetch(block + (size_t)rows->index[e + LOOKAHEAD] * LANES);
            const int32_t column = !used || used[rows->index[e]] ? rows->index[e] : zeros;
            const pair *centre = (const pair *)(block + (size_t)column * LANES);
            for (int i = 0; i < LANES / 2; i++) sum[i] += rows->value[e] * centre[i];
        }
        for (int i = 0; i < LANES / 2; i++) total[i] += sum[i];
    }
    for (int i = 0; i < LANES; i++) product[i] = total[i / 2][i % 2];
}

/* The products of a row with the centres from p on, which starts a block. */
static inline void block_products(const struct centres *centres, int32_t row, int32_t p,
                                  double product[LANES]) {
    const double *block = centres->blocks + centre_at(centres, p, 0);
    sparse_block_products(&centres->matrix->rows, row, block, NULL, 0, product);
}

/* The squared distance from a row to centre p, which rounding may leave slightly below 0. */
static inline double centre_distance(const struct centres *centres, int32_t row, int32_t p,
                                     double product) {
    return centres->matrix->norm[row] + centres->norm[p] - 2 * product;
}

#endif

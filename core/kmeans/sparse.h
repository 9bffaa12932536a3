/* The matrix that k-means works on, by rows and by columns. */
#ifndef MAPCTL_CORE_KMEANS_SPARSE_H
#define MAPCTL_CORE_KMEANS_SPARSE_H

#include "core/graph/graph.h"

/* Every long sum is taken in segments of this many terms, whose sums are then added in order. A
 * device can thus share out one long row, and still round exactly as the CPU does. */
enum { SEGMENT = 128 };

/* How many entries ahead the loops over a line prefetch. */
enum { LOOKAHEAD = 32 };

/* The rows of a matrix, or its columns, in CSR. */
struct sparse_lines {
    int32_t count;
    size_t *start;  /* count+1 offsets: line i has the entries [start[i], start[i+1]) */
    int32_t *index; /* of each entry within its line, ascending; LOOKAHEAD zeros follow the last */
    double *value;
    /* Runs of lines of about equal work, for threads: chunk c is [chunk[c], chunk[c+1]). */
    int32_t *chunk, chunks;
};

/* Repeated entries are summed. Owns its arrays; {0} may be freed. */
struct sparse_matrix {
    struct sparse_lines rows, columns;
    double *norm; /* each row's squared length */
    /* The number that each row and each column has in the input; NULL if they keep theirs. */
    int32_t *input_row, *input_column;
};

/* `rows` is at least entries->rows. Call sparse_matrix_free() either way. */
int sparse_matrix_build(const struct entries *entries, int32_t rows, struct sparse_matrix *out,
                        struct error *err);
void sparse_matrix_free(struct sparse_matrix *matrix);

static inline int32_t row_in_input(const struct sparse_matrix *matrix, int32_t row) {
    return matrix->input_row ? matrix->input_row[row] : row;
}

static inline int32_t column_in_input(const struct sparse_matrix *matrix, int32_t column) {
    return matrix->input_column ? matrix->input_column[column] : column;
}

/* Where the segment that starts at `first` ends, in a sum that ends at `end`. */
static inline size_t segment_end(size_t first, size_t end) {
    return end - first > SEGMENT ? first + SEGMENT : end;
}

#endif

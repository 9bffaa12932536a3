/* What all readers admit as a weight, and how writers print one. */
#ifndef MAPCTL_FORMATS_GRAPH_WEIGHTS_H
#define MAPCTL_FORMATS_GRAPH_WEIGHTS_H

#include "formats/graph/formats.h"

/* Refuses, at the current line, NaN, infinity and what the request does not admit. Under
 * `unweighted` every value but zero becomes 1. */
int weight_admit(const struct lines *in, const struct graph_request *request, struct number *weight,
                 struct error *err);

/* Takes the next word of the line as a weight. */
int weight_take(struct lines *in, const struct graph_request *request, struct number *weight,
                struct error *err);

#define PAST_LIMITS_HINT                                                                           \
    "'mpirun -np P mapctl-mpi partition' divides larger METIS graphs and edge_index arrays"

/* Like lines_integer(), for a size that a header declares, of which `most` is mapctl's limit. */
int size_take(struct lines *in, const char *what, int64_t least, int64_t most, int64_t *size,
              struct error *err);

/* Fills *err for a matrix that is not square, and returns -1. */
int refuse_shape(const struct lines *in, int64_t rows, int64_t columns, struct error *err);

static inline bool number_is_zero(struct number number) {
    return !number.real && number.value.whole == 0;
}

/* These write `before` first, unless it is 0. A real weight gets the digits that read back to it.
 */
void put_integer(FILE *out, char before, int64_t value);
void put_weight(FILE *out, char before, union weight weight, bool real);

/* What a header has to say of the rows that follow it. */
struct row_totals {
    size_t pairs;
    long double sum, heaviest; /* over the pairs */
};
struct row_totals row_totals(const struct graph_rows *rows);

/* For formats that hold only whole weights: the power of ten by which to multiply them. It is 1 for
 * whole weights unless they are `too_large`. Otherwise the results, counted from both ends, sum to
 * under 2^31, and the rows' notes are told. */
long double weight_scale(const struct graph_rows *rows, struct row_totals totals, bool too_large);

/* Rounded, and at least 1. */
int64_t weight_scaled(union weight weight, bool real, long double scale);

#endif

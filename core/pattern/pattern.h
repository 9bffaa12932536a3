/* The traffic of known communication patterns, made one rank at a time. */
#ifndef MAPCTL_CORE_PATTERN_PATTERN_H
#define MAPCTL_CORE_PATTERN_PATTERN_H

#include "core/base/limits.h"
#include "core/graph/graph.h"

enum algorithm {
    ALGORITHM_DEFAULT,
    ALGORITHM_LINEAR,
    ALGORITHM_BINOMIAL,
    ALGORITHM_RING,
    ALGORITHM_RECURSIVE_DOUBLING,
    ALGORITHM_BRUCK,
    ALGORITHM_PAIRWISE,
    ALGORITHM_RABENSEIFNER,
    ALGORITHM_COUNT,
};

struct shape {
    int count;
    int64_t size[MAX_DIMENSIONS]; /* each >= 1 */
};

/* The ways in which a training job is divided, in Megatron's usual order. */
enum training_axis {
    AXIS_TENSOR,
    AXIS_CONTEXT,
    AXIS_EXPERT,
    AXIS_DATA,
    AXIS_PIPELINE,
    TRAINING_AXES,
};

struct training {
    int64_t ranks[TRAINING_AXES], bytes[TRAINING_AXES];
    int64_t expert_data_bytes;
    enum training_axis order[TRAINING_AXES]; /* each once; the first varies fastest */
};

/* A kind reads only the fields of the parameters that its row names. */
struct pattern {
    const struct pattern_kind *kind;
    enum algorithm algorithm;
    int32_t ranks, root;
    int64_t bytes;         /* of a message or, where items or cells are counted, of one of them */
    int64_t items;         /* on all ranks together; below 0 when not given */
    const int64_t *offset; /* NULL, or ranks+1 sums of the counts that were given per rank */
    struct shape dims;     /* of the grid of ranks, whose last dimension varies fastest */
    struct shape domain;   /* in cells; count is 0 when not given */
    bool periodic[MAX_DIMENSIONS], corners;
    int64_t halo;
    struct training training;
};

/* One rank's peers, with the bytes that it exchanges with each in both directions. {0} is empty. */
struct pattern_row {
    int32_t rank;
    size_t count;
    int32_t *to; /* ascending */
    union weight *weight;

    struct entry *terms; /* as the algorithm added them */
    size_t term_count, term_capacity, to_capacity, weight_capacity;
    bool out_of_memory;
};

/* Adds, with row_add() and in any order, all that row->rank sends and receives. */
typedef void pattern_traffic(const struct pattern *pattern, struct pattern_row *row);

/* Checks the parameters and fills in those that follow from them, `ranks` above all. */
typedef int pattern_preparer(struct pattern *pattern, const struct notes *notes, struct error *err);

struct pattern_kind {
    const char *name;
    const char *parameters; /* the names of those that apply, between blanks */
    pattern_preparer *prepare;
    enum algorithm usual;
    pattern_traffic *traffic[ALGORITHM_COUNT]; /* NULL where an algorithm does not apply */
};

/* NULL past the last. */
const struct pattern_kind *pattern_kind_at(size_t index);
const struct pattern_kind *pattern_kind_named(const char *name); /* NULL if there is none */
const char *algorithm_name(size_t index);

/* Completes a pattern, or refuses it as a wrong call. Comes before the functions below. The kind
 * must have the `dims` or `ranks` that it takes, and a root among them. */
int pattern_prepare(struct pattern *pattern, const struct notes *notes, struct error *err);

/* Where a rank's items start in a scatter, gather or allgather; `rank` may equal `ranks`. */
int64_t pattern_offset(const struct pattern *pattern, int64_t rank);

struct pattern_size {
    int64_t pairs, bytes;
};

/* Goes through all rows, and refuses too many pairs or bytes. Afterwards `row` has room for the
 * longest, so that pattern_fill_row() cannot fail. Call pattern_row_free() either way. */
int pattern_measure(const struct pattern *pattern, struct pattern_row *row,
                    struct pattern_size *size, struct error *err);
void pattern_fill_row(const struct pattern *pattern, int32_t rank, struct pattern_row *row);
void pattern_row_free(struct pattern_row *row);

#endif

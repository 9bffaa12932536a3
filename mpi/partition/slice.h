/* One process's rows of a graph that is spread over all of them.
 *
 * A vertex has three numbers. Its id is its place in the file. Its index is its place in one
 * process's arrays: the process's own vertices come first, and then its ghosts, the other
 * processes' vertices that they have edges to. Its name is its process times NAME_STRIDE plus its
 * index there, which is what PT-Scotch works on. Names thus pass 2^31 on any graph. */
#ifndef MAPCTL_MPI_PARTITION_SLICE_H
#define MAPCTL_MPI_PARTITION_SLICE_H

#include <stdio.h>

#include "mpi/partition/world.h"

#include <ptscotch.h> /* needs <stdio.h> and <mpi.h> before it */

#define NAME_STRIDE ((int64_t)INT32_MAX)

/* Owns its arrays; {0} may be freed. */
struct slice {
    int64_t n, arcs, total_load, total_weight; /* of the whole graph; the last over its pairs */
    int64_t *first; /* the id of each process's first vertex, and then n */
    int32_t count, with_ghosts;
    int64_t *start;        /* count+1 offsets: v's arcs are [start[v], start[v+1]) */
    int64_t *name;         /* of each arc's other end; each row ascends, and has no loop */
    int64_t *to;           /* the index of the same; borrowed from `scotch` */
    int64_t *weight, unit; /* each > 0; NULL if all weigh `unit` */
    int64_t *load;         /* each >= 0; NULL if all are 1 */
    size_t name_capacity, weight_capacity;
    SCOTCH_Dgraph *scotch;
    MPI_Comm scotch_world;
};

static inline int64_t slice_weight(const struct slice *slice, int64_t arc) {
    return slice->weight ? slice->weight[arc] : slice->unit;
}

static inline int64_t slice_load(const struct slice *slice, int32_t v) {
    return slice->load ? slice->load[v] : 1;
}

/* What holding a vertex costs a process, in vertices and arcs. */
static inline int64_t slice_bulk(const struct slice *slice, int32_t v) {
    return 1 + slice->start[v + 1] - slice->start[v];
}

/* The most bulk that one process is given to cut: a little more than its share. */
int64_t slice_bulk_limit(const struct slice *slice);

/* A reader builds a slice from {0} in three steps. The first deals out the ids in order, `count` to
 * this process. */
int slice_begin(struct slice *slice, int64_t count, struct error *err);

struct arc {
    int64_t to, weight;
};

/* The second sets the row of each vertex in turn, to arcs by ascending id without repeats, loops
 * or zeros. It is not collective, and returns false when memory runs out. */
bool slice_set_row(struct slice *slice, int32_t v, const struct arc *arcs, size_t count);

/* The third takes a symmetric graph. Errors name `path`. */
int slice_finish(struct slice *slice, const char *path, struct error *err);

void slice_free(struct slice *slice);

void arcs_sort(struct arc *arcs, size_t count);

/* A zero for each index, or NULL. */
int32_t *slice_labels(const struct slice *slice);

/* Copies to the ghosts the labels that their own processes have for them. It is collective. */
void slice_update_ghosts(const struct slice *slice, int32_t *label);

/* Sums over all processes the load and the number of the vertices with each label. Either array
 * may be NULL. It is collective. */
void slice_tally(const struct slice *slice, const int32_t *label, int32_t labels, int64_t *load,
                 int64_t *size);

#endif

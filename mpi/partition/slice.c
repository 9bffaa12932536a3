#include "mpi/partition/slice.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "mpi/partition/scotch.h"

/* Up to here, insertion is the quickest sort. */
enum { SHORT_ROW = 32 };

/* A graph of less bulk is not worth spreading out, and too small for PT-Scotch to cut well. */
enum { SMALL_BULK = 1000 };

/* PT-Scotch adds and doubles weights unchecked. */
#define MAX_WEIGHT_SUM 0x1p60L

int64_t slice_bulk_limit(const struct slice *slice) {
    const int64_t share = (slice->n + slice->arcs) / world_size(), limit = share + share / 2;
    return limit > SMALL_BULK ? limit : SMALL_BULK;
}

static int refuse_size(const char *what, int64_t count, int64_t limit, struct error *err) {
    return error_set(err, "run with more processes",
                     "process %d would hold %" PRId64 " %s, and one can hold %" PRId64,
                     world_rank(), count, what, limit);
}

/* Half of the library's limits leaves room for pieces that are larger than a slice. */
int slice_begin(struct slice *slice, int64_t count, struct error *err) {
    const int processes = world_size();
    const int64_t limit = MAX_VERTICES / 2;
    if (world_agree(count > limit ? refuse_size("vertices", count, limit, err) : 0, err) < 0)
        return -1;
    slice->count = (int32_t)count;
    slice->first = array_new((size_t)processes + 1, sizeof *slice->first);
    slice->start = array_new((size_t)count + 1, sizeof *slice->start);
    if (world_allocated(slice->first && slice->start, err) < 0) return -1;
    MPI_Allgather(&count, 1, MPI_INT64_T, slice->first + 1, 1, MPI_INT64_T, MPI_COMM_WORLD);
    for (int r = 0; r < processes; r++) slice->first[r + 1] += slice->first[r];
    slice->n = slice->first[processes];
    return 0;
}

void arcs_sort(struct arc *arcs, size_t count) {
    if (count > SHORT_ROW) {
        qsort(arcs, count, sizeof *arcs, compare_keys);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const struct arc arc = arcs[i];
        size_t place = i;
        for (; place > 0 && arcs[place - 1].to > arc.to; place--) arcs[place] = arcs[place - 1];
        arcs[place] = arc;
    }
}

bool slice_set_row(struct slice *slice, int32_t v, const struct arc *arcs, size_t count) {
    const size_t first = (size_t)slice->start[v], end = first + count;
    if (!array_reserve(&slice->name, &slice->name_capacity, end, sizeof *slice->name) ||
        !array_reserve(&slice->weight, &slice->weight_capacity, end, sizeof *slice->weight))
        return false;
    for (size_t i = 0; i < count; i++) {
        slice->name[first + i] = arcs[i].to;
        slice->weight[first + i] = arcs[i].weight;
    }
    slice->start[v + 1] = (int64_t)end;
    return true;
}

/* The sum over all processes, unless it is too large. */
static int sum_weights(const int64_t *weight, int64_t count, const char *path, const char *what,
                       int64_t *sum, struct error *err) {
    __extension__ __int128 own = 0;
    for (int64_t i = 0; i < count; i++) own += weight[i];
    long double rough = (long double)own;
    MPI_Allreduce(MPI_IN_PLACE, &rough, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    int rc = 0;
    if (rough >= MAX_WEIGHT_SUM)
        rc = error_at(err, path, 0, "use a larger unit", "the %s add up to 2^60 or more", what);
    if (world_agree(rc, err) < 0) return -1;
    *sum = world_sum((int64_t)own);
    return 0;
}

/* Equal weights would take a third of the slice's memory, and slow PT-Scotch down. */
static void drop_equal_weights(struct slice *slice) {
    const int64_t arcs = slice->start[slice->count];
    slice->unit = slice->arcs ? 2 * slice->total_weight / slice->arcs : 1;
    int64_t equal = 0;
    while (equal < arcs && slice->weight[equal] == slice->unit) equal++;
    if (world_max(equal < arcs)) return;
    free(slice->weight);
    slice->weight = NULL;
}

static void name_the_ends(struct slice *slice) {
    const int processes = world_size();
    for (int64_t e = 0; e < slice->start[slice->count]; e++) {
        const int owner = key_owner(slice->first, processes, slice->name[e]);
        slice->name[e] += owner * NAME_STRIDE - slice->first[owner];
    }
}

/* Gives back what an array has grown too far, and makes one that is empty. */
static bool fit_array(int64_t **array, int64_t count) {
    int64_t *fitted = reallocarray(*array, (size_t)count + 1, sizeof *fitted);
    if (fitted) *array = fitted;
    return fitted;
}

int slice_finish(struct slice *slice, const char *path, struct error *err) {
    const int64_t arcs = slice->start[slice->count];
    slice->arcs = world_sum(arcs);
    slice->total_load = slice->n;
    if (world_agree(arcs > MAX_EDGES ? refuse_size("arcs", arcs, MAX_EDGES, err) : 0, err) < 0 ||
        world_allocated(fit_array(&slice->name, arcs) && fit_array(&slice->weight, arcs), err) < 0)
        return -1;
    if (sum_weights(slice->weight, arcs, path, "edge weights", &slice->total_weight, err) < 0)
        return -1;
    slice->total_weight /= 2;
    if (slice->load &&
        sum_weights(slice->load, slice->count, NULL, "vertex weights", &slice->total_load, err) < 0)
        return -1;
    drop_equal_weights(slice);
    name_the_ends(slice);
    return scotch_open(slice, err);
}

void slice_free(struct slice *slice) {
    scotch_close(slice);
    free(slice->first);
    free(slice->start);
    free(slice->name);
    free(slice->weight);
    free(slice->load);
    *slice = (struct slice){0};
}

int32_t *slice_labels(const struct slice *slice) {
    return array_new(slice->with_ghosts, sizeof(int32_t));
}

void slice_update_ghosts(const struct slice *slice, int32_t *label) {
    scotch_check(SCOTCH_dgraphHalo(slice->scotch, label, MPI_INT32_T));
}

void slice_tally(const struct slice *slice, const int32_t *label, int32_t labels, int64_t *load,
                 int64_t *size) {
    if (load) {
        memset(load, 0, labels * sizeof *load);
        for (int32_t v = 0; v < slice->count; v++) load[label[v]] += slice_load(slice, v);
        world_sum_each(load, labels);
    }
    if (size) {
        memset(size, 0, labels * sizeof *size);
        for (int32_t v = 0; v < slice->count; v++) size[label[v]]++;
        world_sum_each(size, labels);
    }
}

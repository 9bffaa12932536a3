/* An array of 2 x E or E x 2 ids. Each process goes twice through its stretch of the pairs: first
 * to sample the ids, which decides who gets which vertices, and then to send each pair to the
 * processes of its two ends. A pair weighs as often as it is listed, in either direction. */
#include <inttypes.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "mpi/partition/read.h"

enum { BATCH_PAIRS = 1 << 18 };

/* From each process. With so many, a slice misses its share by about 3%. */
enum { SAMPLES = 1024 };

/* With more than so many ids for each pair, they are labels rather than numbers. */
enum { SPARSE_IDS = 100 };

struct pair {
    int64_t from, to;
};

struct reader {
    const struct shared_file *file;
    struct slice *slice;
    int64_t pairs;
    bool interleaved;   /* a pair's ends lie side by side; else all first ends come first */
    int64_t first, end; /* this process's pairs */
    int64_t *ends;      /* of a batch, as they lie in the file */
    int64_t *lowest;    /* by process: its lowest id in the file; and then one above all ids */
    struct parcel arcs; /* those that leave this process's vertices */
};

static int check_shape(struct reader *reader, struct error *err) {
    const struct npy *array = &reader->file->array;
    const bool two_rows = array->shape[0] == 2;
    if (array->axes != 2 || two_rows == (array->shape[1] == 2) || array->count == 0)
        return error_at(err, reader->file->path, 0,
                        "save 2 x E or E x 2 ids; a matrix is for 'mapctl partition'",
                        "the array is no edge_index");
    reader->pairs = array->count / 2;
    reader->interleaved = two_rows == array->by_column;
    return 0;
}

static size_t batch_size(const struct reader *reader, int64_t first) {
    if (first >= reader->end) return 0;
    return reader->end - first < BATCH_PAIRS ? (size_t)(reader->end - first) : BATCH_PAIRS;
}

static int read_batch(const struct reader *reader, int64_t first, size_t count, struct error *err) {
    const struct shared_file *file = reader->file;
    if (reader->interleaved)
        return file_read_items(file, 2 * first, 2 * count, "an id", reader->ends, err);
    if (file_read_items(file, first, count, "an id", reader->ends, err) < 0) return -1;
    return file_read_items(file, reader->pairs + first, count, "an id", reader->ends + count, err);
}

/* Takes an id at random from each of SAMPLES equal runs of the stretch. */
static int sample_ids(const struct reader *reader, int64_t sample[SAMPLES], int64_t *highest,
                      struct error *err) {
    const double run = 2.0 * (double)(reader->end - reader->first) / SAMPLES;
    struct rng rng = {0};
    int taken = 0;
    for (int64_t first = reader->first; first < reader->end; first += BATCH_PAIRS) {
        const size_t count = batch_size(reader, first);
        if (read_batch(reader, first, count, err) < 0) return -1;
        for (size_t i = 0; i < 2 * count; i++)
            if (reader->ends[i] > *highest) *highest = reader->ends[i];
        const int64_t seen = 2 * (first - reader->first + (int64_t)count);
        for (; taken < SAMPLES && taken * run < (double)seen; taken++)
            sample[taken] = reader->ends[rng_below(&rng, 2 * (int32_t)count)];
    }
    return 0;
}

static int count_vertices(const struct reader *reader, const struct read_request *request,
                          int64_t highest, int64_t *n, struct error *err) {
    const char *path = reader->file->path;
    *n = request->vertices ? request->vertices : highest + 1;
    if (highest >= *n)
        return error_at(err, path, 0, "ids count from 0",
                        "the id %" PRId64 " is too high for --ranks %" PRId64, highest, *n);
    if (request->relabel || request->vertices || *n / SPARSE_IDS <= reader->pairs + SAMPLES)
        return 0;
    return error_at(err, path, 0, "add --relabel, or --ranks N if the vertices without edges count",
                    "the ids go up to %" PRId64 ", but there are only %" PRId64 " edges", highest,
                    reader->pairs);
}

/* The samples stand for the arcs. Some are replaced by evenly spaced ids, which stand for the
 * vertices, so that each process gets an equal share of both together. */
static int deal_ids(struct reader *reader, const struct read_request *request, struct error *err) {
    const int processes = world_size();
    int64_t sample[SAMPLES] = {0}, highest = 0, n;
    if (world_agree(sample_ids(reader, sample, &highest, err), err) < 0 ||
        count_vertices(reader, request, world_max(highest), &n, err) < 0)
        return -1;
    const double vertices = request->relabel ? 0 : (double)n;
    const int spaced = (int)(SAMPLES * vertices / (vertices + 2.0 * (double)reader->pairs));
    const int64_t low = share_start(n, world_rank(), processes);
    for (int i = 0; i < spaced; i++)
        sample[i * SAMPLES / spaced] = low + share_start(n / processes, i, spaced);
    int64_t *all = array_new((size_t)processes * SAMPLES, sizeof *all);
    const int rc = world_allocated(all, err);
    if (rc == 0) {
        MPI_Allgather(sample, SAMPLES, MPI_INT64_T, all, SAMPLES, MPI_INT64_T, MPI_COMM_WORLD);
        qsort(all, (size_t)processes * SAMPLES, sizeof *all, compare_keys);
        for (int r = 1; r < processes; r++) reader->lowest[r] = all[(size_t)r * SAMPLES];
        reader->lowest[processes] = n;
    }
    free(all);
    return rc;
}

static int pack_batch(const struct reader *reader, int64_t first, struct parcel *leaving,
                      struct error *err) {
    const size_t count = batch_size(reader, first);
    if (count && read_batch(reader, first, count, err) < 0) return -1;
    for (size_t i = 0; i < count; i++) {
        const int64_t a = reader->ends[reader->interleaved ? 2 * i : i];
        const int64_t b = reader->ends[reader->interleaved ? 2 * i + 1 : count + i];
        if (!parcel_add(leaving, &(struct pair){a, b}) ||
            !parcel_add(leaving, &(struct pair){b, a}))
            return error_memory(err);
    }
    return 0;
}

static int send_pairs(struct reader *reader, struct error *err) {
    struct parcel leaving = {.size = sizeof(struct pair)};
    const int64_t longest = world_max(reader->end - reader->first);
    int rc = 0;
    for (int64_t done = 0; rc == 0 && done < longest; done += BATCH_PAIRS) {
        rc = world_agree(pack_batch(reader, reader->first + done, &leaving, err), err);
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the reader keeps its arrays */
        if (rc == 0) rc = parcel_deliver(&leaving, reader->lowest, &reader->arcs, err);
    }
    parcel_free(&leaving);
    return rc;
}

/* Sorts the arcs, and numbers their sources from 0. Returns how many different ones there are. */
static int64_t number_sources(struct parcel *arcs) {
    struct pair *arc = arcs->items;
    int64_t count = 0, previous = -1;
    qsort(arc, arcs->count, sizeof *arc, compare_keys);
    for (size_t i = 0; i < arcs->count; i++) {
        count += arc[i].from != previous;
        previous = arc[i].from;
        arc[i].from = count - 1;
    }
    return count;
}

/* A process knows the new ids of its own vertices only. But every arc has a reverse, so it can
 * number the sources of its arcs, send them reversed, and number the sources of those it gets. */
static int relabel(struct reader *reader, struct error *err) {
    struct parcel leaving = reader->arcs;
    reader->arcs = (struct parcel){.size = leaving.size};
    int rc = slice_begin(reader->slice, number_sources(&leaving), err);
    if (rc == 0) {
        const int64_t first = reader->slice->first[world_rank()];
        struct pair *arc = leaving.items;
        for (size_t i = 0; i < leaving.count; i++)
            arc[i] = (struct pair){arc[i].to, first + arc[i].from};
        rc = parcel_deliver(&leaving, reader->lowest, &reader->arcs, err);
    }
    parcel_free(&leaving);
    if (rc == 0) number_sources(&reader->arcs);
    return rc;
}

static int keep_labels(struct reader *reader, struct error *err) {
    const int64_t *lowest = &reader->lowest[world_rank()];
    struct pair *arc = reader->arcs.items;
    for (size_t i = 0; i < reader->arcs.count; i++) arc[i].from -= lowest[0];
    return slice_begin(reader->slice, lowest[1] - lowest[0], err);
}

/* Drops loops, and merges repeats into weights. */
static bool store_row(struct slice *slice, int32_t v, int64_t id, const int64_t *to, size_t count,
                      struct parcel *row) {
    row->count = 0;
    for (size_t i = 0; i < count; i++)
        if (to[i] != id && !parcel_add(row, &(struct arc){to[i], 1})) return false;
    struct arc *arc = row->items;
    size_t kept = 0;
    arcs_sort(arc, row->count);
    for (size_t i = 0; i < row->count; i++) {
        if (kept && arc[kept - 1].to == arc[i].to)
            arc[kept - 1].weight++;
        else
            arc[kept++] = arc[i];
    }
    return slice_set_row(slice, v, arc, kept);
}

/* A counting sort of the arcs by their sources, which count from 0. It uses the arcs up. */
static bool store_rows(struct parcel *arcs, struct slice *slice) {
    const struct pair *arc = arcs->items;
    const int64_t first = slice->first[world_rank()];
    size_t *start = array_new((size_t)slice->count + 2, sizeof *start);
    int64_t *to = array_new(arcs->count, sizeof *to);
    struct parcel row = {.size = sizeof(struct arc)};
    bool ok = start && to;
    if (ok) {
        for (size_t i = 0; i < arcs->count; i++) start[arc[i].from + 2]++;
        for (int32_t v = 0; v < slice->count; v++) start[v + 2] += start[v + 1];
        for (size_t i = 0; i < arcs->count; i++) to[start[arc[i].from + 1]++] = arc[i].to;
    }
    parcel_free(arcs);
    for (int32_t v = 0; ok && v < slice->count; v++)
        ok = store_row(slice, v, first + v, to + start[v], start[v + 1] - start[v], &row);
    parcel_free(&row);
    free(start);
    free(to);
    return ok;
}

int read_edge_index(const struct shared_file *file, const struct read_request *request,
                    struct slice *slice, struct error *err) {
    struct reader reader = {.file = file, .slice = slice, .arcs = {.size = sizeof(struct pair)}};
    if (check_shape(&reader, err) < 0) return -1;
    reader.first = share_start(reader.pairs, world_rank(), world_size());
    reader.end = share_start(reader.pairs, world_rank() + 1, world_size());
    reader.ends = array_new(2 * batch_size(&reader, reader.first), sizeof *reader.ends);
    reader.lowest = array_new((size_t)world_size() + 1, sizeof *reader.lowest);
    int rc = world_allocated(reader.ends && reader.lowest, err);
    if (rc == 0) rc = deal_ids(&reader, request, err);
    if (rc == 0) rc = send_pairs(&reader, err);
    if (rc == 0) rc = request->relabel ? relabel(&reader, err) : keep_labels(&reader, err);
    if (rc == 0) rc = world_allocated(store_rows(&reader.arcs, slice), err);
    parcel_free(&reader.arcs);
    free(reader.ends);
    free(reader.lowest);
    return rc;
}

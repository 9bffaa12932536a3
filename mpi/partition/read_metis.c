/* Each process parses the lines in its stretch of the file, and their vertices are its own. */
#include <inttypes.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "formats/graph/metis.h"
#include "mpi/partition/read.h"

struct reader {
    const char *path;
    struct metis_header header;
    struct own_lines own;
    struct slice *slice;
    struct arc *row;
    size_t row_capacity;
    int64_t listed, loops; /* arcs of any weight, and those of them that are loops */
    uint64_t balance;      /* a hash of each arc: added from its lower end, taken from its higher */
};

static int read_header(struct shared_file *file, const struct read_request *request,
                       struct metis_header *header, struct error *err) {
    if (lines_need(&file->head, "%#", "the header", err) < 0) return -1;
    if (metis_parse_header(&file->head, MAX_SPREAD_COUNT, MAX_SPREAD_COUNT, header, err) < 0) {
        error_hint(err, "this takes METIS graphs and .npy edge_index arrays; see 'mapctl convert'");
        return -1;
    }
    if (header->load_count <= 1 || request->no_loads) return 0;
    return lines_error(&file->head, err, "add --ignore-vertex-weights, or --vertex-weights FILE",
                       "each vertex has %" PRId64 " weights, but only one can be balanced",
                       header->load_count);
}

/* Empty lines may follow the last vertex. */
static int count_vertices(struct reader *reader, struct error *err) {
    const int64_t n = reader->header.n;
    struct lines in = {.path = reader->path};
    int64_t rows = 0;
    for (struct own_lines own = reader->own; own_lines_next(&own, &in);) rows++;
    const int64_t before = world_sum_before(rows), all = world_sum(rows);
    if (all < n)
        return error_at(err, reader->path, 0,
                        "is it truncated? A vertex without neighbours needs an empty line",
                        "the file ends after %" PRId64 " of the header's %" PRId64 " vertices", all,
                        n);
    if (before + rows > n) rows = before < n ? n - before : 0;
    return slice_begin(reader->slice, rows, err);
}

static uint64_t arc_hash(int64_t from, struct arc arc) {
    const int64_t low = from < arc.to ? from : arc.to, high = from + arc.to - low;
    struct rng rng =
        rng_stream(rng_stream((uint64_t)low, (uint64_t)high).state, (uint64_t)arc.weight);
    return from == low ? rng_next(&rng) : -rng_next(&rng);
}

/* Sorts the row, and drops its loops and zeros. */
static int store_row(struct reader *reader, const struct lines *in, int32_t v, int64_t id,
                     size_t count, struct error *err) {
    struct arc *row = reader->row;
    size_t kept = 0;
    arcs_sort(row, count);
    reader->listed += (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && row[i].to == row[i + 1].to)
            return lines_error(in, err, "list it once, with the summed weight",
                               "vertex %" PRId64 " lists %" PRId64 " twice", id + 1, row[i].to + 1);
        reader->loops += row[i].to == id;
        if (row[i].to == id || row[i].weight == 0) continue;
        reader->balance += arc_hash(id, row[i]);
        row[kept++] = row[i];
    }
    return slice_set_row(reader->slice, v, row, kept) ? 0 : error_memory(err);
}

static int parse_row(struct reader *reader, struct lines *in, int32_t v, int64_t id,
                     struct error *err) {
    const struct metis_header *header = &reader->header;
    int64_t unused, *load = reader->slice->load ? &reader->slice->load[v] : &unused;
    if (header->sizes && lines_integer(in, "the vertex's size", 0, INT64_MAX, &unused, err) < 0)
        return -1;
    for (int64_t i = 0; i < header->load_count; i++)
        if (lines_integer(in, "the vertex's weight", 0, INT64_MAX, load, err) < 0) return -1;
    size_t count = 0;
    while (span_length(in->rest) > 0) {
        struct arc arc = {.weight = 1};
        if (lines_integer(in, "a neighbour", 1, header->n, &arc.to, err) < 0) return -1;
        if (header->weights && lines_integer(in, "the weight", 0, INT64_MAX, &arc.weight, err) < 0)
            return -1;
        if (!array_reserve(&reader->row, &reader->row_capacity, count + 1, sizeof arc))
            return error_memory(err);
        arc.to--;
        reader->row[count++] = arc;
    }
    return store_row(reader, in, v, id, count, err);
}

static int parse_rows(struct reader *reader, struct error *err) {
    const int64_t first = reader->slice->first[world_rank()];
    struct own_lines own = reader->own;
    struct lines in = {.path = reader->path};
    for (int32_t v = 0; v < reader->slice->count && own_lines_next(&own, &in); v++)
        if (parse_row(reader, &in, v, first + v, err) < 0) return -1;
    while (own_lines_next(&own, &in))
        if (span_length(in.rest) > 0)
            return lines_error(&in, err, "correct the header; an empty line is a vertex too",
                               "more than the header's %" PRId64 " vertices", reader->header.n);
    return 0;
}

/* An arc on its way to the process that should hold its reverse. */
struct claim {
    int64_t to, from, weight, line;
};

static int check_claim(const struct reader *reader, int64_t first, const struct claim *claim,
                       struct error *err) {
    const struct slice *slice = reader->slice;
    const int64_t *start = &slice->start[claim->to - first];
    const int64_t *back = start[1] == start[0]
                              ? NULL
                              : bsearch(&claim->from, slice->name + start[0], start[1] - start[0],
                                        sizeof *back, compare_keys);
    if (!back)
        return error_at(err, reader->path, claim->line,
                        "list every edge from both ends, and check the header's flags",
                        "vertex %" PRId64 " lists %" PRId64 ", which does not list it in turn",
                        claim->from + 1, claim->to + 1);
    if (slice->weight[back - slice->name] == claim->weight) return 0;
    return error_at(err, reader->path, claim->line, "give both ends one weight",
                    "the edge from %" PRId64 " to %" PRId64 " weighs %" PRId64 " here, but %" PRId64
                    " at its other end",
                    claim->from + 1, claim->to + 1, claim->weight,
                    slice->weight[back - slice->name]);
}

/* The hashes have shown that some arc has no equal reverse. This finds one, and returns -1. */
static int refuse_asymmetry(struct reader *reader, struct error *err) {
    const struct slice *slice = reader->slice;
    const int64_t first = slice->first[world_rank()];
    struct parcel leaving = {.size = sizeof(struct claim)}, arrived = leaving;
    struct lines in;
    bool ok = true;
    for (int32_t v = 0; v < slice->count && own_lines_next(&reader->own, &in); v++)
        for (int64_t e = slice->start[v]; ok && e < slice->start[v + 1]; e++)
            ok = parcel_add(&leaving,
                            &(struct claim){slice->name[e], first + v, slice->weight[e], in.line});
    int rc = world_allocated(ok, err);
    if (rc == 0) rc = parcel_deliver(&leaving, slice->first, &arrived, err);
    for (size_t i = 0; rc == 0 && i < arrived.count; i++)
        rc = check_claim(reader, first, (struct claim *)arrived.items + i, err);
    parcel_free(&leaving);
    parcel_free(&arrived);
    return world_agree(rc, err);
}

static int check_whole(struct reader *reader, struct error *err) {
    MPI_Allreduce(MPI_IN_PLACE, &reader->balance, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (reader->balance) return refuse_asymmetry(reader, err);
    /* Writers count a loop as no arc, one or two. */
    const int64_t listed = world_sum(reader->listed), loops = world_sum(reader->loops);
    if (llabs(2 * reader->header.edges - listed) <= loops) return 0;
    return error_at(err, reader->path, reader->header.line,
                    "correct the header's count or its flags",
                    "the header promises %" PRId64 " edges, but the file lists %" PRId64,
                    reader->header.edges, (listed - loops) / 2);
}

int read_metis(struct shared_file *file, const struct read_request *request, struct slice *slice,
               struct error *err) {
    struct reader reader = {.path = file->path, .slice = slice};
    int rc = world_agree(read_header(file, request, &reader.header, err), err);
    if (rc == 0) rc = file_read_lines(file, reader.header.line, &reader.own, err);
    if (rc == 0) rc = count_vertices(&reader, err);
    if (rc == 0 && reader.header.load_count && !request->no_loads) {
        slice->load = array_new(slice->count, sizeof *slice->load);
        rc = world_allocated(slice->load, err);
    }
    if (rc == 0) rc = world_agree(parse_rows(&reader, err), err);
    if (rc == 0) rc = check_whole(&reader, err);
    free(reader.own.bytes);
    free(reader.row);
    return rc;
}

#include "mpi/partition/write.h"

#include "cli/files/output.h"
#include "formats/graph/formats.h"
#include "formats/partition/parts.h"
#include "mpi/partition/quotient.h"

/* The first process asks the others in turn for so many clusters at a time. */
enum { BATCH = 1 << 16 };

enum { NO_MORE = -1 };

struct parts {
    const struct slice *slice;
    const int32_t *cluster;
};

static int32_t batch_size(int64_t count, int32_t first) {
    return count - first < BATCH ? (int32_t)(count - first) : BATCH;
}

static int collect_parts(FILE *out, const void *context, struct error *err) {
    (void)err;
    const struct parts *parts = context;
    const struct slice *slice = parts->slice;
    int32_t batch[BATCH];
    if (slice->count) parts_write(out, parts->cluster, slice->count);
    for (int r = 1; r < world_size(); r++) {
        const int64_t count = slice->first[r + 1] - slice->first[r];
        for (int32_t first = 0; first < count && !ferror(out); first += BATCH) {
            MPI_Sendrecv(&first, 1, MPI_INT32_T, r, 0, batch, BATCH, MPI_INT32_T, r, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            parts_write(out, batch, batch_size(count, first));
        }
    }
    return 0;
}

static void serve_parts(const struct parts *parts) {
    for (;;) {
        int32_t first;
        MPI_Recv(&first, 1, MPI_INT32_T, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (first == NO_MORE) return;
        MPI_Send(parts->cluster + first, batch_size(parts->slice->count, first), MPI_INT32_T, 0, 0,
                 MPI_COMM_WORLD);
    }
}

int write_parts(const char *path, const struct slice *slice, const int32_t *cluster,
                struct error *err) {
    const struct parts parts = {slice, cluster};
    int rc = 0;
    if (world_rank() == 0) {
        rc = output_write(path, collect_parts, &parts, err);
        for (int r = 1; r < world_size(); r++)
            MPI_Send(&(int32_t){NO_MORE}, 1, MPI_INT32_T, r, 0, MPI_COMM_WORLD);
    } else {
        serve_parts(&parts);
    }
    return world_agree(rc, err);
}

static int write_rows(FILE *out, const void *rows, struct error *err) {
    (void)err;
    graph_writer_at(0)->write(out, rows);
    return 0;
}

int write_quotient(const char *path, const struct spread_problem *problem, const int32_t *cluster,
                   int64_t *load, const struct notes *notes, struct error *err) {
    struct graph quotient = {0};
    int rc = quotient_graph(problem, cluster, &quotient, err);
    if (rc == 0 && world_rank() == 0) {
        struct graph loaded = quotient;
        loaded.load = load;
        loaded.load_count = load != NULL;
        const struct graph_rows rows = graph_rows_of(&loaded, notes);
        rc = output_write(path, write_rows, &rows, err);
    }
    graph_free(&quotient);
    return world_agree(rc, err);
}

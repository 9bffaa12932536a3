#include "core/kmeans/centres.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/kmeans/means.h"

bool centres_new(const struct sparse_matrix *matrix, int32_t parts, struct centres *out) {
    const size_t line = LANES * sizeof(double), blocks = ((size_t)parts + LANES - 1) / LANES;
    *out = (struct centres){.matrix = matrix,
                            .parts = parts,
                            .lanes = (int32_t)blocks * LANES,
                            .memory = array_new(blocks * matrix->columns.count + 2, line),
                            .norm = array_new(blocks, line)};
    if (!out->memory || !out->norm) return false;
    const size_t to_next_line = (line - (uintptr_t)out->memory % line) % line;
    out->blocks = (double *)((char *)out->memory + to_next_line);
    for (int32_t p = parts; p < out->lanes; p++) out->norm[p] = INFINITY;
    return true;
}

void centres_free(struct centres *centres) {
    free(centres->memory);
    free(centres->norm);
    *centres = (struct centres){0};
}

/* Pages that hold only zeros are never written, and so take no memory. */
static void store_column(void *context, struct column_means column) {
    const struct centres *centres = context;
    for (int32_t p = 0; p < centres->lanes; p += LANES) {
        double *stored = centres->blocks + centre_at(centres, p, column.index);
        bool differs = false;
        for (int i = 0; i < LANES; i++) differs |= stored[i] != column.mean[p + i];
        if (!differs) continue;
        for (int i = 0; i < LANES; i++) stored[i] = column.mean[p + i];
    }
}

static bool measure_block(void *context, size_t block, int worker) {
    (void)worker;
    const struct centres *centres = context;
    const int32_t p = (int32_t)block * LANES;
    const size_t columns = (size_t)centres->matrix->columns.count;
    const double *value = centres->blocks + centre_at(centres, p, 0);
    double total[LANES] = {0};
    for (size_t c = 0; c < columns;) {
        double sum[LANES] = {0};
        for (const size_t end = segment_end(c, columns); c < end; c++)
            for (int i = 0; i < LANES; i++) sum[i] += value[c * LANES + i] * value[c * LANES + i];
        for (int i = 0; i < LANES; i++) total[i] += sum[i];
    }
    for (int i = 0; i < LANES && p + i < centres->parts; i++) centres->norm[p + i] = total[i];
    return true;
}

bool centres_update(struct centres *centres, struct labels labels, int threads) {
    return means_visit(centres->matrix, labels, centres->parts, threads, store_column, centres) &&
           parallel_for(threads, (size_t)centres->lanes / LANES, measure_block, centres);
}

struct assignment {
    const struct centres *centres;
    const int32_t *part;
    const struct search *search;
    struct choices choices;
};

/* Offers a row the centres of the block from p on. It takes no branch that depends on them. */
static inline void offer_block(const struct assignment *job, int32_t r, int32_t p) {
    const struct centres *centres = job->centres;
    double to[LANES], best = job->choices.distance[r], second = job->choices.second[r];
    int32_t nearest = job->choices.nearest[r];
    block_products(centres, r, p, to);
    for (int i = 0; i < LANES; i++) to[i] = centre_distance(centres, r, p + i, to[i]);
    if (job->part[r] / LANES == p / LANES)
        to[job->part[r] - p] -= HEAD_START * centres->matrix->norm[r];
    for (int i = 0; i < LANES; i++) {
        const double worse = to[i] < best ? best : to[i];
        second = worse < second ? worse : second;
        nearest = to[i] < best ? p + i : nearest;
        best = to[i] < best ? to[i] : best;
    }
    job->choices.nearest[r] = nearest;
    job->choices.distance[r] = best;
    job->choices.second[r] = second;
}

/* Block by block, so that the chunk's rows and one block share the cache. */
static bool assign_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const struct assignment *job = context;
    const struct sparse_lines *rows = &job->centres->matrix->rows;
    const int32_t first = rows->chunk[chunk], end = rows->chunk[chunk + 1];
    for (int32_t r = first; r < end; r++)
        job->choices.distance[r] = job->choices.second[r] = INFINITY;
    for (int32_t p = 0; p < job->centres->parts; p += LANES) {
        if (search_expired(job->search)) return false;
        for (int32_t r = first; r < end; r++) offer_block(job, r, p);
    }
    return true;
}

bool centres_assign(const struct centres *centres, const int32_t *part, const struct search *search,
                    struct choices choices) {
    struct assignment job = {centres, part, search, choices};
    return parallel_for(search->threads, centres->matrix->rows.chunks, assign_chunk, &job);
}

/* For each seed, LANES rows are drawn with odds by their squared distance to the seeds so far, and
 * the one that leaves the least in sum is taken. One pass over the matrix tries them all. */
#include "core/kmeans/seeding.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"

struct seeding {
    const struct sparse_rows *rows;
    const double *distance;
    int32_t drawn[LANES];
    double *block, norm[LANES]; /* the drawn rows as centres */
    double (*tried)[LANES];     /* by row: its distance if that one is taken */
    double (*left)[LANES];      /* by chunk: the sum of those */
    double *running;            /* by row: the sum of the distances up to it */
};

static bool try_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const struct seeding *seeding = context;
    const struct sparse_rows *rows = seeding->rows;
    double left[LANES] = {0};
    for (int32_t r = rows->chunk[chunk]; r < rows->chunk[chunk + 1]; r++) {
        double *tried = seeding->tried[r];
        block_distances(rows, r, seeding->block, seeding->norm, tried);
        for (int i = 0; i < LANES; i++) {
            if (tried[i] > seeding->distance[r]) tried[i] = seeding->distance[r];
            if (tried[i] < 0) tried[i] = 0;
            left[i] += tried[i];
        }
    }
    for (int i = 0; i < LANES; i++) seeding->left[chunk][i] = left[i];
    return true;
}

/* Writes the drawn rows into the block, or with a factor of 0 wipes them from it. */
static void set_block(struct seeding *seeding, double factor) {
    const struct sparse_rows *rows = seeding->rows;
    for (int i = 0; i < LANES; i++) {
        const int32_t r = seeding->drawn[i];
        seeding->norm[i] = rows->norm[r];
        for (size_t e = rows->start[r]; e < rows->start[r + 1]; e++)
            seeding->block[centre_at(rows, i, rows->column[e])] = factor * rows->value[e];
    }
}

static int best_lane(struct seeding *seeding, int threads) {
    set_block(seeding, 1);
    parallel_for(threads, seeding->rows->chunks, try_chunk, seeding);
    set_block(seeding, 0);
    double left[LANES] = {0};
    int best = 0;
    for (int i = 0; i < LANES; i++) {
        for (int32_t c = 0; c < seeding->rows->chunks; c++) left[i] += seeding->left[c][i];
        if (left[i] < left[best]) best = i;
    }
    return best;
}

static int32_t draw_row(const double *running, int32_t count, struct rng *rng) {
    const double mark = rng_unit(rng) * running[count - 1];
    int32_t low = 0, high = count - 1;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (running[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void choose_seeds(struct seeding *seeding, int32_t parts, const struct search *search,
                         struct rng *rng, int32_t *part, double *distance) {
    const int32_t n = seeding->rows->count, first = rng_below(rng, n);
    for (int32_t r = 0; r < n; r++) distance[r] = INFINITY;
    for (int i = 0; i < LANES; i++) seeding->drawn[i] = first;
    for (int32_t p = 0; p < parts; p++) {
        const int lane = best_lane(seeding, search->threads);
        double sum = 0;
        for (int32_t r = 0; r < n; r++) {
            if (seeding->tried[r][lane] < distance[r]) part[r] = p;
            seeding->running[r] = sum += distance[r] = seeding->tried[r][lane];
        }
        if (sum == 0 || search_expired(search)) return;
        for (int i = 0; i < LANES; i++) seeding->drawn[i] = draw_row(seeding->running, n, rng);
    }
}

bool kmeans_seed(const struct sparse_rows *rows, int32_t parts, const struct search *search,
                 struct rng *rng, int32_t *part, double *distance) {
    void *memory;
    struct seeding seeding = {.rows = rows,
                              .distance = distance,
                              .block = blocks_new(rows, 1, &memory),
                              .tried = array_new(rows->count, sizeof *seeding.tried),
                              .left = array_new(rows->chunks, sizeof *seeding.left),
                              .running = array_new(rows->count, sizeof *seeding.running)};
    const bool ok = seeding.block && seeding.tried && seeding.left && seeding.running;
    if (ok) choose_seeds(&seeding, parts, search, rng, part, distance);
    free(memory);
    free(seeding.tried);
    free(seeding.left);
    free(seeding.running);
    return ok;
}

/* For each seed, LANES rows are drawn with odds by their squared distance to the seeds so far, and
 * the one that leaves the least in sum is taken. Far rows are likely to lie in groups that have no
 * seed yet, and the choice among them passes over outliers. One pass tries all of them. */
#include "core/kmeans/seeding.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"

struct seeding {
    const struct sparse_lines *rows;
    struct device_job *device;
    const struct search *search;
    struct choices choices;
    int32_t drawn[LANES];
    struct centres candidates; /* the drawn rows */
    bool *used;                /* by column: whether any of them has an entry there */
    double (*tried)[LANES];    /* by row: its distance if that one is taken */
    double (*left)[LANES];     /* by chunk: the sum of those */
    double *running;           /* by row: the sum of the distances up to it */
};

/* A device has left the products in `tried`. */
static bool try_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const struct seeding *seeding = context;
    const bool *used = seeding->used;
    const int32_t columns = seeding->candidates.matrix->columns.count;
    double left[LANES] = {0};
    for (int32_t r = seeding->rows->chunk[chunk]; r < seeding->rows->chunk[chunk + 1]; r++) {
        double *tried = seeding->tried[r];
        const double so_far = seeding->choices.distance[r];
        if (!seeding->device)
            sparse_block_products(seeding->rows, r, seeding->candidates.blocks, used, columns,
                                  tried);
        for (int i = 0; i < LANES; i++) {
            tried[i] = centre_distance(&seeding->candidates, r, i, tried[i]);
            if (tried[i] > so_far) tried[i] = so_far;
            if (tried[i] < 0) tried[i] = 0;
            left[i] += tried[i];
        }
    }
    for (int i = 0; i < LANES; i++) seeding->left[chunk][i] = left[i];
    return true;
}

/* Makes the drawn rows the candidates, or turns those back into zeros. */
static void set_candidates(struct seeding *seeding, bool present) {
    const struct sparse_lines *rows = seeding->rows;
    struct centres *candidates = &seeding->candidates;
    for (int i = 0; i < LANES; i++) {
        const int32_t r = seeding->drawn[i];
        candidates->norm[i] = candidates->matrix->norm[r];
        for (size_t e = rows->start[r]; e < rows->start[r + 1]; e++) {
            const int32_t column = rows->index[e];
            candidates->blocks[centre_at(candidates, i, column)] = present ? rows->value[e] : 0;
            seeding->used[column] = present;
        }
    }
}

/* Returns the lane of the best candidate, or -1. */
static int best_lane(struct seeding *seeding, struct error *err) {
    set_candidates(seeding, true);
    if (seeding->device &&
        device_products(seeding->device, seeding->candidates.blocks, seeding->tried, err) < 0)
        return -1;
    parallel_for(seeding->search->threads, seeding->rows->chunks, try_chunk, seeding);
    set_candidates(seeding, false);
    double left[LANES] = {0};
    int best = 0;
    for (int i = 0; i < LANES; i++) {
        for (int32_t c = 0; c < seeding->rows->chunks; c++) left[i] += seeding->left[c][i];
        if (left[i] < left[best]) best = i;
    }
    return best;
}

/* Makes the candidate in `lane` seed p. Returns the sum of the distances. */
static double take_seed(struct seeding *seeding, int lane, int32_t p) {
    const struct choices choices = seeding->choices;
    double sum = 0;
    for (int32_t r = 0; r < seeding->rows->count; r++) {
        if (seeding->tried[r][lane] < choices.distance[r]) choices.nearest[r] = p;
        choices.distance[r] = seeding->tried[r][lane];
        sum += choices.distance[r];
        seeding->running[r] = sum;
    }
    return sum;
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

static int choose_seeds(struct seeding *seeding, int32_t parts, struct rng *rng,
                        struct error *err) {
    const int32_t n = seeding->rows->count, first = rng_below(rng, n);
    for (int32_t r = 0; r < n; r++) seeding->choices.distance[r] = INFINITY;
    for (int i = 0; i < LANES; i++) seeding->drawn[i] = first;
    for (int32_t p = 0; p < parts; p++) {
        const int lane = best_lane(seeding, err);
        if (lane < 0) return -1;
        if (take_seed(seeding, lane, p) == 0 || search_expired(seeding->search)) break;
        for (int i = 0; i < LANES; i++) seeding->drawn[i] = draw_row(seeding->running, n, rng);
    }
    return 0;
}

int kmeans_seed(const struct sparse_matrix *matrix, struct device_job *device, int32_t parts,
                const struct search *search, struct rng *rng, struct choices choices,
                struct error *err) {
    const struct sparse_lines *rows = &matrix->rows;
    struct seeding seeding = {.rows = rows,
                              .device = device,
                              .search = search,
                              .choices = choices,
                              .used = array_new(matrix->columns.count, sizeof *seeding.used),
                              .tried = array_new(rows->count, sizeof *seeding.tried),
                              .left = array_new(rows->chunks, sizeof *seeding.left),
                              .running = array_new(rows->count, sizeof *seeding.running)};
    const bool ok = centres_new(matrix, LANES, &seeding.candidates) && seeding.used &&
                    seeding.tried && seeding.left && seeding.running;
    const int rc = ok ? choose_seeds(&seeding, parts, rng, err) : error_memory(err);
    centres_free(&seeding.candidates);
    free(seeding.used);
    free(seeding.tried);
    free(seeding.left);
    free(seeding.running);
    return rc;
}

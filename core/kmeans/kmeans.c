/* Lloyd's k-means on sparse rows. A step gives each row to its nearest centre, and moves each
 * centre to the mean of its rows. Neither can raise the inertia, so the steps settle in a local
 * optimum; of several runs the best is kept. A step costs O(k x (non-zeros + columns)). */
#include <math.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/kmeans/means.h"
#include "core/kmeans/seeding.h"
#include "core/kmeans/sizes.h"
#include "core/partition/methods.h"

/* A run has converged when at most one row in so many changes its cluster. */
enum { SETTLED = 2000 };

/* Bounds on the sizes keep rows moving for ever. Such a run has converged when a step adds less
 * than `tolerance` to what the clusters save of the inertia of one cluster. Waiting for a step that
 * adds nothing would take more steps the more rows there are. */
static const struct {
    int runs, steps;
    double tolerance;
} efforts[] = {[EFFORT_FAST] = {1, 50, 1e-2},
               [EFFORT_DEFAULT] = {3, 100, 3e-3},
               [EFFORT_STRONG] = {10, 300, 1e-4}};

struct kmeans {
    const struct partition_problem *problem;
    struct sparse_matrix matrix;
    struct load_bounds bounds;
    bool bounded;
    double base;               /* the weight of the centre, were all rows in one cluster */
    struct centres centres;    /* with a device, only the norms are kept up unless `bounded` */
    struct device_job *device; /* or NULL */
    struct labels labels;
    struct choices choices; /* after a step, `nearest` has the labels from before it */
};

static void count_sizes(struct labels labels, int32_t rows, int32_t parts) {
    memset(labels.size, 0, parts * sizeof *labels.size);
    for (int32_t r = 0; r < rows; r++) labels.size[labels.part[r]]++;
}

/* Swaps the labels with the choices. Returns how many differ. */
static int32_t swap_labels(struct kmeans *kmeans) {
    int32_t *before = kmeans->labels.part, *after = kmeans->choices.nearest, moved = 0;
    for (int32_t r = 0; r < kmeans->matrix.rows.count; r++) moved += before[r] != after[r];
    kmeans->labels.part = after;
    kmeans->choices.nearest = before;
    return moved;
}

/* The two halves of a step return 1, or 0 if the time ran out, or -1. */
static int update(struct kmeans *kmeans, struct error *err) {
    const struct search *search = &kmeans->problem->search;
    if ((!kmeans->device || kmeans->bounded) &&
        !centres_update(&kmeans->centres, kmeans->labels, search->threads))
        return error_memory(err);
    if (!kmeans->device) return 1;
    return device_update(kmeans->device, kmeans->labels, search, kmeans->centres.norm, err);
}

static int assign(struct kmeans *kmeans, struct error *err) {
    const struct search *search = &kmeans->problem->search;
    if (kmeans->device) return device_assign(kmeans->device, search, kmeans->choices, err);
    return centres_assign(&kmeans->centres, kmeans->labels.part, search, kmeans->choices);
}

/* Makes the choices the labels, as far as the sizes allow. Returns how many rows moved, or -1. */
static int32_t adopt(struct kmeans *kmeans, bool bounded, struct error *err) {
    const struct partition_problem *problem = kmeans->problem;
    const bool ok = bounded ? sizes_keep_bounds(&kmeans->centres, &kmeans->bounds, &problem->search,
                                                kmeans->choices, kmeans->labels.size)
                            : sizes_fill_empty(kmeans->matrix.rows.count, problem->parts,
                                               kmeans->choices, kmeans->labels.size);
    return ok ? swap_labels(kmeans) : error_memory(err);
}

/* The inertia is the rows' summed squared lengths less the centres' weight: their squared lengths
 * times their sizes. So what the clusters save can be had without a pass over the rows. */
static double saving(const struct kmeans *kmeans) {
    double weight = 0;
    for (int32_t p = 0; p < kmeans->problem->parts; p++)
        weight += kmeans->labels.size[p] * kmeans->centres.norm[p];
    return weight - kmeans->base;
}

static double weight_of_one_centre(const struct sparse_matrix *matrix) {
    const struct sparse_lines *columns = &matrix->columns;
    double weight = 0;
    for (int32_t c = 0; c < columns->count; c++) {
        double sum = 0;
        for (size_t e = columns->start[c]; e < columns->start[c + 1]; e++) sum += columns->value[e];
        weight += sum / matrix->rows.count * sum;
    }
    return weight;
}

/* The time ran out before the first step. Rows stay with their seeds where the bounds let them. */
static int bound_hastily(struct kmeans *kmeans, struct error *err) {
    for (int32_t r = 0; r < kmeans->matrix.rows.count; r++) {
        kmeans->choices.nearest[r] = kmeans->labels.part[r];
        kmeans->choices.distance[r] = kmeans->choices.second[r] = 0;
    }
    return adopt(kmeans, true, err) < 0 ? -1 : 0;
}

/* Takes steps from the seeds' clusters, and counts them in *run. Within bounds a step may raise the
 * inertia, and is then taken back. */
static int take_steps(struct kmeans *kmeans, int index, struct partition *run, struct error *err) {
    const struct search *search = &kmeans->problem->search;
    const int runs = efforts[search->effort].runs, steps = efforts[search->effort].steps;
    const double tolerance = efforts[search->effort].tolerance;
    double saved = -INFINITY;
    while (!run->converged && run->steps < steps) {
        search_progress(search, "k-means", (index + (double)run->steps / steps) / runs);
        int done = update(kmeans, err);
        if (done > 0 && kmeans->bounded && run->steps > 0) {
            const double before = saved;
            saved = saving(kmeans);
            if (saved < before) swap_labels(kmeans);
            run->converged = saved - before <= tolerance * saved;
            if (run->converged) break;
        }
        if (done > 0) done = assign(kmeans, err);
        if (done < 0) return -1;
        if (done == 0) break;
        const int32_t moved = adopt(kmeans, kmeans->bounded, err);
        if (moved < 0) return -1;
        run->steps++;
        run->converged = moved <= kmeans->matrix.rows.count / SETTLED;
    }
    return kmeans->bounded && run->steps == 0 ? bound_hastily(kmeans, err) : 0;
}

static int run_once(struct kmeans *kmeans, int index, struct partition *best, struct error *err) {
    const struct partition_problem *problem = kmeans->problem;
    const int32_t rows = kmeans->matrix.rows.count;
    struct rng rng = rng_stream(problem->search.seed, index);
    struct partition run = {0};
    if (kmeans_seed(&kmeans->matrix, kmeans->device, problem->parts, &problem->search, &rng,
                    kmeans->choices, err) < 0 ||
        adopt(kmeans, false, err) < 0 || take_steps(kmeans, index, &run, err) < 0)
        return -1;
    count_sizes(kmeans->labels, rows, problem->parts);
    if (!means_inertia(&kmeans->matrix, kmeans->labels, problem->parts, problem->search.threads,
                       &run.inertia))
        return error_memory(err);
    if (run.inertia >= best->inertia) return 0;
    run.part = best->part;
    for (int32_t r = 0; r < rows; r++)
        run.part[row_in_input(&kmeans->matrix, r)] = kmeans->labels.part[r];
    *best = run;
    return 0;
}

static int prepare(struct kmeans *kmeans, struct error *err) {
    const struct partition_problem *problem = kmeans->problem;
    const int32_t rows = problem->graph->n;
    if (sparse_matrix_build(problem->rows, rows, &kmeans->matrix, err) < 0) return -1;
    if (kmeans->bounded) {
        if (load_bounds_build(problem, &kmeans->bounds, err) < 0) return -1;
        kmeans->base = weight_of_one_centre(&kmeans->matrix);
    }
    struct labels *labels = &kmeans->labels;
    struct choices *choices = &kmeans->choices;
    labels->part = array_new(rows, sizeof *labels->part);
    labels->size = array_new(problem->parts, sizeof *labels->size);
    choices->nearest = array_new(rows, sizeof *choices->nearest);
    choices->distance = array_new(rows, sizeof *choices->distance);
    choices->second = array_new(rows, sizeof *choices->second);
    if (!labels->part || !labels->size || !choices->nearest || !choices->distance ||
        !choices->second || !centres_new(&kmeans->matrix, problem->parts, &kmeans->centres))
        return error_memory(err);
    if (!problem->device) return 0;
    return device_load(problem->device, &kmeans->matrix, problem->parts, &kmeans->device, err);
}

static int find_centres(const struct kmeans *kmeans, struct partition *result, struct error *err) {
    const struct sparse_matrix *matrix = &kmeans->matrix;
    const int32_t parts = kmeans->problem->parts;
    const struct labels labels = kmeans->labels;
    for (int32_t r = 0; r < matrix->rows.count; r++)
        labels.part[r] = result->part[row_in_input(matrix, r)];
    count_sizes(labels, matrix->rows.count, parts);
    result->centre = array_new((size_t)parts * matrix->columns.count, sizeof *result->centre);
    if (result->centre &&
        means_table(matrix, labels, parts, kmeans->problem->search.threads, result->centre))
        return 0;
    return error_memory(err);
}

int partition_kmeans(const struct partition_problem *problem, struct partition *out,
                     struct error *err) {
    const struct search *search = &problem->search;
    if ((int64_t)problem->parts * problem->rows->columns > MAX_CENTRE_VALUES)
        return error_set(err, "make fewer clusters, or drop columns that are not used",
                         "%d centres of %d columns are more than %d values", problem->parts,
                         problem->rows->columns, MAX_CENTRE_VALUES);
    struct kmeans kmeans = {.problem = problem, .bounded = isfinite(problem->imbalance)};
    int rc = prepare(&kmeans, err);
    out->inertia = INFINITY;
    for (int i = 0; rc == 0 && i < efforts[search->effort].runs; i++) {
        rc = run_once(&kmeans, i, out, err);
        if (out->inertia == 0 || search_expired(search)) break;
    }
    device_unload(kmeans.device);
    centres_free(&kmeans.centres); /* before the result's take as much again */
    if (rc == 0) rc = renumber_clusters(problem, out->part, err);
    if (rc == 0) rc = find_centres(&kmeans, out, err);
    free(kmeans.labels.part);
    free(kmeans.labels.size);
    free(kmeans.choices.nearest);
    free(kmeans.choices.distance);
    free(kmeans.choices.second);
    load_bounds_free(&kmeans.bounds);
    sparse_matrix_free(&kmeans.matrix);
    return rc;
}

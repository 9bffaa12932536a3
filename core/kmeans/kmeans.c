/* Lloyd's k-means on sparse rows. A step costs O(non-zeros x k + k x columns). */
#include <math.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/base/limits.h"
#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/kmeans/seeding.h"
#include "core/partition/load_bounds.h"
#include "core/partition/methods.h"

/* A run has converged when at most one row in SETTLED changes its cluster. */
enum { SETTLED = 2000 };

static const struct {
    int runs, steps;
} efforts[] = {[EFFORT_FAST] = {1, 50}, [EFFORT_DEFAULT] = {3, 100}, [EFFORT_STRONG] = {10, 300}};

struct kmeans {
    const struct partition_problem *problem;
    struct sparse_rows rows;
    struct load_bounds bounds;
    bool bounded;
    int32_t *part, *next;      /* by row: its cluster, and the one that this step gives it */
    double *distance, *second; /* by row: to its next centre, and to the runner-up */
    struct keyed *order;       /* all rows */
    double *blocks, *norm;     /* the centres, and their squared lengths */
    void *blocks_memory;
    double *inertia; /* by cluster */
    bool *changed;   /* by cluster: since its centre was computed */
    int32_t *size;   /* by cluster, under `next` */
    struct members members;
    bool measures; /* computing a centre computes its inertia too */
    int workers;
    double *mean; /* by worker and column; zero between uses, as `hits` is */
    int32_t *hits;
};

/* Rounding must not make rows wander among equal centres, so a row's own gets a head start. */
static bool assign_chunk(void *context, size_t chunk, int worker) {
    (void)worker;
    const struct kmeans *kmeans = context;
    const struct sparse_rows *rows = &kmeans->rows;
    const int32_t first = rows->chunk[chunk], end = rows->chunk[chunk + 1];
    for (int32_t r = first; r < end; r++) kmeans->distance[r] = kmeans->second[r] = INFINITY;
    for (int32_t p = 0; p < kmeans->problem->parts; p += LANES) {
        if (search_expired(&kmeans->problem->search)) return false;
        for (int32_t r = first; r < end; r++) {
            double to[LANES], best = kmeans->distance[r], second = kmeans->second[r];
            block_distances(rows, r, kmeans->blocks + centre_at(rows, p, 0), kmeans->norm + p, to);
            if (kmeans->part[r] / LANES == p / LANES)
                to[kmeans->part[r] - p] -= 1e-14 * rows->norm[r];
            int32_t nearest = kmeans->next[r];
            for (int i = 0; i < LANES; i++) {
                const double worse = to[i] < best ? best : to[i];
                second = worse < second ? worse : second;
                nearest = to[i] < best ? p + i : nearest;
                best = to[i] < best ? to[i] : best;
            }
            kmeans->next[r] = nearest;
            kmeans->distance[r] = best;
            kmeans->second[r] = second;
        }
    }
    return true;
}

/* The rows farthest from their centres start the clusters that are empty. */
static void reseed_empty(struct kmeans *kmeans) {
    const int32_t n = kmeans->rows.count, parts = kmeans->problem->parts;
    int32_t used = 0;
    memset(kmeans->size, 0, parts * sizeof *kmeans->size);
    for (int32_t r = 0; r < n; r++) used += kmeans->size[kmeans->next[r]]++ == 0;
    if (used == parts) return;
    for (int32_t r = 0; r < n; r++) kmeans->order[r] = (struct keyed){kmeans->distance[r], r};
    keyed_sort(kmeans->order, n);
    for (int32_t p = 0, i = 0; p < parts; p++)
        while (kmeans->size[p] == 0) {
            const int32_t r = kmeans->order[i++].id;
            if (kmeans->size[kmeans->next[r]] < 2) continue;
            kmeans->size[kmeans->next[r]]--;
            kmeans->size[kmeans->next[r] = p]++;
        }
}

/* `spare` counts the rows that are not needed to bring every cluster up to its least size. */
static bool has_room(const struct kmeans *kmeans, int32_t p, int64_t spare) {
    return kmeans->size[p] < (spare > 0 ? kmeans->bounds.most : kmeans->bounds.least)[p];
}

/* Once the time is up, any cluster with room will do: `*hasty` goes through them. */
static int32_t nearest_with_room(const struct kmeans *kmeans, int32_t r, int64_t spare,
                                 int32_t *hasty) {
    while (!has_room(kmeans, *hasty, spare)) ++*hasty;
    if (search_expired(&kmeans->problem->search)) return *hasty;
    struct keyed nearest = {INFINITY, *hasty};
    double to[LANES];
    for (int32_t p = 0; p < kmeans->problem->parts; p++) {
        if (p % LANES == 0)
            block_distances(&kmeans->rows, r, kmeans->blocks + centre_at(&kmeans->rows, p, 0),
                            kmeans->norm + p, to);
        if (to[p % LANES] < nearest.key && has_room(kmeans, p, spare))
            nearest = (struct keyed){to[p % LANES], p};
    }
    return nearest.id;
}

/* The rows with most to lose choose first; those whose choice is full then take the next best. */
static void keep_bounds(struct kmeans *kmeans) {
    const int32_t n = kmeans->rows.count;
    int64_t spare = n;
    for (int32_t p = 0; p < kmeans->problem->parts; p++) {
        spare -= kmeans->bounds.least[p];
        kmeans->size[p] = 0;
    }
    for (int32_t r = 0; r < n; r++)
        kmeans->order[r] = (struct keyed){kmeans->second[r] - kmeans->distance[r], r};
    keyed_sort(kmeans->order, n);
    int32_t waiting = 0, hasty = 0;
    for (int32_t i = 0; i < n; i++) {
        const int32_t p = kmeans->next[kmeans->order[i].id];
        if (has_room(kmeans, p, spare))
            spare -= kmeans->size[p]++ >= kmeans->bounds.least[p];
        else
            kmeans->order[waiting++] = kmeans->order[i];
    }
    for (int32_t i = 0; i < waiting; i++) {
        const int32_t r = kmeans->order[i].id;
        const int32_t p = kmeans->next[r] = nearest_with_room(kmeans, r, spare, &hasty);
        spare -= kmeans->size[p]++ >= kmeans->bounds.least[p];
    }
}

static bool update_centre(void *context, size_t p, int worker) {
    const struct kmeans *kmeans = context;
    const struct sparse_rows *rows = &kmeans->rows;
    if (!kmeans->changed[p]) return true;
    const size_t scratch = (size_t)worker * rows->columns;
    double *mean = kmeans->mean + scratch, norm = 0;
    kmeans->inertia[p] = mean_of_rows(rows, kmeans->members.vertex + kmeans->members.first[p],
                                      members_count(&kmeans->members, (int32_t)p), mean,
                                      kmeans->measures ? kmeans->hits + scratch : NULL);
    for (int32_t c = 0; c < rows->columns; c++) {
        double *value = &kmeans->blocks[centre_at(rows, (int32_t)p, c)];
        if (*value != mean[c]) *value = mean[c]; /* pages of zeros stay untouched */
        norm += mean[c] * mean[c];
        mean[c] = 0;
    }
    kmeans->norm[p] = norm;
    kmeans->changed[p] = false;
    return true;
}

/* Makes `next` the clusters, and computes their centres: `all`, or those that changed. Returns how
 * many rows moved. */
static int32_t adopt(struct kmeans *kmeans, bool all, struct error *err) {
    const int32_t n = kmeans->rows.count, parts = kmeans->problem->parts;
    int32_t moved = 0;
    for (int32_t p = 0; p < parts; p++) kmeans->changed[p] = all;
    for (int32_t r = 0; r < n; r++) {
        if (kmeans->part[r] == kmeans->next[r]) continue;
        kmeans->changed[kmeans->part[r]] = kmeans->changed[kmeans->next[r]] = true;
        kmeans->part[r] = kmeans->next[r];
        moved++;
    }
    members_free(&kmeans->members);
    if (members_build(kmeans->part, n, parts, &kmeans->members, err) < 0) return -1;
    parallel_for(kmeans->workers, parts, update_centre, kmeans);
    return moved;
}

/* Sums the inertia of the present clusters, which are measured, into *run. */
static void keep_if_best(const struct kmeans *kmeans, struct partition *run,
                         struct partition *best) {
    run->inertia = 0;
    for (int32_t p = 0; p < kmeans->problem->parts; p++) run->inertia += kmeans->inertia[p];
    if (run->inertia >= best->inertia) return;
    memcpy(best->part, kmeans->part, kmeans->rows.count * sizeof *best->part);
    best->inertia = run->inertia;
    best->steps = run->steps;
    best->converged = run->converged;
}

/* Sets `next`, and returns false if the time ran out first: rows then stay where they can. */
static bool assign(struct kmeans *kmeans) {
    const bool done =
        parallel_for(kmeans->problem->search.threads, kmeans->rows.chunks, assign_chunk, kmeans);
    for (int32_t r = 0; !done && r < kmeans->rows.count; r++) {
        kmeans->next[r] = kmeans->part[r];
        kmeans->distance[r] = kmeans->second[r] = 0;
    }
    if (kmeans->bounded)
        keep_bounds(kmeans);
    else
        reseed_empty(kmeans);
    return done;
}

/* Within bounds a step may raise the inertia, so each is measured, and that ends the run. */
static int run_once(struct kmeans *kmeans, int index, struct partition *best, struct error *err) {
    const struct partition_problem *problem = kmeans->problem;
    struct rng rng = rng_stream(problem->search.seed, index);
    if (!kmeans_seed(&kmeans->rows, problem->parts, &problem->search, &rng, kmeans->next,
                     kmeans->distance))
        return error_memory(err);
    reseed_empty(kmeans);
    kmeans->measures = kmeans->bounded;
    if (adopt(kmeans, true, err) < 0) return -1;
    const int runs = efforts[problem->search.effort].runs;
    const int steps = efforts[problem->search.effort].steps;
    struct partition run = {.inertia = INFINITY};
    for (bool in_time = true; in_time && !run.converged && run.steps < steps;) {
        search_progress(&problem->search, "k-means", (index + (double)run.steps / steps) / runs);
        in_time = assign(kmeans);
        const int32_t moved = adopt(kmeans, false, err);
        if (moved < 0) return -1;
        run.steps += in_time;
        run.converged = in_time && moved <= kmeans->rows.count / SETTLED;
        if (!kmeans->bounded) continue;
        const double before = run.inertia;
        keep_if_best(kmeans, &run, best);
        run.converged |= in_time && run.inertia >= before;
        if (best->inertia == fmin(before, run.inertia)) best->converged = run.converged;
    }
    if (kmeans->bounded) return 0;
    kmeans->measures = true;
    if (adopt(kmeans, true, err) < 0) return -1;
    keep_if_best(kmeans, &run, best);
    return 0;
}

static bool allocate(struct kmeans *kmeans) {
    const size_t n = (size_t)kmeans->rows.count, columns = (size_t)kmeans->rows.columns;
    const size_t parts = (size_t)kmeans->problem->parts,
                 lanes = (parts + LANES - 1) / LANES * LANES;
    kmeans->part = array_new(n, sizeof *kmeans->part);
    kmeans->next = array_new(n, sizeof *kmeans->next);
    kmeans->distance = array_new(n, sizeof *kmeans->distance);
    kmeans->second = array_new(n, sizeof *kmeans->second);
    kmeans->order = array_new(n, sizeof *kmeans->order);
    kmeans->blocks = blocks_new(&kmeans->rows, lanes / LANES, &kmeans->blocks_memory);
    kmeans->norm = array_new(lanes, sizeof *kmeans->norm);
    kmeans->inertia = array_new(parts, sizeof *kmeans->inertia);
    kmeans->changed = array_new(parts, sizeof *kmeans->changed);
    kmeans->size = array_new(parts, sizeof *kmeans->size);
    kmeans->mean = array_new(kmeans->workers * columns, sizeof *kmeans->mean);
    kmeans->hits = array_new(kmeans->workers * columns, sizeof *kmeans->hits);
    for (size_t p = parts; kmeans->norm && p < lanes; p++) kmeans->norm[p] = INFINITY;
    return kmeans->part && kmeans->next && kmeans->distance && kmeans->second && kmeans->order &&
           kmeans->blocks && kmeans->norm && kmeans->inertia && kmeans->changed && kmeans->size &&
           kmeans->mean && kmeans->hits;
}

static void release(struct kmeans *kmeans) {
    void *const arrays[] = {kmeans->part,   kmeans->next,    kmeans->distance,
                            kmeans->second, kmeans->order,   kmeans->blocks_memory,
                            kmeans->norm,   kmeans->inertia, kmeans->changed,
                            kmeans->size,   kmeans->mean,    kmeans->hits};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    members_free(&kmeans->members);
    load_bounds_free(&kmeans->bounds);
}

static int find_centres(const struct sparse_rows *rows, int32_t parts, struct partition *result,
                        struct error *err) {
    struct members members;
    result->centre = array_new((size_t)parts * rows->columns, sizeof *result->centre);
    if (!result->centre) return error_memory(err);
    if (members_build(result->part, rows->count, parts, &members, err) < 0) return -1;
    for (int32_t p = 0; p < parts; p++)
        mean_of_rows(rows, members.vertex + members.first[p], members_count(&members, p),
                     result->centre + (size_t)p * rows->columns, NULL);
    members_free(&members);
    return 0;
}

int partition_kmeans(const struct partition_problem *problem, struct partition *out,
                     struct error *err) {
    const struct search *search = &problem->search;
    if ((int64_t)problem->parts * problem->rows->columns > MAX_CENTRE_VALUES)
        return error_set(err, "lower -k, or drop columns that are not used",
                         "%d centres of %d columns are more than %d values", problem->parts,
                         problem->rows->columns, MAX_CENTRE_VALUES);
    struct kmeans kmeans = {.problem = problem,
                            .bounded = isfinite(problem->imbalance),
                            .workers = search->threads < problem->parts ? search->threads
                                                                        : problem->parts};
    int rc = sparse_rows_build(problem->rows, problem->graph->n, &kmeans.rows, err);
    if (rc == 0 && kmeans.bounded) rc = load_bounds_build(problem, &kmeans.bounds, err);
    if (rc == 0 && !allocate(&kmeans)) rc = error_memory(err);
    out->inertia = INFINITY;
    for (int i = 0; rc == 0 && i < efforts[search->effort].runs; i++) {
        rc = run_once(&kmeans, i, out, err);
        if (out->inertia == 0 || search_expired(search)) break;
    }
    release(&kmeans);
    if (rc == 0) rc = renumber_clusters(problem, out->part, err);
    if (rc == 0) rc = find_centres(&kmeans.rows, problem->parts, out, err);
    sparse_rows_free(&kmeans.rows);
    return rc;
}

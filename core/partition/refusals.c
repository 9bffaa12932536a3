#include "core/partition/refusals.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/base/memory.h"
#include "core/partition/metrics.h"

enum { NOWHERE = -1 };

struct kind_text {
    char text[32];
};

/* Goes after a weight, where there are several kinds. */
static struct kind_text kind_text(const struct load_bounds *bounds, int32_t kind) {
    struct kind_text words = {""};
    if (bounds->kinds > 1)
        snprintf(words.text, sizeof words.text, " in vertex weight %d", kind + 1);
    return words;
}

static const char *load_word(const struct partition_problem *problem) {
    return problem->graph->load_count ? "weight" : "size";
}

static double fullness(const struct partition_problem *problem, const struct load_bounds *bounds,
                       int32_t p, int32_t kind, int64_t load) {
    return (double)load / ((double)bounds->total[kind] * cluster_share(problem, p));
}

static int hint_imbalance(double needed, const char *alternative, struct error *err) {
    error_hint(err, "that takes an imbalance of %.0f%%; or %s", fmax(1, ceil(100 * (needed - 1))),
               alternative);
    return -1;
}

static int check_numbers(const struct partition_problem *problem, struct error *err) {
    for (int32_t v = 0; v < problem->graph->n; v++) {
        if (problem->from && (problem->from[v] < 0 || problem->from[v] >= problem->parts))
            return error_set(err, "clusters count from 0",
                             "vertex %d starts in cluster %d, but there are %d clusters", v,
                             problem->from[v], problem->parts);
        if (problem->fixed &&
            (problem->fixed[v] < NOT_FIXED || problem->fixed[v] >= problem->parts))
            return error_set(err, "clusters count from 0, and -1 leaves a vertex free",
                             "vertex %d is fixed to cluster %d, but there are %d clusters", v,
                             problem->fixed[v], problem->parts);
    }
    return 0;
}

static int check_heaviest(const struct partition_problem *problem, const struct load_bounds *bounds,
                          int32_t kind, struct error *err) {
    const int64_t *most = bounds->most + load_bounds_at(bounds, 0, kind);
    int32_t largest = 0, heaviest = 0;
    for (int32_t p = 0; p < bounds->parts; p++)
        if (most[p] > most[largest]) largest = p;
    for (int32_t v = 0; v < problem->graph->n; v++)
        if (vertex_load(problem->graph, v, kind) > vertex_load(problem->graph, heaviest, kind))
            heaviest = v;
    const int64_t load = vertex_load(problem->graph, heaviest, kind);
    if (load <= most[largest]) return 0;
    error_fill(err, false, NULL, 0, NULL,
               "vertex %d fits in no cluster within an imbalance of %g%%: it weighs %" PRId64
               "%s, where the most allowed is %" PRId64,
               heaviest, kind_imbalance(problem, kind), load, kind_text(bounds, kind).text,
               most[largest]);
    return hint_imbalance(fullness(problem, bounds, largest, kind, load), "ask for fewer clusters",
                          err);
}

/* Sums the loads of the vertices that `part` puts somewhere. */
static void sum_loads(const struct graph *graph, const struct load_bounds *bounds,
                      const int32_t *part, int64_t *load) {
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t kind = 0; kind < bounds->kinds && part[v] != NOT_FIXED; kind++)
            load[load_bounds_at(bounds, part[v], kind)] += vertex_load(graph, v, kind);
}

static int check_fixed_loads(const struct partition_problem *problem,
                             const struct load_bounds *bounds, int64_t *load, struct error *err) {
    sum_loads(problem->graph, bounds, problem->fixed, load);
    for (int32_t kind = 0; kind < bounds->kinds; kind++)
        for (int32_t p = 0; p < bounds->parts; p++) {
            const size_t at = load_bounds_at(bounds, p, kind);
            if (load[at] <= bounds->most[at]) continue;
            error_fill(err, false, NULL, 0, NULL,
                       "the vertices fixed to cluster %d have a %s of %" PRId64
                       "%s, where the most allowed is %" PRId64,
                       p, load_word(problem), load[at], kind_text(bounds, kind).text,
                       bounds->most[at]);
            return hint_imbalance(fullness(problem, bounds, p, kind, load[at]), "fix fewer", err);
        }
    return 0;
}

/* `first` has an entry for each cluster, and gets its first fixed vertex. With `component`, all of
 * a cluster's have to lie in one. */
static int check_fixed_places(const struct partition_problem *problem, const int32_t *component,
                              int32_t *first, struct error *err) {
    int32_t unfixed = 0, unserved = problem->parts;
    for (int32_t p = 0; p < problem->parts; p++) first[p] = NOWHERE;
    for (int32_t v = 0; v < problem->graph->n; v++) {
        const int32_t p = problem->fixed[v];
        if (p == NOT_FIXED) {
            unfixed++;
        } else if (first[p] == NOWHERE) {
            first[p] = v;
            unserved--;
        } else if (component && component[first[p]] != component[v]) {
            return error_set(err, "free one of them, or allow clusters in several pieces",
                             "cluster %d cannot be connected: vertices %d and %d are fixed to it, "
                             "and no path joins them",
                             p, first[p], v);
        }
    }
    if (unfixed >= unserved) return 0;
    return error_set(err, "no cluster may be empty: fix fewer vertices, or ask for fewer clusters",
                     "%d clusters have no fixed vertex, and only %d vertices are free", unserved,
                     unfixed);
}

static int check_places(const struct partition_problem *problem, const struct load_bounds *bounds,
                        struct error *err) {
    const struct graph *graph = problem->graph;
    int32_t *component = array_new(problem->connected ? graph->n : 0, sizeof *component);
    int32_t *first = array_new(bounds->parts, sizeof *first);
    int64_t *load = array_new(load_bounds_at(bounds, 0, bounds->kinds), sizeof *load);
    int rc = component && first && load ? 0 : error_memory(err);
    const int32_t count =
        rc == 0 && problem->connected ? partition_pieces(graph, NULL, component) : 0;
    if (count > problem->parts)
        rc = error_set(err, "ask for more clusters, or allow them in several pieces",
                       "%d connected clusters cannot cover a graph of %d components",
                       problem->parts, count);
    if (rc == 0 && problem->fixed) rc = check_fixed_loads(problem, bounds, load, err);
    if (rc == 0 && problem->fixed)
        rc = check_fixed_places(problem, problem->connected ? component : NULL, first, err);
    free(component);
    free(first);
    free(load);
    return rc;
}

int refuse_contradictions(const struct partition_problem *problem, const struct load_bounds *bounds,
                          struct error *err) {
    if (check_numbers(problem, err) < 0) return -1;
    for (int32_t kind = 0; kind < bounds->kinds; kind++)
        if (check_heaviest(problem, bounds, kind, err) < 0) return -1;
    return check_places(problem, bounds, err);
}

/* The cluster and kind furthest above a bound for their share, else any that are below one. */
struct breach {
    int32_t cluster, kind;
    double fullness; /* the load over the share if it is too high, else 0 */
};

static struct breach worst_breach(const struct partition_problem *problem,
                                  const struct load_bounds *bounds, const int64_t *load) {
    struct breach worst = {.cluster = NOWHERE};
    for (int32_t kind = 0; kind < bounds->kinds; kind++)
        for (int32_t p = 0; p < bounds->parts; p++) {
            const size_t at = load_bounds_at(bounds, p, kind);
            const bool over = load[at] > bounds->most[at];
            const double full = over ? fullness(problem, bounds, p, kind, load[at]) : 0;
            if ((over || load[at] < bounds->least[at]) && full >= worst.fullness)
                worst = (struct breach){p, kind, full};
        }
    return worst;
}

static int refuse_loads(const struct partition_problem *problem, const struct load_bounds *bounds,
                        const int64_t *load, struct breach worst, struct error *err) {
    const size_t at = load_bounds_at(bounds, worst.cluster, worst.kind);
    const bool over = worst.fullness > 0;
    error_fill(
        err, false, NULL, 0, NULL,
        "found no %d %sclusters within an imbalance of %g%%: the best has one with a %s of %" PRId64
        "%s, where the %s allowed is %" PRId64,
        bounds->parts, problem->connected ? "connected " : "", kind_imbalance(problem, worst.kind),
        load_word(problem), load[at], kind_text(bounds, worst.kind).text, over ? "most" : "least",
        (over ? bounds->most : bounds->least)[at]);
    return hint_imbalance(worst.fullness,
                          problem->connected ? "allow clusters in several pieces"
                                             : "try another number of clusters",
                          err);
}

/* The loads hold, so a cluster is in pieces or empty. `first` starts as zeros. */
static int refuse_shapes(const struct partition_problem *problem, const int32_t *part,
                         int32_t *piece, int64_t *first, struct error *err) {
    partition_pieces(problem->graph, part, piece);
    for (int32_t v = 0; problem->connected && v < problem->graph->n; v++) {
        if (problem->fixed && problem->fixed[v] == NOT_FIXED) continue;
        if (!first[part[v]]) first[part[v]] = v + 1;
        const int32_t other = (int32_t)first[part[v]] - 1;
        if (piece[v] != piece[other])
            return error_set(err, "allow clusters in several pieces",
                             "found no %d connected clusters: the best has no path within cluster "
                             "%d from vertex %d to vertex %d",
                             problem->parts, part[v], other, v);
    }
    return error_set(err, "ask for fewer clusters, or fix fewer vertices",
                     "found no %d %sclusters that all have a vertex", problem->parts,
                     problem->connected ? "connected " : "");
}

int refuse_partition(const struct partition_problem *problem, const struct load_bounds *bounds,
                     const int32_t *part, struct error *err) {
    int64_t *load = array_new(load_bounds_at(bounds, 0, bounds->kinds), sizeof *load);
    int64_t *first = array_new(bounds->parts, sizeof *first);
    int32_t *piece = array_new(problem->graph->n, sizeof *piece);
    int rc = load && first && piece ? 0 : error_memory(err);
    if (rc == 0) {
        sum_loads(problem->graph, bounds, part, load);
        const struct breach worst = worst_breach(problem, bounds, load);
        rc = worst.cluster == NOWHERE ? refuse_shapes(problem, part, piece, first, err)
                                      : refuse_loads(problem, bounds, load, worst, err);
    }
    free(load);
    free(first);
    free(piece);
    return rc;
}

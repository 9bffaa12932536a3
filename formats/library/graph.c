/* The library's graphs: from a caller's arrays, which are checked as a file would be, or a file. */
#include <inttypes.h>
#include <math.h>

#include "core/base/memory.h"
#include "formats/library/handles.h"

_Static_assert(sizeof(size_t) == sizeof(int64_t) && sizeof(union weight) == sizeof(int64_t),
               "a caller's offsets and weights serve as the graph's own");

struct csr {
    int32_t n;
    const int64_t *offsets;
    const int32_t *to;
    const int64_t *weights, *loads;
};

static const char from_zero[] = "vertices and offsets count from 0, in Fortran too";

static int64_t weight_at(const struct csr *csr, int64_t e) {
    return csr->weights ? csr->weights[e] : 1;
}

static int check_count(int32_t n, struct error *err) {
    if (n >= 1 && n <= MAX_VERTICES) return 0;
    return error_usage(err, NULL, "a graph has 1 to %d vertices, not %d", MAX_VERTICES, n);
}

static int check_rows(const struct csr *csr, struct error *err) {
    if (check_count(csr->n, err) < 0) return -1;
    if (csr->offsets[0] != 0) return error_usage(err, from_zero, "the first offset is not 0");
    int64_t total_load = 0;
    for (int32_t v = 0; v < csr->n; v++) {
        if (csr->offsets[v + 1] < csr->offsets[v])
            return error_usage(err, "the offsets are 64-bit", "the offsets fall after vertex %d",
                               v);
        const int64_t load = csr->loads ? csr->loads[v] : 0;
        if (load < 0 || __builtin_add_overflow(total_load, load, &total_load))
            return error_usage(err, "vertex weights are from 0 up, and their sum is below 2^63",
                               "vertex %d cannot weigh %" PRId64, v, load);
    }
    if (csr->offsets[csr->n] > 2 * (int64_t)MAX_EDGES)
        return error_set(err, "drop the lightest traffic", "more than %d pairs", MAX_EDGES);
    if (csr->offsets[csr->n] && !csr->to) return error_usage(err, NULL, "the neighbours are NULL");
    return 0;
}

/* Tells in *tidy whether the rows are as struct graph wants them, and so can be borrowed. */
static int check_edges(const struct csr *csr, bool *tidy, struct error *err) {
    int64_t total = 0;
    *tidy = true;
    for (int32_t v = 0; v < csr->n; v++)
        for (int64_t e = csr->offsets[v]; e < csr->offsets[v + 1]; e++) {
            const int32_t to = csr->to[e];
            const int64_t weight = weight_at(csr, e);
            if (to < 0 || to >= csr->n)
                return error_usage(err, from_zero, "vertex %d has the neighbour %d, of %d vertices",
                                   v, to, csr->n);
            if (weight < 0)
                return error_usage(err, NULL, "the edge from %d to %d has a negative weight", v,
                                   to);
            const bool ascends = e == csr->offsets[v] || csr->to[e - 1] < to;
            if (!ascends || to == v || weight == 0 || __builtin_add_overflow(total, weight, &total))
                *tidy = false;
        }
    return 0;
}

static int refuse_one_way(int32_t a, int32_t b, struct error *err) {
    return error_usage(err, "for traffic with directions, use mapctl_graph_from_sends()",
                       "the edge between %d and %d is not listed alike from both ends", a, b);
}

/* Whether `other` lists each edge of `graph` from the far end, with the same weight. */
static int check_mirrored(const struct graph *graph, const struct graph *other, struct error *err) {
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t to = graph->to[e];
            const size_t first = other->start[to], count = other->start[to + 1] - first;
            const int32_t *back = bsearch(&v, other->to + first, count, sizeof v, compare_ids);
            if (!back || other->weight[back - other->to].whole != graph->weight[e].whole)
                return refuse_one_way(v, to, err);
        }
    return 0;
}

/* Nothing writes to a graph once it is built, so the casts are safe. */
static int borrow_edges(const struct csr *csr, mapctl_graph *out, struct error *err) {
    struct graph *graph = &out->input.graph;
    *graph = (struct graph){.n = csr->n,
                            .start = (size_t *)csr->offsets,
                            .to = (int32_t *)csr->to,
                            .weight = (union weight *)csr->weights};
    out->borrows_edges = true;
    out->borrows_weights = csr->weights;
    if (!csr->weights) {
        graph->weight = array_new(graph->start[graph->n], sizeof *graph->weight);
        if (!graph->weight) return error_memory(err);
        for (size_t e = 0; e < graph->start[graph->n]; e++) graph->weight[e].whole = 1;
    }
    return check_mirrored(graph, graph, err);
}

/* The graph of the edges as they are listed from their lower end, or from their higher one. */
static int build_half(const struct csr *csr, bool lower, struct graph *out, struct error *err) {
    struct entries half = {.rows = csr->n, .columns = csr->n};
    int rc = 0;
    for (int32_t v = 0; v < csr->n; v++)
        for (int64_t e = csr->offsets[v]; e < csr->offsets[v + 1] && rc == 0; e++)
            if ((v < csr->to[e]) == lower)
                rc = entries_add(&half, v, csr->to[e], (union weight){weight_at(csr, e)}, false,
                                 err);
    if (rc == 0) rc = graph_build(&half, out, err);
    entries_free(&half);
    return rc;
}

static int copy_edges(const struct csr *csr, struct graph *graph, struct error *err) {
    struct graph other = {0};
    int rc = build_half(csr, true, graph, err);
    if (rc == 0) rc = build_half(csr, false, &other, err);
    if (rc == 0) rc = check_mirrored(graph, &other, err);
    if (rc == 0) rc = check_mirrored(&other, graph, err);
    graph_free(&other);
    return rc;
}

static mapctl_graph *finish(mapctl_graph *graph, int rc, const struct error *err,
                            mapctl_error *error) {
    if (rc == 0) return graph;
    mapctl_graph_free(graph);
    return error_export(err, error);
}

mapctl_graph *mapctl_graph_from_csr(int32_t vertices, const int64_t *offsets,
                                    const int32_t *neighbours, const int64_t *edge_weights,
                                    const int64_t *vertex_weights, mapctl_error *error) {
    if (!offsets) return error_missing("the array of offsets", error);
    const struct csr csr = {vertices, offsets, neighbours, edge_weights, vertex_weights};
    struct error err = {0};
    bool tidy = false;
    mapctl_graph *graph = array_new(1, sizeof *graph);
    int rc = graph ? check_rows(&csr, &err) : error_memory(&err);
    if (rc == 0) rc = check_edges(&csr, &tidy, &err);
    if (rc == 0)
        rc = tidy ? borrow_edges(&csr, graph, &err) : copy_edges(&csr, &graph->input.graph, &err);
    if (rc == 0 && vertex_weights) {
        graph->input.graph.load = (int64_t *)vertex_weights;
        graph->input.graph.load_count = 1;
        graph->borrows_loads = true;
    }
    return finish(graph, rc, &err, error);
}

static int add_send(struct entries *sends, int32_t from, int32_t to, double bytes,
                    struct error *err) {
    if (from < 0 || from >= sends->rows || to < 0 || to >= sends->rows)
        return error_usage(err, from_zero, "a send from %d to %d, among %d ranks", from, to,
                           sends->rows);
    if (!isfinite(bytes) || bytes < 0)
        return error_usage(err, NULL, "a send from %d to %d of %g bytes", from, to, bytes);
    const bool real = bytes != floor(bytes) || bytes >= 0x1p63;
    const union weight weight =
        real ? (union weight){.real = bytes} : (union weight){(int64_t)bytes};
    return entries_add(sends, from, to, weight, real, err);
}

mapctl_graph *mapctl_graph_from_sends(int32_t ranks, int64_t sends, const int32_t *from,
                                      const int32_t *to, const double *bytes, mapctl_error *error) {
    if (sends > 0 && (!from || !to)) return error_missing("an array of ranks", error);
    struct error err = {0};
    struct entries entries = {.rows = ranks, .columns = ranks};
    mapctl_graph *graph = array_new(1, sizeof *graph);
    int rc = graph ? check_count(ranks, &err) : error_memory(&err);
    if (rc == 0 && sends < 0) rc = error_usage(&err, NULL, "a negative number of sends");
    for (int64_t i = 0; i < sends && rc == 0; i++)
        rc = add_send(&entries, from[i], to[i], bytes ? bytes[i] : 1, &err);
    if (rc == 0) rc = graph_build(&entries, &graph->input.graph, &err);
    entries_free(&entries);
    return finish(graph, rc, &err, error);
}

mapctl_graph *mapctl_graph_read(const char *path, const mapctl_options *options,
                                mapctl_error *error) {
    if (!path) return error_missing("the path", error);
    const mapctl_options asked = options ? *options : options_default();
    struct graph_request request = asked.reading;
    request.directions = true;
    request.threads = asked.search.threads;
    request.notes = &asked.notes;
    struct error err = {0};
    mapctl_graph *graph = array_new(1, sizeof *graph);
    const int rc =
        graph ? graph_read_path(path, &request, &graph->input, &err) : error_memory(&err);
    return finish(graph, rc, &err, error);
}

int32_t mapctl_graph_vertices(const mapctl_graph *graph) {
    return graph->input.graph.n;
}

void mapctl_graph_free(mapctl_graph *graph) {
    if (!graph) return;
    struct graph *arrays = &graph->input.graph;
    if (graph->borrows_edges) {
        arrays->start = NULL;
        arrays->to = NULL;
    }
    if (graph->borrows_weights) arrays->weight = NULL;
    if (graph->borrows_loads) arrays->load = NULL;
    graph_input_free(&graph->input);
    free(graph);
}

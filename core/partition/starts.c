#include "core/partition/starts.h"

#include <math.h>

#include "core/base/heap.h"
#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/partition/metrics.h"
#include "core/partition/repair.h"

/* The largest fraction that v holds of any kind of load. */
static double bulk_of(const struct graph *graph, const struct load_bounds *bounds, int32_t v) {
    double bulk = 0;
    for (int32_t kind = 0; kind < bounds->kinds; kind++)
        if (bounds->total[kind])
            bulk = fmax(bulk, (double)vertex_load(graph, v, kind) / (double)bounds->total[kind]);
    return bulk;
}

struct component {
    double bulk, room; /* of its vertices, and of the clusters that it was given */
    int32_t clusters;
};

/* The clusters go, largest first, to whichever component is most crowded. Each gets one before any
 * gets two, and none gets more than it has vertices. */
static bool assign_clusters(const struct partition_problem *problem,
                            const struct load_bounds *bounds, const struct members *components,
                            int32_t count, int32_t *owner) {
    struct component *state = array_new(count, sizeof *state);
    struct keyed *clusters = array_new(problem->parts, sizeof *clusters);
    struct heap crowded = {0};
    bool ok = state && clusters;
    for (int32_t c = 0; ok && c < count; c++) {
        for (int32_t i = components->first[c]; i < components->first[c + 1]; i++)
            state[c].bulk += bulk_of(problem->graph, bounds, components->vertex[i]);
        ok = heap_push(&crowded, (1 + state[c].bulk) * 1e100, c);
    }
    for (int32_t p = 0; ok && p < problem->parts; p++)
        clusters[p] = (struct keyed){cluster_share(problem, p), p};
    if (ok) keyed_sort(clusters, problem->parts);
    for (int32_t i = 0; ok && i < problem->parts; i++) {
        const int32_t c = owner[clusters[i].id] = heap_pop(&crowded).id;
        state[c].room += clusters[i].key;
        if (++state[c].clusters < members_count(components, c))
            heap_push(&crowded, state[c].bulk / state[c].room, c);
    }
    free(state);
    free(clusters);
    free(crowded.items);
    return ok;
}

/* Divides the given vertices among the given clusters. */
static int divide_component(struct metis_call call, const int32_t *vertices, int32_t n,
                            const int32_t *clusters, int32_t *part, struct error *err) {
    struct graph component = {0};
    int32_t *local = array_new(n, sizeof *local);
    double *share = array_new(call.parts, sizeof *share);
    int rc =
        local && share ? graph_induce(call.graph, vertices, n, &component, err) : error_memory(err);
    for (int32_t p = 0; rc == 0 && call.share && p < call.parts; p++)
        share[p] = call.share[clusters[p]];
    call.graph = &component;
    if (call.share) call.share = share;
    if (rc == 0) rc = metis_partition(&call, local, err);
    if (rc == 0 && !fill_empty_clusters(&component, call.parts, local)) rc = error_memory(err);
    for (int32_t i = 0; rc == 0 && i < n; i++) part[vertices[i]] = clusters[local[i]];
    graph_free(&component);
    free(local);
    free(share);
    return rc;
}

/* `part` comes in as partition_pieces() leaves it for the `count` components. */
static int divide_components(const struct partition_problem *problem,
                             const struct load_bounds *bounds, struct metis_call call,
                             int32_t count, int32_t *part, struct error *err) {
    const int32_t n = problem->graph->n;
    for (int32_t v = 0, next = 0; v < n; v++) part[v] = part[v] == v ? next++ : part[part[v]];
    struct members components = {0}, clusters = {0};
    int32_t *owner = array_new(problem->parts, sizeof *owner);
    int rc = owner ? members_build(part, n, count, &components, err) : error_memory(err);
    if (rc == 0 && !assign_clusters(problem, bounds, &components, count, owner))
        rc = error_memory(err);
    if (rc == 0) rc = members_build(owner, problem->parts, count, &clusters, err);
    for (int32_t c = 0; rc == 0 && c < count; c++) {
        call.parts = members_count(&clusters, c);
        rc = divide_component(call, components.vertex + components.first[c],
                              members_count(&components, c), clusters.vertex + clusters.first[c],
                              part, err);
    }
    members_free(&components);
    members_free(&clusters);
    free(owner);
    return rc;
}

int start_from_metis(const struct partition_problem *problem, const struct load_bounds *bounds,
                     const struct metis_call *call, int32_t *part, struct error *err) {
    const int32_t count = problem->connected ? partition_pieces(problem->graph, NULL, part) : 1;
    if (count > problem->parts)
        return error_set(err, "raise -k, or try without --connected",
                         "%d connected clusters cannot cover a graph of %d components",
                         problem->parts, count);
    return count > 1 ? divide_components(problem, bounds, *call, count, part, err)
                     : metis_partition(call, part, err);
}

/* The least room that p has for any kind of load, as a fraction of that kind's total. */
static double room_in(const struct load_bounds *bounds, const int64_t *load, int32_t p) {
    double room = 1;
    for (int32_t kind = 0; kind < bounds->kinds; kind++) {
        const size_t at = load_bounds_at(bounds, p, kind);
        if (bounds->total[kind])
            room = fmin(room, (double)(bounds->most[at] - load[at]) / (double)bounds->total[kind]);
    }
    return room;
}

bool start_by_packing(const struct graph *graph, const struct load_bounds *bounds, int32_t *part) {
    struct keyed *order = array_new(graph->n, sizeof *order);
    int64_t *load = array_new((size_t)bounds->kinds * bounds->parts, sizeof *load);
    struct heap roomy = {0};
    bool ok = order && load;
    for (int32_t p = 0; ok && p < bounds->parts; p++)
        ok = heap_push(&roomy, room_in(bounds, load, p), p);
    for (int32_t v = 0; ok && v < graph->n; v++)
        order[v] = (struct keyed){bulk_of(graph, bounds, v), v};
    if (ok) keyed_sort(order, graph->n);
    for (int32_t i = 0; ok && i < graph->n; i++) {
        const int32_t v = order[i].id, p = part[v] = heap_pop(&roomy).id;
        for (int32_t kind = 0; kind < bounds->kinds; kind++)
            load[load_bounds_at(bounds, p, kind)] += vertex_load(graph, v, kind);
        heap_push(&roomy, room_in(bounds, load, p), p);
    }
    free(order);
    free(load);
    free(roomy.items);
    return ok;
}

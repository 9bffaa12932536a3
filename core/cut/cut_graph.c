#include "core/cut/cut_graph.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cut/rounding.h"

enum {
    IMPORT_CHUNK = 4096, /* vertices for one task */
    AHEAD = 8, /* rows are read in a new order, so each is fetched this many turns early */
};

void cut_graph_free(struct cut_graph *graph) {
    free(graph->start);
    free(graph->to);
    free(graph->weight);
    free(graph->size);
    free(graph->fixed);
    nets_free(&graph->nets);
    *graph = (struct cut_graph){0};
}

/* Room for one arc more, which loops without branches write to and then disown. */
bool cut_graph_allocate(struct cut_graph *graph, int32_t n, size_t arcs, int32_t extra_kinds) {
    const size_t sizes = (size_t)n * (1 + extra_kinds);
    *graph = (struct cut_graph){.n = n,
                                .start = array_new((size_t)n + 1, sizeof *graph->start),
                                .to = malloc((arcs + 1) * sizeof *graph->to),
                                .weight = malloc((arcs + 1) * sizeof *graph->weight),
                                .size = array_new(sizes, sizeof *graph->size),
                                .extra_kinds = extra_kinds};
    if (graph->start && graph->to && graph->weight && graph->size) return true;
    cut_graph_free(graph);
    return false;
}

int64_t cut_graph_size(const struct cut_graph *graph) {
    int64_t size = 0;
    for (int32_t v = 0; v < graph->n; v++) size += graph->size[v];
    return size;
}

/* `number` starts as zeros and ends as each vertex's place in `order`, plus one. */
static void order_breadth_first(const struct graph *graph, int32_t *order, int32_t *number) {
    for (int32_t root = 0, done = 0, count = 0; root < graph->n; root++) {
        if (number[root]) continue;
        order[count++] = root;
        number[root] = count;
        for (; done < count && count < graph->n; done++) {
            if (done + AHEAD < count)
                __builtin_prefetch(graph->to + graph->start[order[done + AHEAD]]);
            for (size_t e = graph->start[order[done]]; e < graph->start[order[done] + 1]; e++) {
                if (number[graph->to[e]]) continue;
                order[count++] = graph->to[e];
                number[graph->to[e]] = count;
            }
        }
    }
}

struct import {
    const struct graph *graph;
    bool loaded;
    int32_t *original, *number;
    struct rounding rounding;
    struct cut_graph *out;
};

static void place_vertices(const struct import *job) {
    const struct graph *graph = job->graph;
    const struct cut_graph *out = job->out;
    order_breadth_first(graph, job->original, job->number);
    for (int32_t v = 0; v < graph->n; v++) {
        const size_t old = (size_t)job->original[v];
        out->start[v + 1] = out->start[v] + (int32_t)(graph->start[old + 1] - graph->start[old]);
        out->size[v] = job->loaded && graph->load ? graph->load[old * graph->load_count] : 1;
    }
}

/* Two steps that need nothing of each other. */
static bool prepare_import(void *context, size_t step, int worker) {
    (void)worker;
    struct import *job = context;
    if (step == 0)
        place_vertices(job);
    else
        rounding_choose(job->graph, &job->rounding);
    return true;
}

static bool import_rows(void *context, size_t chunk, int worker) {
    (void)worker;
    const struct import *job = context;
    const struct graph *graph = job->graph;
    const struct cut_graph *out = job->out;
    const int32_t first = (int32_t)chunk * IMPORT_CHUNK;
    for (int32_t v = first; v < first + IMPORT_CHUNK && v < graph->n; v++) {
        if (v + AHEAD < graph->n) {
            const size_t later = graph->start[job->original[v + AHEAD]];
            __builtin_prefetch(graph->to + later);
            __builtin_prefetch(graph->weight + later);
        }
        size_t from = graph->start[job->original[v]];
        for (int32_t e = out->start[v]; e < out->start[v + 1]; e++, from++) {
            out->to[e] = job->number[graph->to[from]] - 1;
            out->weight[e] = rounded(&job->rounding, graph_weight(graph, from));
        }
    }
    return true;
}

bool cut_graph_import(const struct graph *graph, bool loaded, int threads, int32_t *original,
                      struct cut_graph *out) {
    int32_t *number = array_new(graph->n, sizeof *number);
    const bool ok = number && cut_graph_allocate(out, graph->n, graph->start[graph->n], 0);
    if (ok) {
        struct import job = {graph, loaded, original, number, .out = out};
        parallel_for(graph->n > IMPORT_CHUNK ? threads : 1, 2, prepare_import, &job);
        parallel_for(threads, ((size_t)graph->n + IMPORT_CHUNK - 1) / IMPORT_CHUNK, import_rows,
                     &job);
    }
    free(number);
    return ok;
}

bool cut_graph_extract(const struct cut_graph *graph, const int32_t *label,
                       const struct members *members, int32_t which, struct cut_graph *out) {
    const int32_t *vertex = members->vertex + members->first[which];
    const int32_t n = members->first[which + 1] - members->first[which];
    size_t room = 0;
    for (int32_t i = 0; i < n; i++) room += graph->start[vertex[i] + 1] - graph->start[vertex[i]];
    if (!cut_graph_allocate(out, n, room, graph->extra_kinds)) return false;
    for (int32_t i = 0, arcs = 0; i < n; i++) {
        for (int32_t e = graph->start[vertex[i]], end = graph->start[vertex[i] + 1]; e < end; e++) {
            const int32_t u = graph->to[e];
            out->to[arcs] = members->local[u];
            out->weight[arcs] = graph->weight[e];
            arcs += label[u] == which;
        }
        out->start[i + 1] = arcs;
    }
    for (int32_t kind = 0; kind <= graph->extra_kinds; kind++)
        for (int32_t i = 0; i < n; i++)
            out->size[(size_t)kind * n + i] = vertex_size(graph, vertex[i], kind);
    return true;
}

static bool contract_vertices(const struct cut_graph *graph, const int32_t *label,
                              struct cut_graph *out) {
    for (int32_t kind = 0; kind <= graph->extra_kinds; kind++)
        for (int32_t v = 0; v < graph->n; v++)
            out->size[(size_t)kind * out->n + label[v]] += vertex_size(graph, v, kind);
    out->anchors = graph->anchors;
    if (!graph->fixed) return true;
    out->fixed = array_new(out->n, sizeof *out->fixed);
    if (!out->fixed) return false;
    for (int32_t c = 0; c < out->n; c++) out->fixed[c] = FREE;
    for (int32_t v = 0; v < graph->n; v++)
        if (graph->fixed[v] != FREE) out->fixed[label[v]] = graph->fixed[v];
    return true;
}

bool cut_graph_contract(const struct cut_graph *graph, const int32_t *label, int32_t labels,
                        struct cut_graph *out) {
    *out = (struct cut_graph){0};
    struct members members = {0};
    int32_t *sum = array_new(labels, sizeof *sum);
    const bool ok =
        sum && members_sort(label, graph->n, labels, &members) &&
        cut_graph_allocate(out, labels, graph->start[graph->n], graph->extra_kinds) &&
        contract_vertices(graph, label, out) &&
        (!graph->nets.start || nets_contract(&graph->nets, &members, labels, &out->nets));
    for (int32_t c = 0, arcs = 0; ok && c < labels; c++) {
        sum[c] = 1; /* so that no loop is listed */
        for (int32_t i = members.first[c]; i < members.first[c + 1]; i++) {
            const int32_t v = members.vertex[i];
            for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
                const int32_t other = label[graph->to[e]], before = sum[other];
                out->to[arcs] = other;
                arcs += before == 0;
                sum[other] = before + graph->weight[e];
            }
        }
        sum[c] = 0;
        for (int32_t e = out->start[c]; e < arcs; e++) {
            out->weight[e] = sum[out->to[e]];
            sum[out->to[e]] = 0;
        }
        out->start[c + 1] = arcs;
    }
    members_free(&members);
    free(sum);
    if (!ok) cut_graph_free(out);
    return ok;
}

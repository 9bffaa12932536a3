#include "formats/partition/export.h"

#include "core/base/memory.h"
#include "core/partition/export.h"

enum { WHOLE = -1, NAME_BYTES = 64 };

/* After a failure nothing more is written, so only the end looks at `failed`. */
struct export {
    const struct export_request *request;
    const struct file_sink *sink;
    const struct entries *input;
    struct reordering order;
    struct halo halo;
    int32_t cluster; /* whose files are being written, or WHOLE */
    /* The arcs of the next file, and their positions in the input. */
    struct entry *arcs;
    int32_t *positions;
    size_t count;
    bool failed;
    struct error *err;
};

static FILE *begin(struct export *export, const char *name, const char *suffix) {
    char full[NAME_BYTES];
    if (export->failed) return NULL;
    if (export->cluster == WHOLE)
        snprintf(full, sizeof full, "%s%s", name, suffix);
    else
        snprintf(full, sizeof full, "cluster-%d.%s%s", export->cluster, name, suffix);
    FILE *file = export->sink->begin(export->sink->context, full, export->err);
    export->failed = !file;
    return file;
}

static void put(struct export *export, const char *name, struct array array) {
    FILE *file = begin(export, name, export->request->format->suffix);
    if (!file) return;
    export->request->format->write(file, &array);
    export->failed = export->sink->finish(export->sink->context, file, export->err) < 0;
}

static void put_ids(struct export *export, const char *name, const int32_t *ids, size_t count) {
    put(export, name, (struct array){.rows = count, .ids = ids});
}

/* Names are text in either format. A NULL `vertices` stands for all, in order. */
static void put_labels(struct export *export, const int32_t *vertices, int32_t count) {
    char *const *labels = export->request->output->labels;
    FILE *file = labels ? begin(export, "labels", ".txt") : NULL;
    if (!file) return;
    for (int32_t i = 0; i < count; i++) fprintf(file, "%s\n", labels[vertices ? vertices[i] : i]);
    export->failed = export->sink->finish(export->sink->context, file, export->err) < 0;
}

static void add_arc(struct export *export, int32_t position, int32_t source, int32_t target) {
    export->positions[export->count] = position;
    export->arcs[export->count++] =
        (struct entry){source, target, export->input->items[position].value};
}

static void put_arcs(struct export *export, const char *name, const char *positions_name) {
    if (export->request->arcs) {
        put(export, name,
            (struct array){
                .rows = export->count, .arcs = export->arcs, .real_arcs = export->input->real});
        put_ids(export, positions_name, export->positions, export->count);
    }
    export->count = 0;
}

/* Adds the arcs that leave the places [first, end), with sources counted from `first`: either all,
 * or those that stay in that range, with targets counted from there too. */
static void add_range(struct export *export, int32_t first, int32_t end, bool all) {
    const struct reordering *order = &export->order;
    for (int32_t i = order->arcs.first[first]; i < order->arcs.first[end]; i++) {
        const struct entry *arc = &export->input->items[order->arcs.vertex[i]];
        const int32_t source = order->place[arc->from] - first, target = order->place[arc->to];
        if (all || (target >= first && target < end))
            add_arc(export, order->arcs.vertex[i], source, all ? target : target - first);
    }
}

static void put_halo(struct export *export, int32_t own) {
    const struct reordering *order = &export->order;
    struct halo *halo = &export->halo;
    halo_around(halo, &order->nodes, export->cluster, export->request->halo);
    put_ids(export, "halo_nodes", halo->vertex + own, halo->count - own);
    put_ids(export, "halo_hops", halo->hops + own, halo->count - own);
    for (int32_t source = 0; source < halo->count; source++) {
        const int32_t place = order->place[halo->vertex[source]];
        for (int32_t i = order->arcs.first[place]; i < order->arcs.first[place + 1]; i++) {
            const int32_t target = halo->local[export->input->items[order->arcs.vertex[i]].to];
            if (target >= (source < own ? own : 0))
                add_arc(export, order->arcs.vertex[i], source, target);
        }
    }
    put_arcs(export, "halo_edges", "halo_edge_ids");
}

static void put_cluster(struct export *export) {
    const struct members *nodes = &export->order.nodes;
    const int32_t first = nodes->first[export->cluster];
    const int32_t count = members_count(nodes, export->cluster);
    put_ids(export, "nodes", nodes->vertex + first, count);
    put_labels(export, nodes->vertex + first, count);
    add_range(export, first, first + count, export->request->output->keep_cut_edges);
    put_arcs(export, "edges", "edge_ids");
    if (export->request->halo) put_halo(export, count);
}

static void put_whole(struct export *export) {
    const struct partition_output *output = export->request->output;
    const struct graph *graph = output->problem->graph;
    const struct members *nodes = &export->order.nodes;
    const size_t parts = (size_t)output->problem->parts;
    put_ids(export, "parts", output->partition->part, graph->n);
    if (export->request->node_part)
        put_ids(export, "node_parts", export->request->node_part, export->request->nodes);
    put_ids(export, "node_perm", nodes->vertex, graph->n);
    put_ids(export, "partptr", nodes->first, parts + 1);
    put_ids(export, "counts", output->metrics->size, parts);
    put_ids(export, "displs", nodes->first, parts);
    put_labels(export, NULL, graph->n);
    add_range(export, 0, graph->n, true);
    put_arcs(export, "edges", "edge_perm");
    if (graph->load_count)
        put(export, "vertex_weights",
            (struct array){graph->n, graph->load_count, .wholes = graph->load});
    if (output->partition->centre)
        put(export, "centres",
            (struct array){parts, output->problem->rows->columns,
                           .reals = output->partition->centre});
}

int export_write(const struct export_request *request, const struct file_sink *sink,
                 struct error *err) {
    const struct partition_problem *problem = request->output->problem;
    const struct entries none = {0}, *input = request->arcs ? request->arcs : &none;
    struct export export = {request, sink, input, .cluster = WHOLE, .err = err};
    int rc = reordering_build(input, request->output->partition->part, problem->graph->n,
                              problem->parts, &export.order, err);
    if (rc == 0 && request->halo) rc = halo_open(&export.halo, input, problem->graph->n, err);
    export.arcs = array_new(input->count, sizeof *export.arcs);
    export.positions = array_new(input->count, sizeof *export.positions);
    if (rc == 0 && (!export.arcs || !export.positions)) rc = error_memory(err);
    if (rc == 0) put_whole(&export);
    while (rc == 0 && !export.failed && ++export.cluster < problem->parts) put_cluster(&export);
    reordering_free(&export.order);
    halo_free(&export.halo);
    free(export.arcs);
    free(export.positions);
    return export.failed ? -1 : rc;
}

#include "formats/graph/formats.h"

#include <string.h>

#include "core/base/memory.h"
#include "formats/graph/npy.h"
#include "formats/graph/ompi.h"
#include "formats/recording/reports.h"

/* Each is defined in the file of its name. */
extern const struct graph_format metis_format, matrix_format, edgelist_format, mtx_format,
    scotch_format, npz_format, dimacs_format, dot_format, clusters_format, mesh_format, gmsh_format,
    pytorch_format;

/* clang-format off */
static const struct graph_format *const formats[] = {
    &metis_format,
    &matrix_format,
    &edgelist_format,
    &mtx_format,
    &scotch_format,
    &npy_format,
    &npz_format,
    &dimacs_format,
    &dot_format,
    &ompi_format,
    &reports_format,
    &pytorch_format,
    &clusters_format,
    &mesh_format,
    &gmsh_format,
};
/* clang-format on */

const struct graph_format *graph_reader_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if ((formats[i]->read || formats[i]->read_path) && index-- == 0) return formats[i];
    return NULL;
}

const struct graph_format *graph_writer_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->write && index-- == 0) return formats[i];
    return NULL;
}

static bool take_suffix(struct span *name, const char *suffix) {
    const size_t length = strlen(suffix);
    if (span_length(*name) < length) return false;
    if (!span_is((struct span){name->end - length, name->end}, suffix)) return false;
    name->end -= length;
    return true;
}

const struct graph_format *graph_format_of_path(const char *path) {
    struct span name = span_of(path);
    take_suffix(&name, ".gz");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->suffix && take_suffix(&name, formats[i]->suffix)) return formats[i];
    return NULL;
}

static struct graph_row stored_row(const void *context, int32_t v) {
    const struct graph *graph = context;
    const size_t first = graph->start[v];
    return (struct graph_row){graph->start[v + 1] - first, graph->to + first, graph->weight + first,
                              graph->load ? graph->load + (size_t)v * graph->load_count : NULL};
}

struct graph_rows graph_rows_of(const struct graph *graph, const struct notes *notes) {
    return (struct graph_rows){.n = graph->n,
                               .load_count = graph->load_count,
                               .real = graph->real,
                               .row = stored_row,
                               .context = graph,
                               .notes = notes};
}

/* Reading a graph: the steps before and after a format's own reader. */
#include <ctype.h>
#include <dirent.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/memory.h"
#include "core/network/directions.h"
#include "formats/graph/adjacency.h"
#include "formats/graph/detect.h"
#include "formats/mesh/mesh.h"
#include "formats/table/labels.h"

void graph_input_free(struct graph_input *input) {
    graph_free(&input->graph);
    entries_free(&input->entries);
    free(input->labels);
    free(input->cluster);
    if (input->mesh) mesh_free(input->mesh);
    free(input->mesh);
    recorded_free(&input->recorded);
    *input = (struct graph_input){0};
}

void input_describe(struct graph_input *input, const char *format, ...) {
    char *at = strchr(input->details, '\0');
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(at, sizeof input->details - (size_t)(at - input->details), format, arguments);
    va_end(arguments);
    for (; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = '?';
}

static bool is_traffic(const struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        if (weight_value(entries->items[i].value, entries->real) < 0) return false;
    return entries->rows == entries->columns;
}

/* Silent ranks have a load of 1. */
static int grow_graph(struct graph *graph, int32_t n, struct error *err) {
    const size_t loads = (size_t)graph->load_count;
    size_t start_room = 0, load_room = 0;
    if (!array_reserve(&graph->start, &start_room, (size_t)n + 1, sizeof *graph->start) ||
        !array_reserve(&graph->load, &load_room, n * loads, sizeof *graph->load))
        return error_memory(err);
    for (size_t i = graph->n * loads; i < n * loads; i++) graph->load[i] = 1;
    for (; graph->n < n; graph->n++) graph->start[graph->n + 1] = graph->start[graph->n];
    return 0;
}

static int add_silent_ranks(struct graph_input *input, const char *path, int32_t ranks,
                            struct error *err) {
    const int32_t n = input->graph.start ? input->graph.n : input->entries.rows;
    if (ranks == n) return 0;
    if (ranks < n)
        return error_at(err, path, 0, "--ranks only adds ranks; --relabel closes gaps between ids",
                        "the input has %d ranks, more than --ranks %d", n, ranks);
    if (input->cluster)
        return error_at(err, path, 0, "give --ranks to partition instead",
                        "--ranks cannot add to a clusters stream");
    if (input->mesh)
        return error_at(err, path, 0, "leave out --ranks", "--ranks cannot add to a mesh");
    if (input->labels) {
        char **labels = labels_pack(input->labels, n, ranks);
        if (!labels) return error_memory(err);
        free(input->labels);
        input->labels = labels;
    }
    if (input->entries.columns == n) input->entries.columns = ranks;
    input->entries.rows = ranks;
    return input->graph.start ? grow_graph(&input->graph, ranks, err) : 0;
}

static int complete(struct graph_input *input, const char *path,
                    const struct graph_request *request, struct error *err) {
    struct graph *graph = &input->graph;
    struct entries *entries = &input->entries;
    if (!graph->start && !request->any_matrix) {
        if (entries->columns > entries->rows) entries->rows = entries->columns;
        entries->columns = entries->rows;
    }
    if (request->ranks && add_silent_ranks(input, path, request->ranks, err) < 0) return -1;
    if (!graph->start && entries->rows == 0)
        return error_at(err, path, 0, "for ranks without any traffic, give --ranks",
                        "the input has no ranks");
    if (!graph->start && is_traffic(entries) && graph_build(entries, graph, err) < 0) return -1;
    if (graph->start && request->unweighted) {
        for (size_t e = 0; e < graph->start[graph->n]; e++) graph->weight[e].whole = 1;
        graph->real = false;
    }
    if (!graph->start || request->unweighted) recorded_free(&input->recorded);
    if (recorded_attach(&input->recorded, graph, path, request->notes, err) < 0) return -1;
    if (request->directions && !request->unweighted && graph->start &&
        graph_add_directions(entries, graph, err) < 0)
        return -1;
    if (!request->entries)
        entries_free(entries);
    else if (graph->start && !entries->items)
        return entries_of_rows(graph, entries, err);
    return 0;
}

/* `in` is NULL for a format of several files. */
static int read_as(const struct graph_format *format, const char *path, struct lines *in,
                   const struct graph_request *request, struct graph_input *input,
                   struct error *err) {
    if ((request->columns || (request->weight && format->read)) && !format->has_columns) {
        graph_input_free(input);
        return error_at(err, path, 0,
                        request->columns ? "leave out --columns" : "leave out --weight",
                        "the %s format has no columns to choose from", format->name);
    }
    int rc = format->read ? format->read(in, request, input, err)
                          : format->read_path(path, request, input, err);
    if (rc == 0 && request->common_nodes && !input->mesh)
        rc = error_at(err, path, 0, "leave out --common-nodes", "the input is no mesh");
    if (rc == 0) rc = complete(input, path, request, err);
    if (rc == 0 && in && in->unfinished)
        note(request->notes,
             "%s:%ld: no line ending; if the input was cut short, traffic is missing", path,
             in->line);
    input->format = format;
    if (rc < 0) graph_input_free(input);
    return rc;
}

int graph_read(struct lines *in, const struct graph_request *request, struct graph_input *input,
               struct error *err) {
    *input = (struct graph_input){0};
    bool guessed = false;
    const struct graph_format *format = NULL;
    if (recorded_read(in, &input->recorded, err) == 0)
        format = request->format ? request->format : graph_detect(in, request, &guessed, err);
    if (!format) {
        graph_input_free(input);
        return -1;
    }
    char opening[OPENING_BYTES];
    const size_t kept = lines_copy_unread(in, opening, sizeof opening);
    if (read_as(format, in->path, in, request, input, err) == 0) return 0;
    if (!guessed && err->file[0])
        graph_name_other_format((struct span){opening, opening + kept}, in->path, format, request,
                                err);
    if (guessed && err->file[0]) {
        const size_t used = strlen(err->hint);
        snprintf(err->hint + used, sizeof err->hint - used,
                 " (read as %s; --input-format names another format)", format->name);
    }
    return -1;
}

static bool owns_folder(const struct graph_format *format, const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    const struct dirent *file;
    while ((file = readdir(folder)) && !format->owns_file(file->d_name)) continue;
    closedir(folder);
    return file != NULL;
}

/* The first format that owns a file in it. Failing that, the first says what is missing. */
static const struct graph_format *format_of_folder(const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) return NULL;
    const struct graph_format *format, *first = NULL;
    for (size_t i = 0; (format = graph_reader_at(i)); i++) {
        if (!format->read_path) continue;
        if (owns_folder(format, path)) return format;
        if (!first) first = format;
    }
    return first;
}

int graph_read_path(const char *path, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    *input = (struct graph_input){0};
    const struct graph_format *format = request->format ? request->format : format_of_folder(path);
    if (format && !format->read)
        return read_as(format, path ? path : "-", NULL, request, input, err);
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = graph_read(&in, request, input, err);
    lines_close(&in);
    return rc;
}

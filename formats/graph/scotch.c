/* Scotch source graphs: a stream of numbers, in which line breaks mean nothing. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/adjacency.h"
#include "formats/graph/weights.h"
#include "formats/table/labels.h"

struct reader {
    struct lines *in;
    struct graph_request request;
    int64_t n, arcs, base;
    long arcs_line;
    bool labelled, weights;
    struct adjacency rows; /* with labels for neighbours, until they are resolved */
    struct names labels;
};

static int reach_word(struct lines *in, const char *what, struct error *err) {
    return span_length(span_trim(in->rest)) ? 0 : lines_need(in, "", what, err);
}

static int take(struct lines *in, const char *what, int64_t min, int64_t max, int64_t *value,
                struct error *err) {
    return reach_word(in, what, err) < 0 ? -1 : lines_integer(in, what, min, max, value, err);
}

static int take_size(struct lines *in, const char *what, int64_t least, int64_t most, int64_t *size,
                     struct error *err) {
    return reach_word(in, what, err) < 0 ? -1 : size_take(in, what, least, most, size, err);
}

static int read_header(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    int64_t version, flags;
    if (take(in, "the version", 0, 0, &version, err) < 0 ||
        take_size(in, "the number of vertices", 1, MAX_VERTICES, &reader->n, err) < 0 ||
        take_size(in, "the number of arcs", 0, 2 * (int64_t)MAX_EDGES, &reader->arcs, err) < 0)
        return -1;
    reader->arcs_line = in->line;
    if (take(in, "the base", 0, INT32_MAX - MAX_VERTICES, &reader->base, err) < 0 ||
        take(in, "the flags", 0, 111, &flags, err) < 0)
        return -1;
    reader->labelled = flags / 100;
    reader->weights = flags / 10 % 10;
    reader->rows.graph.load_count = flags % 10 != 0;
    return 0;
}

static const char *decimal(char text[static 24], int64_t value) {
    sprintf(text, "%" PRId64, value);
    return text;
}

static int read_label(struct reader *reader, struct error *err) {
    int64_t label;
    char text[24];
    if (take(reader->in, "a vertex's label", 0, INT32_MAX, &label, err) < 0) return -1;
    const int32_t number = names_add(&reader->labels, decimal(text, label), err);
    if (number < 0) return -1;
    if (number == reader->rows.graph.n) return 0;
    return lines_error(reader->in, err, "give each vertex its own", "the label %s comes twice",
                       text);
}

static int read_vertex(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    struct adjacency *rows = &reader->rows;
    if (!adjacency_reserve(rows, 1, 0)) return error_memory(err);
    if (reader->labelled && read_label(reader, err) < 0) return -1;
    if (rows->graph.load_count &&
        take(in, "a vertex's weight", 0, INT64_MAX, &rows->graph.load[rows->graph.n], err) < 0)
        return -1;
    int64_t degree, id;
    if (take(in, "a vertex's degree", 0, reader->arcs - (int64_t)rows->arcs, &degree, err) < 0)
        return -1;
    const long line = in->line;
    const int64_t first = reader->labelled ? 0 : reader->base;
    const int64_t last = reader->labelled ? INT32_MAX : first + reader->n - 1;
    while (degree--) {
        struct number weight = {{.whole = 1}, false};
        if (reader->weights && (reach_word(in, "a weight", err) < 0 ||
                                weight_take(in, &reader->request, &weight, err) < 0))
            return -1;
        if (take(in, "a neighbour", first, last, &id, err) < 0) return -1;
        if (!adjacency_reserve(rows, 1, 1)) return error_memory(err);
        adjacency_add(rows, (int32_t)(id - first), weight);
    }
    adjacency_end_row(rows, line);
    return 0;
}

static int resolve_labels(struct reader *reader, struct error *err) {
    struct graph *graph = &reader->rows.graph;
    char text[24];
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if ((graph->to[e] = names_find(&reader->labels, decimal(text, graph->to[e]))) < 0)
                return error_at(err, reader->in->path, reader->rows.line[v],
                                "in a file with labels, neighbours go by their labels",
                                "no vertex has the label %s", text);
    return 0;
}

/* Renumbers the graph, which is in the file's order, by way of its entries. */
static int order_by_label(const struct names *labels, struct graph_input *input,
                          struct error *err) {
    struct graph filed = input->graph, *graph = &input->graph;
    *graph = (struct graph){0};

    int rc = labels_sort_into(labels, true, input, err);
    if (rc == 0) rc = graph_build(&input->entries, graph, err);
    if (rc == 0 && filed.load_count) {
        graph->load_count = 1;
        graph->load = array_new(graph->n, sizeof *graph->load);
        if (!graph->load) rc = error_memory(err);
        for (int32_t v = 0; v < graph->n && rc == 0; v++)
            graph->load[v] = filed.load[names_find(labels, input->labels[v])];
    }
    graph_free(&filed);
    return rc;
}

static int read_graph(struct reader *reader, struct graph_input *input, struct error *err) {
    struct lines *in = reader->in;
    if (read_header(reader, err) < 0) return -1;

    while (reader->rows.graph.n < reader->n)
        if (read_vertex(reader, err) < 0) return -1;
    if (lines_end(in, err) < 0) return -1;
    const int more = lines_next_data(in, "", err);
    if (more < 0) return -1;
    if (more)
        return lines_error(in, err, "correct the header",
                           "more than the header's %" PRId64 " vertices", reader->n);
    reader->request.entries |= reader->labelled;
    if (reader->labelled && resolve_labels(reader, err) < 0) return -1;
    const struct adjacency_claim claim = {in->path, reader->arcs_line, reader->arcs, reader->base,
                                          reader->labels.text};
    if (adjacency_finish(&reader->rows, claim, &reader->request, input, err) < 0) return -1;
    return reader->labelled ? order_by_label(&reader->labels, input, err) : 0;
}

static int scotch_read(struct lines *in, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    struct reader reader = {.in = in, .request = *request};
    reader.request.any_matrix = false;
    const int rc = read_graph(&reader, input, err);
    adjacency_free(&reader.rows);
    names_free(&reader.labels);
    return rc;
}

/* The version 0 alone on its line, then two lines of two numbers. */
static enum likeness scotch_resembles(struct span head, const struct graph_request *request) {
    (void)request;
    struct span line, word;
    int lines = 0;
    while (lines < 3 && span_line(&head, &line)) {
        int64_t value = 0, words = 0;
        for (; span_word(&line, &word); words++)
            if (!span_integer(word, &value)) return UNLIKE;
        if (words == 0) continue;
        if (lines++ == 0 ? words != 1 || value != 0 : words != 2) return UNLIKE;
    }
    return lines == 3 ? CERTAIN : UNLIKE;
}

static void scotch_write(FILE *out, const struct graph_rows *rows) {
    const struct row_totals totals = row_totals(rows);
    const long double scale =
        weight_scale(rows, totals, rows->narrow && 2 * totals.sum > INT32_MAX);
    if (rows->load_count > 1)
        note(rows->notes, "a Scotch graph holds only the first of each vertex's %d weights",
             rows->load_count);
    fprintf(out, "0\n%d\t%zu\n0\t01%d\n", rows->n, 2 * totals.pairs, rows->load_count > 0);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        if (rows->load_count) put_integer(out, 0, row.load[0]);
        put_integer(out, rows->load_count ? '\t' : 0, (int64_t)row.count);
        for (size_t i = 0; i < row.count; i++) {
            put_integer(out, '\t', weight_scaled(row.weight[i], rows->real, scale));
            put_integer(out, ' ', row.to[i]);
        }
        fputc('\n', out);
    }
}

const struct graph_format scotch_format = {.name = "scotch",
                                           .suffix = ".grf",
                                           .resembles = scotch_resembles,
                                           .read = scotch_read,
                                           .write = scotch_write};

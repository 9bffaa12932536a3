/* The targets that read traffic. */
#include <math.h>
#include <zlib.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/array/npy.h"
#include "formats/graph/ompi.h"
#include "formats/mesh/mesh.h"
#include "tests/fuzz/targets.h"

static const struct graph_format *reader_named(const char *name) {
    const struct graph_format *format;
    for (size_t i = 0; (format = graph_reader_at(i)); i++)
        if (strcmp(format->name, name) == 0) break;
    return format;
}

static bool has_arc(const struct graph *graph, int32_t from, int32_t to, union weight weight) {
    for (size_t e = graph->start[from]; e < graph->start[from + 1]; e++)
        if (graph->to[e] == to) return graph->weight[e].whole == weight.whole;
    return false;
}

static void check_graph(const struct graph *graph) {
    assert(graph->n > 0 && graph->n <= MAX_VERTICES && graph->start[0] == 0);
    struct amount total = {0};
    for (int32_t v = 0; v < graph->n; v++) {
        assert(graph->start[v] <= graph->start[v + 1]);
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            assert(u >= 0 && u < graph->n && u != v);
            assert(e == graph->start[v] || graph->to[e - 1] < u);
            assert(graph_weight(graph, e) > 0 && isfinite(graph_weight(graph, e)));
            assert(has_arc(graph, u, v, graph->weight[e]));
            if (u > v) amount_add(&total, graph->weight[e], graph->real);
        }
    }
    assert(total.whole <= INT64_MAX && isfinite((double)total.real));
    for (size_t i = 0; i < (size_t)graph->n * graph->load_count; i++) assert(graph->load[i] >= 0);
}

static void check_entries(const struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry entry = entries->items[i];
        assert(entry.from >= 0 && entry.from < entries->rows);
        assert(entry.to >= 0 && entry.to < entries->columns);
        assert(isfinite(weight_value(entry.value, entries->real)));
    }
}

/* Every format that can be written must give the same pairs back; some round real weights. */
static void check_rewritten(const struct graph *graph, const struct graph_format *format) {
    struct echo echo;
    echo_open(&echo);
    const struct graph_rows rows = graph_rows_of(graph, NULL);
    format->write(echo.out, &rows);
    struct lines in = echo_lines(&echo);
    struct graph_input again;
    struct error err;
    const struct graph_request request = {.format = format, .ranks = graph->n};
    assert(graph_read(&in, &request, &again, &err) == 0);
    assert(memcmp(again.graph.start, graph->start, (graph->n + 1) * sizeof *graph->start) == 0);
    for (size_t e = 0; e < graph->start[graph->n]; e++) {
        assert(again.graph.to[e] == graph->to[e]);
        assert(graph->real || again.graph.weight[e].whole == graph->weight[e].whole);
    }
    graph_input_free(&again);
    lines_close(&in);
}

/* Each node goes to a cluster of one of its elements. */
static void check_mesh(const struct mesh *mesh) {
    enum { PARTS = 3 };
    struct error err;
    int32_t *part = array_new(mesh->elements, sizeof *part);
    unsigned *touches = array_new(mesh->nodes, sizeof *touches);
    assert(part && touches);
    for (int32_t e = 0; e < mesh->elements; e++) {
        part[e] = e % PARTS;
        for (size_t i = mesh->start[e]; i < mesh->start[e + 1]; i++)
            touches[mesh->node[i]] |= 1U << part[e];
    }
    int32_t *node_part = mesh_node_parts(mesh, part, PARTS, NULL, &err);
    for (int32_t v = 0; v < mesh->nodes; v++)
        assert(touches[v] ? touches[v] >> node_part[v] & 1 : node_part[v] == NO_ELEMENT);
    free(node_part);
    free(touches);
    free(part);
}

static void check_input(const struct graph_input *input, size_t writer) {
    check_entries(&input->entries);
    if (!input->graph.start) return;
    check_graph(&input->graph);
    if (input->mesh) check_mesh(input->mesh);
    for (int32_t v = 0; v < input->graph.n; v++) {
        assert(!input->labels || strlen(input->labels[v]) < MAX_LINE_BYTES);
        assert(!input->cluster ||
               (input->cluster[v] >= 0 && input->cluster[v] < input->cluster_count));
    }
    const struct graph_format *format = graph_writer_at(writer);
    if (format && format->read && input->graph.n <= 32) check_rewritten(&input->graph, format);
}

static void check_note(void *context, const char *text) {
    (void)context;
    assert(*text);
}

static int read_as(const struct graph_format *format, struct lines *in, struct choice choice,
                   struct error *err) {
    static const char *const weights[] = {NULL, "none", "4", "bytes"};
    static const char *const columns[] = {NULL, NULL, "2,1", "u,3"};
    const bool is_mesh =
        format && (format == reader_named("mesh") || format == reader_named("gmsh"));
    const struct graph_request request = {.format = format,
                                          .relabel = choice.flags & 1,
                                          .unweighted = choice.flags & 2,
                                          .entries = choice.flags & 12,
                                          .any_matrix = choice.flags & 8,
                                          .ranks = choice.flags & 16 ? 9 : 0,
                                          .weight = weights[choice.flags >> 6],
                                          .columns = columns[choice.variant >> 6],
                                          .common_nodes = is_mesh ? choice.variant >> 1 & 3 : 0,
                                          .threads = 1,
                                          .notes = &(struct notes){check_note, NULL}};
    struct graph_input input;
    if (graph_read(in, &request, &input, err) < 0) return -1;
    assert(input.graph.start || request.any_matrix);
    check_input(&input, choice.variant >> 3 & 7);
    graph_input_free(&input);
    return 0;
}

int fuzz_graphs(struct lines *in, struct choice choice, struct error *err) {
    static const char *const names[8] = {"",    "metis",  "matrix", "edgelist",
                                         "mtx", "scotch", "dimacs", ""};
    return read_as(reader_named(names[choice.variant & 7]), in, choice, err);
}

int fuzz_clusters(struct lines *in, struct choice choice, struct error *err) {
    return read_as(reader_named("clusters"), in, choice, err);
}

int fuzz_npy(struct lines *in, struct choice choice, struct error *err) {
    if (choice.variant & 1) return npy_as_lines(in, MAX_VERTICES, err);
    return read_as(reader_named("npy"), in, choice, err);
}

int fuzz_meshes(struct lines *in, struct choice choice, struct error *err) {
    return read_as(reader_named(choice.variant & 1 ? "gmsh" : "mesh"), in, choice, err);
}

static void put_little(FILE *out, size_t value, int bytes) {
    for (; bytes > 0; bytes--, value >>= 8) fputc((int)(value & 255), out);
}

/* What a stored file's own header and its entry in a zip archive's directory have alike. */
static void put_sizes(FILE *out, struct span name, struct span file) {
    put_little(out, 20, 10);
    put_little(out, crc32_z(0, (const Bytef *)file.at, span_length(file)), 4);
    put_little(out, span_length(file), 4);
    put_little(out, span_length(file), 4);
    put_little(out, span_length(name), 4);
}

/* Archives the input's files, each of which is a name, a line feed, and its bytes up to "\n\n\n".
 */
static void put_archive(struct span input, FILE *out) {
    struct echo directory;
    size_t count = 0;
    echo_open(&directory);
    for (struct span name; span_line(&input, &name); count++) {
        const char *end = memmem(input.at, span_length(input), "\n\n\n", 3);
        const struct span file = {input.at, end ? end : input.end};
        fwrite("PK\1\2\24", 1, 6, directory.out);
        put_sizes(directory.out, name, file);
        put_little(directory.out, 0, 10);
        put_little(directory.out, (size_t)ftell(out), 4);
        fwrite(name.at, 1, span_length(name), directory.out);
        fputs("PK\3\4", out);
        put_sizes(out, name, file);
        fwrite(name.at, 1, span_length(name), out);
        fwrite(file.at, 1, span_length(file), out);
        input.at = end ? end + 3 : input.end;
    }
    const size_t offset = (size_t)ftell(out);
    assert(fclose(directory.out) == 0);
    fwrite(directory.bytes, 1, directory.size, out);
    put_little(out, 0x06054b50, 8);
    put_little(out, count << 16 | count, 4);
    put_little(out, directory.size, 4);
    put_little(out, offset, 6);
    free(directory.bytes);
}

/* Checksums would stop nearly every change to a real archive, so most inputs are archived here. */
int fuzz_npz(struct lines *in, struct choice choice, struct error *err) {
    if (choice.variant & 1) return read_as(reader_named("npz"), in, choice, err);
    struct span input;
    struct echo echo;
    assert(lines_peek(in, MAX_LINE_BYTES, &input, err) == 0);
    echo_open(&echo);
    put_archive(input, echo.out);
    struct lines archive = echo_lines(&echo);
    const int rc = read_as(reader_named("npz"), &archive, choice, err);
    lines_close(&archive);
    return rc;
}

/* The file of rank 0 or 1 in a job of four. */
int fuzz_monitoring(struct lines *in, struct choice choice, struct error *err) {
    struct graph_input input = {.entries = {.rows = 4, .columns = 4}};
    struct monitoring job = {.sink = {&input, choice.flags & 1, choice.flags & 2}, .ranks = 4};
    int rc = monitoring_add(&job, choice.variant & 1, in, err);
    if (rc == 0) rc = graph_build(&input.entries, &input.graph, err);
    if (rc == 0) {
        assert(input.graph.n == job.ranks);
        check_input(&input, 0);
    }
    graph_input_free(&input);
    return rc;
}

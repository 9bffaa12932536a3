/* DIMACS graphs: comments, a line "p PROBLEM VERTICES EDGES", and a line for each edge or arc. */
#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"

#define COMMENTS "cC%#"

struct load {
    int32_t vertex;
    int64_t weight;
};

struct reader {
    const struct graph_request *request;
    int64_t n, edges, listed;
    bool flow;  /* lines with "n" name sources and sinks, not weights */
    bool costs; /* an arc has a lower bound, a capacity and a cost */
    char kind;  /* of the edges' lines so far: a, e or 0 */
    struct load *loads;
    size_t load_count, load_room;
    int64_t total_load;
};

/* The first line that is no comment reads "p WORD NUMBER NUMBER". */
static bool has_problem_line(struct span head) {
    for (struct span line, word[5]; span_line(&head, &line);) {
        for (int i = 0; i < 5; i++) span_word(&line, &word[i]);
        if (!span_length(word[0]) || (*word[0].at && strchr(COMMENTS, *word[0].at))) continue;
        return span_is(word[0], "p") && span_length(word[1]) > 1 && !is_digit(*word[1].at) &&
               !is_digit(word[1].end[-1]) && span_integer(word[2], &(int64_t){0}) &&
               span_integer(word[3], &(int64_t){0}) && !span_length(word[4]);
    }
    return false;
}

static int read_problem(struct lines *in, struct reader *reader, struct error *err) {
    struct span mark, problem;
    if (lines_need(in, COMMENTS, "the line of the problem", err) < 0) return -1;
    span_word(&in->rest, &mark);
    span_word(&in->rest, &problem);
    if (!span_is(mark, "p"))
        return lines_error(in, err, "start with: p edge VERTICES EDGES",
                           "the line of the problem is missing");
    if (span_is_listed(problem, "cnf wcnf hs"))
        return lines_error(in, err, "mapctl reads the problems edge, col, sp, max and min",
                           "the DIMACS problem '%.*s' is no graph", SHOWN(problem));
    reader->costs = span_is(problem, "min");
    reader->flow = span_is_listed(problem, "min max asn");
    if (size_take(in, "the number of vertices", 1, MAX_VERTICES, &reader->n, err) < 0 ||
        size_take(in, "the number of edges", 0, 2 * (int64_t)MAX_EDGES, &reader->edges, err) < 0)
        return -1;
    return lines_end(in, err);
}

static int read_load(struct lines *in, struct reader *reader, struct error *err) {
    int64_t vertex, weight;
    if (lines_integer(in, "a vertex", 1, reader->n, &vertex, err) < 0 ||
        lines_integer(in, "the vertex's weight", 0, INT64_MAX - reader->n - reader->total_load,
                      &weight, err) < 0)
        return -1;
    if (reader->load_count == (size_t)reader->n)
        return lines_error(in, err, "give each vertex one weight", "more weights than vertices");
    if (!array_reserve(&reader->loads, &reader->load_room, reader->load_count + 1,
                       sizeof *reader->loads))
        return error_memory(err);
    reader->loads[reader->load_count++] = (struct load){(int32_t)vertex - 1, weight};
    reader->total_load += weight;
    return lines_end(in, err);
}

static int read_edge(struct lines *in, struct reader *reader, char kind, struct entries *entries,
                     struct error *err) {
    int64_t u, v;
    struct number weight = {{.whole = 1}, false}, unused;
    if (reader->kind && kind != reader->kind)
        return lines_error(in, err, "keep one kind", "the file has both edges (e) and arcs (a)");
    reader->kind = kind;
    /* Some files list each edge from both ends, and count it once. */
    if (++reader->listed > reader->edges * (kind == 'e' ? 2 : 1))
        return lines_error(in, err, "correct the line of the problem",
                           "more than the header's %" PRId64 " edges", reader->edges);
    if (lines_integer(in, "a vertex", 1, reader->n, &u, err) < 0 ||
        lines_integer(in, "a vertex", 1, reader->n, &v, err) < 0 ||
        (reader->costs && lines_number(in, "the lower bound", &unused, err) < 0) ||
        (span_length(span_trim(in->rest)) && weight_take(in, reader->request, &weight, err) < 0) ||
        (reader->costs && lines_number(in, "the cost", &unused, err) < 0) || lines_end(in, err) < 0)
        return -1;
    if (kind == 'e' && weight_value(weight.value, weight.real) < 0)
        return lines_error(in, err, "--unweighted takes the structure alone",
                           "an edge has a negative weight");
    return entries_add(entries, (int32_t)u - 1, (int32_t)v - 1, weight.value, weight.real, err);
}

static int read_line(struct lines *in, struct reader *reader, struct entries *entries,
                     struct error *err) {
    struct span mark;
    in->rest = span_trim(in->rest);
    if (is_digit(*in->rest.at))
        return read_edge(in, reader, 'e', entries, err); /* as PACE writes */
    span_word(&in->rest, &mark);
    if (span_is(mark, "e")) return read_edge(in, reader, 'e', entries, err);
    if (span_is(mark, "a")) return read_edge(in, reader, 'a', entries, err);
    if (span_is(mark, "n")) return reader->flow ? 0 : read_load(in, reader, err);
    if (span_is_listed(mark, "d v x")) return 0; /* geometry */
    return lines_error(in, err, "lines start with c, e, a or n", "a line cannot start with '%.*s'",
                       SHOWN(mark));
}

static union weight *weight_of(const struct graph *graph, int32_t from, int32_t to) {
    const int32_t *found =
        bsearch(&to, graph->to + graph->start[from], graph->start[from + 1] - graph->start[from],
                sizeof to, compare_ids);
    return found ? &graph->weight[found - graph->to] : NULL;
}

/* An edge that is listed twice is one edge, where graph_build() has added the two. */
static int undo_sums(const struct entries *edges, struct graph *graph, const char *path,
                     struct error *err) {
    for (int pass = 0; pass < 2; pass++)
        for (const struct entry *edge = edges->items; edge < edges->items + edges->count; edge++) {
            union weight *weight = weight_of(graph, edge->from, edge->to), stated = edge->value;
            if (graph->real) stated.real = weight_value(stated, edges->real);
            if (!weight || stated.whole == 0) continue;
            if (pass == 0) *weight = *weight_of(graph, edge->to, edge->from) = stated;
            if (weight->whole != stated.whole)
                return error_at(err, path, 0, "give it one weight, or write arcs (a)",
                                "the edge from %d to %d has two weights", edge->from + 1,
                                edge->to + 1);
        }
    return 0;
}

static int refuse_count(const struct lines *in, const struct reader *reader, struct error *err) {
    return lines_error(in, err, "is it truncated? Else correct the line of the problem",
                       "the header promises %" PRId64 " edges, but the file lists %" PRId64,
                       reader->edges, reader->listed);
}

static int finish(const struct lines *in, const struct reader *reader, struct graph_input *input,
                  struct error *err) {
    struct graph *graph = &input->graph;
    const bool undirected = reader->kind == 'e';
    const bool listed_twice = undirected && reader->listed == 2 * reader->edges;
    const bool counted_twice = undirected && 2 * reader->listed == reader->edges;
    if (reader->listed != reader->edges && !listed_twice && !counted_twice)
        return refuse_count(in, reader, err);
    if (reader->costs) input_describe(input, "DIMACS: the weights are the capacities");
    if (!undirected && !reader->load_count) return 0;
    if (graph_build(&input->entries, graph, err) < 0) return -1;
    if (listed_twice && (int64_t)graph_pairs(graph) > reader->edges)
        return refuse_count(in, reader, err);
    if (counted_twice)
        note(reader->request->notes,
             "%s: lists half the header's %" PRId64
             " edges; unless those count both ends, it was cut short",
             in->path, reader->edges);
    if (undirected && graph_pairs(graph) < input->entries.count &&
        undo_sums(&input->entries, graph, in->path, err) < 0)
        return -1;
    if (undirected) entries_free(&input->entries);
    if (!reader->load_count) return 0;
    graph->load = array_new(graph->n, sizeof *graph->load);
    if (!graph->load) return error_memory(err);
    graph->load_count = 1;
    for (int32_t v = 0; v < graph->n; v++) graph->load[v] = 1;
    for (size_t i = 0; i < reader->load_count; i++)
        graph->load[reader->loads[i].vertex] = reader->loads[i].weight;
    return 0;
}

static int dimacs_read(struct lines *in, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    struct reader reader = {request, .kind = 0};
    int rc = read_problem(in, &reader, err);
    if (rc == 0) input->entries.rows = input->entries.columns = (int32_t)reader.n;
    while (rc == 0 && (rc = lines_next_data(in, COMMENTS, err)) > 0)
        rc = read_line(in, &reader, &input->entries, err);
    if (rc == 0) rc = finish(in, &reader, input, err);
    free(reader.loads);
    return rc;
}

const struct graph_format dimacs_format = {
    .name = "dimacs", .has_signature = has_problem_line, .read = dimacs_read};

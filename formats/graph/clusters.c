#include "formats/graph/clusters.h"

#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/members.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"

#define SIGNATURE "mapctl-clusters"

enum { VERSION = 1, ESTIMATES_PER_VERTEX = 8 };

/* The lists of pairs, in the stream's order. */
enum section { INSIDE, BETWEEN, CUT };
static const char *const section_names[] = {"inside", "between", "cut"};

static const char remake[] = "run mapctl partition again, and check that it succeeded";

/* Counts the section's pairs and, given a stream, writes them. */
static size_t list_pairs(FILE *out, const struct graph *graph, const int32_t *part,
                         enum section section) {
    size_t count = 0;
    for (int32_t v = 0; v < graph->n && !(out && ferror(out)); v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            if (u < v || (section != BETWEEN && (part[u] == part[v]) != (section == INSIDE)))
                continue;
            count++;
            if (!out) continue;
            put_integer(out, '\n', v);
            put_integer(out, ' ', u);
            put_weight(out, ' ', graph->weight[e], graph->real);
        }
    return count;
}

static void write_section(FILE *out, const struct graph *graph, const int32_t *part,
                          enum section section) {
    fprintf(out, "\n%s %zu", section_names[section], list_pairs(NULL, graph, part, section));
    list_pairs(out, graph, part, section);
}

int clusters_write(FILE *out, const struct graph *graph, const int32_t *part, int32_t parts,
                   bool keep_cut_edges, struct error *err) {
    struct graph quotient;
    if (graph_quotient(graph, part, parts, &quotient, err) < 0) return -1;
    const size_t loads = (size_t)graph->load_count;
    fprintf(out, SIGNATURE " %d\nclusters %d\nweights %zu\nvertices %d", VERSION, parts, loads,
            graph->n);
    for (int32_t v = 0; v < graph->n; v++) {
        put_integer(out, '\n', part[v]);
        for (size_t i = 0; i < loads; i++) put_integer(out, ' ', graph->load[v * loads + i]);
    }
    write_section(out, graph, part, INSIDE);
    write_section(out, &quotient, part, BETWEEN);
    if (keep_cut_edges) write_section(out, graph, part, CUT);
    fputs("\nend\n", out);
    graph_free(&quotient);
    return 0;
}

struct reader {
    struct lines *in;
    struct graph_input *input;
    int32_t n, load_count;
    int64_t *load;
    struct entries edges, between;
};

/* A stream that is whole has more lines after any but its last. */
static int next_line(struct lines *in, struct error *err) {
    const int rc = lines_next_data(in, "#", err);
    if (rc < 0) return -1;
    if (rc > 0 && (!in->unfinished || span_is(span_trim(in->rest), "end"))) return 0;
    return lines_error(in, err, remake, "the clusters stream is cut short: it has no 'end' line");
}

/* The current line is `name NUMBER`. */
static int parse_count(struct lines *in, const char *name, int32_t min, int32_t max, int32_t *count,
                       struct error *err) {
    struct span word = in->rest;
    if (!span_word(&in->rest, &word) || !span_is(word, name))
        return lines_error(in, err, remake, "expected '%s', found '%.*s'", name, SHOWN(word));
    char what[48];
    snprintf(what, sizeof what, "the number after '%s'", name);
    int64_t value;
    if (lines_integer(in, what, min, max, &value, err) < 0) return -1;
    *count = (int32_t)value;
    return lines_end(in, err);
}

static int read_count(struct lines *in, const char *name, int32_t min, int32_t max, int32_t *count,
                      struct error *err) {
    return next_line(in, err) < 0 ? -1 : parse_count(in, name, min, max, count, err);
}

static int read_header(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    int32_t version, *parts = &reader->input->cluster_count;
    if (read_count(in, SIGNATURE, 1, INT32_MAX, &version, err) < 0) return -1;
    if (version != VERSION)
        return lines_error(in, err, "use the mapctl that wrote it",
                           "the clusters stream has version %d, and this mapctl reads %d", version,
                           VERSION);
    if (read_count(in, "clusters", 1, MAX_VERTICES, parts, err) < 0 ||
        read_count(in, "weights", 0, MAX_LOADS, &reader->load_count, err) < 0)
        return -1;
    return read_count(in, "vertices", *parts, MAX_VERTICES, &reader->n, err);
}

static int read_vertices(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    struct graph_input *input = reader->input;
    const size_t loads = (size_t)reader->load_count;
    size_t clusters_room = 0, loads_room = 0;
    int64_t total[MAX_LOADS] = {0};
    for (size_t v = 0; v < (size_t)reader->n; v++) {
        if (!array_reserve(&input->cluster, &clusters_room, v + 1, sizeof *input->cluster) ||
            !array_reserve(&reader->load, &loads_room, (v + 1) * loads, sizeof *reader->load))
            return error_memory(err);
        int64_t p;
        if (next_line(in, err) < 0 ||
            lines_integer(in, "the vertex's cluster", 0, input->cluster_count - 1, &p, err) < 0)
            return -1;
        input->cluster[v] = (int32_t)p;
        for (size_t i = 0; i < loads; i++) {
            int64_t *load = &reader->load[v * loads + i];
            if (lines_integer(in, "a vertex weight", 0, INT64_MAX - total[i], load, err) < 0)
                return -1;
            total[i] += *load;
        }
        if (lines_end(in, err) < 0) return -1;
    }
    return 0;
}

static int read_pair(struct reader *reader, enum section section, struct error *err) {
    struct lines *in = reader->in;
    const int32_t *part = reader->input->cluster;
    const int32_t ids = section == BETWEEN ? reader->input->cluster_count : reader->n;
    const char *what = section == BETWEEN ? "a cluster" : "a vertex";
    int64_t u, v;
    struct number weight;
    if (next_line(in, err) < 0 || lines_integer(in, what, 0, ids - 1, &u, err) < 0 ||
        lines_integer(in, what, 0, ids - 1, &v, err) < 0 ||
        lines_number(in, "the weight", &weight, err) < 0 || lines_end(in, err) < 0)
        return -1;
    if (weight_value(weight.value, weight.real) < 0)
        return lines_error(in, err, remake, "the weight is negative");
    if (u == v || (section != BETWEEN && (part[u] == part[v]) != (section == INSIDE)))
        return lines_error(in, err, remake, "the pair %" PRId64 " %" PRId64 " cannot be under '%s'",
                           u, v, section_names[section]);
    return entries_add(section == BETWEEN ? &reader->between : &reader->edges, (int32_t)u,
                       (int32_t)v, weight.value, weight.real, err);
}

/* Starts on the section's heading, and ends on the line after its pairs. */
static int read_section(struct reader *reader, enum section section, struct error *err) {
    int32_t count;
    if (parse_count(reader->in, section_names[section], 0, MAX_EDGES, &count, err) < 0) return -1;
    for (int32_t i = 0; i < count; i++)
        if (read_pair(reader, section, err) < 0) return -1;
    return next_line(reader->in, err);
}

static int read_end(struct lines *in, struct error *err) {
    if (!span_is(span_trim(in->rest), "end"))
        return lines_error(in, err, remake, "expected 'end', found '%.*s'", SHOWN(in->rest));
    const int rc = lines_next_data(in, "#", err);
    return rc > 0 ? lines_error(in, err, "give one stream at a time", "text after the 'end' line")
                  : rc;
}

/* Spreads a sum over at most `limit` pairs of the two clusters' vertices, taken in turn. */
static int spread_sum(struct reader *reader, const struct members *members, struct entry sum,
                      int64_t limit, int64_t *turn, struct error *err) {
    const bool real = reader->between.real;
    const int32_t from = members_count(members, sum.from), to = members_count(members, sum.to);
    if (!from || !to)
        return error_at(err, reader->in->path, 0, remake, "cluster %d has edges but no vertices",
                        from ? sum.to : sum.from);
    int64_t count = from > to ? from : to;
    if (count > limit) count = limit;
    if (!real && count > sum.value.whole) count = sum.value.whole;
    for (int64_t i = 0; i < count; i++) {
        union weight share = {.whole = sum.value.whole / count + (i < sum.value.whole % count)};
        if (real) share.real = sum.value.real / (double)count;
        const int32_t u = members->vertex[members->first[sum.from] + turn[sum.from]++ % from];
        const int32_t v = members->vertex[members->first[sum.to] + turn[sum.to]++ % to];
        if (entries_add(&reader->edges, u, v, share, real, err) < 0) return -1;
    }
    return 0;
}

/* Stands in for the cut edges with light ones that add up to the same between each two clusters. */
static int estimate_cut(struct reader *reader, struct error *err) {
    const struct entries *between = &reader->between;
    const int32_t parts = reader->input->cluster_count;
    const int64_t limit = 1 + (int64_t)ESTIMATES_PER_VERTEX * reader->n / (int64_t)between->count;
    struct members members = {0};
    int64_t *turn = array_new(parts, sizeof *turn);
    int rc = turn ? members_build(reader->input->cluster, reader->n, parts, &members, err)
                  : error_memory(err);
    for (size_t i = 0; rc == 0 && i < between->count; i++)
        rc = spread_sum(reader, &members, between->items[i], limit, turn, err);
    reader->input->estimated = true;
    members_free(&members);
    free(turn);
    return rc;
}

static int read_stream(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    if (read_header(reader, err) < 0 || read_vertices(reader, err) < 0 || next_line(in, err) < 0 ||
        read_section(reader, INSIDE, err) < 0 || read_section(reader, BETWEEN, err) < 0)
        return -1;
    const bool has_cut = span_starts(span_trim(in->rest), section_names[CUT]);
    if ((has_cut && read_section(reader, CUT, err) < 0) || read_end(in, err) < 0) return -1;
    if (!has_cut && reader->between.count && estimate_cut(reader, err) < 0) return -1;
    reader->edges.rows = reader->edges.columns = reader->n;
    return graph_build(&reader->edges, &reader->input->graph, err);
}

static int read_clusters(struct lines *in, const struct graph_request *request,
                         struct graph_input *input, struct error *err) {
    (void)request;
    struct reader reader = {.in = in, .input = input};
    const int rc = read_stream(&reader, err);
    input->graph.load = reader.load;
    input->graph.load_count = reader.load_count;
    entries_free(&reader.edges);
    entries_free(&reader.between);
    return rc;
}

const struct graph_format clusters_format = {
    .name = "clusters", .signature = SIGNATURE, .read = read_clusters};

/* METIS graphs, which threads parse in blocks of lines. */
#include "formats/graph/metis.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/graph/adjacency.h"
#include "formats/graph/weights.h"
#include "formats/text/blocks.h"

enum { QUICK_BYTES = 19 };

static bool is_comment(struct span line) {
    return line.at < line.end && (*line.at == '%' || *line.at == '#');
}

static bool has_word(struct span rest) {
    return span_length(span_trim(rest)) > 0;
}

int metis_parse_header(struct lines *in, int64_t most_vertices, int64_t most_edges,
                       struct metis_header *header, struct error *err) {
    *header = (struct metis_header){.line = in->line};
    if (size_take(in, "the number of vertices", 1, most_vertices, &header->n, err) < 0 ||
        size_take(in, "the number of edges", 0, most_edges, &header->edges, err) < 0)
        return -1;
    struct span word;
    int64_t flags = 0;
    if (span_word(&in->rest, &word) && (!span_integer(word, &flags) || flags < 0 || flags > 111 ||
                                        flags % 10 > 1 || flags / 10 % 10 > 1))
        return lines_error(in, err, "the header is VERTICES EDGES, then 001 for edge weights",
                           "the format flags cannot be '%.*s'", SHOWN(word));

    header->sizes = flags / 100;
    header->weights = flags % 10;
    const bool loaded = flags / 10 % 10;
    if (has_word(in->rest) && lines_integer(in, "the number of weights per vertex", 0,
                                            loaded ? MAX_LOADS : 1, &header->load_count, err) < 0)
        return -1;
    if (!loaded || !header->load_count) header->load_count = loaded;
    return lines_end(in, err);
}

/* Takes the usual word, up to 18 digits, and the blank or line feed after it. The first eight
 * digits cost no branch on their number. Returns false, and takes nothing, for any other word.
 * Reads up to QUICK_BYTES. */
static inline bool take_quickly(const char **at, int64_t *value) {
    uint64_t bytes;
    memcpy(&bytes, *at, sizeof bytes);
    bytes = le64toh(bytes);
    /* Digits have bit 4 set and blanks do not; this is all that the next word has to wait for. */
    const uint64_t blanks = ~bytes & 0x1010101010101010U;
    const unsigned length = blanks ? (unsigned)__builtin_ctzll(blanks) / 8 : 8;
    if (length == 0) return false;
    bytes = (bytes ^ 0x3030303030303030U) << (64 - 8 * length);
    if (((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U) return false;
    bytes = (bytes * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    bytes = (bytes * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    bytes = bytes * (1 + (10000ULL << 32)) >> 32;
    const char *next = *at + length;
    if (*next != ' ') {
        for (; is_digit(*next) && next - *at < 18; next++)
            bytes = bytes * 10 + (uint64_t)(*next - '0');
        if (*next != '\n' && !is_blank(*next)) return false;
    }
    *value = (int64_t)bytes;
    *at = next + 1;
    return true;
}

/* A block that a worker has parsed ahead of its turn. */
struct part {
    struct adjacency rows;
    long lines;
};

struct reader {
    const char *path;
    struct metis_header header;
    struct graph_request request;
    struct adjacency rows;
    struct part parts[MAX_BLOCK_WORKERS];
};

/* Takes neighbours for as long as they are written the usual way. `limit` ends the memory. */
static void take_usual_arcs(const struct reader *reader, struct span *rest, const char *limit,
                            struct adjacency *rows) {
    if (rows->graph.real || reader->request.unweighted || limit - rest->end <= QUICK_BYTES) return;
    const uint64_t n = (uint64_t)reader->header.n;
    const bool weights = reader->header.weights;
    int32_t *const to = rows->graph.to;
    union weight *const weight = rows->graph.weight;
    size_t arcs = rows->arcs;
    const char *at = span_trim(*rest).at, *taken = at, *const end = rest->end;
    int64_t id, value = 1;
    while (at < end && take_quickly(&at, &id) && (uint64_t)id - 1 < n &&
           (!weights || (at < end && take_quickly(&at, &value)))) {
        to[arcs] = (int32_t)(id - 1);
        weight[arcs++].whole = value;
        taken = at;
    }
    rest->at = taken < end ? taken : end;
    rows->arcs = arcs;
}

static int parse_row(const struct reader *reader, struct lines *in, const char *limit,
                     struct adjacency *rows, struct error *err) {
    const struct metis_header *header = &reader->header;
    if (!adjacency_reserve(rows, 1, span_length(in->rest) / 2 + 1)) return error_memory(err);
    int64_t id;
    if (header->sizes && lines_integer(in, "the vertex's size", 0, INT64_MAX, &id, err) < 0)
        return -1;
    for (int64_t i = 0; i < header->load_count; i++)
        if (lines_integer(in, "the vertex's weight", 0, INT64_MAX,
                          &rows->graph.load[rows->graph.n * header->load_count + i], err) < 0)
            return -1;
    for (;;) {
        take_usual_arcs(reader, &in->rest, limit, rows);
        if (!has_word(in->rest)) break;
        struct number weight = {{.whole = 1}, false};
        if (lines_integer(in, "a neighbour", 1, header->n, &id, err) < 0 ||
            (header->weights && weight_take(in, &reader->request, &weight, err) < 0))
            return -1;
        adjacency_add(rows, (int32_t)(id - 1), weight);
    }
    adjacency_end_row(rows, in->line);
    return 0;
}

/* Advances *line over the text. */
static int parse_text(const struct reader *reader, struct span text, long *line,
                      struct adjacency *rows, struct error *err) {
    struct lines in = {.path = reader->path, .line = *line};
    while (span_line(&text, &in.rest)) {
        in.line++;
        in.rest = span_trim(in.rest);
        if (is_comment(in.rest)) continue;
        if (rows->graph.n < reader->header.n) {
            if (parse_row(reader, &in, text.end, rows, err) < 0) return -1;
        } else if (has_word(in.rest)) {
            return lines_error(&in, err, "correct the header; an empty line is a vertex too",
                               "more than the header's %" PRId64 " vertices", reader->header.n);
        }
    }
    *line = in.line;
    return 0;
}

/* Only in turn can a block's parser tell the lines after the last vertex, or number a faulty one.
 */
static int add_block(void *context, struct span text, int worker, long *line, struct error *err) {
    struct reader *reader = context;
    struct adjacency *rows = &reader->rows;
    if (worker >= 0 && reader->parts[worker].rows.graph.n <= reader->header.n - rows->graph.n) {
        struct part *part = &reader->parts[worker];
        if (!adjacency_append(rows, &part->rows, *line)) return error_memory(err);
        *line += part->lines;
    } else if (parse_text(reader, text, line, rows, err) < 0) {
        return -1;
    }
    if (rows->arcs <= 2 * (size_t)MAX_EDGES) return 0;
    return error_at(err, reader->path, *line, PAST_LIMITS_HINT, "more than %d edges", MAX_EDGES);
}

static bool parse_ahead(void *context, struct span text, int worker) {
    struct reader *reader = context;
    /* A copy, as the workers' parts share cache lines. */
    struct part part = {reader->parts[worker].rows, 0};
    part.rows.graph.n = 0;
    part.rows.arcs = 0;
    part.rows.graph.real = false;
    part.rows.graph.load_count = (int32_t)reader->header.load_count;
    struct error unused;
    const bool parsed = parse_text(reader, text, &part.lines, &part.rows, &unused) == 0;
    reader->parts[worker] = part;
    return parsed;
}

static int read_rows(struct reader *reader, struct lines *in, struct error *err) {
    const struct block_steps steps = {parse_ahead, add_block, reader};
    if (blocks_read(in, reader->request.threads, steps, err) < 0) return -1;
    if (reader->rows.graph.n == reader->header.n) return 0;
    return lines_error(in, err, "is it truncated? A vertex without neighbours needs an empty line",
                       "the file ends after %d of the header's %" PRId64 " vertices",
                       reader->rows.graph.n, reader->header.n);
}

static int metis_read(struct lines *in, const struct graph_request *request,
                      struct graph_input *input, struct error *err) {
    struct reader reader = {.path = in->path, .request = *request};
    reader.request.any_matrix = false;
    if (lines_need(in, "%#", "the header", err) < 0 ||
        metis_parse_header(in, MAX_VERTICES, MAX_EDGES, &reader.header, err) < 0)
        return -1;
    reader.rows.graph.load_count = (int32_t)reader.header.load_count;
    int rc = read_rows(&reader, in, err);
    for (size_t i = 0; i < MAX_BLOCK_WORKERS; i++) adjacency_free(&reader.parts[i].rows);
    const struct adjacency_claim claim = {in->path, reader.header.line, 2 * reader.header.edges, 1,
                                          NULL};
    if (rc == 0) rc = adjacency_finish(&reader.rows, claim, request, input, err);
    adjacency_free(&reader.rows);
    return rc;
}

/* No other format pads its third number with zeros, but not its first. */
static bool has_padded_flags(struct span line) {
    struct span word[3];
    for (int i = 0; i < 3; i++)
        if (!span_word(&line, &word[i]) || !span_integer(word[i], &(int64_t){0})) return false;
    return *word[0].at != '0' && *word[2].at == '0' && span_length(word[2]) > 1;
}

static enum likeness metis_resembles(struct span head, const struct graph_request *request) {
    (void)request;
    struct lines in = {0};
    struct metis_header header = {0};
    struct error unused;
    int64_t rows = 0;
    while (span_line(&head, &in.rest)) {
        if (!has_word(in.rest) || is_comment(span_trim(in.rest))) continue;
        if (header.n)
            rows++;
        else if (has_padded_flags(in.rest))
            return CERTAIN;
        else if (metis_parse_header(&in, INT64_MAX, INT64_MAX, &header, &unused) < 0)
            return UNLIKE;
    }
    return header.n && rows <= header.n ? POSSIBLE : UNLIKE;
}

static void metis_write(FILE *out, const struct graph_rows *rows) {
    const struct row_totals totals = row_totals(rows);
    const long double scale =
        weight_scale(rows, totals, rows->narrow && totals.heaviest > INT32_MAX);
    if (scale == 1) recorded_write(out, '%', rows->recorded, rows->context);
    fprintf(out, "%d %zu 0%d1", rows->n, totals.pairs, rows->load_count > 0);
    if (rows->load_count > 1) put_integer(out, ' ', rows->load_count);
    fputc('\n', out);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        for (int32_t i = 0; i < rows->load_count; i++) put_integer(out, i ? ' ' : 0, row.load[i]);
        for (size_t i = 0; i < row.count; i++) {
            put_integer(out, i || rows->load_count ? ' ' : 0, row.to[i] + 1);
            put_integer(out, ' ', weight_scaled(row.weight[i], rows->real, scale));
        }
        fputc('\n', out);
    }
}

const struct graph_format metis_format = {.name = "metis",
                                          .suffix = ".graph",
                                          .resembles = metis_resembles,
                                          .read = metis_read,
                                          .has_comments = true,
                                          .write = metis_write};

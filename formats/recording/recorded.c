#include "formats/recording/recorded.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

#define OPENING " mapctl-recorded " /* after the comment's mark, and before the version */

enum { VERSION = 1 };

static const char *const damaged = "remove the comments at the top, or record the job again";

int recorded_add(struct recorded *recorded, struct send send, struct error *err) {
    if (!array_reserve(&recorded->sends, &recorded->capacity, recorded->count + 1, sizeof send))
        return error_memory(err);
    recorded->sends[recorded->count++] = send;
    return 0;
}

void recorded_free(struct recorded *recorded) {
    free(recorded->sends);
    *recorded = (struct recorded){0};
}

/* The index of the edge from one rank to another; -1 if they are no pair. */
static ptrdiff_t find_edge(const struct graph *graph, int32_t from, int32_t to) {
    if (from >= graph->n) return -1;
    const size_t degree = graph->start[from + 1] - graph->start[from];
    const int32_t *found =
        bsearch(&to, graph->to + graph->start[from], degree, sizeof to, compare_ids);
    return found ? found - graph->to : -1;
}

static bool adds_up_to_weights(const struct graph *graph, const double *one_way) {
    const double rounding = 1e-9;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++) {
            const double both_ways = one_way[e] + one_way[find_edge(graph, graph->to[e], v)];
            if (fabs(both_ways - graph_weight(graph, e)) > rounding * both_ways) return false;
        }
    return true;
}

int recorded_attach(struct recorded *recorded, struct graph *graph, const char *path,
                    const struct notes *notes, struct error *err) {
    if (recorded->count == 0) return 0;
    double *sent = array_new(graph->start[graph->n], sizeof *sent);
    double *messages = array_new(graph->start[graph->n], sizeof *messages);
    if (!sent || !messages) {
        free(sent);
        free(messages);
        return error_memory(err);
    }
    bool all_paired = true;
    for (const struct send *send = recorded->sends; recorded->count; recorded->count--, send++) {
        const ptrdiff_t e = find_edge(graph, send->from, send->to);
        if (e < 0) {
            all_paired &= send->from == send->to || send->bytes == 0;
            continue;
        }
        sent[e] += (double)send->bytes;
        messages[e] += (double)send->messages;
    }
    free(recorded->sends);
    recorded->sends = NULL;
    recorded->capacity = 0;
    if (all_paired && (adds_up_to_weights(graph, sent) || adds_up_to_weights(graph, messages))) {
        free(graph->sent);
        graph->sent = sent;
        graph->messages = messages;
        return 0;
    }
    note(notes, "%s has changed since it was recorded: its times and message counts are ignored",
         path);
    free(sent);
    free(messages);
    recorded_free(recorded);
    return 0;
}

static int read_seconds(struct lines *in, double *seconds, struct error *err) {
    struct number number;
    if (lines_number(in, "the seconds", &number, err) < 0) return -1;
    *seconds = weight_value(number.value, number.real);
    if (*seconds < 0) return lines_error(in, err, damaged, "a time cannot be negative");
    return lines_end(in, err);
}

/* FROM, then TO BYTES MESSAGES for each partner. */
static int read_sends(struct lines *in, struct recorded *recorded, struct error *err) {
    int64_t from, to, bytes, messages;
    if (lines_integer(in, "the sender", 0, MAX_VERTICES - 1, &from, err) < 0) return -1;
    while (span_length(span_trim(in->rest)) > 0)
        if (lines_integer(in, "the receiver", 0, MAX_VERTICES - 1, &to, err) < 0 ||
            lines_integer(in, "the number of bytes", 0, INT64_MAX, &bytes, err) < 0 ||
            lines_integer(in, "the number of messages", 0, INT64_MAX, &messages, err) < 0 ||
            recorded_add(recorded, (struct send){(int32_t)from, (int32_t)to, bytes, messages},
                         err) < 0)
            return -1;
    return 0;
}

static int read_comment(struct lines *in, struct span key, struct recorded *recorded,
                        struct error *err) {
    if (span_is(key, "sends")) return read_sends(in, recorded, err);
    if (span_is(key, "wall-seconds")) return read_seconds(in, &recorded->wall_seconds, err);
    if (span_is(key, "mpi-seconds")) return read_seconds(in, &recorded->mpi_seconds, err);
    if (span_is(key, "measured-bytes"))
        return lines_integer(in, "the number of bytes", 0, INT64_MAX, &recorded->measured, err);
    if (span_is(key, "modelled-bytes"))
        return lines_integer(in, "the number of bytes", 0, INT64_MAX, &recorded->modelled, err);
    return lines_error(in, err, damaged, "'%.*s' starts no comment of a recording", SHOWN(key));
}

int recorded_read(struct lines *in, struct recorded *recorded, struct error *err) {
    struct span head, key;
    if (lines_peek(in, sizeof OPENING, &head, err) < 0) return -1;
    if (!span_starts(head, "%" OPENING) && !span_starts(head, "#" OPENING)) return 0;
    const char mark = *head.at;
    int64_t version;
    if (lines_next(in, err) < 0) return -1;
    in->rest.at += sizeof OPENING;
    if (lines_integer(in, "the version", 1, INT32_MAX, &version, err) < 0) return -1;
    if (version > VERSION)
        return lines_error(in, err, "use a later mapctl, or remove the comments at the top",
                           "the recording's comments have version %" PRId64, version);
    for (;;) {
        if (lines_need(in, "", "the end of the recording's comments", err) < 0) return -1;
        if (*in->rest.at++ != mark || !span_word(&in->rest, &key))
            return lines_error(in, err, damaged, "the recording's comments lack their end");
        if (span_is(key, "end")) return 0;
        if (read_comment(in, key, recorded, err) < 0) return -1;
    }
}

/* Lines stay short, as other programs read comments into buffers of a fixed size. */
static void write_sends(FILE *out, char mark, const struct graph *graph, int32_t v) {
    enum { PARTNERS_A_LINE = 8 };
    int written = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (graph->sent[e] == 0 && graph->messages[e] == 0) continue;
        if (written++ % PARTNERS_A_LINE == 0) fprintf(out, "\n%c sends %d", mark, v);
        fprintf(out, "  %d %.0f %.0f", graph->to[e], graph->sent[e], graph->messages[e]);
    }
}

void recorded_write(FILE *out, char mark, const struct recorded *recorded,
                    const struct graph *graph) {
    if (!recorded || recorded->wall_seconds == 0) return;
    fprintf(out, "%c" OPENING "%d\n", mark, VERSION);
    fprintf(out, "%c wall-seconds %.9g\n", mark, recorded->wall_seconds);
    fprintf(out, "%c mpi-seconds %.9g\n", mark, recorded->mpi_seconds);
    fprintf(out, "%c measured-bytes %" PRId64 "\n", mark, recorded->measured);
    fprintf(out, "%c modelled-bytes %" PRId64, mark, recorded->modelled);
    for (int32_t v = 0; v < graph->n && graph->messages && !ferror(out); v++)
        write_sends(out, mark, graph, v);
    fprintf(out, "\n%c end\n", mark);
}

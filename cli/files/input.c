#include "cli/files/input.h"

#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/files/output.h"
#include "cli/options/search.h"
#include "core/base/limits.h"
#include "formats/mesh/mesh.h"
#include "formats/partition/vertex_weights.h"

static const char *reader_name(size_t index) {
    return graph_reader_at(index) ? graph_reader_at(index)->name : NULL;
}

static const char *writer_name(size_t index) {
    return graph_writer_at(index) ? graph_writer_at(index)->name : NULL;
}

const struct option input_options[] = {
    {"input-format", OPTION_CHOICE, .help = "default: by the suffix or the content",
     .choices = reader_name},
    {"ranks", OPTION_INTEGER, "N", "add silent ranks at the end, up to N in all", .min = 1,
     .max = MAX_VERTICES},
    {"relabel", OPTION_FLAG, .help = "number the ids that occur, in sorted order"},
    {"unweighted", OPTION_FLAG, .help = "take the structure alone: every pair weighs 1"},
    {"columns", OPTION_TEXT, "FROM,TO", .help = "an edge list's two ends, by name or number"},
    {"weight", OPTION_TEXT, "COLUMN",
     .help = "an edge list's column; a recording's bytes or messages"},
    {"common-nodes", OPTION_INTEGER, "N", "meshes: how many nodes make two elements neighbours",
     .min = 1, .max = MAX_ELEMENT_NODES},
    {"vertex-weights", OPTION_FILE, "FILE", .help = "a line of weights for each vertex"},
    {"no-one-sided", OPTION_FLAG, .help = "leave out a recording's one-sided traffic"},
    {0},
};

const struct option graph_output_options[] = {
    {"format", OPTION_CHOICE, .help = "default: by the suffix of -o, else metis",
     .choices = writer_name},
    {0},
};

static int refuse_terminal(const struct command *command, struct error *err) {
    error_fill(err, true, NULL, 0, NULL, "no graph: name a file, or pipe one in");
    error_hint(err, "usage: mapctl %s [OPTION]... %s", command->name, command->operands);
    return -1;
}

static void say_what_was_read(const struct call *call, const char *name,
                              const struct graph_input *input) {
    const struct entries *entries = &input->entries;
    if (input->graph.start)
        say(call, "read %s: %s, %d ranks, %zu pairs", name, input->format->name, input->graph.n,
            graph_pairs(&input->graph));
    else
        say(call, "read %s: %s, %d rows, %d columns, %zu entries", name, input->format->name,
            entries->rows, entries->columns, entries->count);
    if (input->details[0]) say(call, "%s", input->details);
}

static int read_vertex_weights(const struct call *call, struct graph *graph, struct error *err) {
    struct lines in;
    if (lines_open(&in, call_text(call, "vertex-weights"), err) < 0) return -1;
    const int rc = vertex_weights_read(&in, graph, &call->notes, err);
    lines_close(&in);
    return rc;
}

int input_read(const struct call *call, const char *path, enum input_need need,
               struct graph_input *input, struct error *err) {
    *input = (struct graph_input){0};
    const bool piped = !path || strcmp(path, "-") == 0;
    if (piped && isatty(STDIN_FILENO)) return refuse_terminal(call->command, err);
    const bool named = call_has(call, "input-format");
    const struct graph_request request = {
        .format = named ? graph_reader_at(call_choice(call, "input-format")) : NULL,
        .ranks = (int32_t)call_integer(call, "ranks", 0),
        .relabel = call_has(call, "relabel"),
        .unweighted = call_has(call, "unweighted"),
        .weight = call_text(call, "weight"),
        .columns = call_text(call, "columns"),
        .common_nodes = (int32_t)call_integer(call, "common-nodes", 0),
        .no_one_sided = call_has(call, "no-one-sided"),
        .entries = need >= INPUT_ENTRIES,
        .directions = need == INPUT_TRAFFIC,
        .any_matrix = need == INPUT_ANY_MATRIX,
        .threads = call_threads(call),
        .notes = &call->notes,
    };
    if (graph_read_path(path, &request, input, err) < 0) return -1;
    say_what_was_read(call, piped ? "stdin" : path, input);
    if (!call_has(call, "vertex-weights") || read_vertex_weights(call, &input->graph, err) == 0)
        return 0;
    graph_input_free(input);
    return -1;
}

struct graph_result {
    const struct graph_format *format;
    const struct graph_rows *rows;
};

static int write_graph(FILE *out, const void *context, struct error *err) {
    (void)err;
    const struct graph_result *result = context;
    result->format->write(out, result->rows);
    return 0;
}

const struct graph_format *graph_output_format(const struct call *call, struct error *err) {
    const char *path = call_text(call, "output");
    const struct graph_format *format =
        path && !call_has(call, "format") ? graph_format_of_path(path) : NULL;
    if (!format) format = graph_writer_at(call_choice(call, "format"));
    if (path && strlen(path) > 3 && strcasecmp(strchr(path, 0) - 3, ".gz") == 0)
        (void)error_usage(err, "pipe the output through gzip", "gzip can be read but not written");
    else if (!format->write)
        (void)error_usage(err, "choose another suffix, or give --format",
                          "the %s format can be read but not written", format->name);
    else
        return format;
    return NULL;
}

int graph_output(const struct call *call, const struct graph_rows *rows, struct error *err) {
    const struct graph_format *format = graph_output_format(call, err);
    if (!format) return -1;
    return output_write(call_text(call, "output"), write_graph,
                        &(struct graph_result){format, rows}, err);
}

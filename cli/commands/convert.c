/* mapctl convert: writes a graph, or the sum of several, in another format. */
#include <limits.h>
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/files/parts_file.h"
#include "cli/record/grid.h"
#include "formats/graph/sum.h"

static const struct option convert_options[] = {
    {"factor", OPTION_REAL, "X", "multiply an input's weights; give one for each input",
     .max = 1e100, .repeats = true},
    {"wide", OPTION_FLAG, .help = "keep whole weights that 32-bit METIS or Scotch would refuse"},
    {"labels", OPTION_FILE, "FILE", "write each vertex's id in the input to FILE, one a line",
     .use = WRITES_FILE},
    {0},
};

static int read_sum(const struct call *call, struct graph_input *sum, struct error *err) {
    const int count = call->operand_count ? call->operand_count : 1;
    int factors = 0;
    while (call_nth(call, "factor", factors)) factors++;
    if (factors && factors != count)
        return error_usage(err, "give --factor once for each input, in their order",
                           "%d factors for %d inputs", factors, count);
    if (count == 1 && !factors) return input_read(call, call->operands[0], INPUT_GRAPH, sum, err);
    for (int i = 0; i < count; i++) {
        const double factor = factors ? strtod(call_nth(call, "factor", i), NULL) : 1;
        struct graph_input term;
        if (input_read(call, call->operands[i], INPUT_GRAPH, &term, err) < 0) return -1;
        const int rc = graph_sum_add(sum, &term, factor, err);
        graph_input_free(&term);
        if (rc < 0) return -1;
    }
    return 0;
}

struct result {
    const struct call *call;
    const struct graph_input *input;
};

static int output_graph(const struct result *result, struct error *err) {
    struct graph_rows rows = graph_rows_of(&result->input->graph, &result->call->notes);
    rows.labels = result->input->labels;
    rows.recorded = &result->input->recorded;
    rows.narrow = !call_has(result->call, "wide");
    return graph_output(result->call, &rows, err);
}

/* The graph goes out when the labels are written but not yet in place, so that neither appears if
 * the other fails. */
static int write_labels_and_graph(FILE *out, const void *context, struct error *err) {
    const struct result *result = context;
    const struct graph_input *input = result->input;
    for (int32_t v = 0; v < input->graph.n; v++) {
        if (input->labels)
            fprintf(out, "%s\n", input->labels[v]);
        else
            fprintf(out, "%d\n", v);
    }
    if (fflush(out) != 0 || ferror(out)) return 0; /* output_write() names the cause */
    return output_graph(result, err);
}

static int run(const struct call *call, struct error *err) {
    if (!graph_output_format(call, err)) return -1;
    const char *labels = call_text(call, "labels");
    if (names_array(labels))
        return error_usage(err, "choose another name", "the labels are text, not a NumPy array");
    struct graph_input input = {0};
    int rc = read_sum(call, &input, err);
    const struct result result = {call, &input};
    if (rc == 0)
        rc = labels ? output_write(labels, write_labels_and_graph, &result, err)
                    : output_graph(&result, err);
    if (rc == 0) say_grid(call, &input);
    graph_input_free(&input);
    return rc;
}

const struct command convert_command = {
    .name = "convert",
    .operands = "[GRAPH]...",
    .summary = "Write a graph, or the sum of several, in another format",
    .example = "mapctl convert halo.graph allreduce.graph --factor 100 --factor 1 -o job.mtx",
    .options = {graph_output_options, convert_options, input_options, output_options},
    .max_operands = INT_MAX,
    .in_place = true,
    .run = run,
};

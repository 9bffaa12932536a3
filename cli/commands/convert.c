/* mapctl convert: writes a graph, or the sum of several, in another format. */
#include <limits.h>
#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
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

static int write_labels(FILE *out, const void *context, struct error *err) {
    (void)err;
    const struct graph_input *input = context;
    for (int32_t v = 0; v < input->graph.n; v++) {
        if (input->labels)
            fprintf(out, "%s\n", input->labels[v]);
        else
            fprintf(out, "%d\n", v);
    }
    return 0;
}

static int run(const struct call *call, struct error *err) {
    if (!graph_output_format(call, err)) return -1;
    struct graph_input input = {0};
    int rc = read_sum(call, &input, err);
    if (rc == 0 && call_has(call, "labels"))
        rc = output_write(call_text(call, "labels"), write_labels, &input, err);
    if (rc == 0) {
        struct graph_rows rows = graph_rows_of(&input.graph, &call->notes);
        rows.labels = input.labels;
        rows.recorded = &input.recorded;
        rows.narrow = !call_has(call, "wide");
        rc = graph_output(call, &rows, err);
    }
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

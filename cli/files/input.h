/* The GRAPH operand, and the options of commands that read or write graphs. */
#ifndef MAPCTL_CLI_FILES_INPUT_H
#define MAPCTL_CLI_FILES_INPUT_H

#include "cli/options/options.h"
#include "formats/graph/formats.h"

/* The options of mapctl-graph(5). */
extern const struct option input_options[];

enum input_need {
    INPUT_GRAPH,
    INPUT_TRAFFIC,    /* with its directions, where the input tells them */
    INPUT_ENTRIES,    /* the entries as given, too */
    INPUT_ANY_MATRIX, /* the same, with negative values and any shape admitted */
};

/* Reads `path` (call->operands[0], say; NULL or "-" is stdin) and says what it was. A terminal on
 * stdin is a usage error. Release *input with graph_input_free(); after a failure it is {0}. */
int input_read(const struct call *call, const char *path, enum input_need need,
               struct graph_input *input, struct error *err);

extern const struct option graph_output_options[]; /* --format */

/* That of --format, else of the output's suffix, else METIS. NULL if it cannot be written. */
const struct graph_format *graph_output_format(const struct call *call, struct error *err);

/* Writes in that format to --output or stdout. */
int graph_output(const struct call *call, const struct graph_rows *rows, struct error *err);

#endif

/* Lets a small recording plan a large run. */
#ifndef MAPCTL_CLI_RECORD_GRID_H
#define MAPCTL_CLI_RECORD_GRID_H

#include "cli/options/options.h"
#include "formats/graph/formats.h"

/* If the input was recorded and is a grid, says which `pattern` command reproduces it. */
void say_grid(const struct call *call, const struct graph_input *input);

#endif

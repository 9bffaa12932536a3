/* `mapctl-mpi partition`. Its `run` is collective. */
#ifndef MAPCTL_MPI_PARTITION_COMMAND_H
#define MAPCTL_MPI_PARTITION_COMMAND_H

#include "cli/options/options.h"

extern const struct command spread_partition_command;

#endif

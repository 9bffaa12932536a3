/* A host's path: the switches above it from the top down, as "spine/leaf3", as Slurm's address
 * "spine.leaf3.n17" or "pod:1:0:3.n17", or as a Cray xname. And tables of hosts and their paths. */
#ifndef MAPCTL_FORMATS_NETWORK_PATHS_H
#define MAPCTL_FORMATS_NETWORK_PATHS_H

#include "core/machine/machine.h"
#include "formats/text/lines.h"

/* Finds the cabinet and the chassis in x4109c0s0b0n0, which a domain may follow. */
bool xname_split(struct span name, struct span part[2]);

/* Adds the switches of the named host's path to the network, and sets the host's uplink, and its
 * point if the path has coordinates. An error names no file. */
int path_hang(struct network *network, struct span path, struct host *host, struct error *err);

/* *out starts as {0}; call network_free() either way. */
int path_table_read(struct lines *in, struct network *out, struct error *err);

#endif

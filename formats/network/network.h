/* A network from a shape or from any of the files that describe one. */
#ifndef MAPCTL_FORMATS_NETWORK_NETWORK_H
#define MAPCTL_FORMATS_NETWORK_NETWORK_H

#include "core/machine/network.h"
#include "formats/text/lines.h"

/* The options of the same names in mapctl-network(5); NULL where they are not given. */
struct network_options {
    const char *bandwidth, *latency, *routing, *routes, *slurm_topology;
    const char *slurm_cluster; /* no option: its name, for the files that Slurm's include */
};

/* Tells the format by the content. *out starts as {0}; call network_free() either way. */
int network_read(struct lines *in, const struct network_options *options, struct network *out,
                 struct error *err);

/* The same from a shape or a file's name, with the forwarding tables of the options. */
int network_load(const char *source, const struct network_options *options, struct network *out,
                 struct error *err);

/* The index-th of "minimal" and "spread"; NULL past the last. */
const char *routing_name(size_t index);

/* Takes one of those. An error names no file. */
int routing_parse(const char *text, bool *spread, struct error *err);

#endif

/* Slurm's topology.yaml, and what `scontrol show topoconf` prints. */
#ifndef MAPCTL_FORMATS_NETWORK_TOPOLOGY_YAML_H
#define MAPCTL_FORMATS_NETWORK_TOPOLOGY_YAML_H

#include "core/machine/network.h"
#include "formats/text/lines.h"

/* Reads the topology of that name or, for NULL, the cluster's default. A flat one leaves *out
 * empty. *out starts as {0}; call network_free() either way. */
int topology_yaml_read(struct lines *in, const char *name, struct network *out, struct error *err);

#endif

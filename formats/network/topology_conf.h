/* Slurm's topology.conf, and what `scontrol show topology` prints. */
#ifndef MAPCTL_FORMATS_NETWORK_TOPOLOGY_CONF_H
#define MAPCTL_FORMATS_NETWORK_TOPOLOGY_CONF_H

#include "core/machine/network.h"
#include "formats/text/lines.h"

/* `cluster` is as in conf_read(). *out starts as {0}; call network_free() either way. */
int topology_conf_read(struct lines *in, const char *cluster, struct network *out,
                       struct error *err);

#endif

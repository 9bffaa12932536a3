/* Slurm's topology.conf, with switches or with blocks. */
#ifndef MAPCTL_FORMATS_NETWORK_TOPOLOGY_CONF_H
#define MAPCTL_FORMATS_NETWORK_TOPOLOGY_CONF_H

#include "core/machine/network.h"
#include "formats/text/lines.h"

/* A host or switch below several switches stays with the first. *out starts as {0}; call
 * network_free() either way. */
int topology_conf_read(struct lines *in, struct network *out, struct error *err);

#endif

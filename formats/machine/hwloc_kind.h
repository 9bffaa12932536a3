/* Turns a loaded hwloc topology into a kind of host. */
#ifndef MAPCTL_FORMATS_MACHINE_HWLOC_KIND_H
#define MAPCTL_FORMATS_MACHINE_HWLOC_KIND_H

#include <hwloc.h>

#include "core/machine/host_kind.h"

/* Leaves nothing to free after a failure. */
int kind_from_topology(hwloc_topology_t topology, struct host_kind *out, struct error *err);

/* For a kind that has its cores, and room for MAX_GPUS. */
int gpus_from_topology(hwloc_topology_t topology, struct host_kind *kind, struct error *err);

#endif

/* This host's GPUs, as their kernel driver lists them. No vendor's library is loaded. */
#ifndef MAPCTL_FORMATS_PROBE_GPU_DRIVER_H
#define MAPCTL_FORMATS_PROBE_GPU_DRIVER_H

#include "core/machine/host_kind.h"

/* Fills in the number, id and uuid of those that this process may open, in the runtime's order: a
 * device cgroup or a container hides the others, and the runtime counts the rest from 0. Returns
 * how many, or -1 if there is no such driver. */
int32_t gpu_driver_list(enum gpu_vendor vendor, struct gpu gpus[MAX_GPUS]);

#endif

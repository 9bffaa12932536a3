/* The option that says where k-means runs. */
#ifndef MAPCTL_CLI_OPTIONS_DEVICE_H
#define MAPCTL_CLI_OPTIONS_DEVICE_H

#include "cli/options/options.h"
#include "core/kmeans/device.h"
#include "core/partition/partition.h"

extern const struct option device_options[]; /* --device */

/* Opens the device that the call asks for, and says which it is; *out stays NULL for the CPU. Call
 * it before any thread starts, and device_close() after success. */
int call_device(const struct call *call, const struct method *method, struct kmeans_device **out,
                struct error *err);

#endif

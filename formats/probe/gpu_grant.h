/* The GPUs that this process was granted, by its driver, its scheduler and the vendor's variable.
 */
#ifndef MAPCTL_FORMATS_PROBE_GPU_GRANT_H
#define MAPCTL_FORMATS_PROBE_GPU_GRANT_H

#include "core/machine/host_kind.h"

/* By enum gpu_vendor: the variable that selects among the GPUs. */
extern const char *const gpu_variables[GPU_VENDORS];

struct granted_gpu {
    struct gpu gpu; /* without cores; its number is -1 if only the runtime knows the device */
    int32_t index;  /* among the devices that the process may open; -1 likewise */
    char name[GPU_ID_BYTES]; /* what selects it in the vendor's variable, in this process */
};

struct gpu_grant {
    const char *source; /* what last limited it; if NULL, every number stands for itself */
    bool from_driver;
    int32_t count;
    struct granted_gpu items[MAX_GPUS];
};

void gpu_grant_read(enum gpu_vendor vendor, bool ask_driver, struct gpu_grant *grant);

/* Whether a GPU of a description or a table is that granted one. */
bool gpu_is_granted_as(const struct gpu *gpu, const struct granted_gpu *granted);

/* Leaves a kind only the granted GPUs, and returns in *source what limited them, or NULL. This host
 * also gains those that hwloc does not see, such as partitions. */
int gpus_keep_granted(struct host_kind *kind, bool is_this_host, const char **source,
                      struct error *err);

#endif

/* The inside of a host, which all hosts of one kind share. */
#ifndef MAPCTL_CORE_MACHINE_HOST_KIND_H
#define MAPCTL_CORE_MACHINE_HOST_KIND_H

#include "core/machine/tree.h"

/* A core that the launcher sees. Its index in its host kind is its logical number. */
struct core {
    int32_t first_cpu, cpu_count; /* its hardware threads in the kind's `cpus` */
    int32_t speed;                /* 0 for the host's fastest kind of core, 1 for the next, ... */
    bool barred; /* outside the job's affinity mask: it has a number, but takes no rank */
};

enum gpu_vendor { GPU_NVIDIA, GPU_AMD, GPU_INTEL };
enum { GPU_VENDORS = GPU_INTEL + 1 };
extern const char *const gpu_vendor_names[GPU_VENDORS + 1]; /* ends with NULL */

enum { GPU_ID_BYTES = 64 };

/* A device that the job may use: a card, or a partition of one. A host's are of one vendor. */
struct gpu {
    enum gpu_vendor vendor;
    int32_t first_core, core_count; /* the logical cores nearest to it; at least one */
    int32_t number;                 /* for the vendor's runtime, if it saw all the host's devices */
    char id[GPU_ID_BYTES];          /* its PCI address, or else the runtime's name; may be empty */
    char uuid[GPU_ID_BYTES];        /* where an XML file tells it; only to understand a grant */
};

/* Whether two identities, or else two numbers, are of one device. */
bool gpu_is(const struct gpu *gpu, int32_t number, const char *id);

/* Whether the text fits `id`, and is safe in tables and commands. */
bool gpu_id_is_valid(const char *text);

void gpus_sort(struct gpu *gpus, int32_t count);

/* Owns its arrays; {0} may be freed. */
struct host_kind {
    int32_t core_count, cpu_count, gpu_count;
    struct core *cores;
    int32_t *cpus;    /* OS numbers, core by core: an index is a logical hardware thread's number */
    struct gpu *gpus; /* by ascending number */
    int64_t memory;   /* in bytes; 0 if not known */
    struct tree tree; /* one slot per core; only the machine's distances count */
};

/* Allocates zeroed arrays of these sizes, and a tree without levels. */
int host_kind_new(struct host_kind *kind, int32_t cores, int32_t cpus, int32_t gpus,
                  struct error *err);

/* The host as a launcher sees it when a cgroup allows only the CPUs with allowed[i] set, i being
 * an index into `cpus`: the rest is gone and the cores are numbered anew. One must be allowed;
 * NULL allows all. */
int host_kind_restrict(const struct host_kind *kind, const bool *allowed, struct host_kind *out,
                       struct error *err);

/* A described host, as far as the job really has it: the cores that have no usable CPU in `real`
 * are barred, and only the GPUs of `real` remain. */
int host_kind_narrow(const struct host_kind *described, const struct host_kind *real,
                     struct host_kind *out, struct error *err);

/* The cores that are not barred. */
int32_t host_kind_usable(const struct host_kind *kind);

bool host_kind_equal(const struct host_kind *a, const struct host_kind *b);
void host_kind_free(struct host_kind *kind);

#endif

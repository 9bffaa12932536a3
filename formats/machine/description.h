/* A machine as a file or an option describes it, before the job's hosts are chosen from it. */
#ifndef MAPCTL_FORMATS_MACHINE_DESCRIPTION_H
#define MAPCTL_FORMATS_MACHINE_DESCRIPTION_H

#include "core/machine/machine.h"
#include "formats/machine/distances.h"
#include "formats/text/lines.h"

/* Starts as {0}, and is freed also after a failure. */
struct description {
    struct machine machine; /* not assembled */
    struct network network; /* what the hosts' uplinks refer to */
    struct distances distances;
    long distances_line; /* in the file; 0 if not known */
    bool gathered;       /* by the hosts themselves, in the order of their answers */
    bool local;          /* it is of the host that mapctl runs on */
};

/* Reads hwloc XML, a YAML cluster or a Scotch tleaf, as the content says. `hosts` is how many the
 * user named, or 0: see hierarchy_describe(). */
int description_read(struct lines *in, int32_t hosts, struct description *out, struct error *err);

/* The same from a file's name or an hwloc synthetic description; NULL stands for this host. */
int description_load(const char *source, int32_t hosts, bool find_gpus, struct description *out,
                     struct error *err);

int description_of_host(const struct host_kind *kind, struct description *out, struct error *err);

void description_free(struct description *description);

#endif

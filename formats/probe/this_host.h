/* What the environment says of the host that this process runs on. */
#ifndef MAPCTL_FORMATS_PROBE_THIS_HOST_H
#define MAPCTL_FORMATS_PROBE_THIS_HOST_H

#include "formats/machine/description.h"

/* This host, or the one that hwloc's variables put in its place, with only the granted GPUs. */
int this_host_describe(bool find_gpus, struct description *out, struct error *err);

/* For a machine whose hosts could not be asked, and which is not yet assembled. This process's
 * grant holds for its own host, and for all that are copies of one description. */
int this_host_grant_gpus(const struct description *from, bool in_job, const struct notes *notes,
                         struct machine *machine, struct error *err);

#endif

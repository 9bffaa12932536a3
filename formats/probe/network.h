/* Chooses a job's network among the one given, the described one and the Slurm site's. */
#ifndef MAPCTL_FORMATS_PROBE_NETWORK_H
#define MAPCTL_FORMATS_PROBE_NETWORK_H

#include "core/machine/machine.h"
#include "formats/network/network.h"

struct network_choice {
    const char *source; /* --network, or NULL */
    struct network_options options;
    bool in_slurm_job;
    struct network given; /* what `source` holds; free it with network_free() */
};

/* Reads the source, if it is one. This comes first, as it may name the job's hosts. */
int network_choice_read(struct network_choice *choice, struct error *err);

/* Assembles a machine that has its hosts, and gives its links their speeds. `described` is the
 * network of the hosts' own description, whose file is `path`. */
int network_choice_apply(struct network_choice *choice, struct network *described, const char *path,
                         const struct notes *notes, struct machine *machine, struct error *err);

#endif

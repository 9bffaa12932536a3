/* Takes the job's hosts from a description, each as far as it is granted. */
#ifndef MAPCTL_FORMATS_PROBE_CHOOSE_H
#define MAPCTL_FORMATS_PROBE_CHOOSE_H

#include "formats/machine/description.h"
#include "formats/probe/allocation.h"

struct wanted {
    int32_t count;      /* 0 for the hosts that the description has */
    char *const *names; /* NULL if only the count is known */
    bool by_default;    /* the user did not ask for them */
};

/* A single host without a name is copied; several take the wanted names in order; named ones are
 * picked by name. *out starts as {0} and is not yet assembled; free it either way. */
int choose_hosts(const struct description *from, struct wanted wanted, const struct allocation *job,
                 const struct notes *notes, struct machine *out, struct error *err);

#endif

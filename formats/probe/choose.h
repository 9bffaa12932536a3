/* Takes the job's hosts from a description, each as far as it is granted. */
#ifndef MAPCTL_FORMATS_PROBE_CHOOSE_H
#define MAPCTL_FORMATS_PROBE_CHOOSE_H

#include "formats/machine/description.h"
#include "formats/probe/grant.h"

struct wanted {
    int32_t count;      /* 0 for the hosts that the description has */
    char *const *names; /* NULL if only the count is known */
    bool by_default;    /* the user did not ask for them */
};

struct choice {
    const struct description *from;
    const struct description
        *answer; /* what the job's hosts have just told; may be `from`, or NULL */
    struct wanted wanted;
    const struct allocation *job;
    const struct numbers *keep_free; /* sorted */
};

/* What had to be guessed. */
struct doubts {
    bool copied;      /* other hosts are taken to be like this one */
    enum guess guess; /* the boldest on any host's cores */
    int32_t host;     /* the first with that guess, by its order */
};

/* A single host without a name is copied; several take the wanted names in order; named ones are
 * picked by name. *out starts as {0} and is not yet assembled; free it either way. */
int choose_hosts(const struct choice *choice, struct machine *out, struct doubts *doubts,
                 struct error *err);

/* Tells the user of them. `machine` is as choose_hosts() left it. */
void doubts_tell(const struct choice *choice, const struct machine *machine, struct doubts doubts,
                 const struct notes *notes);

#endif

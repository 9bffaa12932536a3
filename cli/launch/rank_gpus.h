/* Turns the GPUs that a table gives a rank into the variables that show them to its program. */
#ifndef MAPCTL_CLI_LAUNCH_RANK_GPUS_H
#define MAPCTL_CLI_LAUNCH_RANK_GPUS_H

#include "cli/launch/task.h"
#include "core/machine/host_kind.h"
#include "formats/text/text.h"

struct gpu_list {
    int32_t count;
    struct gpu items[MAX_GPUS];
};

/* Adds those of a table's column, such as nvidia:0,1, that the list lacks. It may be empty. */
int gpu_list_add(struct gpu_list *list, struct span column, struct error *err);

/* Starts as {0}. */
struct rank_gpus {
    struct gpu_list own;
    struct gpu_list peers; /* of all the host's ranks, in their order; empty to hide them */
    bool identified;       /* the numbers are the host's, and not those that the job sees */
    int32_t shown;         /* set by rank_gpus_show(): how many the rank sees */
};

/* By the lines of formats/launcher/identities.h. */
void rank_gpus_identify(struct rank_gpus *gpus, struct span identities, const char *host);

/* Sets the vendor's variables. Fails if a GPU is not among those that this process was granted.
 * With `any_host`, a number serves where an identity is not found. */
int rank_gpus_show(struct rank_gpus *gpus, const struct task *task, bool any_host,
                   struct error *err);

#endif

/* What the user asks of a placement, besides a low cost. */
#ifndef MAPCTL_CORE_PLACE_CONSTRAINTS_H
#define MAPCTL_CORE_PLACE_CONSTRAINTS_H

#include <stdbool.h>
#include <stdint.h>

enum fill { FILL_PACK, FILL_SPREAD };

struct constraints {
    enum fill fill;
    int32_t cores_per_rank; /* at least 1 */
    int32_t ranks_per_host; /* at most so many; 0 for no limit */
    bool per_thread;        /* a rank takes one hardware thread; cores_per_rank is 1 */
    bool oversubscribe, gpus;
    bool keep_hosts;  /* every rank stays on the host that the launcher's block order gives it */
    bool block_slots; /* the ranks move only among the places that this order fills */
};

#endif

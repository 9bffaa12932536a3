/* What the user asks of a placement, besides a low cost. */
#ifndef MAPCTL_CORE_PLACE_CONSTRAINTS_H
#define MAPCTL_CORE_PLACE_CONSTRAINTS_H

#include "core/place/needs.h"

enum fill { FILL_PACK, FILL_SPREAD };

struct constraints {
    enum fill fill;
    int32_t cores_per_rank; /* at least 1 */
    int32_t ranks_per_host; /* at most so many; 0 for no limit */
    bool per_thread;        /* a rank takes one hardware thread; cores_per_rank is 1 */
    bool oversubscribe, gpus;
    bool keep_hosts;    /* every rank stays on the host that the launcher's block order gives it */
    bool block_slots;   /* the ranks move only among the places that this order fills */
    struct needs needs; /* a copy of the constraints borrows them */
};

/* The cores that so many ranks ask for together. A need that is stated twice counts twice. */
int64_t constraints_cores(const struct constraints *constraints, int32_t ranks);

/* Whether any rank gets a GPU. */
bool constraints_want_gpus(const struct constraints *constraints);

#endif

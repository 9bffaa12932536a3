/* Switches as a forest, and the hosts that hang on them. */
#ifndef MAPCTL_CORE_MACHINE_NETWORK_H
#define MAPCTL_CORE_MACHINE_NETWORK_H

#include "core/machine/names.h"

/* Named things, each below at most one switch. */
struct wired {
    struct names names;
    int32_t *uplink; /* by a name's number: a number among the switches, or -1 */
    size_t capacity;
};

/* {0} is empty. */
struct network {
    struct wired switches, hosts;
};

/* Adds the name if it is new, and puts it below `uplink` unless it has a switch already. Returns
 * its number, or -1. */
int32_t wired_add(struct wired *wired, const char *name, int32_t uplink, struct error *err);

void network_free(struct network *network);

#endif

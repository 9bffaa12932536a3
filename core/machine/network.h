/* A network as it is described, before a job's hosts are found in it: switches as a forest with the
 * hosts that hang on them, and whatever the description has beyond a tree. */
#ifndef MAPCTL_CORE_MACHINE_NETWORK_H
#define MAPCTL_CORE_MACHINE_NETWORK_H

#include "core/machine/names.h"
#include "core/network/wiring.h"

/* Named things, each below at most one switch. */
struct wired {
    struct names names;
    int32_t *uplink; /* by a name's number: a number among the switches, or -1 */
    /* Likewise, or -1. Of a host: its point on a torus, or its node in a fabric. Of a switch that
     * stands for one of several tori: which of the network's `tori`. */
    int32_t *place;
    size_t uplink_capacity, place_capacity;
};

/* {0} is empty. */
struct network {
    struct wired switches, hosts;
    struct wiring wiring;
    struct shape *tori;
    int32_t torus_count;
    size_t torus_capacity;
    /* These are about the hosts that were described together with the network. */
    bool located;    /* each has a `point` of the wiring's shape */
    bool open_sides; /* that shape is just a stand-in with room for any coordinates */
    bool from_paths; /* each told its own place, so levels may be missing */
};

/* Adds the name if it is new, and puts it below `uplink` unless it has a switch already. Returns
 * its number, or -1. */
int32_t wired_add(struct wired *wired, const char *name, int32_t uplink, struct error *err);

/* Lets a switch stand for a torus, on which its hosts then have their places. */
int network_add_torus(struct network *network, int32_t on_switch, const struct shape *shape,
                      struct error *err);

/* How many hosts it names or, if it is a bare shape, has room for. */
int32_t network_host_count(const struct network *network);

void network_free(struct network *network);

#endif

/* InfiniBand's switches, adapters and cables as a dump lists them, and the fabric of named hosts
 * that they make. Errors name no file. */
#ifndef MAPCTL_FORMATS_NETWORK_DEVICES_H
#define MAPCTL_FORMATS_NETWORK_DEVICES_H

#include "core/machine/network.h"
#include "formats/text/text.h"

enum { DEVICE_SWITCH = 'S', DEVICE_ADAPTER = 'H', DEVICE_ROUTER = 'R' };

struct port {
    char type; /* of its device */
    uint64_t guid;
    struct span description; /* may be empty */
    int32_t number, address; /* the address is 0 if not known */
};

struct cable {
    struct port end[2];
    int32_t lanes;
    struct span rate; /* "NDR" */
};

/* {0} is empty. */
struct devices {
    struct names ids;   /* of the devices: a type and a GUID */
    struct names taken; /* the switches' ports that have a cable */
    struct device *items;
    struct plug *plugs;
    size_t plug_count, capacity, plug_capacity;
};

/* Notes that the port's device has a record of its own, with this description. */
int devices_describe(struct devices *devices, const struct port *port, struct error *err);

/* Adds a cable, unless it is there already or touches no switch. */
int devices_join(struct devices *devices, const struct cable *cable, struct error *err);

/* A host's name is the first word of its adapters' descriptions. Adapters whose description names
 * no one host are left out. */
int devices_build(struct devices *devices, struct network *out, struct error *err);
void devices_free(struct devices *devices);

#endif

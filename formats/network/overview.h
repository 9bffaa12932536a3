/* What mapctl has understood of a machine's network, for the machine's overview. */
#ifndef MAPCTL_FORMATS_NETWORK_OVERVIEW_H
#define MAPCTL_FORMATS_NETWORK_OVERVIEW_H

#include <stdio.h>

#include "core/machine/machine.h"
#include "formats/text/json.h"

/* A paragraph, unless the network is a tree of unknown speed. */
void network_overview_write(FILE *out, const struct machine *machine);

/* Both return NULL when memory runs out. The second takes a host's object, and adds its place. */
json_t *network_overview_json(const struct machine *machine);
json_t *network_host_json(const struct machine *machine, const struct host *host, json_t *object);

#endif

/* Finds a job's hosts in a network, and completes their machine. */
#ifndef MAPCTL_CORE_NETWORK_CONNECT_H
#define MAPCTL_CORE_NETWORK_CONNECT_H

#include "core/machine/machine.h"

/* Gives each host its switch and point in `network`, and the machine its shape. `described` is the
 * network that came with the hosts, and may be the same one. A host that the network lacks is an
 * error, as are two with no route. After a failure the machine is as it was. Errors name no file.
 */
int machine_locate(struct machine *machine, const struct network *network,
                   const struct network *described, const struct notes *notes, struct error *err);

/* machine_assemble() for hosts so located. It takes over the network's fabric. */
int machine_connect(struct machine *machine, struct network *network, struct error *err);

#endif

/* What a job's hosts make of a fabric: whether they reach each other, and the tree nearest to it.
 * A host's `point` is its node. */
#ifndef MAPCTL_CORE_NETWORK_FABRIC_TREE_H
#define MAPCTL_CORE_NETWORK_FABRIC_TREE_H

#include "core/machine/machine.h"

/* Fails with the names of two hosts that have no route, by the tables if there are any. */
int fabric_check_routes(const struct fabric *fabric, const struct host *hosts, int32_t count,
                        struct error *err);

/* Adds a forest to the empty `switches`, and hangs the machine's hosts on it. Hosts that share a
 * switch of the fabric are below one leaf; those that meet within t hops are below one of tier t.
 */
int fabric_hang_hosts(struct machine *machine, struct wired *switches, struct error *err);

#endif

/* The keys of a YAML cluster that go beyond a tree of switches. */
#ifndef MAPCTL_FORMATS_CLUSTER_NETWORK_H
#define MAPCTL_FORMATS_CLUSTER_NETWORK_H

#include <stdio.h>

#include "core/machine/machine.h"
#include "formats/cluster/nodes.h"

enum { KEY_NETWORK, KEY_FABRIC, KEY_ROUTING, KEY_BANDWIDTH, KEY_LATENCY, NETWORK_KEYS };
#define NETWORK_KEY_NAMES "network", "fabric", "routing", "bandwidth", "latency"

/* Takes the values of those keys, each of which may be NULL. */
int cluster_network_read(struct document *document, const yaml_node_t *const value[NETWORK_KEYS],
                         struct network *out, struct error *err);

/* The point that an entry's `at` gives the index-th of its `count` hosts, or -1. Unless it lists
 * one for each, the hosts after the first follow the point `before`. `at` may be NULL. */
int32_t cluster_point(struct document *document, const yaml_node_t *at, int32_t index,
                      int32_t count, int32_t before, struct network *network, struct error *err);

int cluster_network_write(FILE *out, const struct machine *machine, struct error *err);

/* Continues an entry of these hosts with their `at`, if the network has a shape. */
void cluster_points_write(FILE *out, const struct shape *shape, const struct host *hosts,
                          int32_t count);

#endif

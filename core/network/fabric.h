/* Any graph of switches and hosts, cable by cable, with the switches' forwarding tables if known.
 */
#ifndef MAPCTL_CORE_NETWORK_FABRIC_H
#define MAPCTL_CORE_NETWORK_FABRIC_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

/* InfiniBand's own limits. An address is what it calls a LID. */
enum { MAX_PORT = 254, MAX_ADDRESS = 0xbfff, MAX_HOPS = 64 };

enum { MAX_FABRIC_SWITCHES = 1 << 14 };

struct fabric_node {
    char *name;
    bool is_host;
    uint64_t guid;             /* of a switch: what its table is filed under */
    int32_t first_port, ports; /* its range of the fabric's `link_at` */
    uint8_t *table;            /* of a switch, by address: the port to leave by, or 0 */
    int32_t table_size;
};

/* One direction of a cable. Links 2c and 2c+1 are the two of cable c. */
struct fabric_link {
    int32_t from, port; /* a host's ports number its adapters, from 0 */
    int32_t address;    /* of the adapter, if `from` is a host */
    double bandwidth;   /* in bytes a second; 0 if not known */
    char speed[16];     /* as the input said it: "4x NDR" */
};

/* The switches are the first nodes. Hosts forward nothing. Owns its arrays; {0} is empty, and may
 * be freed. */
struct fabric {
    int32_t node_count, switch_count, link_count;
    struct fabric_node *nodes;
    struct fabric_link *links;
    int32_t *link_at; /* by node and port: the link that leaves there, or -1 */
    int32_t *peer_at; /* likewise: the node that it leads to, or INT32_MAX */
    bool has_tables;
    size_t node_capacity, link_capacity;
};

static inline int32_t fabric_link_end(const struct fabric *fabric, int32_t link) {
    return fabric->links[link ^ 1].from;
}

/* The link that leaves a node by a port, or -1. */
static inline int32_t fabric_link_at(const struct fabric *fabric, int32_t node, int32_t port) {
    const struct fabric_node *own = &fabric->nodes[node];
    return port < own->ports ? fabric->link_at[own->first_port + port] : -1;
}

/* The switch that a host's adapter hangs on. */
static inline int32_t fabric_switch_of(const struct fabric *fabric, int32_t host, int32_t adapter) {
    return fabric_link_end(fabric, fabric_link_at(fabric, host, adapter));
}

/* A fabric is built by adding its switches, then hosts and cables, and is finished once. Tables may
 * come at any time. */

/* Copies the name. Returns the node's number, or -1. */
int32_t fabric_add_node(struct fabric *fabric, const char *name, bool is_host, struct error *err);

/* Each end needs `from`, and `port` if that is a switch. */
int fabric_add_cable(struct fabric *fabric, const struct fabric_link end[2], struct error *err);
int fabric_set_route(struct fabric *fabric, int32_t node, int32_t address, int port,
                     struct error *err);
int fabric_finish(struct fabric *fabric, struct error *err);

/* The link by which a switch's table forwards to an address, or -1. */
static inline int32_t fabric_forward(const struct fabric *fabric, int32_t node, int32_t address) {
    const struct fabric_node *own = &fabric->nodes[node];
    const int port = address < own->table_size ? own->table[address] : 0;
    return port ? fabric_link_at(fabric, node, port) : -1;
}

/* Follows the tables from a host's link `first` to the adapter that `last` leaves. Returns the
 * number of links on the way, or 0 if the tables lead elsewhere. */
int32_t fabric_follow(const struct fabric *fabric, int32_t first, int32_t last);

/* Sets each switch's hops from the nearest of the `count` distinct switches at the front of
 * `queue`, which has room for all switches. */
enum { UNREACHED = UINT16_MAX };
void fabric_hops(const struct fabric *fabric, int32_t *queue, int32_t count, uint16_t *hops);

void fabric_free(struct fabric *fabric);

#endif

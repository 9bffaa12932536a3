#include "core/network/fabric.h"

#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

int32_t fabric_add_node(struct fabric *fabric, const char *name, bool is_host, struct error *err) {
    const int32_t node = fabric->node_count;
    if (is_host ? node - fabric->switch_count == MAX_HOSTS
                : fabric->switch_count == MAX_FABRIC_SWITCHES)
        return error_set(err, "describe only the part that the job uses",
                         "the fabric has more %s than the limit of %d",
                         is_host ? "hosts" : "switches", is_host ? MAX_HOSTS : MAX_FABRIC_SWITCHES);
    if (!array_reserve(&fabric->nodes, &fabric->node_capacity, (size_t)node + 1,
                       sizeof *fabric->nodes))
        return error_memory(err);
    fabric->nodes[node] = (struct fabric_node){.name = strdup(name), .is_host = is_host};
    if (!fabric->nodes[node].name) return error_memory(err);
    fabric->switch_count += !is_host;
    return fabric->node_count++;
}

int fabric_add_cable(struct fabric *fabric, const struct fabric_link end[2], struct error *err) {
    if (!array_reserve(&fabric->links, &fabric->link_capacity, (size_t)fabric->link_count + 2,
                       sizeof *fabric->links))
        return error_memory(err);
    for (int i = 0; i < 2; i++) {
        struct fabric_link *link = &fabric->links[fabric->link_count++];
        struct fabric_node *node = &fabric->nodes[end[i].from];
        *link = end[i];
        if (node->is_host) link->port = node->ports;
        if (link->port >= node->ports) node->ports = link->port + 1;
        if (link->port > MAX_PORT)
            return error_set(err, "give each host a name of its own",
                             "'%.60s' has more ports than the limit of %d", node->name, MAX_PORT);
    }
    return 0;
}

int fabric_set_route(struct fabric *fabric, int32_t node, int32_t address, int port,
                     struct error *err) {
    struct fabric_node *own = &fabric->nodes[node];
    size_t size = (size_t)own->table_size;
    if (!array_reserve(&own->table, &size, (size_t)address + 1, 1)) return error_memory(err);
    memset(own->table + own->table_size, 0, size - (size_t)own->table_size);
    own->table_size = (int32_t)size;
    own->table[address] = (uint8_t)port;
    fabric->has_tables = true;
    return 0;
}

int fabric_finish(struct fabric *fabric, struct error *err) {
    int32_t ports = 0;
    for (int32_t n = 0; n < fabric->node_count; n++) {
        fabric->nodes[n].first_port = ports;
        ports += fabric->nodes[n].ports;
    }
    fabric->link_at = array_new(ports, sizeof *fabric->link_at);
    fabric->peer_at = array_new(ports, sizeof *fabric->peer_at);
    if (!fabric->link_at || !fabric->peer_at) return error_memory(err);
    for (int32_t p = 0; p < ports; p++) {
        fabric->link_at[p] = -1;
        fabric->peer_at[p] = INT32_MAX;
    }
    for (int32_t l = 0; l < fabric->link_count; l++) {
        const struct fabric_link *link = &fabric->links[l];
        const int32_t port = fabric->nodes[link->from].first_port + link->port;
        fabric->link_at[port] = l;
        fabric->peer_at[port] = fabric_link_end(fabric, l);
    }
    return 0;
}

int32_t fabric_follow(const struct fabric *fabric, int32_t first, int32_t last) {
    int32_t link = first;
    for (int32_t count = 1; link >= 0 && count <= MAX_HOPS; count++) {
        if (link == (last ^ 1)) return count;
        link = fabric_forward(fabric, fabric_link_end(fabric, link), fabric->links[last].address);
    }
    return 0;
}

void fabric_hops(const struct fabric *fabric, int32_t *queue, int32_t count, uint16_t *hops) {
    for (int32_t n = 0; n < fabric->switch_count; n++) hops[n] = UNREACHED;
    for (int32_t i = 0; i < count; i++) hops[queue[i]] = 0;
    for (int32_t i = 0; i < count; i++) {
        const struct fabric_node *node = &fabric->nodes[queue[i]];
        for (int32_t port = 0; port < node->ports; port++) {
            const int32_t next = fabric->peer_at[node->first_port + port];
            if (next >= fabric->switch_count || hops[next] != UNREACHED) continue;
            hops[next] = hops[queue[i]] + 1;
            queue[count++] = next;
        }
    }
}

void fabric_free(struct fabric *fabric) {
    for (int32_t n = 0; n < fabric->node_count; n++) {
        free(fabric->nodes[n].name);
        free(fabric->nodes[n].table);
    }
    free(fabric->nodes);
    free(fabric->links);
    free(fabric->link_at);
    free(fabric->peer_at);
    *fabric = (struct fabric){0};
}

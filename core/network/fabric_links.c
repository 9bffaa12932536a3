/* Routes in a fabric: by its forwarding tables, or else spread over all shortest ways. */
#include <stdio.h>

#include "core/base/memory.h"
#include "core/network/link_kinds.h"

static int32_t count_links(const struct wiring *wiring) {
    return wiring->fabric.link_count;
}

static int link_level(const struct wiring *wiring, int32_t link) {
    const struct fabric *fabric = &wiring->fabric;
    const bool to_host = fabric->nodes[fabric->links[link].from].is_host ||
                         fabric->nodes[fabric_link_end(fabric, link)].is_host;
    return level_id(to_host ? LEVEL_HOST : LEVEL_SWITCH, 1);
}

static void name_link(const struct machine *machine, int32_t link, struct link_name *name) {
    const struct fabric *fabric = &machine->wiring.fabric;
    size_t length = 0;
    for (int i = 0; i < 2; i++) {
        const struct fabric_link *end = &fabric->links[link ^ i];
        const struct fabric_node *node = &fabric->nodes[end->from];
        length += (size_t)snprintf(name->text + length, sizeof name->text - length,
                                   node->is_host ? "%s%.255s" : "%s%.255s port %d", i ? " -> " : "",
                                   node->name, end->port);
    }
}

static bool follows_tables(const struct wiring *wiring) {
    return wiring->fabric.has_tables && !wiring->spread;
}

/* Numbers the switches that the job's hosts hang on, and returns how many there are. */
static int32_t number_leaves(const struct machine *machine, int32_t *row) {
    const struct fabric *fabric = &machine->wiring.fabric;
    int32_t rows = 0;
    for (int32_t s = 0; s < fabric->switch_count; s++) row[s] = -1;
    for (int32_t h = 0; h < machine->host_count; h++) {
        const int32_t host = machine->hosts[h].point;
        for (int32_t adapter = 0; adapter < fabric->nodes[host].ports; adapter++) {
            const int32_t leaf = fabric_switch_of(fabric, host, adapter);
            if (row[leaf] < 0) row[leaf] = rows++;
        }
    }
    return rows;
}

static bool prepare(struct routes *routes) {
    const struct wiring *wiring = &routes->machine->wiring;
    const struct fabric *fabric = &wiring->fabric;
    const size_t switches = (size_t)fabric->switch_count;
    /* A spread route takes a link once; by the tables, each adapter has a route of its own. */
    routes->longest = follows_tables(wiring) ? (MAX_PORT + 1) * MAX_HOPS : fabric->link_count;
    if (follows_tables(wiring)) return true;
    if (!(routes->hops_row = array_new(switches, sizeof *routes->hops_row))) return false;
    const size_t rows = (size_t)number_leaves(routes->machine, routes->hops_row);
    int32_t *queue = array_new(switches, sizeof *queue);
    routes->hops = queue ? array_new(rows * switches, sizeof *routes->hops) : NULL;
    for (int32_t s = 0; routes->hops && s < fabric->switch_count; s++) {
        if (routes->hops_row[s] < 0) continue;
        queue[0] = s;
        fabric_hops(fabric, queue, 1, routes->hops + routes->hops_row[s] * switches);
    }
    free(queue);
    return routes->hops;
}

/* The link of the host's adapter with the shortest route to the adapter that `last` leaves, or -1.
 * Among equals, the k-th adapter serves the k-th. */
static int32_t nearest_adapter(const struct fabric *fabric, int32_t host, int32_t last) {
    const int32_t adapters = fabric->nodes[host].ports;
    int32_t best = -1, fewest = INT32_MAX;
    for (int32_t i = 0; i < adapters; i++) {
        const int32_t first =
            fabric_link_at(fabric, host, (fabric->links[last].port + i) % adapters);
        const int32_t hops = fabric_follow(fabric, first, last);
        if (hops == 0 || hops >= fewest) continue;
        best = first;
        fewest = hops;
    }
    return best;
}

/* Each of the receiver's adapters that can be reached takes an equal share. */
static void route_by_tables(const struct fabric *fabric, int32_t from, int32_t to,
                            struct route *route) {
    int reached = 0;
    for (int32_t adapter = 0; adapter < fabric->nodes[to].ports; adapter++) {
        const int32_t last = fabric_link_at(fabric, to, adapter);
        int32_t link = nearest_adapter(fabric, from, last);
        reached += link >= 0;
        while (link >= 0) {
            route_add(route, link, 1);
            link =
                fabric_forward(fabric, fabric_link_end(fabric, link), fabric->links[last].address);
        }
    }
    for (int32_t i = 0; i < route->count; i++) route->steps[i].share /= (float)reached;
}

/* The receiver of a spread route, with the switches' hops to each switch that it hangs on. */
struct goal {
    int32_t host, adapters, switches;
    const uint16_t *hops[MAX_PORT + 1];
};

/* Other hosts lead nowhere. */
static inline int32_t hops_to(const struct goal *goal, int32_t node) {
    if (node >= goal->switches) return node == goal->host ? 0 : UNREACHED;
    int32_t least = goal->hops[0][node];
    for (int32_t i = 1; i < goal->adapters; i++)
        if (goal->hops[i][node] < least) least = goal->hops[i][node];
    return least + 1;
}

/* Shares what flows into a node among its links that lead nearest to the goal, by their bandwidth,
 * and queues the switches at their ends. Returns the new length of the queue. */
static int32_t fan_out(const struct routes *routes, int32_t node, float inflow,
                       const struct goal *goal, int32_t queued, struct route *route) {
    const struct fabric *fabric = &routes->machine->wiring.fabric;
    const int32_t first = route->count, first_port = fabric->nodes[node].first_port;
    const int32_t end_port = first_port + fabric->nodes[node].ports;
    int32_t least = UNREACHED - 1;
    for (int32_t port = first_port; port < end_port; port++) {
        const int32_t hops = hops_to(goal, fabric->peer_at[port]);
        if (hops > least) continue;
        if (hops < least) route->count = first;
        least = hops;
        const int32_t link = fabric->link_at[port];
        route_add(route, link, routes->pace[link] > 0 ? (float)(1 / routes->pace[link]) : 1);
    }
    float total = 0;
    for (int32_t i = first; i < route->count; i++) total += route->steps[i].share;
    for (int32_t i = first; i < route->count; i++) {
        struct step *step = &route->steps[i];
        const int32_t next = fabric_link_end(fabric, step->link);
        step->share *= inflow / total;
        if (next == goal->host || step->share == 0) continue;
        if (route->inflow[next] == 0) route->queue[queued++] = next;
        route->inflow[next] += step->share;
    }
    return queued;
}

/* Breadth first, so that a switch has all its inflow before it passes any on. */
static void route_spread(const struct routes *routes, int32_t from, int32_t to,
                         struct route *route) {
    const struct fabric *fabric = &routes->machine->wiring.fabric;
    struct goal goal;
    goal.host = to;
    goal.adapters = fabric->nodes[to].ports;
    goal.switches = fabric->switch_count;
    int32_t adapter = 0;
    do {
        const size_t row = (size_t)routes->hops_row[fabric_switch_of(fabric, to, adapter)];
        goal.hops[adapter] = routes->hops + row * fabric->switch_count;
    } while (++adapter < goal.adapters);
    int32_t queued = fan_out(routes, from, 1, &goal, 0, route);
    for (int32_t i = 0; i < queued; i++) {
        const int32_t node = route->queue[i];
        queued = fan_out(routes, node, route->inflow[node], &goal, queued, route);
        route->inflow[node] = 0;
    }
}

static void find_route(const struct routes *routes, int32_t from, int32_t to, struct route *route) {
    const struct machine *machine = routes->machine;
    const int32_t start = machine->hosts[from].point, end = machine->hosts[to].point;
    if (follows_tables(&machine->wiring))
        route_by_tables(&machine->wiring.fabric, start, end, route);
    else
        route_spread(routes, start, end, route);
}

const struct link_kind fabric_links = {count_links, link_level, name_link, prepare, find_route};

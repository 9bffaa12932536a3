/* Numbers the links, gives them their speeds, and routes over the levels of the tree. */
#include <math.h>
#include <stdio.h>

#include "core/base/memory.h"
#include "core/network/link_kinds.h"

/* NULL where the tree's levels are the network. So they are for a dragonfly that spreads its
 * traffic: all links that leave a router, or a group, then act as one. */
static const struct link_kind *kind_of(const struct wiring *wiring) {
    if (shape_is_lattice(&wiring->shape)) return &lattice_links;
    if (wiring->shape.kind == WIRING_FABRIC) return &fabric_links;
    return wiring->shape.kind == WIRING_DRAGONFLY && !wiring->spread ? &dragonfly_links : NULL;
}

const char *host_name_at(const struct machine *machine, int32_t point) {
    for (int32_t h = 0; h < machine->host_count; h++)
        if (machine->hosts[h].point == point) return machine->hosts[h].name;
    return NULL;
}

/* The option's, else the cable's own; 0 if not known. */
static double own_bandwidth(const struct wiring *wiring, int32_t link) {
    const double given = speed_of(&wiring->bandwidth, kind_of(wiring)->level(wiring, link));
    if (given > 0 || wiring->shape.kind != WIRING_FABRIC) return given;
    return wiring->fabric.links[link].bandwidth;
}

bool machine_has_bandwidth(const struct machine *machine) {
    const struct wiring *wiring = &machine->wiring;
    if (wiring->shape.kind == WIRING_FABRIC) {
        for (int32_t link = 0; link < wiring->fabric.link_count; link++)
            if (own_bandwidth(wiring, link) == 0) return false;
        return true;
    }
    if (shape_is_lattice(&wiring->shape)) return own_bandwidth(wiring, 0) > 0;
    for (int id = 0; id < LEVEL_IDS; id++)
        if (speed_of(&wiring->bandwidth, id) > 0) return true;
    return false;
}

static bool level_has_links(const struct machine *machine, int l) {
    if (l <= machine->host_level) return !kind_of(&machine->wiring);
    const int id = level_find(machine->tree.level[l].name);
    return machine->wiring.bandwidth.named[id] || machine->wiring.latency.named[id];
}

/* Fills first_link, and returns the number of all links. */
static int32_t number_links(const struct machine *machine, int32_t *first_link) {
    const struct link_kind *kind = kind_of(&machine->wiring);
    int32_t links = kind ? kind->count(&machine->wiring) : 0;
    for (int l = 0; l < machine->tree.depth; l++) {
        first_link[l] = level_has_links(machine, l) ? links : -1;
        if (first_link[l] >= 0) links += 2 * machine->tree.level[l].count;
    }
    return links;
}

static void name_tree_link(const struct machine *machine, int l, int32_t group, bool down,
                           struct link_name *name) {
    const struct level *level = &machine->tree.level[l];
    const struct host *first = &machine->hosts[machine_host_of(machine, level->first[group])];
    const struct host *last =
        &machine->hosts[machine_host_of(machine, level->first[group + 1] - 1)];
    const char *way = down ? "into" : "out of";
    if (l > machine->host_level)
        snprintf(name->text, sizeof name->text, "%s %s %d of %s", way, level->name,
                 group - level->group[first->first_core], first->name);
    else if (first == last)
        snprintf(name->text, sizeof name->text, "%s %s", way, first->name);
    else
        snprintf(name->text, sizeof name->text, "%s the %s of %s to %s", way, level->name,
                 first->name, last->name);
}

struct link_name link_name(const struct machine *machine, int32_t link) {
    struct link_name name = {""};
    int32_t first_link[MAX_LEVELS] = {0};
    number_links(machine, first_link);
    int l = -1;
    for (int level = 0; level < machine->tree.depth; level++)
        if (first_link[level] >= 0 && first_link[level] <= link) l = level;
    if (l >= 0)
        name_tree_link(machine, l, (link - first_link[l]) / 2, (link - first_link[l]) % 2, &name);
    else
        kind_of(&machine->wiring)->name(machine, link, &name);
    return name;
}

/* How many cables' worth leave one of n routers or groups that are all joined to each other, when
 * traffic takes the direct cable and the n - 2 detours of two cables in equal parts. */
static double spread_cables(const struct shape *shape, int id) {
    if (shape->kind != WIRING_DRAGONFLY || level_type(id) != LEVEL_SWITCH) return 1;
    const double n = shape->side[level_tier(id) == 1 ? DRAGONFLY_ROUTER : DRAGONFLY_GROUP];
    return n < 2 ? INFINITY : (n - 1) * (n - 1) / (2 * n - 3);
}

static double pace_of(double bandwidth, bool known) {
    if (!known) return 1;
    return bandwidth > 0 ? 1 / bandwidth : 0;
}

/* The level below a network's level: the next switches down, else the hosts. */
static int id_below(int id) {
    return level_tier(id) > 1 ? id + 1 : level_id(LEVEL_HOST, 1);
}

/* The tree drops a level that divides nothing, as when each switch has one of the job's hosts. Its
 * links are still there, in series with those of the level above. */
static void set_level_speeds(struct routes *routes, int l, bool known) {
    const struct machine *machine = routes->machine;
    const struct wiring *wiring = &machine->wiring;
    const int stop = l < machine->host_level ? level_find(machine->tree.level[l + 1].name) : -1;
    double pace = 0, latency = 0;
    for (int id = level_find(machine->tree.level[l].name); id != stop; id = id_below(id)) {
        const double one = pace_of(speed_of(&wiring->bandwidth, id), known);
        pace = fmax(pace, one / spread_cables(&wiring->shape, id));
        latency += speed_of(&wiring->latency, id);
        if (level_type(id) != LEVEL_SWITCH) break;
    }
    for (int32_t i = 0; i < 2 * machine->tree.level[l].count; i++) {
        routes->pace[routes->first_link[l] + i] = pace;
        routes->latency[routes->first_link[l] + i] = latency;
    }
}

static void set_speeds(struct routes *routes) {
    const struct wiring *wiring = &routes->machine->wiring;
    const struct link_kind *kind = kind_of(wiring);
    const bool known = machine_has_bandwidth(routes->machine);
    const int32_t own_links = kind ? kind->count(wiring) : 0;
    for (int32_t link = 0; link < own_links; link++) {
        routes->pace[link] = pace_of(own_bandwidth(wiring, link), known);
        routes->latency[link] = speed_of(&wiring->latency, kind->level(wiring, link));
    }
    for (int l = 0; l < routes->machine->tree.depth; l++)
        if (routes->first_link[l] >= 0) set_level_speeds(routes, l, known);
}

int routes_build(const struct machine *machine, struct routes *out, struct error *err) {
    const struct shape *shape = &machine->wiring.shape;
    const struct link_kind *kind = kind_of(&machine->wiring);
    struct routes routes = {.machine = machine};
    routes.links = number_links(machine, routes.first_link);
    routes.pace = array_new(routes.links, sizeof *routes.pace);
    routes.latency = array_new(routes.links, sizeof *routes.latency);
    routes.coordinate = array_new((size_t)machine->host_count * shape->axes, sizeof(int32_t));
    if (!routes.pace || !routes.latency || !routes.coordinate ||
        (kind && !kind->prepare(&routes))) {
        routes_free(&routes);
        return error_memory(err);
    }
    if (routes.longest < 2 * MAX_LEVELS) routes.longest = 2 * MAX_LEVELS;
    for (int32_t h = 0; h < machine->host_count; h++)
        shape_coordinates(shape, machine->hosts[h].point,
                          routes.coordinate + (size_t)h * shape->axes);
    set_speeds(&routes);
    *out = routes;
    return 0;
}

void routes_free(struct routes *routes) {
    free(routes->pace);
    free(routes->latency);
    free(routes->coordinate);
    free(routes->hops);
    free(routes->hops_row);
    *routes = (struct routes){0};
}

bool route_new(const struct routes *routes, struct route *out) {
    const int32_t switches = routes->machine->wiring.fabric.switch_count;
    *out = (struct route){.steps = array_new(routes->longest, sizeof *out->steps),
                          .inflow = array_new(switches, sizeof *out->inflow),
                          .queue = array_new(switches, sizeof *out->queue)};
    return out->steps && out->inflow && out->queue;
}

void route_free(struct route *route) {
    free(route->steps);
    free(route->inflow);
    free(route->queue);
}

/* Up from one core and down to the other, over the levels from `top` to before `end`. */
static void route_in_tree(const struct routes *routes, int top, int end, int32_t from, int32_t to,
                          struct route *route) {
    for (int l = top; l < end; l++) {
        const int32_t *group = routes->machine->tree.level[l].group;
        if (routes->first_link[l] < 0 || group[from] == group[to]) continue;
        route_add(route, routes->first_link[l] + 2 * group[from], 1);
        route_add(route, routes->first_link[l] + 2 * group[to] + 1, 1);
    }
}

void route_between_hosts(const struct routes *routes, int32_t from, int32_t to,
                         struct route *route) {
    const struct machine *machine = routes->machine;
    const struct link_kind *kind = kind_of(&machine->wiring);
    route->count = 0;
    if (kind)
        kind->route(routes, from, to, route);
    else
        route_in_tree(routes, 0, machine->host_level + 1, machine->hosts[from].first_core,
                      machine->hosts[to].first_core, route);
}

void route_inside_host(const struct routes *routes, int32_t from, int32_t to, struct route *route) {
    const struct machine *machine = routes->machine;
    route->count = 0;
    route_in_tree(routes, machine->host_level + 1, machine->tree.depth, from, to, route);
}

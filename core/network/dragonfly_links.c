/* The links of a dragonfly with minimal routes. First come two for each host, then a local one for
 * each ordered pair of routers in a group, then a global one for each ordered pair of groups. Of R
 * routers, router k mod R holds its group's link to group k. */
#include <stdio.h>

#include "core/network/link_kinds.h"

enum { LONGEST = 5 }; /* host, local, global, local, host */

struct layout {
    int32_t groups, routers, hosts;
    int32_t first_local, first_global;
};

static struct layout layout_of(const struct shape *shape) {
    const int32_t groups = shape->side[DRAGONFLY_GROUP], routers = shape->side[DRAGONFLY_ROUTER];
    const int32_t hosts = shape->side[DRAGONFLY_HOST], first_local = 2 * groups * routers * hosts;
    return (struct layout){groups, routers, hosts, first_local,
                           first_local + groups * routers * routers};
}

static int32_t count_links(const struct wiring *wiring) {
    const struct layout layout = layout_of(&wiring->shape);
    return layout.first_global + layout.groups * layout.groups;
}

static int link_level(const struct wiring *wiring, int32_t link) {
    const struct layout layout = layout_of(&wiring->shape);
    if (link < layout.first_local) return level_id(LEVEL_HOST, 1);
    return level_id(LEVEL_SWITCH, link < layout.first_global ? 1 : 2);
}

static void name_link(const struct machine *machine, int32_t link, struct link_name *name) {
    const struct layout layout = layout_of(&machine->wiring.shape);
    const int32_t local = link - layout.first_local, global = link - layout.first_global;
    if (global >= 0) {
        snprintf(name->text, sizeof name->text, "group %d -> group %d", global / layout.groups,
                 global % layout.groups);
    } else if (local >= 0) {
        const int32_t router = local / layout.routers;
        snprintf(name->text, sizeof name->text, "router %d -> router %d in group %d",
                 router % layout.routers, local % layout.routers, router / layout.routers);
    } else {
        const char *host = host_name_at(machine, link / 2);
        snprintf(name->text, sizeof name->text, link % 2 ? "its router -> %s" : "%s -> its router",
                 host ? host : "another job's host");
    }
}

static bool prepare(struct routes *routes) {
    routes->longest = LONGEST;
    return true;
}

static void cross_group(const struct layout *layout, int32_t group, int32_t from, int32_t to,
                        struct route *route) {
    if (from == to) return;
    route_add(route, layout->first_local + (group * layout->routers + from) * layout->routers + to,
              1);
}

static void find_route(const struct routes *routes, int32_t from, int32_t to, struct route *route) {
    const struct machine *machine = routes->machine;
    const struct layout layout = layout_of(&machine->wiring.shape);
    const int32_t *start = routes->coordinate + (size_t)from * DRAGONFLY_AXES;
    const int32_t *end = routes->coordinate + (size_t)to * DRAGONFLY_AXES;
    const int32_t here = start[DRAGONFLY_GROUP], there = end[DRAGONFLY_GROUP];
    int32_t router = start[DRAGONFLY_ROUTER];
    route_add(route, 2 * machine->hosts[from].point, 1);
    if (here != there) {
        cross_group(&layout, here, router, there % layout.routers, route);
        route_add(route, layout.first_global + here * layout.groups + there, 1);
        router = here % layout.routers;
    }
    cross_group(&layout, there, router, end[DRAGONFLY_ROUTER], route);
    route_add(route, 2 * machine->hosts[to].point + 1, 1);
}

const struct link_kind dragonfly_links = {count_links, link_level, name_link, prepare, find_route};

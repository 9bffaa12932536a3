/* The links of a torus or mesh: each point has two for each axis, to the next point and to the one
 * before. Routes are dimension-ordered, the first axis first. */
#include <stdio.h>

#include "core/network/link_kinds.h"

static int32_t count_links(const struct wiring *wiring) {
    return shape_points(&wiring->shape) * wiring->shape.axes * 2;
}

static int link_level(const struct wiring *wiring, int32_t link) {
    (void)wiring;
    (void)link;
    return level_id(LEVEL_HOST, 1);
}

static int write_point(const struct machine *machine, int32_t point, char *text, size_t size) {
    const char *host = host_name_at(machine, point);
    return snprintf(text, size, "%s%s(%.40s)", host ? host : "", host ? " " : "",
                    shape_point_name(&machine->wiring.shape, point).text);
}

static void name_link(const struct machine *machine, int32_t link, struct link_name *name) {
    const struct shape *shape = &machine->wiring.shape;
    const int32_t from = link / 2 / shape->axes, axis = link / 2 % shape->axes;
    const int32_t side = shape->side[axis];
    int32_t coordinate[MAX_DIMENSIONS];
    shape_coordinates(shape, from, coordinate);
    coordinate[axis] = (coordinate[axis] + (link % 2 ? side - 1 : 1)) % side;
    size_t length = (size_t)write_point(machine, from, name->text, sizeof name->text);
    length += (size_t)snprintf(name->text + length, sizeof name->text - length, " -> ");
    write_point(machine, shape_point(shape, coordinate), name->text + length,
                sizeof name->text - length);
}

static bool prepare(struct routes *routes) {
    const struct shape *shape = &routes->machine->wiring.shape;
    for (int a = 0; a < shape->axes; a++) routes->longest += shape->side[a] - 1;
    return true;
}

/* Halfway round a ring, traffic goes upward, except from the middle to 0. That is SimGrid's rule,
 * and it makes a ring of two a single cable. */
static bool goes_up(const struct shape *shape, int32_t side, int32_t from, int32_t to) {
    if (shape->kind == WIRING_MESH) return to > from;
    const int32_t ahead = to > from ? to - from : to - from + side;
    return 2 * ahead == side ? to != 0 : 2 * ahead < side;
}

static void find_route(const struct routes *routes, int32_t from, int32_t to, struct route *route) {
    const struct shape *shape = &routes->machine->wiring.shape;
    const int axes = shape->axes;
    const int32_t *start = routes->coordinate + (size_t)from * axes;
    const int32_t *end = routes->coordinate + (size_t)to * axes;
    int32_t point = routes->machine->hosts[from].point, stride = 1;
    for (int a = 0; a < axes; stride *= shape->side[a++]) {
        const int32_t side = shape->side[a];
        const bool up = goes_up(shape, side, start[a], end[a]);
        for (int32_t here = start[a]; here != end[a];) {
            route_add(route, (point * axes + a) * 2 + !up, 1);
            int32_t next = up ? here + 1 : here - 1;
            if (next == side) next = 0;
            if (next < 0) next = side - 1;
            point += (next - here) * stride;
            here = next;
        }
    }
}

const struct link_kind lattice_links = {count_links, link_level, name_link, prepare, find_route};

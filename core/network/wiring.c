#include "core/network/wiring.h"

#include <stdio.h>

const char *const wiring_kind_names[] = {[WIRING_TREE] = "tree",
                                         [WIRING_TORUS] = "torus",
                                         [WIRING_MESH] = "mesh",
                                         [WIRING_DRAGONFLY] = "dragonfly",
                                         [WIRING_FABRIC] = "fabric"};

/* The axis that runs i-th fastest. */
static int axis_at(const struct shape *shape, int i) {
    return shape->kind == WIRING_DRAGONFLY ? shape->axes - 1 - i : i;
}

int32_t shape_points(const struct shape *shape) {
    int32_t points = 1;
    for (int a = 0; a < shape->axes; a++) points *= shape->side[a];
    return points;
}

void shape_coordinates(const struct shape *shape, int32_t point, int32_t *coordinate) {
    for (int i = 0; i < shape->axes; i++) {
        const int a = axis_at(shape, i);
        coordinate[a] = point % shape->side[a];
        point /= shape->side[a];
    }
}

int32_t shape_point(const struct shape *shape, const int32_t *coordinate) {
    int32_t point = 0;
    for (int i = shape->axes - 1; i >= 0; i--) {
        const int a = axis_at(shape, i);
        if (coordinate[a] < 0 || coordinate[a] >= shape->side[a]) return -1;
        point = point * shape->side[a] + coordinate[a];
    }
    return point;
}

int32_t shape_hops(const struct shape *shape, int32_t a, int32_t b) {
    int32_t hops = 0;
    for (int axis = 0; a != b; axis++) {
        const int32_t side = shape->side[axis];
        hops += shape_axis_hops(shape, axis, a % side, b % side);
        a /= side;
        b /= side;
    }
    return hops;
}

static struct shape_text joined(const char *title, const char *after_title, const char *between,
                                const int32_t *numbers, int count) {
    struct shape_text out;
    int length = snprintf(out.text, sizeof out.text, "%s", title);
    for (int i = 0; i < count; i++)
        length += snprintf(out.text + length, sizeof out.text - length, "%s%d",
                           i ? between : after_title, numbers[i]);
    return out;
}

struct shape_text shape_name(const struct shape *shape) {
    return joined(wiring_kind_names[shape->kind], ":", "x", shape->side, shape->axes);
}

struct shape_text shape_point_name(const struct shape *shape, int32_t point) {
    int32_t coordinate[MAX_DIMENSIONS] = {0};
    shape_coordinates(shape, point, coordinate);
    return joined("", "", ",", coordinate, shape->axes);
}

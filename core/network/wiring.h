/* How a machine's hosts are joined: by the switches of its tree, or by a network that is no tree.
 */
#ifndef MAPCTL_CORE_NETWORK_WIRING_H
#define MAPCTL_CORE_NETWORK_WIRING_H

#include "core/machine/levels.h"
#include "core/network/fabric.h"

enum wiring_kind { WIRING_TREE, WIRING_TORUS, WIRING_MESH, WIRING_DRAGONFLY, WIRING_FABRIC };
extern const char *const wiring_kind_names[WIRING_FABRIC + 1];

/* The axes of a dragonfly. */
enum { DRAGONFLY_GROUP, DRAGONFLY_ROUTER, DRAGONFLY_HOST, DRAGONFLY_AXES };

/* A torus, mesh or dragonfly has a point for each choice of coordinates. In the points' numbers a
 * torus's first axis runs fastest, and a dragonfly's last. {0} is a tree. */
struct shape {
    enum wiring_kind kind;
    int axes; /* 0 for a tree or a fabric */
    int32_t side[MAX_DIMENSIONS];
};

static inline bool shape_is_lattice(const struct shape *shape) {
    return shape->kind == WIRING_TORUS || shape->kind == WIRING_MESH;
}

int32_t shape_points(const struct shape *shape);
void shape_coordinates(const struct shape *shape, int32_t point, int32_t *coordinate);

/* -1 if a coordinate lies outside. */
int32_t shape_point(const struct shape *shape, const int32_t *coordinate);

/* The hops between two coordinates of one axis of a torus or mesh. */
static inline int32_t shape_axis_hops(const struct shape *shape, int axis, int32_t a, int32_t b) {
    const int32_t apart = a < b ? b - a : a - b, round = shape->side[axis] - apart;
    return shape->kind == WIRING_TORUS && round < apart ? round : apart;
}

/* The hops of a shortest route between two points of a torus or mesh. */
int32_t shape_hops(const struct shape *shape, int32_t a, int32_t b);

/* "torus:8x8x8", and a point as "3,0,7". */
struct shape_text {
    char text[16 + 11 * MAX_DIMENSIONS];
};
struct shape_text shape_name(const struct shape *shape);
struct shape_text shape_point_name(const struct shape *shape, int32_t point);

/* Bandwidths in bytes a second, or latencies in seconds, of the links above the members of each
 * level. {0} knows none. */
struct speeds {
    double all; /* of the network's levels that are not named; 0 if not known */
    bool named[LEVEL_IDS];
    double level[LEVEL_IDS];
};

/* By a level's id; 0 if not known. */
static inline double speed_of(const struct speeds *speeds, int id) {
    if (speeds->named[id]) return speeds->level[id];
    return level_type(id) <= LEVEL_HOST ? speeds->all : 0;
}

/* Owns its fabric; {0} is a tree of unknown speed, and may be freed. */
struct wiring {
    struct shape shape;
    struct fabric fabric; /* of WIRING_FABRIC */
    bool spread;          /* routes adapt: see mapctl-network(5) */
    struct speeds bandwidth, latency;
};

#endif

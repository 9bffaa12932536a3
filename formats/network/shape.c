#include "formats/network/shape.h"

#include "formats/machine/syntax.h"

/* A dragonfly has a link for each pair of routers in a group, and for each pair of groups. */
enum { MAX_DRAGONFLY_LINKS = 1 << 24 };

/* The bits of a point's number, which the axes of a shape with open sides share. */
enum { POINT_BITS = 30 };

static const char *const example = "write torus:8x8x8, mesh:6x5, or dragonfly:GROUPSxROUTERSxHOSTS";

/* Takes the kind and its colon; WIRING_TREE if there is none. */
static enum wiring_kind take_kind(struct span *rest) {
    struct span word;
    if (!take_until(rest, ":", &word)) return WIRING_TREE;
    for (enum wiring_kind kind = WIRING_TORUS; kind <= WIRING_DRAGONFLY; kind++)
        if (span_is(word, wiring_kind_names[kind])) return kind;
    return WIRING_TREE;
}

bool is_shape(const char *text) {
    struct span rest = span_of(text);
    return take_kind(&rest) != WIRING_TREE;
}

int shape_add_axis(struct shape *shape, int64_t side, struct error *err) {
    const char *hint = "describe only the part that the job uses";
    if (shape->axes == MAX_DIMENSIONS)
        return error_set(err, hint, "more dimensions than the limit of %d", MAX_DIMENSIONS);
    if (side > MAX_HOSTS / shape_points(shape))
        return error_set(err, hint, "more hosts than the limit of %d", MAX_HOSTS);
    shape->side[shape->axes++] = (int32_t)side;
    return 0;
}

int shape_parse(const char *text, struct shape *out, struct error *err) {
    struct span rest = span_of(text), piece;
    *out = (struct shape){.kind = take_kind(&rest)};
    for (bool more = true; more;) {
        int64_t side;
        more = take_until(&rest, "xX,", &piece);
        if (out->kind == WIRING_TREE || !span_integer(piece, &side) || side < 1)
            return error_set(err, example, "'%.60s' is not the shape of a network", text);
        if (shape_add_axis(out, side, err) < 0) return -1;
    }
    if (out->kind != WIRING_DRAGONFLY) return 0;
    if (out->axes != DRAGONFLY_AXES)
        return error_set(err, example, "a dragonfly has 3 numbers, not %d", out->axes);
    const int64_t groups = out->side[DRAGONFLY_GROUP], routers = out->side[DRAGONFLY_ROUTER];
    if (groups * (groups + routers * routers) <= MAX_DRAGONFLY_LINKS) return 0;
    return error_set(err, example, "the dragonfly has more links than the limit of %d",
                     MAX_DRAGONFLY_LINKS);
}

/* Returns how many there are, or 0 if the text is something else. */
static int parse_coordinates(struct span rest, int32_t *coordinate) {
    if (take_char(&rest, '(') && rest.at < rest.end && rest.end[-1] == ')') rest.end--;
    int count = 0;
    for (bool more = true; more; count++) {
        struct span piece;
        int64_t value;
        more = take_until(&rest, ",:x ", &piece);
        rest = span_trim(rest);
        if (count == MAX_DIMENSIONS || !span_integer(piece, &value)) return 0;
        if (value < 0 || value >= MAX_HOSTS) return 0;
        coordinate[count] = (int32_t)value;
    }
    return count;
}

int32_t network_point(struct network *network, struct span coordinates, struct error *err) {
    struct shape *shape = &network->wiring.shape;
    int32_t coordinate[MAX_DIMENSIONS];
    const int count = parse_coordinates(span_trim(coordinates), coordinate);
    if (count == 0)
        return error_set(err, "write whole numbers from 0, as in \"3,0,7\"",
                         "'%.*s' are not coordinates", SHOWN(coordinates));
    if (shape->kind == WIRING_TREE) {
        *shape = (struct shape){WIRING_TORUS, count, {0}};
        for (int a = 0; a < count; a++) shape->side[a] = 1 << POINT_BITS / count;
        network->open_sides = true;
    }
    if (count != shape->axes)
        return error_set(err, "give every host a coordinate for each dimension",
                         "'%.*s' has %d coordinates, but the network has %d dimensions",
                         SHOWN(coordinates), count, shape->axes);
    const int32_t point = shape_point(shape, coordinate);
    if (point >= 0) return point;
    return error_set(err, "count coordinates from 0, and give the network's real sides",
                     "'%.*s' is not in %s", SHOWN(coordinates), shape_name(shape).text);
}

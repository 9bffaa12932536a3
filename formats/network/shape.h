/* Shapes and coordinates as text: torus:8x8x8, mesh:6x5, dragonfly:8x8x2, and 3,0,7. Errors name no
 * file. */
#ifndef MAPCTL_FORMATS_NETWORK_SHAPE_H
#define MAPCTL_FORMATS_NETWORK_SHAPE_H

#include "core/machine/network.h"
#include "formats/text/text.h"

/* Whether the text is meant as a shape, and not as a file's name. */
bool is_shape(const char *text);
int shape_parse(const char *text, struct shape *out, struct error *err);

/* Fails if the shape would pass a limit. */
int shape_add_axis(struct shape *shape, int64_t side, struct error *err);

/* The point of the network's shape at these coordinates, or -1. A network that has no shape yet
 * gets a torus with open sides. */
int32_t network_point(struct network *network, struct span coordinates, struct error *err);

#endif

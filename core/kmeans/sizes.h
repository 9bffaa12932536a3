/* Turns the rows' nearest centres into clusters of allowed sizes. Both functions change
 * choices.nearest, count the clusters into `size`, and return false when memory runs out. */
#ifndef MAPCTL_CORE_KMEANS_SIZES_H
#define MAPCTL_CORE_KMEANS_SIZES_H

#include "core/kmeans/centres.h"
#include "core/partition/load_bounds.h"

/* The rows farthest from their centres start the clusters that are empty. */
bool sizes_fill_empty(int32_t rows, int32_t parts, struct choices choices, int32_t *size);

/* The rows with most to lose choose first. Those whose choice is full by then take the nearest
 * centre that still has room or, once the time is up, any. */
bool sizes_keep_bounds(const struct centres *centres, const struct load_bounds *bounds,
                       const struct search *search, struct choices choices, int32_t *size);

#endif

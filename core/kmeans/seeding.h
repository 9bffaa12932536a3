/* The start of k-means: greedy k-means++. */
#ifndef MAPCTL_CORE_KMEANS_SEEDING_H
#define MAPCTL_CORE_KMEANS_SEEDING_H

#include "core/base/rng.h"
#include "core/base/search.h"
#include "core/kmeans/centres.h"

/* Chooses rows as seeds, and gives each row its nearest seed and the squared distance to it. Seeds
 * go unused once all distances are 0 or the time is up. Returns false when memory runs out. */
bool kmeans_seed(const struct sparse_rows *rows, int32_t parts, const struct search *search,
                 struct rng *rng, int32_t *part, double *distance);

#endif

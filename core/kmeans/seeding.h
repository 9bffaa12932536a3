/* The start of k-means: greedy k-means++. */
#ifndef MAPCTL_CORE_KMEANS_SEEDING_H
#define MAPCTL_CORE_KMEANS_SEEDING_H

#include "core/base/rng.h"
#include "core/kmeans/device.h"

/* Chooses rows as seeds, and gives each row its nearest seed and the squared distance to it. Seeds
 * go unused once all distances are 0 or the time is up. `device` may be NULL. */
int kmeans_seed(const struct sparse_matrix *matrix, struct device_job *device, int32_t parts,
                const struct search *search, struct rng *rng, struct choices choices,
                struct error *err);

#endif

/* The rows of the method table. */
#ifndef MAPCTL_CORE_PARTITION_METHODS_H
#define MAPCTL_CORE_PARTITION_METHODS_H

#include "core/partition/partition.h"

int partition_kway(const struct partition_problem *problem, struct partition *out,
                   struct error *err);
int partition_kmeans(const struct partition_problem *problem, struct partition *out,
                     struct error *err);

/* Numbers clusters by their lowest vertex, unless the problem tells them apart. */
int renumber_clusters(const struct partition_problem *problem, int32_t *part, struct error *err);

#endif

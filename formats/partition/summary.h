/* A partition's metrics in words and as JSON, the same for `partition` and `eval --parts`. */
#ifndef MAPCTL_FORMATS_PARTITION_SUMMARY_H
#define MAPCTL_FORMATS_PARTITION_SUMMARY_H

#include <jansson.h>
#include <stdio.h>

#include "core/partition/metrics.h"

void metrics_write_text(FILE *out, const struct partition_metrics *metrics);

/* A new object with vertices, clusters, cut, total_weight, volume, balance, most_neighbours,
 * disconnected and sizes; NULL when memory runs out. Dump it with JSON_REAL_PRECISION(12). */
json_t *metrics_json(const struct partition_metrics *metrics);

#endif

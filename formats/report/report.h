/* What `eval` writes about mappings and partitions. Names in the scores hold no control bytes. */
#ifndef MAPCTL_FORMATS_REPORT_REPORT_H
#define MAPCTL_FORMATS_REPORT_REPORT_H

#include <stdio.h>

#include "core/partition/metrics.h"
#include "core/score/comparison.h"

void comparison_write_text(FILE *out, const struct comparison *comparison);
int comparison_write_json(FILE *out, const struct comparison *comparison, struct error *err);
int partition_write_json(FILE *out, const struct partition_metrics *metrics, struct error *err);

/* How a page names the traffic that it shows. */
struct subject {
    const char *name;
    char *const *labels; /* the input's id of each vertex, or NULL */
};

/* Self-contained HTML pages, under 2 MB for any input. */
int comparison_write_page(FILE *out, const struct subject *subject,
                          const struct comparison *comparison, struct error *err);
int partition_write_page(FILE *out, const struct subject *subject, const struct graph *graph,
                         const int32_t *part, const struct partition_metrics *metrics,
                         struct error *err);

#endif

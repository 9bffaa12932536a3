/* The table of the formats in which `partition` writes its result. */
#ifndef MAPCTL_FORMATS_PARTITION_FORMATS_H
#define MAPCTL_FORMATS_PARTITION_FORMATS_H

#include "core/partition/metrics.h"
#include "core/partition/partition.h"
#include "formats/graph/formats.h"

/* A finished partition, with what it was made from. Borrows everything. */
struct partition_output {
    const struct partition_problem *problem;
    const struct partition *partition;
    const struct partition_metrics *metrics;
    const struct amount *cost; /* on a machine; or NULL */
    char *const *labels;       /* or NULL */
    bool keep_cut_edges;
    const struct notes *notes;
};

struct partition_format {
    const char *name;
    /* Refuses, if at all, before its first byte, and leaves write errors in the stream. */
    int (*write)(FILE *out, const struct partition_output *output, struct error *err);
};

/* The index-th row, the default first; NULL past the last. */
const struct partition_format *partition_format_at(size_t index);

int partition_json_write(FILE *out, const struct partition_output *output, struct error *err);

#endif

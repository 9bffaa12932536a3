/* A partition as a folder of arrays, with each cluster as a graph. mapctl-partition(1) lists them.
 */
#ifndef MAPCTL_FORMATS_PARTITION_EXPORT_H
#define MAPCTL_FORMATS_PARTITION_EXPORT_H

#include "formats/partition/array.h"
#include "formats/partition/formats.h"

/* Takes files one at a time. `finish` follows every `begin` that did not return NULL. */
struct file_sink {
    FILE *(*begin)(void *context, const char *name, struct error *err);
    int (*finish)(void *context, FILE *file, struct error *err);
    void *context;
};

struct export_request {
    const struct partition_output *output;
    const struct entries *arcs; /* as the input gave them; NULL if columns are not vertices */
    const struct array_format *format;
    int32_t halo;             /* in hops; 0 for none */
    const int32_t *node_part; /* the cluster of each of a mesh's `nodes`; or NULL */
    int32_t nodes;
};

int export_write(const struct export_request *request, const struct file_sink *sink,
                 struct error *err);

#endif

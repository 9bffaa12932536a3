/* A kind of host spelled out in a YAML cluster description. */
#ifndef MAPCTL_FORMATS_CLUSTER_KIND_H
#define MAPCTL_FORMATS_CLUSTER_KIND_H

#include "core/machine/host_kind.h"
#include "formats/cluster/nodes.h"

/* *out starts as {0}; call host_kind_free() either way. */
int kind_read(struct document *document, const yaml_node_t *node, struct host_kind *out,
              struct error *err);

/* Writes the pairs of the mapping, with `between` between them. */
int kind_write(FILE *out, const struct host_kind *kind, const char *between, struct error *err);

#endif

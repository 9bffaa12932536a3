/* Reads a mapping back, in any of the formats that say where each rank runs. */
#ifndef MAPCTL_FORMATS_PLACEMENT_MAPPING_H
#define MAPCTL_FORMATS_PLACEMENT_MAPPING_H

#include "core/plan/plan.h"
#include "formats/lines.h"

/* The index-th format that can be read, after "auto" at 0; NULL past the last. */
const char *mapping_format_name(size_t index);

/* Fills core[v] for each of the plan's ranks with its first core, a slot of the machine's tree, so
 * tree_cost(&machine->tree, graph, core) is the cost. Ranks may share cores. `format` is an index
 * of mapping_format_name(); at 0 the content decides. */
int mapping_read(struct lines *in, size_t format, const struct plan *plan, int32_t *core,
                 struct error *err);

#endif

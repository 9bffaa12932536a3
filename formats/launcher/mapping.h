/* Reads a mapping back, in any of the formats that say where each rank runs. */
#ifndef MAPCTL_FORMATS_LAUNCHER_MAPPING_H
#define MAPCTL_FORMATS_LAUNCHER_MAPPING_H

#include "core/place/plan.h"
#include "formats/machine/numbers.h"
#include "formats/text/lines.h"

/* The index-th format that can be read, after "auto" at 0; NULL past the last. */
const char *mapping_format_name(size_t index);

/* Fills core[v] for each of the plan's ranks with its first core, a slot of the machine's tree, so
 * tree_cost(&machine->tree, graph, core) is the cost. Ranks may share cores. `format` is an index
 * of mapping_format_name(); at 0 the content decides. */
int mapping_read(struct lines *in, size_t format, const struct plan *plan, int32_t *core,
                 struct error *err);

/* The rest is for the formats' readers. Errors name the current line. */
struct mapping {
    const struct lines *in;
    const struct plan *plan;
    int32_t *core; /* of each rank; -1 until it is read */
    int32_t *host_by_order;
    struct numbers list; /* scratch */
};

/* Holds both its ends. */
struct interval {
    int64_t low, high;
};

struct interval interval_hull(struct interval a, struct interval b);

/* NULL, with *err filled, if the machine has no such host. */
const struct host *mapping_host(const struct mapping *mapping, struct span name, struct error *err);

/* The lowest and the highest number of a list such as "0-3,8". */
int mapping_extent(struct mapping *mapping, struct span list, struct interval *extent,
                   struct error *err);

/* Records a rank's first core: a slot of the machine's tree, or the lowest of logical cores. */
int mapping_put(struct mapping *mapping, int64_t rank, int32_t core, struct error *err);
int mapping_put_on(struct mapping *mapping, int64_t rank, const struct host *host,
                   struct interval cores, struct error *err);

#endif

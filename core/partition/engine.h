/* The mapper's search engine, set to work on a partition. It knows only the first kind of load and
 * nothing of connectedness, so what it returns is still to be repaired. */
#ifndef MAPCTL_CORE_PARTITION_ENGINE_H
#define MAPCTL_CORE_PARTITION_ENGINE_H

#include "core/cut/bounds.h"
#include "core/partition/load_bounds.h"

/* Functions that return false have run out of memory. {0} may be closed. */
struct engine {
    struct cut_graph graph;
    struct bounds bounds;
    int32_t *original; /* of each of the engine's vertices */
    int32_t *part;     /* in the engine's order */
    int64_t *least;
};

bool engine_open(struct engine *engine, const struct partition_problem *problem,
                 const struct load_bounds *bounds);
void engine_close(struct engine *engine);

/* Cuts from nothing. */
bool engine_cut(struct engine *engine, int threads, int32_t *part);

/* Both try to lower the cut of `part`, and may fail to: the first by multilevel passes, the second
 * by moving borders, further if it may `reheat` them. */
bool engine_evolve(struct engine *engine, int32_t *part);
bool engine_smooth(struct engine *engine, bool reheat, int32_t *part);

#endif

/* A mapping seen as a partition into the hosts that it uses, and the way back to a mapping. */
#ifndef MAPCTL_CORE_MAP_BOTTLENECK_HOSTS_H
#define MAPCTL_CORE_MAP_BOTTLENECK_HOSTS_H

#include "core/cut/bounds.h"
#include "core/map/problem.h"

/* Points into itself, so it must not be copied. {0} may be freed. */
struct hosts {
    const struct strategy *strategy;
    struct map_problem problem; /* on one thread: callers work side by side */
    const int32_t *slot;        /* the mapping, borrowed */
    struct cut_graph graph;
    int32_t *rank, *part; /* by vertex of that graph */
    int32_t *host;        /* by part */
    struct bounds bounds;
    struct tree network;
    int64_t *least, *most;
    struct members slots; /* by host */
};

/* Functions return false when memory runs out. *hosts has to be freed even then. */
bool hosts_init(struct hosts *hosts, const struct strategy *strategy,
                const struct map_problem *problem, const int32_t *slot);
void hosts_free(struct hosts *hosts);

/* The mapping for another partition: the hosts whose ranks differ are mapped anew. */
bool hosts_map(const struct hosts *hosts, const int32_t *part, enum effort effort, int32_t *slot);

/* The most traffic that leaves a host under a partition, by the original weights. */
bool hosts_busiest(const struct hosts *hosts, const int32_t *part, long double *busiest);

#endif

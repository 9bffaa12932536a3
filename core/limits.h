/* The sizes past which input is refused. mapctl(1) states them. */
#ifndef MAPCTL_CORE_LIMITS_H
#define MAPCTL_CORE_LIMITS_H

enum {
    MAX_VERTICES = 100000000,
    MAX_EDGES = 250000000, /* pairs; at a weight of 1 each they still fit the search's 31 bits */
    MAX_CORES = 1 << 24,
    MAX_HOSTS = 1 << 20,
    MAX_LEVELS = 32,
    MAX_DIMENSIONS = 32, /* of a pattern's grid */
    MAX_THREADS = 1024,
    MAX_LINE_BYTES = 64 << 20,
    MAX_UNDECIDED_BYTES = 1 << 30, /* of input whose first lines fit two formats */
    MAX_LOADS = 64, /* weights per vertex */
    MAX_CENTRE_VALUES = 1 << 29, /* clusters x columns, for k-means */
};

#endif

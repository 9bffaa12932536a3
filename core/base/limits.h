/* The sizes past which input is refused. mapctl(1) states them. */
#ifndef MAPCTL_CORE_BASE_LIMITS_H
#define MAPCTL_CORE_BASE_LIMITS_H

enum {
    MAX_VERTICES = 100000000,
    MAX_EDGES = 250000000, /* pairs; at a weight of 1 each they still fit the search's 31 bits */
    MAX_CORES = 1 << 24,
    MAX_HOSTS = 1 << 20,
    MAX_LEVELS = 32,
    MAX_LISTED_CPUS = 1 << 16,    /* for one rank, or to keep free */
    MAX_KIND_CPUS = 1 << 20,      /* of a kind of host that is spelled out in YAML */
    MAX_GPUS = 256,               /* on one host */
    MAX_NAME_BYTES = 255,         /* of a host or switch */
    MAX_MACHINE_BYTES = 32 << 20, /* of an XML or YAML file, unpacked */
    MAX_YAML_DEPTH = 64,
    MAX_YAML_NODES = 1 << 19, /* keys, values and collections in one document */
    MAX_SYNTHETIC_CPUS = 8192,
    MAX_SYNTHETIC_COUNT = 1024,
    MAX_SYNTHETIC_LEVELS = 16,
    MAX_DISTANCE = 1000000000,
    MAX_DIMENSIONS = 32, /* of a pattern's grid */
    MAX_THREADS = 1024,
    MAX_LINE_BYTES = 64 << 20,
    MAX_UNDECIDED_BYTES = 1 << 30, /* of input whose first lines fit two formats */
    MAX_LOADS = 64,                /* weights per vertex */
    MAX_CENTRE_VALUES = 1 << 29,   /* clusters x columns, for k-means */
};

#endif

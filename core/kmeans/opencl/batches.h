/* Shares out the lines of a matrix by their entries, whatever their lengths.
 *
 * A line is cut into segments of at most SEGMENT entries, and an empty line has one segment of
 * none. A work-item sums one segment. A tile is a run of segments that fits a work-group's local
 * memory. A batch is a run of tiles, and the most that one launch works on or that is on its way to
 * the device at a time. A line may run through any number of tiles and batches. */
#ifndef MAPCTL_CORE_KMEANS_OPENCL_BATCHES_H
#define MAPCTL_CORE_KMEANS_OPENCL_BATCHES_H

#include "core/kmeans/sparse.h"

/* The most entries of a tile, which take 12 KiB, and the most segments. */
enum { TILE = 1024, TILE_SEGMENTS = 256 };

/* A list of offsets, with one more than it has things. */
struct offsets {
    int32_t *start;
    int32_t count;
    size_t capacity;
};

/* Its offsets count from its own first entry and segment. */
struct batch {
    size_t first_entry;
    int32_t first_line;
    bool continued;          /* its first line began in the batch before */
    struct offsets segments; /* into the entries */
    struct offsets tiles;    /* into the segments */
    struct offsets lines;    /* into the segments */
};

static inline int32_t batch_entries(const struct batch *batch) {
    return batch->segments.start[batch->segments.count];
}

/* Owns its arrays; {0} may be freed. */
struct batches {
    struct batch *batch;
    size_t count, capacity;
};

/* Of one batch. It has room for at least one segment of SEGMENT entries. */
struct batch_limits {
    int32_t entries, segments;
};

/* Fills {0}. Returns false when memory runs out. */
bool batches_plan(const struct sparse_lines *lines, struct batch_limits limits,
                  struct batches *out);
void batches_free(struct batches *batches);

#endif

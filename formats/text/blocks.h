/* Parses the rest of an input on several threads, in blocks of whole lines. While one thread reads
 * a block and another adds one to the result, the others parse. */
#ifndef MAPCTL_FORMATS_TEXT_BLOCKS_H
#define MAPCTL_FORMATS_TEXT_BLOCKS_H

#include "formats/text/lines.h"

/* More would only wait for their turn. */
enum { MAX_BLOCK_WORKERS = 4 };

struct block_steps {
    /* Parses a block into the worker's own space, at any time. Returns false to leave it to `add`.
     */
    bool (*parse)(void *context, struct span text, int worker);
    /* Gets the blocks one at a time and in order, each with the worker that parsed it, or -1.
     * Advances *line over the block. */
    int (*add)(void *context, struct span text, int worker, long *line, struct error *err);
    void *context;
};

/* Stops at the first error in the input's order. */
int blocks_read(struct lines *in, int threads, struct block_steps steps, struct error *err);

#endif

#include "formats/text/blocks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"

/* A block and what it parses to stay in a core's own cache. */
enum { BLOCK_BYTES = 1 << 17 };

struct pipeline {
    struct block_steps steps;
    bool alone;
    atomic_bool failed;

    pthread_mutex_t reading; /* guards these two */
    struct lines *in;
    size_t taken;

    pthread_mutex_t adding; /* guards the rest */
    pthread_cond_t turn;
    size_t added;
    long line;
    struct error *err;
};

struct block {
    size_t number;
    struct span text;
    char *copy;
    size_t room;
    struct error err; /* of reading it; its line counts from the block's start */
};

/* 1: a block; 0: the end; -1: an error, which takes the block's turn. */
static int take_block(struct pipeline *pipeline, struct block *block) {
    if (lines_peek_whole(pipeline->in, BLOCK_BYTES, &block->text, &block->err) < 0) return -1;
    const size_t size = span_length(block->text);
    lines_skip(pipeline->in, size);
    if (size == 0 || pipeline->alone) return size > 0;
    if (!array_reserve(&block->copy, &block->room, size, 1)) return error_memory(&block->err);
    block->text.at = memcpy(block->copy, block->text.at, size);
    block->text.end = block->copy + size;
    return 1;
}

static void add_in_turn(struct pipeline *pipeline, const struct block *block, bool read,
                        int worker) {
    const struct block_steps *steps = &pipeline->steps;
    pthread_mutex_lock(&pipeline->adding);
    while (pipeline->added != block->number) pthread_cond_wait(&pipeline->turn, &pipeline->adding);
    if (!pipeline->failed && read) {
        pipeline->failed =
            steps->add(steps->context, block->text, worker, &pipeline->line, pipeline->err) < 0;
    } else if (!pipeline->failed) {
        *pipeline->err = block->err;
        if (block->err.line) pipeline->err->line += pipeline->line;
        pipeline->failed = true;
    }
    pipeline->added++;
    pthread_mutex_unlock(&pipeline->adding);
    pthread_cond_broadcast(&pipeline->turn);
}

static bool work(void *context, size_t index, int worker) {
    (void)index;
    struct pipeline *pipeline = context;
    struct block block = {0};
    while (!pipeline->failed) {
        pthread_mutex_lock(&pipeline->reading);
        const int rc = take_block(pipeline, &block);
        if (rc != 0) block.number = pipeline->taken++;
        pthread_mutex_unlock(&pipeline->reading);
        if (rc == 0) break;
        const bool parsed = rc > 0 && !pipeline->alone &&
                            pipeline->steps.parse(pipeline->steps.context, block.text, worker);
        add_in_turn(pipeline, &block, rc > 0, parsed ? worker : -1);
    }
    free(block.copy);
    return true;
}

int blocks_read(struct lines *in, int threads, struct block_steps steps, struct error *err) {
    const size_t worth_threads = (size_t)3 * BLOCK_BYTES;
    struct span head;
    if (lines_peek(in, worth_threads, &head, err) < 0) return -1;
    if (threads < 1 || span_length(head) < worth_threads) threads = 1;
    if (threads > MAX_BLOCK_WORKERS) threads = MAX_BLOCK_WORKERS;
    struct pipeline pipeline = {.steps = steps,
                                .alone = threads == 1,
                                .reading = PTHREAD_MUTEX_INITIALIZER,
                                .in = in,
                                .adding = PTHREAD_MUTEX_INITIALIZER,
                                .turn = PTHREAD_COND_INITIALIZER,
                                .line = in->line,
                                .err = err};
    in->line = 0;
    parallel_for(threads, (size_t)threads, work, &pipeline);
    in->line = pipeline.line;
    return pipeline.failed ? -1 : 0;
}

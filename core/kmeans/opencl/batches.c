#include "core/kmeans/opencl/batches.h"

#include "core/base/memory.h"

/* Adds a thing of no length. */
static bool open_next(struct offsets *offsets) {
    const size_t count = (size_t)offsets->count;
    if (!array_reserve(&offsets->start, &offsets->capacity, count + 2, sizeof *offsets->start))
        return false;
    if (count == 0) offsets->start[0] = 0;
    offsets->start[count + 1] = offsets->start[count];
    offsets->count++;
    return true;
}

static void lengthen_last(struct offsets *offsets, int32_t by) {
    offsets->start[offsets->count] += by;
}

static bool tile_has_room(const struct batch *batch, int32_t length) {
    if (batch->tiles.count == 0) return false;
    const int32_t first = batch->tiles.start[batch->tiles.count - 1];
    return batch->segments.count - first < TILE_SEGMENTS &&
           batch_entries(batch) - batch->segments.start[first] + length <= TILE;
}

static bool add_segment(struct batch *batch, int32_t length, bool starts_line) {
    if (!tile_has_room(batch, length) && !open_next(&batch->tiles)) return false;
    if ((starts_line || batch->lines.count == 0) && !open_next(&batch->lines)) return false;
    if (!open_next(&batch->segments)) return false;
    lengthen_last(&batch->segments, length);
    lengthen_last(&batch->tiles, 1);
    lengthen_last(&batch->lines, 1);
    return true;
}

static bool batch_has_room(const struct batches *batches, struct batch_limits limits,
                           int32_t length) {
    if (batches->count == 0) return false;
    const struct batch *batch = &batches->batch[batches->count - 1];
    return batch->segments.count < limits.segments &&
           batch_entries(batch) + length <= limits.entries;
}

static bool add_batch(struct batches *batches, struct batch batch) {
    if (!array_reserve(&batches->batch, &batches->capacity, batches->count + 1, sizeof batch))
        return false;
    batches->batch[batches->count++] = batch;
    return true;
}

bool batches_plan(const struct sparse_lines *lines, struct batch_limits limits,
                  struct batches *out) {
    for (int32_t line = 0; line < lines->count; line++) {
        size_t e = lines->start[line];
        do {
            const int32_t length = (int32_t)(segment_end(e, lines->start[line + 1]) - e);
            const bool starts_line = e == lines->start[line];
            const struct batch next = {
                .first_entry = e, .first_line = line, .continued = !starts_line};
            if (!batch_has_room(out, limits, length) && !add_batch(out, next)) return false;
            if (!add_segment(&out->batch[out->count - 1], length, starts_line)) return false;
            e += (size_t)length;
        } while (e < lines->start[line + 1]);
    }
    return true;
}

void batches_free(struct batches *batches) {
    for (size_t i = 0; i < batches->count; i++) {
        free(batches->batch[i].segments.start);
        free(batches->batch[i].tiles.start);
        free(batches->batch[i].lines.start);
    }
    free(batches->batch);
    *batches = (struct batches){0};
}

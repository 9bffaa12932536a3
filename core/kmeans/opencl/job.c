/* Divides a device's memory. The centres and 12 bytes for each row must fit. Of the rest, a part is
 * set aside for the batch in hand, and what is left keeps batches from step to step. */
#include "core/kmeans/device.h"

#ifdef WITH_OPENCL

#include <math.h>

#include "core/base/memory.h"
#include "core/kmeans/opencl/job.h"

/* The most segments x lanes of a batch. This bounds a launch to 2^28 multiplications, which is
 * milliseconds on a GPU, and its partial sums to 16 MiB, which stay in a large cache. */
enum { MAX_PARTIALS = 1 << 21 };

enum { MAX_BATCH_ENTRIES = 1 << 22 };

/* At most this part of the free memory goes to each of the entries in passing and their sums. */
enum { SCRATCH_SHARE = 4 };

enum { ENTRY_BYTES = sizeof(int32_t) + sizeof(double) };

struct array {
    const void *bytes;
    size_t size;
};

void job_write(struct device_job *job, cl_mem buffer, const void *bytes, size_t size) {
    if (job->status != CL_SUCCESS || size == 0) return;
    job->status = job->device->cl.EnqueueWriteBuffer(job->device->queue, buffer, CL_FALSE, 0, size,
                                                     bytes, 0, NULL, NULL);
}

void job_read(struct device_job *job, cl_mem buffer, void *bytes, size_t size) {
    if (job->status != CL_SUCCESS || size == 0) return;
    job->status = job->device->cl.EnqueueReadBuffer(job->device->queue, buffer, CL_FALSE, 0, size,
                                                    bytes, 0, NULL, NULL);
}

int job_finish(struct device_job *job, struct error *err) {
    const cl_int status = job->device->cl.Finish(job->device->queue);
    if (job->status == CL_SUCCESS) job->status = status;
    return device_check(job->device, job->status, err);
}

static cl_mem new_buffer(struct device_job *job, size_t size) {
    if (job->status != CL_SUCCESS) return NULL;
    return job->device->cl.CreateBuffer(job->device->context, CL_MEM_READ_WRITE, size ? size : 1,
                                        NULL, &job->status);
}

static struct array offsets_array(struct offsets offsets) {
    return (struct array){offsets.start, ((size_t)offsets.count + 1) * sizeof *offsets.start};
}

static struct array batch_array(const struct side *side, size_t index, enum batch_array which) {
    const struct batch *batch = &side->batches.batch[index];
    const size_t entries = (size_t)batch_entries(batch);
    const struct array arrays[BATCH_ARRAYS] = {
        [TILE_START] = offsets_array(batch->tiles),
        [SEGMENT_START] = offsets_array(batch->segments),
        [LINE_START] = offsets_array(batch->lines),
        [ENTRY_INDEX] = {side->lines->index + batch->first_entry, entries * sizeof(int32_t)},
        [ENTRY_VALUE] = {side->lines->value + batch->first_entry, entries * sizeof(double)}};
    return arrays[which];
}

static void send_batch(struct device_job *job, const struct side *side, size_t index,
                       const struct batch_buffers *buffers) {
    for (int a = 0; a < BATCH_ARRAYS; a++) {
        const struct array array = batch_array(side, index, a);
        job_write(job, buffers->array[a], array.bytes, array.size);
    }
}

const struct batch_buffers *job_batch(struct device_job *job, const struct side *side,
                                      size_t index) {
    if (index < side->resident) return &side->buffers[index];
    send_batch(job, side, index, &job->passing);
    return &job->passing;
}

/* Keeps as many batches as fit in *room. */
static void make_resident(struct device_job *job, struct side *side, double *room) {
    for (size_t i = 0; i < side->batches.count; i++) {
        for (int a = 0; a < BATCH_ARRAYS; a++) *room -= (double)batch_array(side, i, a).size;
        if (*room < 0) return;
        for (int a = 0; a < BATCH_ARRAYS; a++)
            side->buffers[i].array[a] = new_buffer(job, batch_array(side, i, a).size);
        send_batch(job, side, i, &side->buffers[i]);
        side->resident++;
    }
}

static bool plan_side(struct side *side, struct batch_limits limits) {
    if (!batches_plan(side->lines, limits, &side->batches)) return false;
    side->buffers = array_new(side->batches.count, sizeof *side->buffers);
    return side->buffers;
}

/* Sets the limits of a batch, and *room to the bytes that are left then. */
static int share_memory(struct device_job *job, double *room, struct error *err) {
    const struct kmeans_device *device = job->device;
    const double rows = job->rows.lines->count, columns = job->columns.lines->count;
    const double entries = (double)job->rows.lines->start[job->rows.lines->count];
    const double row_bytes = job->lanes * (double)sizeof(double);
    const double staying = (columns + 2) * row_bytes + rows * ENTRY_BYTES;
    /* Its partial sums and products, its three offsets, and the three choices of its row. */
    const double segment_bytes = 2 * row_bytes + 4 * sizeof(int32_t) + 2 * sizeof(double);
    const double share =
        fmin(((double)device->memory - staying) / SCRATCH_SHARE, (double)device->most_buffer);
    const double largest = fmax(columns * row_bytes, rows * sizeof(double));
    if (share < fmax(segment_bytes, SEGMENT * ENTRY_BYTES) || largest > (double)device->most_buffer)
        return error_set(err, "make fewer clusters, drop columns that are not used, or use the CPU",
                         "the centres and labels take %.0f MB, too much for the OpenCL device %s",
                         ceil(staying / 1e6), device->name);
    const double all_segments = fmax(rows, columns) + entries / SEGMENT;
    const double segments = fmin((double)MAX_PARTIALS / job->lanes, share / segment_bytes);
    job->limits.segments = (int32_t)fmin(segments, all_segments);
    job->limits.entries =
        (int32_t)fmin(fmin(MAX_BATCH_ENTRIES, share / ENTRY_BYTES), entries + SEGMENT);
    *room = (double)device->memory - staying - job->limits.segments * segment_bytes -
            (double)job->limits.entries * ENTRY_BYTES;
    return 0;
}

static void make_buffers(struct device_job *job) {
    const size_t rows = (size_t)job->rows.lines->count, columns = (size_t)job->columns.lines->count;
    const size_t segments = (size_t)job->limits.segments, entries = (size_t)job->limits.entries;
    const size_t row_bytes = job->lanes * sizeof(double);
    const size_t sizes[BUFFERS] = {[CENTRES] = columns * row_bytes,
                                   [CENTRE_NORM] = row_bytes,
                                   [SIZES] = row_bytes,
                                   [ROW_NORM] = rows * sizeof(double),
                                   [LABELS] = rows * sizeof(int32_t),
                                   [PARTIALS] = segments * row_bytes,
                                   [PRODUCTS] = segments * row_bytes,
                                   [NEAREST] = segments * sizeof(int32_t),
                                   [DISTANCE] = segments * sizeof(double),
                                   [SECOND] = segments * sizeof(double)};
    for (int i = 0; i < BUFFERS; i++) job->buffer[i] = new_buffer(job, sizes[i]);
    for (int a = TILE_START; a <= LINE_START; a++)
        job->passing.array[a] = new_buffer(job, (segments + 1) * sizeof(int32_t));
    job->passing.array[ENTRY_INDEX] = new_buffer(job, entries * sizeof(int32_t));
    job->passing.array[ENTRY_VALUE] = new_buffer(job, entries * sizeof(double));
}

int device_load(const struct kmeans_device *device, const struct sparse_matrix *matrix,
                int32_t parts, struct device_job **out, struct error *err) {
    if (parts > MAX_DEVICE_CLUSTERS)
        return error_set(err, "use the CPU", "a device makes at most %d clusters, not %d",
                         MAX_DEVICE_CLUSTERS, parts);
    struct device_job *job = *out = array_new(1, sizeof *job);
    if (!job) return error_memory(err);
    *job = (struct device_job){.device = device,
                               .parts = parts,
                               .lanes = (parts + LANES - 1) / LANES * LANES,
                               .rows.lines = &matrix->rows,
                               .columns.lines = &matrix->columns};
    double room;
    if (share_memory(job, &room, err) < 0) return -1;
    job->by_lane = array_new(job->lanes, sizeof *job->by_lane);
    job->squares = array_new(segments_of(matrix->columns.count) * job->lanes, sizeof *job->squares);
    if (!job->by_lane || !job->squares || !plan_side(&job->rows, job->limits) ||
        !plan_side(&job->columns, job->limits))
        return error_memory(err);
    make_buffers(job);
    job_write(job, job->buffer[ROW_NORM], matrix->norm, matrix->rows.count * sizeof *matrix->norm);
    make_resident(job, &job->rows, &room); /* first, as seeding reads them too */
    make_resident(job, &job->columns, &room);
    return job_finish(job, err);
}

static void release(const struct device_job *job, const cl_mem *buffers, int count) {
    for (int i = 0; i < count; i++)
        if (buffers[i]) job->device->cl.ReleaseMemObject(buffers[i]);
}

static void release_side(const struct device_job *job, struct side *side) {
    for (size_t i = 0; i < side->resident; i++) release(job, side->buffers[i].array, BATCH_ARRAYS);
    free(side->buffers);
    batches_free(&side->batches);
}

void device_unload(struct device_job *job) {
    if (!job) return;
    release_side(job, &job->rows);
    release_side(job, &job->columns);
    release(job, job->buffer, BUFFERS);
    release(job, job->passing.array, BATCH_ARRAYS);
    free(job->by_lane);
    free(job->squares);
    free(job);
}

#endif

/* The halves of a step as launches of the kernels. The host waits for each batch, so that it can
 * stop between any two. */
#include "core/kmeans/device.h"

#ifdef WITH_OPENCL

#include "core/base/memory.h"
#include "core/kmeans/opencl/job.h"

/* A kernel's argument: a buffer, or else a number. A list of them is in the kernel's order. */
struct argument {
    cl_mem buffer;
    cl_int number;
};

#define BUFFER(which)                                                                              \
    { .buffer = job->buffer[which] }
#define NUMBER(value)                                                                              \
    { .number = (cl_int)(value) }

static void launch(struct device_job *job, enum kernel which, const struct argument *arguments,
                   size_t count, size_t groups, size_t panels) {
    const struct kmeans_device *device = job->device;
    for (cl_uint i = 0; job->status == CL_SUCCESS && i < count; i++) {
        const struct argument *argument = &arguments[i];
        if (argument->buffer)
            job->status = device->cl.SetKernelArg(device->kernel[which], i, sizeof(cl_mem),
                                                  &argument->buffer);
        else
            job->status = device->cl.SetKernelArg(device->kernel[which], i, sizeof(cl_int),
                                                  &argument->number);
    }
    if (job->status != CL_SUCCESS || groups == 0) return;
    const size_t all[] = {groups * device->group, panels}, group[] = {device->group, 1};
    job->status = device->cl.EnqueueNDRangeKernel(device->queue, device->kernel[which], 2, NULL,
                                                  all, group, 0, NULL, NULL);
}

/* For the kernels whose first argument counts their work-items. */
static void launch_items(struct device_job *job, enum kernel which,
                         const struct argument *arguments, size_t count) {
    const size_t items = (size_t)arguments[0].number, group = job->device->group;
    launch(job, which, arguments, count, (items + group - 1) / group, 1);
}

/* Sums the lines of one batch. A row's sums are its products with the centres, and go to PRODUCTS.
 * A column's are over each cluster, and go to its place in CENTRES. */
static void sum_batch(struct device_job *job, const struct side *side, size_t index,
                      int32_t lanes) {
    const struct batch *batch = &side->batches.batch[index];
    const cl_mem *array = job_batch(job, side, index)->array;
    const bool rows = side == &job->rows;
    const int32_t stride = lanes / job->device->width;
    const struct argument by_segment[] = {{array[TILE_START], 0},  {array[SEGMENT_START], 0},
                                          {array[ENTRY_INDEX], 0}, {array[ENTRY_VALUE], 0},
                                          NUMBER(stride),          BUFFER(rows ? CENTRES : LABELS),
                                          BUFFER(PARTIALS)};
    launch(job, rows ? KERNEL_MULTIPLY : KERNEL_COLLECT, by_segment, COUNT_OF(by_segment),
           (size_t)batch->tiles.count, (size_t)(lanes + PANEL - 1) / PANEL);
    const struct argument by_line[] = {NUMBER(batch->lines.count * stride),
                                       {array[LINE_START], 0},
                                       NUMBER(stride),
                                       BUFFER(PARTIALS),
                                       NUMBER(batch->continued),
                                       NUMBER(rows ? 0 : batch->first_line),
                                       BUFFER(rows ? PRODUCTS : CENTRES)};
    launch_items(job, KERNEL_FOLD, by_line, COUNT_OF(by_line));
}

/* A row that runs on from the batch before moves from the end of PRODUCTS to the start. What is
 * read back for it is overwritten until the batch in which it ends. */
static const struct batch *multiply_batch(struct device_job *job, size_t index, int32_t lanes) {
    const struct batch *batch = &job->rows.batches.batch[index];
    const size_t row_bytes = lanes * sizeof(double);
    const size_t last = batch->continued ? (size_t)batch[-1].lines.count - 1 : 0;
    if (last > 0 && job->status == CL_SUCCESS)
        job->status = job->device->cl.EnqueueCopyBuffer(job->device->queue, job->buffer[PRODUCTS],
                                                        job->buffer[PRODUCTS], last * row_bytes, 0,
                                                        row_bytes, 0, NULL, NULL);
    sum_batch(job, &job->rows, index, lanes);
    return batch;
}

int device_products(struct device_job *job, const double *block, double (*product)[LANES],
                    struct error *err) {
    job_write(job, job->buffer[CENTRES], block, job->columns.lines->count * sizeof *product);
    for (size_t i = 0; i < job->rows.batches.count; i++) {
        const struct batch *batch = multiply_batch(job, i, LANES);
        job_read(job, job->buffer[PRODUCTS], product + batch->first_line,
                 batch->lines.count * sizeof *product);
    }
    return job_finish(job, err);
}

int device_assign(struct device_job *job, const struct search *search, struct choices choices,
                  struct error *err) {
    for (size_t i = 0; i < job->rows.batches.count; i++) {
        if (search_expired(search)) return 0;
        const struct batch *batch = multiply_batch(job, i, job->lanes);
        const size_t first = (size_t)batch->first_line, rows = (size_t)batch->lines.count;
        const struct argument arguments[] = {
            NUMBER(rows),     NUMBER(first),    NUMBER(job->parts),  NUMBER(job->lanes),
            BUFFER(PRODUCTS), BUFFER(ROW_NORM), BUFFER(CENTRE_NORM), BUFFER(LABELS),
            BUFFER(NEAREST),  BUFFER(DISTANCE), BUFFER(SECOND)};
        launch_items(job, KERNEL_CHOOSE, arguments, COUNT_OF(arguments));
        job_read(job, job->buffer[NEAREST], choices.nearest + first, rows * sizeof(int32_t));
        job_read(job, job->buffer[DISTANCE], choices.distance + first, rows * sizeof(double));
        job_read(job, job->buffer[SECOND], choices.second + first, rows * sizeof(double));
        if (job_finish(job, err) < 0) return -1;
    }
    return 1;
}

/* Turns the sums in CENTRES into means, and adds up their squares into `norm`. */
static int divide_sums(struct device_job *job, double *norm, struct error *err) {
    const size_t segments = segments_of(job->columns.lines->count), lanes = (size_t)job->lanes;
    const size_t most = (size_t)job->limits.segments, stride = lanes / job->device->width;
    for (size_t first = 0; first < segments; first += most) {
        const size_t count = segments - first < most ? segments - first : most;
        const struct argument arguments[] = {
            NUMBER(count * stride), NUMBER(first * SEGMENT), NUMBER(job->columns.lines->count),
            NUMBER(stride),         BUFFER(SIZES),           BUFFER(CENTRES),
            BUFFER(PARTIALS)};
        launch_items(job, KERNEL_DIVIDE, arguments, COUNT_OF(arguments));
        job_read(job, job->buffer[PARTIALS], job->squares + first * lanes,
                 count * lanes * sizeof *job->squares);
    }
    if (job_finish(job, err) < 0) return -1;
    for (int32_t p = 0; p < job->parts; p++) norm[p] = 0;
    for (size_t s = 0; s < segments; s++)
        for (int32_t p = 0; p < job->parts; p++) norm[p] += job->squares[s * lanes + p];
    job_write(job, job->buffer[CENTRE_NORM], norm, job->parts * sizeof *norm);
    return job_finish(job, err);
}

int device_update(struct device_job *job, struct labels labels, const struct search *search,
                  double *norm, struct error *err) {
    for (int32_t p = 0; p < job->lanes; p++) job->by_lane[p] = p < job->parts ? labels.size[p] : 1;
    job_write(job, job->buffer[SIZES], job->by_lane, job->lanes * sizeof *job->by_lane);
    job_write(job, job->buffer[LABELS], labels.part, job->rows.lines->count * sizeof *labels.part);
    for (size_t i = 0; i < job->columns.batches.count; i++) {
        sum_batch(job, &job->columns, i, job->lanes);
        if (job_finish(job, err) < 0) return -1;
        if (search_expired(search)) return 0;
    }
    return divide_sums(job, norm, err) < 0 ? -1 : 1;
}

#endif

/* What a device holds of one matrix. */
#ifndef MAPCTL_CORE_KMEANS_OPENCL_JOB_H
#define MAPCTL_CORE_KMEANS_OPENCL_JOB_H

#include "core/kmeans/opencl/batches.h"
#include "core/kmeans/opencl/runtime.h"

enum batch_array { TILE_START, SEGMENT_START, LINE_START, ENTRY_INDEX, ENTRY_VALUE, BATCH_ARRAYS };

struct batch_buffers {
    cl_mem array[BATCH_ARRAYS];
};

/* The rows or the columns. The first `resident` batches stay on the device. */
struct side {
    const struct sparse_lines *lines;
    struct batches batches;
    struct batch_buffers *buffers;
    size_t resident;
};

enum buffer {
    CENTRES,     /* by column and lane */
    CENTRE_NORM, /* by lane */
    SIZES,       /* by lane */
    ROW_NORM,    /* by row */
    LABELS,      /* by row */
    PARTIALS,    /* by segment of a batch, and lane */
    PRODUCTS,    /* by row of a batch, and lane */
    NEAREST,     /* the choices, by row of a batch */
    DISTANCE,
    SECOND,
    BUFFERS
};

struct device_job {
    const struct kmeans_device *device;
    int32_t parts, lanes;
    struct batch_limits limits;
    struct side rows, columns;
    cl_mem buffer[BUFFERS];
    struct batch_buffers passing; /* for the batches that are not resident */
    double *by_lane;              /* on the host: scratch */
    double *squares;              /* on the host: by segment of the columns, and lane */
    cl_int status;                /* of the first call that failed; later calls are left out */
};

/* These two only queue the copy: `bytes` must last until job_finish(). */
void job_write(struct device_job *job, cl_mem buffer, const void *bytes, size_t size);
void job_read(struct device_job *job, cl_mem buffer, void *bytes, size_t size);

/* Waits for all that is queued. */
int job_finish(struct device_job *job, struct error *err);

/* The buffers that hold a batch, which is sent to the device unless it is resident. */
const struct batch_buffers *job_batch(struct device_job *job, const struct side *side,
                                      size_t index);

static inline size_t segments_of(size_t count) {
    return (count + SEGMENT - 1) / SEGMENT;
}

#endif

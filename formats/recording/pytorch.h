/* A folder of traces by PyTorch's profiler, one for each rank. */
#ifndef MAPCTL_FORMATS_RECORDING_PYTORCH_H
#define MAPCTL_FORMATS_RECORDING_PYTORCH_H

#include "formats/recording/sink.h"

extern const struct graph_format pytorch_format;

/* A job's traffic, while its traces are added up. */
struct traced_job {
    struct sink sink;
    int32_t files; /* a job of more ranks cannot be whole, and its calls are not looked at */
    int32_t size;
    struct roll traced;
    bool even_splits;
};

/* Adds one file to a `struct traced_job`. JSON that is no trace is passed over. */
file_reader pytorch_add_trace;

#endif

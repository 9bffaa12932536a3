/* The calls of torch.distributed in one rank's trace, and what the rank sends for them. */
#ifndef MAPCTL_FORMATS_RECORDING_TORCH_CALLS_H
#define MAPCTL_FORMATS_RECORDING_TORCH_CALLS_H

#include <jansson.h>

#include "formats/recording/sink.h"

struct trace {
    const char *path;
    const struct sink *sink;
    int32_t rank, size;
    const json_t *groups; /* distributedInfo.pg_config, or NULL */
    json_t *events;       /* those for which torch_event_matters() */
    bool even_splits;     /* set if an all-to-all's sizes were cut off, and so taken as equal */
};

/* A quick look at the text, which spares parsing most events. */
bool torch_event_matters(struct span text);

int torch_add_calls(struct trace *trace, struct error *err);

#endif

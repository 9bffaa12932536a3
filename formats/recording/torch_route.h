/* What one member of a group sends in a collective of PyTorch's, on a ring as NCCL builds it. */
#ifndef MAPCTL_FORMATS_RECORDING_TORCH_ROUTE_H
#define MAPCTL_FORMATS_RECORDING_TORCH_ROUTE_H

#include "formats/recording/sink.h"

enum operation {
    ALL_REDUCE,
    ALL_GATHER,
    ALL_TO_ALL,
    REDUCE_SCATTER,
    BROADCAST,
    REDUCE,
    GATHER,
    SCATTER,
    SEND,
    NO_DATA, /* a receive, whose sender counts it, or a barrier or wait */
    UNKNOWN_OPERATION,
};

/* Of any spelling, such as "_allgather_base" or "all_gather". */
enum operation operation_named(const char *name);

/* Owns its array; {0} may be freed. */
struct numbers {
    int64_t *items;
    size_t count, capacity;
};

struct torch_call {
    enum operation operation;
    struct numbers members;    /* their global ranks */
    int64_t own, peer;         /* among the members: this rank, and the root or receiver */
    int64_t items, item_bytes; /* of the rank's input; in a scatter, of the root's */
    struct numbers splits;     /* of an all-to-all's input, in any unit; none if they are equal */
};

int torch_route(const struct sink *sink, const struct torch_call *call, struct error *err);

#endif

/* Turns the collectives of a group into sends, along the route that `mapctl pattern` gives them. */
#ifndef MAPCTL_FORMATS_RECORDING_COLLECTIVE_H
#define MAPCTL_FORMATS_RECORDING_COLLECTIVE_H

#include "formats/recording/protocol.h"
#include "formats/recording/sink.h"

/* All calls of one kind and root. The usual routes do not depend on the size, so sums will do. */
struct collective {
    enum traffic traffic;
    int32_t root; /* among the members */
    int64_t bytes, calls;
};

int collective_expand(const struct sink *sink, struct collective collective, const int32_t *members,
                      int32_t count, struct error *err);

#endif

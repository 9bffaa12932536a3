/* What a recording knows beyond a graph's weights, and the comments in which a graph file keeps it.
 * mapctl-record(1) describes the comments. */
#ifndef MAPCTL_FORMATS_RECORDING_RECORDED_H
#define MAPCTL_FORMATS_RECORDING_RECORDED_H

#include <stdio.h>

#include "core/graph/graph.h"
#include "formats/text/lines.h"

struct send {
    int32_t from, to;
    int64_t bytes, messages;
};

/* {0}, which may be freed, is an input that was not recorded. */
struct recorded {
    double wall_seconds; /* for which a rank was recorded, on average; 0 if unknown */
    double mpi_seconds;  /* of that, the ranks' mean time in MPI calls; 0 if unknown */
    int64_t measured;    /* bytes whose pair of ranks was seen */
    int64_t modelled;    /* bytes of collectives, on the route of the usual algorithm */

    struct send *sends; /* only while the input is read: in any order, with repeats */
    size_t count, capacity;
};

int recorded_add(struct recorded *recorded, struct send send, struct error *err);

/* Moves the sends into graph->sent and graph->messages. If they do not add up to the graph's
 * weights, the file was changed since: all of *recorded is then dropped, with a warning. */
int recorded_attach(struct recorded *recorded, struct graph *graph, const char *path,
                    const struct notes *notes, struct error *err);
void recorded_free(struct recorded *recorded);

/* Takes the comments, if the input goes on with them. */
int recorded_read(struct lines *in, struct recorded *recorded, struct error *err);

/* `mark` starts a comment. Writes nothing if `recorded` is NULL or has no wall time. */
void recorded_write(FILE *out, char mark, const struct recorded *recorded,
                    const struct graph *graph);

#endif

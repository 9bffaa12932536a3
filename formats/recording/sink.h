/* Where the readers of recordings put the traffic that they find. */
#ifndef MAPCTL_FORMATS_RECORDING_SINK_H
#define MAPCTL_FORMATS_RECORDING_SINK_H

#include "formats/graph/formats.h"

struct sink {
    struct graph_input *input;
    bool messages; /* the weights are messages, not bytes */
    bool no_one_sided;
};

/* Refuses a request for another weight than bytes or messages. */
int sink_open(struct sink *sink, const struct graph_request *request, struct graph_input *input,
              struct error *err);

enum origin { MEASURED, MODELLED };

int sink_add(const struct sink *sink, struct send send, enum origin origin, struct error *err);

/* Says in the input's details how much was measured and how much modelled. */
void sink_describe(const struct sink *sink);

typedef int file_reader(void *context, struct lines *in, struct error *err);

/* Reads each file of the folder that the format owns, in the order of their names. A path that is
 * no folder is the only file. Returns how many there were, or -1. A NULL `read` only counts them.
 */
int read_each_file(const char *path, const struct graph_format *format, file_reader *read,
                   void *context, struct error *err);

/* Whether the name ends so, or so and in ".gz", and is not that of a hidden file. */
bool has_suffix(const char *name, const char *suffix);

/* The ranks whose records were read, in any order. {0} is empty; free() the array. */
struct roll {
    int32_t *ranks;
    size_t count, capacity;
};

int roll_add(struct roll *roll, int32_t rank, struct error *err);

/* The first of `size` ranks that is not on the roll exactly `times` times; `size` if all are. */
int32_t roll_call(struct roll *roll, int32_t size, size_t times);

#endif

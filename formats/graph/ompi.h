/* Open MPI's monitoring output: a folder with one NAME.RANK.prof for each rank. */
#ifndef MAPCTL_FORMATS_GRAPH_OMPI_H
#define MAPCTL_FORMATS_GRAPH_OMPI_H

#include "formats/recording/sink.h"

extern const struct graph_format ompi_format;

/* A job's traffic, while its files are added up. */
struct monitoring {
    struct sink sink;
    int32_t ranks;                      /* as many as there are files */
    struct amount one_sided, two_sided; /* the bytes of each kind that were added */
};

/* Adds the file of one rank. */
int monitoring_add(struct monitoring *job, int32_t rank, struct lines *in, struct error *err);

#endif

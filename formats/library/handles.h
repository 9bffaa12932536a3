/* What the opaque types of <mapctl.h> hold. The command fills them in itself, as it has more to say
 * than the library's options can, and then makes the same calls as any program. */
#ifndef MAPCTL_FORMATS_LIBRARY_HANDLES_H
#define MAPCTL_FORMATS_LIBRARY_HANDLES_H

#include "core/partition/metrics.h"
#include "core/partition/partition.h"
#include "core/score/comparison.h"
#include "formats/graph/formats.h"
#include "formats/launcher/placement.h"
#include "formats/probe/load.h"
#include "include/mapctl.h"

struct mapctl_options {
    struct search search;
    double time_limit; /* seconds, in place of search.expired; 0 for none */
    struct notes notes;
    struct graph_request reading;
    struct machine_request machine;
    struct constraints constraints;
    const struct strategy *strategy;
    enum objective objective;
    bool objective_given;
    const struct method *method;
    struct partition_problem partition; /* but for its graph, parts and search */
    struct option_text *texts;          /* copies that the fields above point to */
};

struct mapctl_graph {
    struct graph_input input;
    bool borrows_edges, borrows_weights, borrows_loads;
};

struct mapctl_machine {
    struct machine machine;
};

struct mapctl_mapping {
    struct plan plan;
    struct placement placement; /* without its costs */
    int32_t *core;
};

struct mapctl_parts {
    struct partition partition;
    struct partition_metrics metrics;
    struct amount cost; /* on the machine; without one, the cut */
};

struct mapctl_scores {
    struct comparison comparison;
};

static inline struct job_time job_time_of(const mapctl_graph *graph) {
    return (struct job_time){graph->input.recorded.wall_seconds, graph->input.recorded.mpi_seconds};
}

mapctl_options options_default(void);

/* The values of the options "effort" and "objective", the default first; NULL past the last. */
const char *effort_name(size_t index);
enum effort effort_at(size_t index);
const char *objective_name(size_t index);

/* Fills *error, which may be NULL, and returns NULL. */
void *error_export(const struct error *err, mapctl_error *error);
/* For a NULL in place of `what`. Returns NULL. */
void *error_missing(const char *what, mapctl_error *error);

static inline int error_import(const mapctl_error *error, struct error *err) {
    error_fill(err, error->usage, error->file, error->line, error->hint, "%s", error->message);
    return -1;
}

#endif

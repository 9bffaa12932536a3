/* The options of `partition` that say which clusters are wanted. */
#ifndef MAPCTL_CLI_OPTIONS_CLUSTERS_H
#define MAPCTL_CLI_OPTIONS_CLUSTERS_H

#include "cli/options/options.h"
#include "formats/library/handles.h"

extern const struct option cluster_options[];

/* Owns what its problem points to, but for the graph and rows. {0} may be freed. */
struct cluster_request {
    const struct method *method;
    struct partition_problem problem;
    mapctl_machine machine; /* if problem.tree is set */
    double *share, *imbalances;
    int32_t imbalance_count;
    int32_t *from, *fixed;
};

/* The two halves of reading: what can be refused before the graph is read, and the files with a
 * line for each vertex. */
int cluster_request_begin(const struct call *call, struct cluster_request *request,
                          struct error *err);
int cluster_request_finish(const struct call *call, const struct graph *graph,
                           struct cluster_request *request, struct error *err);
void cluster_request_free(struct cluster_request *request);

#endif

/* The machine that the clusters are for. Each host might describe it differently, so the first
 * process's view counts. */
#ifndef MAPCTL_MPI_PARTITION_MACHINE_H
#define MAPCTL_MPI_PARTITION_MACHINE_H

#include "cli/options/options.h"
#include "mpi/partition/clusters.h"

/* Owns everything; {0} may be freed. */
struct spread_machine {
    mapctl_machine whole; /* on the first process only */
    struct tree tree;
    bool by_time; /* the tree does not tell all: its network has hops or bandwidths */
};

int spread_machine_read(const struct call *call, struct spread_machine *out, struct error *err);
void spread_machine_free(struct spread_machine *machine);

/* The search sees the tree, in which all hosts of a torus are equally far apart. This maps the
 * clusters as ranks, and gives them the numbers of their cores. Sets *cost on the first process. */
int spread_machine_place(const struct spread_machine *machine, const struct spread_problem *problem,
                         int32_t *cluster, long double *cost, struct error *err);

#endif

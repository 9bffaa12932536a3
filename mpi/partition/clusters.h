/* Divides a graph that is spread over the processes into clusters.
 *
 * PT-Scotch cuts it into pieces that each fit a process, and the library cuts each piece into its
 * clusters. The borders between the pieces were drawn blind to those clusters, so rounds of
 * refinement then hand them to the library as well. */
#ifndef MAPCTL_MPI_PARTITION_CLUSTERS_H
#define MAPCTL_MPI_PARTITION_CLUSTERS_H

#include "core/partition/partition.h"
#include "formats/library/deadline.h"
#include "mpi/partition/slice.h"

/* All processes hold the same, but for the slice and the search's threads. */
struct spread_problem {
    const struct slice *slice;
    int32_t parts;
    double imbalance;
    const struct tree *tree; /* with a leaf for each cluster, or NULL */
    struct search search;
    double time_limit; /* seconds, or 0 */
    /* clusters_find() sets the rest: the bounds on each cluster's load, the higher lower bound that
     * the search aims for, and when the time is up. */
    int64_t least, most, aim;
    double end;
};

static inline double spread_distance(const struct spread_problem *problem, int32_t a, int32_t b) {
    return problem->tree ? tree_distance(problem->tree, a, b) : a != b;
}

/* The search for a phase that may take this part of the time that is left. `deadline` must outlive
 * it. */
struct search spread_search(const struct spread_problem *problem, double part,
                            struct deadline *deadline);

/* Sets `cluster`, from slice_labels(), for vertices and ghosts. No cluster is empty and all keep
 * their bounds, or the error says which does not. */
int clusters_find(struct spread_problem *problem, int32_t *cluster, struct error *err);

/* The phases of clusters_find(). Piece i is to hold the clusters [first[i], first[i+1]). */
struct pieces {
    int32_t count;
    int32_t *first; /* has room for a piece for each cluster */
};

/* Sets each vertex's piece. */
int top_cuts(const struct spread_problem *problem, struct pieces *pieces, int32_t *piece,
             struct error *err);

/* Lowers the cost, and keeps the bounds. */
int refine_borders(const struct spread_problem *problem, const struct pieces *pieces,
                   int32_t *cluster, struct error *err);

#endif

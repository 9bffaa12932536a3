/* Chooses the clusters that each process refines in a round. A cluster is in one group at a time,
 * so no two processes compete for its room or move vertices across one border. */
#ifndef MAPCTL_MPI_PARTITION_GROUPS_H
#define MAPCTL_MPI_PARTITION_GROUPS_H

#include "mpi/partition/clusters.h"

/* The groups of each round. Round 0 has the pieces. */
struct groups {
    int32_t parts, round;
    int32_t *of; /* by round, then by cluster; NOWHERE once a group is known to be half done */
};

static inline int32_t *groups_now(const struct groups *groups) {
    return groups->of + (size_t)groups->round * groups->parts;
}

/* Whether no earlier round has had both clusters in one group. */
static inline bool border_is_new(const struct groups *groups, int32_t a, int32_t b) {
    for (const int32_t *group = groups->of; group < groups_now(groups); group += groups->parts)
        if (group[a] == group[b] && group[a] >= 0) return false;
    return true;
}

/* Sets this round's groups, at most one for each process, so that they hold the most costly of the
 * new borders. Returns 1, or 0 if no border is new. */
int groups_choose(const struct spread_problem *problem, const int32_t *cluster,
                  struct groups *groups, struct error *err);

#endif

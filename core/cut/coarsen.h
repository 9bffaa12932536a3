/* Smaller graphs of the same shape, on which one move shifts many vertices. */
#ifndef MAPCTL_CORE_CUT_COARSEN_H
#define MAPCTL_CORE_CUT_COARSEN_H

#include "core/base/rng.h"
#include "core/cut/cut_graph.h"

/* {0} may be freed. */
struct coarse {
    struct cut_graph graph;
    int32_t *vertex;      /* the coarse vertex of each fine one */
    int32_t *part, *mate; /* of each coarse vertex */
};

/* Joins vertices along heavy edges into coarse ones of at most `largest` in size. Where `part` and
 * `mate` are not NULL, only vertices that both partitions keep together join, and *out has the
 * coarse partitions. A NULL `rng` takes the vertices in order. Where too few join to be worth a
 * level, out->graph.n is 0. */
bool coarsen(const struct cut_graph *fine, const int32_t *part, const int32_t *mate,
             int64_t largest, struct rng *rng, struct coarse *out);

/* Gives each of the n fine vertices its coarse vertex's part. */
void coarse_project(const struct coarse *coarse, int32_t n, int32_t *part);

void coarse_free(struct coarse *coarse);

#endif

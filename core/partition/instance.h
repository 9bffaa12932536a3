/* A partition problem in the terms of core/cut. */
#ifndef MAPCTL_CORE_PARTITION_INSTANCE_H
#define MAPCTL_CORE_PARTITION_INSTANCE_H

#include "core/cut/bounds.h"
#include "core/partition/load_bounds.h"

/* {0} may be closed. It points into itself, and so must not be copied. */
struct instance {
    struct cut_graph graph;
    struct bounds bounds;
    int32_t *original; /* of each of the graph's vertices but the anchors */
    int32_t *part;     /* in the graph's order */
    int64_t *limits;   /* the arrays of the bounds */
    struct tree tree;  /* shares the arrays of the problem's */
};

/* Returns false when memory runs out. */
bool instance_open(struct instance *instance, const struct partition_problem *problem,
                   const struct load_bounds *loads);
void instance_close(struct instance *instance);

/* Copy between instance->part and an array in the input's order. */
void instance_take(struct instance *instance, const int32_t *part);
void instance_give(const struct instance *instance, int32_t *part);

#endif

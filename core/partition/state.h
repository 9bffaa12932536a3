/* A partition under repair: what each cluster holds, and by how much that misses its bounds. */
#ifndef MAPCTL_CORE_PARTITION_STATE_H
#define MAPCTL_CORE_PARTITION_STATE_H

#include "core/partition/load_bounds.h"

enum { NO_VERTEX = -1 };

struct partition_state {
    const struct graph *graph;
    const struct load_bounds *bounds;
    bool connected;                  /* no move may break a cluster into pieces */
    int32_t *part;                   /* borrowed */
    int64_t *load;                   /* laid out as the bounds are */
    int32_t *head, *next, *previous; /* each cluster's vertices as a list */
    int64_t *mark, stamp;            /* by vertex, for state_may_leave() */
    int64_t work;                    /* edges and candidates that may still be looked at */
};

/* Call state_close() either way. */
bool state_open(struct partition_state *state, const struct partition_problem *problem,
                const struct load_bounds *bounds, int32_t *part);
void state_close(struct partition_state *state);

/* Sets `work` to this many passes over the graph, and to plenty for a small one. */
void state_allow(struct partition_state *state, int passes);

void state_move(struct partition_state *state, int32_t v, int32_t to);

/* A load above its bounds as a positive number, one below them as a negative one; else 0. */
int64_t state_excess(const struct partition_state *state, int32_t p, int32_t kind);

/* The squares of p's excesses, each as a fraction of its kind's total, once `in` has joined it and
 * `out` has left; either may be NO_VERTEX. */
double state_fault(const struct partition_state *state, int32_t p, int32_t in, int32_t out);

/* Whether cluster p stays within its upper bounds with v. */
bool state_fits(const struct partition_state *state, int32_t v, int32_t p);

/* Whether v's cluster is, without v, not empty and, if that is demanded, surely in one piece. */
bool state_may_leave(struct partition_state *state, int32_t v);

/* The weight of v's edges into cluster p. */
double pull_of(const struct graph *graph, const int32_t *part, int32_t v, int32_t p);

#endif

/* The multilevel driver: coarsens a graph level by level, cuts the coarsest, and refines the cut on
 * each level on the way back. */
#ifndef MAPCTL_CORE_CUT_MULTILEVEL_H
#define MAPCTL_CORE_CUT_MULTILEVEL_H

#include "core/cut/bounds.h"
#include "core/cut/contest.h"
#include "core/cut/recipe.h"

/* Fills *out, whose `part` the caller provides, with bounds_score() and balance()'s fault. */
bool multilevel(const struct cut_graph *graph, const struct bounds *bounds,
                const struct recipe *recipe, uint64_t seed, int threads, struct candidate *out);

/* Balances and scores a partition that is there already. */
bool candidate_finish(const struct cut_graph *graph, const struct bounds *bounds,
                      struct candidate *candidate);

#endif

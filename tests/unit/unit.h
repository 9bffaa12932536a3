/* cmocka with the headers that it needs first, and small inputs for any unit test. */
#ifndef MAPCTL_TESTS_UNIT_UNIT_H
#define MAPCTL_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/machine/tree.h"

/* Zeroed memory for free(); ends the program if there is none. */
void *must_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* From `count` rows of {from, to, weight}. */
struct graph graph_from_rows(int32_t n, const int64_t (*rows)[3], size_t count);

/* Draws `edges` pairs, some of them twice, with weights from 1 to `heaviest`. */
struct graph random_graph(struct rng *rng, int32_t n, size_t edges, int32_t heaviest);

/* Arities and distances, top level first. */
struct tree regular_tree(int depth, const int32_t *arity, const double *distance);

/* An uneven tree of at most `depth` levels, whose last parts all slots. */
struct tree random_tree(struct rng *rng, int32_t slots, int depth);

/* Fails unless each of the n ranks has a slot of its own. */
void assert_valid_mapping(const struct tree *tree, const int32_t *slot, int32_t n);

#endif

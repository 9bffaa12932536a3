/* Which slots to use when a tree has more than there are ranks. */
#ifndef MAPCTL_CORE_MAP_FILL_H
#define MAPCTL_CORE_MAP_FILL_H

#include "core/machine/tree.h"

/* Lists `count` slots, ascending, from the fewest and largest children of each node. On the top
 * `even_levels` levels those children share them by size; below, all but one are full. */
void fill_slots(const struct tree *tree, int32_t count, int even_levels, int32_t *slots);

enum { MOST_SPREADS = 4 };

/* A regular job often cuts best into equal shares, even where that leaves cores idle on every host.
 * Lists the numbers of nodes of the main level that are worth a try for that, above the fewest that
 * hold `count` ranks, and returns how many there are. */
int fill_spreads(const struct tree *tree, int32_t count, int32_t nodes[MOST_SPREADS]);

/* Lists `count` slots, ascending, shared by size among about that many nodes of the main level,
 * and evenly inside them. */
void fill_spread(const struct tree *tree, int32_t count, int32_t nodes, int32_t *slots);

#endif

/* Which slots to use when a tree has more than there are ranks. */
#ifndef MAPCTL_CORE_MAP_FILL_H
#define MAPCTL_CORE_MAP_FILL_H

#include "core/machine/tree.h"

/* Lists `count` slots, ascending, from the fewest and largest children of each node. On the top
 * `even_levels` levels those children share them by size; below, all but one are full. */
void fill_slots(const struct tree *tree, int32_t count, int even_levels, int32_t *slots);

#endif

#include "core/map/node.h"

#include "core/base/memory.h"

int tree_of_nodes(const struct tree *tree, int level, struct tree *out, struct error *err) {
    const int32_t count = node_count(tree, level);
    int32_t *first = array_new(count, sizeof *first);
    if (!first) return error_memory(err);
    for (int32_t g = 0; g < count; g++) first[g] = node_first(tree, (struct node){level, g});
    const int rc = tree_select(tree, first, count, out, err);
    free(first);
    return rc;
}

/* A tree seen as nodes with children, from the whole machine down to single slots. */
#ifndef MAPCTL_CORE_MAP_NODE_H
#define MAPCTL_CORE_MAP_NODE_H

#include "core/machine/tree.h"

/* A group of a tree's level. Level -1 has the whole tree as its group 0, and level `depth` has one
 * group per slot. */
struct node {
    int level;
    int32_t group;
};

#define ROOT_NODE ((struct node){-1, 0})

static inline int32_t node_count(const struct tree *tree, int level) {
    return level < 0 ? 1 : level == tree->depth ? tree->leaves : tree->level[level].count;
}

/* The node of a level that holds a slot. */
static inline struct node node_at(const struct tree *tree, int level, int32_t slot) {
    if (level < 0) return (struct node){level, 0};
    return (struct node){level, level == tree->depth ? slot : tree->level[level].group[slot]};
}

/* Its first slot; for the group past a level's last, the number of slots. */
static inline int32_t node_first(const struct tree *tree, struct node node) {
    if (node.level < 0) return node.group * tree->leaves;
    return node.level == tree->depth ? node.group : tree->level[node.level].first[node.group];
}

static inline int32_t node_size(const struct tree *tree, struct node node) {
    return node_first(tree, (struct node){node.level, node.group + 1}) - node_first(tree, node);
}

static inline struct node node_parent(const struct tree *tree, struct node node) {
    return node_at(tree, node.level - 1, node_first(tree, node));
}

/* The groups [first, end) of one level. */
struct children {
    int level;
    int32_t first, end;
};

/* A node's groups at any level below its own. */
static inline struct children node_descendants(const struct tree *tree, struct node node,
                                               int level) {
    const int32_t first = node_first(tree, node), last = first + node_size(tree, node) - 1;
    return (struct children){level, node_at(tree, level, first).group,
                             node_at(tree, level, last).group + 1};
}

static inline struct children node_children(const struct tree *tree, struct node node) {
    return node_descendants(tree, node, node.level + 1);
}

#endif

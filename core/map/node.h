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

/* The leaves of the largest node of a level. */
static inline int32_t widest_node(const struct tree *tree, int level) {
    int32_t widest = 0;
    for (int32_t g = 0; g < node_count(tree, level); g++) {
        const int32_t size = node_size(tree, (struct node){level, g});
        if (size > widest) widest = size;
    }
    return widest;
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

/* The tree whose leaves are the nodes of a level. */
int tree_of_nodes(const struct tree *tree, int level, struct tree *out, struct error *err);

/* What a unit of traffic saves by staying within a node of this level. A mapping's cost is the sum
 * over the levels of this step times the traffic that is cut there. */
static inline double level_step(const struct tree *tree, int level) {
    if (level == tree->depth) return 0;
    const double below = level + 1 < tree->depth ? tree->level[level + 1].distance : 0;
    return tree->level[level].distance - below;
}

static inline double highest_step(const struct tree *tree) {
    double highest = 0;
    for (int l = 0; l < tree->depth; l++)
        if (level_step(tree, l) > highest) highest = level_step(tree, l);
    return highest;
}

/* A step of at least this share of another is of the same order: neither cut can ignore the other.
 */
#define LIKE_STEP 0.25

/* The lowest of the levels that decide most of the cost: the hosts, on most clusters. */
static inline int main_level(const struct tree *tree) {
    int level = tree->depth - 1;
    while (level > 0 && level_step(tree, level) < LIKE_STEP * highest_step(tree)) level--;
    return level;
}

#endif

/* A machine's shape as nested ranges of leaves: its cores, or the slots of a plan. */
#ifndef MAPCTL_CORE_MACHINE_TREE_H
#define MAPCTL_CORE_MACHINE_TREE_H

#include "core/base/limits.h"
#include "core/graph/graph.h"

/* One way to divide all leaves into groups: into hosts, say, or into caches. */
struct level {
    char name[24];
    double distance; /* the cost of a unit of traffic between leaves that first part here */
    int32_t count;   /* groups; none is empty, and their sizes may differ */
    int32_t *first;  /* count+1 offsets: group g holds the leaves [first[g], first[g+1]) */
    int32_t *group;  /* of each leaf */
};

/* Levels run from the top down. Each divides some group of the one above, and distances never
 * rise. Slots that share a group at every level are at distance 0. Owns its arrays; {0} may be
 * freed. */
struct tree {
    int32_t leaves;
    int depth; /* 0 when nothing is divided */
    struct level level[MAX_LEVELS];
};

/* Adds a level below the others to a tree that starts as {.leaves = n}. A new group begins wherever
 * `key` (one per leaf) changes or a group of the level above begins; a NULL key parts every leaf.
 * A level that divides nothing is dropped. */
int tree_add_level(struct tree *tree, const char *name, double distance, const int32_t *key,
                   struct error *err);

/* The tree whose leaf i lies where leaves[i] lies in `tree`. `leaves` does not descend; a leaf
 * named twice becomes two at distance 0. Levels keep their names. */
int tree_select(const struct tree *tree, const int32_t *leaves, int32_t count, struct tree *out,
                struct error *err);

void tree_free(struct tree *tree);

/* The level at which two leaves first part; `depth` if they never do. */
static inline int tree_parting(const struct tree *tree, int32_t a, int32_t b) {
    int l = 0;
    while (l < tree->depth && tree->level[l].group[a] == tree->level[l].group[b]) l++;
    return l;
}

static inline double tree_distance(const struct tree *tree, int32_t a, int32_t b) {
    const int l = tree_parting(tree, a, b);
    return l < tree->depth ? tree->level[l].distance : 0;
}

/* With rank v in leaf[v], sums into traffic[0..depth] the pairs that first part at each level. */
void tree_traffic(const struct tree *tree, const struct graph *graph, const int32_t *leaf,
                  struct amount traffic[MAX_LEVELS + 1]);

/* The cost of what tree_traffic() has summed. */
struct amount tree_traffic_cost(const struct tree *tree, const struct amount *traffic);

/* The sum over pairs of weight x distance, from the original weights. */
struct amount tree_cost(const struct tree *tree, const struct graph *graph, const int32_t *leaf);

/* The costs of two mappings, counted side by side. */
void tree_costs(const struct tree *tree, const struct graph *graph, const int32_t *const leaf[2],
                int threads, struct amount cost[2]);

#endif

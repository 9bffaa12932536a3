/* The levels that a machine can have: their names, their order and their default distances. */
#ifndef MAPCTL_CORE_MACHINE_LEVELS_H
#define MAPCTL_CORE_MACHINE_LEVELS_H

#include "core/machine/tree.h"

/* From the top down. One order for all hosts lets unlike ones share a tree. */
enum level_type {
    LEVEL_SWITCH,
    LEVEL_HOST,
    LEVEL_BOARD,
    LEVEL_PACKAGE,
    LEVEL_DIE,
    LEVEL_GROUP,
    LEVEL_NUMA,
    LEVEL_L3,
    LEVEL_CLUSTER,
    LEVEL_L2,
    LEVEL_L1,
    LEVEL_CORE,
    LEVEL_TYPES,
};

/* Switches, boards, groups and clusters nest in tiers, counted from 1 upward: "switch2" lies above
 * "switch". A level's id holds its type and its tier, and ids ascend from the top down. */
enum { LEVEL_IDS = LEVEL_TYPES * MAX_LEVELS };

static inline int level_id(enum level_type type, int tier) {
    return ((int)type + 1) * MAX_LEVELS - tier;
}

static inline enum level_type level_type(int id) {
    return (enum level_type)(id / MAX_LEVELS);
}

static inline int level_tier(int id) {
    return MAX_LEVELS - id % MAX_LEVELS;
}

bool level_nests(enum level_type type);

struct level_name {
    char text[24];
};
struct level_name level_name(int id);

/* The id of a name in any letter case, or -1. */
int level_find(const char *name);

/* The name of a type of level that is most like `name`. */
const char *level_nearest(const char *name);

/* tree_add_level() with the level's name and default distance. */
int level_add(struct tree *tree, int id, const int32_t *key, struct error *err);

#endif

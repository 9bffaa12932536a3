#include "core/machine/levels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/suggest.h"

/* The distances are whole numbers, so that costs stay exact. mapctl-topology(1) lists them. */
static const struct {
    const char *name;
    int distance, per_tier; /* per_tier is 0 for types that do not nest */
} types[LEVEL_TYPES] = {
    [LEVEL_SWITCH] = {"switch", 200, 100},
    [LEVEL_HOST] = {"host", 100, 0},
    [LEVEL_BOARD] = {"board", 20, 5},
    [LEVEL_PACKAGE] = {"package", 10, 0},
    [LEVEL_DIE] = {"die", 8, 0},
    [LEVEL_GROUP] = {"group", 6, 1},
    [LEVEL_NUMA] = {"numa", 5, 0},
    [LEVEL_L3] = {"l3", 4, 0},
    [LEVEL_CLUSTER] = {"cluster", 3, 1},
    [LEVEL_L2] = {"l2", 2, 0},
    [LEVEL_L1] = {"l1", 2, 0},
    [LEVEL_CORE] = {"core", 1, 0},
};

bool level_nests(enum level_type type) {
    return types[type].per_tier > 0;
}

struct level_name level_name(int id) {
    struct level_name name;
    snprintf(name.text, sizeof name.text, level_tier(id) > 1 ? "%s%d" : "%s",
             types[level_type(id)].name, level_tier(id));
    return name;
}

int level_find(const char *name) {
    for (enum level_type type = 0; type < LEVEL_TYPES; type++) {
        const size_t length = strlen(types[type].name);
        if (strncasecmp(name, types[type].name, length) != 0) continue;
        if (!name[length]) return level_id(type, 1);
        char *end;
        const long tier = strtol(name + length, &end, 10);
        if (level_nests(type) && !*end && tier > 1 && tier <= MAX_LEVELS)
            return level_id(type, (int)tier);
    }
    return -1;
}

const char *level_nearest(const char *name) {
    struct nearest nearest = {.typed = name};
    for (enum level_type type = 0; type < LEVEL_TYPES; type++)
        nearest_offer(&nearest, types[type].name);
    return nearest.name;
}

int level_add(struct tree *tree, int id, const int32_t *key, struct error *err) {
    const enum level_type type = level_type(id);
    double distance = types[type].distance + types[type].per_tier * (level_tier(id) - 1);
    if (tree->depth && distance > tree->level[tree->depth - 1].distance)
        distance = tree->level[tree->depth - 1].distance;
    return tree_add_level(tree, level_name(id).text, distance, key, err);
}

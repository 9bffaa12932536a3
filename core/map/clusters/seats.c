#include "core/map/clusters/seats.h"

#include "core/base/memory.h"
#include "core/map/clusters/packing.h"

int32_t widest_node(const struct tree *tree, int level) {
    int32_t widest = 0;
    for (int32_t g = 0; g < node_count(tree, level); g++) {
        const int32_t size = node_size(tree, (struct node){level, g});
        if (size > widest) widest = size;
    }
    return widest;
}

void home_levels(const struct map_problem *problem, const struct members *ranks, int *level) {
    const struct tree *tree = problem->tree;
    for (int32_t c = 0; c < problem->clusters; c++) level[c] = problem->host_level;
    for (int l = problem->host_level + 1; l <= tree->depth; l++) {
        const int32_t widest = widest_node(tree, l);
        for (int32_t c = 0; c < problem->clusters; c++)
            if (members_count(ranks, c) <= widest) level[c] = l;
    }
}

/* Takes what a cluster still lacks, or what is left, from its home's node at a level. */
static void take_seats(struct room *room, struct cluster *cluster, int level, int32_t *seats) {
    const int32_t home = node_first(room->tree, cluster->home);
    const struct node node = node_at(room->tree, level, home);
    const int32_t left = *room_left(room, node),
                  count = left < cluster->size ? left : cluster->size;
    if (count == 0) return;
    cluster->size -= count;
    room_take(room, node, count, level == cluster->home.level ? cluster->wish : home,
              seats + cluster->size);
}

/* From the slots up, a node serves the clusters whose home it is, and then those that spill from
 * below. Counts the clusters' sizes down to zero. */
static int hand_out(const struct packing *packing, const struct members *ranks, int32_t *seats,
                    struct error *err) {
    struct room room;
    const int rc = room_init(&room, packing->room.tree, err);
    for (int level = room.tree->depth; level >= -1 && rc == 0; level--)
        for (int spilling = 0; spilling <= 1; spilling++)
            for (int32_t i = 0; i < packing->count; i++) {
                struct cluster *cluster = &packing->clusters[i];
                if (spilling ? cluster->home.level > level : cluster->home.level == level)
                    take_seats(&room, cluster, level, seats + ranks->first[cluster->number]);
            }
    room_free(&room);
    return rc;
}

int seat_clusters(const struct map_problem *problem, const struct members *ranks, const int *level,
                  const int32_t *wish, int32_t *seats, struct error *err) {
    const int32_t count = problem->clusters;
    struct packing packing = {.clusters = array_new(count, sizeof(struct cluster)), .count = count};
    int rc = packing.clusters ? room_init(&packing.room, problem->tree, err) : error_memory(err);
    for (int32_t c = 0; c < count && rc == 0; c++)
        packing.clusters[c] = (struct cluster){c, members_count(ranks, c), wish[c], {level[c], 0}};
    if (rc == 0) rc = packing_fit(&packing, err);
    if (rc == 0) rc = packing_repair(&packing, problem->search.seed, err);
    if (rc == 0) rc = hand_out(&packing, ranks, seats, err);
    for (int32_t c = 0; c < count && rc == 0; c++)
        sort_slots(seats + ranks->first[c], members_count(ranks, c));
    room_free(&packing.room);
    free(packing.clusters);
    return rc;
}

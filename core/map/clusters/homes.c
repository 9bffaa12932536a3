#include "core/map/clusters/homes.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/map/clusters/packing.h"
#include "core/map/sized.h"

int homes_open(struct homes *homes, const struct map_problem *problem, const int32_t *cluster,
               int32_t count, int highest, int deepest, struct error *err) {
    *homes = (struct homes){problem, count, .level = array_new(count, sizeof *homes->level),
                            .wish = array_new(count, sizeof *homes->wish)};
    if (!homes->level || !homes->wish) return error_memory(err);
    if (members_build(cluster, problem->graph->n, count, &homes->ranks, err) < 0) return -1;
    for (int l = highest; l <= deepest; l++) {
        const int32_t widest = widest_node(problem->tree, l);
        for (int32_t c = 0; c < count; c++)
            if (l == highest || members_count(&homes->ranks, c) <= widest) homes->level[c] = l;
    }
    return graph_quotient(problem->graph, cluster, count, &homes->between, err);
}

void homes_close(struct homes *homes) {
    members_free(&homes->ranks);
    graph_free(&homes->between);
    free(homes->level);
    free(homes->wish);
}

/* The deepest level whose nodes can hold the clusters of all but an eighth of the ranks. */
static int common_level(const struct homes *homes) {
    int32_t ranks[MAX_LEVELS + 2] = {0};
    for (int32_t c = 0; c < homes->count; c++)
        ranks[homes->level[c] + 1] += members_count(&homes->ranks, c);
    int level = -1;
    for (int32_t above = ranks[0]; above <= homes->problem->graph->n / 8;)
        above += ranks[++level + 1];
    return level;
}

/* Whether the clusters would hardly fit, or not at all, going by their mean size: a node wastes
 * about half a cluster. */
static bool is_tight(int32_t count, const int64_t *size, int32_t nodes, const int64_t *most) {
    double total = 0, room = 0, places = 0;
    for (int32_t c = 0; c < count; c++) total += (double)size[c];
    const double mean = total / count;
    for (int32_t g = 0; g < nodes; g++) {
        room += (double)most[g] - (mean - 1) / 2;
        places += floor((double)most[g] / mean);
    }
    return room < total || places < count;
}

/* A search that has to solve a tight packing in each pass is slow, and sees little of the traffic.
 * A wish need not fit, so there it is enough to give each node its share of the clusters. */
static void share_by_number(int32_t count, int64_t *size, int32_t nodes, int64_t *most) {
    int64_t room = 0, passed = 0, given = 0;
    for (int32_t g = 0; g < nodes; g++) room += most[g];
    for (int32_t g = 0; g < nodes; g++) {
        passed += most[g];
        most[g] = passed * count / room - given;
        given += most[g];
    }
    for (int32_t c = 0; c < count; c++) size[c] = 1;
}

int homes_wish_by_traffic(struct homes *homes, struct error *err) {
    const struct tree *tree = homes->problem->tree;
    const int level = common_level(homes);
    const int32_t nodes = node_count(tree, level), widest = widest_node(tree, level);
    int64_t *size = array_new(homes->count, sizeof *size), *most = array_new(nodes, sizeof *most);
    struct tree upper = {0};
    int rc = size && most ? tree_of_nodes(tree, level, &upper, err) : error_memory(err);
    for (int32_t c = 0; c < homes->count && rc == 0; c++) {
        const int32_t ranks = members_count(&homes->ranks, c);
        size[c] = ranks < widest ? ranks : widest;
    }
    for (int32_t g = 0; g < nodes && rc == 0; g++)
        most[g] = node_size(tree, (struct node){level, g});
    if (rc == 0 && is_tight(homes->count, size, nodes, most))
        share_by_number(homes->count, size, nodes, most);
    const struct map_problem clusters = map_subproblem(homes->problem, &homes->between, &upper);
    bool fits;
    if (rc == 0)
        rc = map_sized(&clusters, &(struct sizes){size, NULL, most}, homes->wish, &fits, err);
    for (int32_t c = 0; c < homes->count && rc == 0; c++)
        homes->wish[c] = node_first(tree, (struct node){level, homes->wish[c]});
    tree_free(&upper);
    free(size);
    free(most);
    return rc;
}

/* Takes what a cluster still lacks, or what is left, from its home's node at a level. */
static void take_slots(struct room *room, struct cluster *cluster, int level, int32_t *slots) {
    const int32_t home = node_first(room->tree, cluster->home);
    const struct node node = node_at(room->tree, level, home);
    const int32_t left = *room_left(room, node);
    const int32_t count = left < cluster->size ? left : cluster->size;
    if (count == 0) return;
    cluster->size -= count;
    room_take(room, node, count, level == cluster->home.level ? cluster->wish : home,
              slots + cluster->size);
}

/* From the slots up, a node serves the clusters whose home it is, and then those that spill from
 * below. Counts the clusters' sizes down to zero. */
static int hand_out(const struct packing *packing, const struct members *ranks, int32_t *slots,
                    struct error *err) {
    struct room room;
    const int rc = room_init(&room, packing->room.tree, err);
    for (int level = room.tree->depth; level >= -1 && rc == 0; level--)
        for (int spilling = 0; spilling <= 1; spilling++)
            for (int32_t i = 0; i < packing->count; i++) {
                struct cluster *cluster = &packing->clusters[i];
                if (spilling ? cluster->home.level > level : cluster->home.level == level)
                    take_slots(&room, cluster, level, slots + ranks->first[cluster->number]);
            }
    room_free(&room);
    return rc;
}

int homes_give_slots(const struct homes *homes, int32_t *slots, struct error *err) {
    const struct members *ranks = &homes->ranks;
    const int32_t count = homes->count;
    struct packing packing = {.clusters = array_new(count, sizeof(struct cluster)), .count = count};
    int rc =
        packing.clusters ? room_init(&packing.room, homes->problem->tree, err) : error_memory(err);
    for (int32_t c = 0; c < count && rc == 0; c++)
        packing.clusters[c] =
            (struct cluster){c, members_count(ranks, c), homes->wish[c], {homes->level[c], 0}};
    if (rc == 0) rc = packing_fit(&packing, err);
    if (rc == 0) rc = packing_rebalance(&packing, homes->problem, &homes->between, err);
    if (rc == 0) rc = hand_out(&packing, ranks, slots, err);
    for (int32_t c = 0; c < count && rc == 0; c++)
        sort_slots(slots + ranks->first[c], members_count(ranks, c));
    room_free(&packing.room);
    free(packing.clusters);
    return rc;
}

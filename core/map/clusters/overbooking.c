/* States the overbooking of each level, from the top down, as a problem for the engine's
 * rebalancer: the nodes of the level are its leaves, and the clusters that have to fit into one its
 * vertices. */
#include <string.h>

#include "core/base/memory.h"
#include "core/map/clusters/packing.h"
#include "core/map/sized.h"

struct level_problem {
    struct packing *packing;
    int level;
    int32_t count;
    int32_t *number;          /* of the clusters that take part, ascending */
    struct cluster **cluster; /* for each of those */
    int32_t *node;
    int64_t *size, *most;
    struct room unbooked; /* what would be left without them */
};

static int64_t overbooking(const struct room *room, int level) {
    int64_t sum = 0;
    for (int32_t g = 0; g < node_count(room->tree, level); g++) {
        const int32_t left = *room_left(room, (struct node){level, g});
        if (left < 0) sum -= left;
    }
    return sum;
}

/* Larger clusters take slots of a node without saying in which of its children. So the children may
 * together get only `room`: first what they hold now, then what more they have space for. */
static void share_room(const struct level_problem *job, struct node node, int32_t room) {
    if (node.level == job->level) {
        job->most[node.group] = room;
        return;
    }
    const struct children children = node_children(job->unbooked.tree, node);
    int32_t spare =
        *room_left(&job->packing->room, node) - (*room_left(&job->unbooked, node) - room);
    for (int32_t g = children.first; g < children.end; g++) {
        const int32_t left = *room_left(&job->packing->room, (struct node){children.level, g});
        if (left < 0) spare -= left;
    }
    for (int32_t g = children.first; g < children.end; g++) {
        const struct node child = {children.level, g};
        const int32_t left = *room_left(&job->packing->room, child), gap = left > 0 ? left : 0;
        const int32_t granted = spare < 0 ? 0 : spare < gap ? spare : gap;
        const int32_t share = *room_left(&job->unbooked, child) - (gap - granted);
        spare -= granted;
        share_room(job, child, share > 0 ? share : 0);
    }
}

static void list_clusters(struct level_problem *job) {
    const struct packing *packing = job->packing;
    const struct tree *tree = packing->room.tree;
    const int32_t widest = widest_node(tree, job->level);
    for (int32_t i = 0; i < packing->count; i++)
        job->cluster[packing->clusters[i].number] = &packing->clusters[i];
    for (int32_t c = 0; c < packing->count; c++) {
        struct cluster *cluster = job->cluster[c];
        if (cluster->home.level < job->level) {
            room_book(&job->unbooked, cluster->home, cluster->size);
            continue;
        }
        job->number[job->count] = c;
        job->cluster[job->count] = cluster;
        job->size[job->count] = cluster->size < widest ? cluster->size : widest;
        job->node[job->count++] = node_at(tree, job->level, node_first(tree, cluster->home)).group;
    }
    share_room(job, ROOT_NODE, *room_left(&job->unbooked, ROOT_NODE));
}

/* All that move leave first, and the largest come back first, as they have the least choice. */
static void rehouse(const struct level_problem *job, int32_t *target) {
    struct packing *packing = job->packing;
    const struct tree *tree = packing->room.tree;
    for (int32_t c = 0; c < packing->count; c++) target[c] = -1;
    for (int32_t i = 0; i < job->count; i++) {
        const struct cluster *cluster = job->cluster[i];
        if (node_at(tree, job->level, node_first(tree, cluster->home)).group == job->node[i])
            continue;
        room_book(&packing->room, cluster->home, -cluster->size);
        target[cluster->number] = job->node[i];
    }
    for (int32_t i = 0; i < packing->count; i++) {
        struct cluster *cluster = &packing->clusters[i];
        if (target[cluster->number] >= 0)
            packing_settle(packing, cluster, (struct node){job->level, target[cluster->number]});
    }
}

static int rebalance_level(struct packing *packing, int level, const struct map_problem *problem,
                           const struct graph *between, struct error *err) {
    const struct tree *tree = packing->room.tree;
    const int32_t count = packing->count;
    struct level_problem job = {packing,
                                level,
                                .number = array_new(count, sizeof *job.number),
                                .cluster = array_new(count, sizeof(struct cluster *)),
                                .node = array_new(count, sizeof *job.node),
                                .size = array_new(count, sizeof *job.size),
                                .most = array_new(node_count(tree, level), sizeof *job.most)};
    struct graph graph = {0};
    struct tree upper = {0};
    const struct map_problem part = map_subproblem(problem, &graph, &upper);
    const bool allocated = job.number && job.cluster && job.node && job.size && job.most;
    int rc = allocated ? room_init(&job.unbooked, tree, err) : error_memory(err);
    if (rc == 0) list_clusters(&job);
    if (rc == 0) rc = graph_induce(between, job.number, job.count, &graph, err);
    if (rc == 0) rc = tree_of_nodes(tree, level, &upper, err);
    bool fits;
    if (rc == 0)
        rc = map_sized_rebalance(&part, &(struct sizes){job.size, NULL, job.most}, job.node, &fits,
                                 err);
    if (rc == 0) rehouse(&job, job.number);
    graph_free(&graph);
    tree_free(&upper);
    room_free(&job.unbooked);
    free(job.number);
    free(job.cluster);
    free(job.node);
    free(job.size);
    free(job.most);
    return rc;
}

static int64_t overbooking_down_to(const struct room *room, int level) {
    return level < 0 ? 0 : overbooking(room, level) + overbooking_down_to(room, level - 1);
}

static void restore(struct packing *packing, const struct cluster *saved) {
    for (int32_t i = 0; i < packing->count; i++) {
        room_book(&packing->room, packing->clusters[i].home, -saved[i].size);
        room_book(&packing->room, saved[i].home, saved[i].size);
        packing->clusters[i] = saved[i];
    }
}

/* What cannot be packed on one level may end up overbooking those above. That is undone. */
int packing_rebalance(struct packing *packing, const struct map_problem *problem,
                      const struct graph *between, struct error *err) {
    struct cluster *saved = array_new(packing->count, sizeof *saved);
    int rc = saved ? 0 : error_memory(err);
    for (int l = 0; l <= packing->room.tree->depth && rc == 0; l++) {
        if (overbooking(&packing->room, l) == 0) continue;
        const int64_t before = overbooking_down_to(&packing->room, l);
        memcpy(saved, packing->clusters, packing->count * sizeof *saved);
        rc = rebalance_level(packing, l, problem, between, err);
        if (overbooking_down_to(&packing->room, l) >= before) restore(packing, saved);
    }
    free(saved);
    return rc;
}

/* Of several mappings, the one wins that leaves the fewest ranks outside their cluster's home, then
 * outside the nodes above it, and then the cheapest. */
#include "core/map/clusters/clusters.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/map/clusters/homes.h"
#include "core/map/pieces.h"
#include "core/map/room.h"
#include "core/map/rounds.h"

struct spill {
    int32_t ranks, clusters; /* outside their homes, and the clusters that they belong to */
    int64_t above;           /* like `ranks`, summed over the levels above the homes */
};

struct job {
    struct strategy strategy;
    struct homes *homes;
    struct members slots; /* of each cluster; shares `first` with the ranks */
    int32_t *found;       /* room for a mapping */
};

/* The most of some ascending slots that lie in one node of a level. */
static int32_t most_together(const struct tree *tree, int level, const int32_t *slots,
                             int32_t count) {
    int32_t most = 0;
    for (int32_t i = 0, first = 0; i < count; i++) {
        if (node_at(tree, level, slots[i]).group != node_at(tree, level, slots[first]).group)
            first = i;
        if (i - first + 1 > most) most = i - first + 1;
    }
    return most;
}

/* Leaves the mapping's slots in job->slots. */
static struct spill count_spill(const struct job *job, const int32_t *slot) {
    const struct homes *homes = job->homes;
    const struct tree *tree = homes->problem->tree;
    struct spill spill = {0};
    for (int32_t i = 0; i < homes->problem->graph->n; i++)
        job->slots.vertex[i] = slot[homes->ranks.vertex[i]];
    for (int32_t c = 0; c < homes->count; c++) {
        int32_t *slots = job->slots.vertex + job->slots.first[c];
        const int32_t size = members_count(&job->slots, c);
        sort_slots(slots, size);
        const int32_t outside = size - most_together(tree, homes->level[c], slots, size);
        spill.ranks += outside;
        spill.clusters += outside > 0;
        for (int l = 0; l < homes->level[c] && outside > 0; l++)
            spill.above += size - most_together(tree, l, slots, size);
    }
    return spill;
}

/* `spill` is that of `slot`, before and after. Leaves the slots of `other` in job->slots. */
static void keep_better(const struct job *job, const int32_t *other, int32_t *slot,
                        struct spill *spill) {
    const struct map_problem *problem = job->homes->problem;
    const struct spill others = count_spill(job, other);
    if (others.ranks == spill->ranks && others.above == spill->above) {
        map_keep_cheaper(problem, other, slot);
    } else if (others.ranks != spill->ranks ? others.ranks < spill->ranks
                                            : others.above < spill->above) {
        memcpy(slot, other, problem->graph->n * sizeof *slot);
        *spill = others;
    }
}

static int grant_wishes(const struct job *job, int32_t *slot, struct spill *spill,
                        struct error *err) {
    const struct homes *homes = job->homes;
    if (homes_give_slots(homes, job->slots.vertex, err) < 0 ||
        map_pieces(&job->strategy, homes->problem, &homes->ranks, &job->slots, homes->count,
                   job->found, err) < 0)
        return -1;
    keep_better(job, job->found, slot, spill);
    return 0;
}

/* The graph of clusters is the whole problem where each cluster fits its home. The mapping of the
 * whole graph is the better guide for clusters that are very unlike, or larger than a host. */
static int clusters_round(const void *context, const struct map_problem *problem, int32_t *slot,
                          struct error *err) {
    const struct job *job = context;
    struct homes *homes = job->homes;
    struct map_problem whole = *problem;
    whole.best = NULL;
    homes->problem = &whole;
    if (map_by_cost(&job->strategy, &whole, slot, err) < 0) return -1;
    struct spill spill = count_spill(job, slot);
    for (int32_t c = 0; c < homes->count; c++)
        homes->wish[c] = job->slots.vertex[job->slots.first[c] + members_count(&job->slots, c) / 2];
    if (grant_wishes(job, slot, &spill, err) < 0 || homes_wish_by_traffic(homes, err) < 0 ||
        grant_wishes(job, slot, &spill, err) < 0)
        return -1;
    map_default_order(problem, job->found);
    keep_better(job, job->found, slot, &spill);
    if (problem->best) keep_better(job, problem->best, slot, &spill);
    return 0;
}

static void warn_of_spill(const struct job *job, const int32_t *slot) {
    const struct homes *homes = job->homes;
    const struct map_problem *problem = homes->problem;
    const struct spill spill = count_spill(job, slot);
    if (spill.ranks == 0) return;
    const int32_t host = widest_node(problem->tree, problem->host_level);
    int32_t largest = 0;
    for (int32_t c = 0; c < homes->count; c++)
        if (members_count(&homes->ranks, c) > largest) largest = members_count(&homes->ranks, c);
    note(problem->notes,
         "no room to keep %d of %d clusters whole: %d of their ranks spill to the nearest cores",
         spill.clusters, homes->count, spill.ranks);
    if (largest > host)
        note(problem->notes,
             "the largest cluster has %d ranks, and no host takes more than %d: partition into "
             "more clusters",
             largest, host);
}

int32_t *clusters_renumber(const struct map_problem *problem, int32_t *count) {
    int32_t *number = array_new(problem->clusters, sizeof *number);
    int32_t *cluster = number ? array_new(problem->graph->n, sizeof *cluster) : NULL;
    *count = 0;
    for (int32_t v = 0; cluster && v < problem->graph->n; v++) {
        int32_t *counted = &number[problem->cluster[v]];
        if (*counted == 0) *counted = ++*count;
        cluster[v] = *counted - 1;
    }
    free(number);
    return cluster;
}

int map_clusters(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                 struct error *err) {
    const int32_t n = problem->graph->n;
    struct homes homes = {0};
    struct job job = {*strategy,
                      &homes,
                      {.vertex = array_new(n, sizeof *job.slots.vertex)},
                      array_new(n, sizeof *job.found)};
    int32_t count, *cluster = clusters_renumber(problem, &count);
    int rc = cluster && job.slots.vertex && job.found ? 0 : error_memory(err);
    if (rc == 0)
        rc = homes_open(&homes, problem, cluster, count, problem->host_level, problem->tree->depth,
                        err);
    job.slots.first = homes.ranks.first;
    if (rc == 0) rc = map_in_rounds(problem, clusters_round, &job, slot, err);
    homes.problem = problem;
    if (rc == 0) warn_of_spill(&job, slot);
    homes_close(&homes);
    free(job.slots.vertex);
    free(job.found);
    free(cluster);
    return rc;
}

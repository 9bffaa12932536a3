/* Maps ranks that come in clusters. Of several mappings, the one wins that leaves the fewest ranks
 * outside their cluster's home, then outside the nodes above it, and then the cheapest. */
#include "core/map/clusters/clusters.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/map/clusters/seats.h"
#include "core/map/fill.h"
#include "core/map/pieces.h"
#include "core/map/room.h"
#include "core/map/strategies.h"

struct score {
    int32_t spilled, split; /* ranks, and the clusters that they belong to */
    int64_t strayed;        /* like `spilled`, summed over the levels above the homes */
    long double cost;
};

struct contest {
    const struct strategy *strategy;
    const struct map_problem *problem;
    struct members ranks;
    int *level;           /* by cluster: its home level */
    int32_t *wish;        /* by cluster */
    struct members seats; /* shares `first` with the ranks */
    int32_t *slot, *best; /* by rank */
    struct score to_beat;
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

static bool is_better(struct score a, struct score b) {
    if (a.spilled != b.spilled) return a.spilled < b.spilled;
    return a.strayed != b.strayed ? a.strayed < b.strayed : a.cost < b.cost;
}

/* Scores the mapping in `slot`, and leaves its seats in `seats`. */
static void enter(struct contest *c) {
    const struct map_problem *problem = c->problem;
    struct score score = {.cost = amount_value(tree_cost(problem->tree, problem->graph, c->slot))};
    for (int32_t i = 0; i < problem->graph->n; i++)
        c->seats.vertex[i] = c->slot[c->ranks.vertex[i]];
    for (int32_t k = 0; k < problem->clusters; k++) {
        int32_t *seats = c->seats.vertex + c->seats.first[k];
        const int32_t size = members_count(&c->seats, k);
        sort_slots(seats, size);
        const int32_t outside = size - most_together(problem->tree, c->level[k], seats, size);
        score.spilled += outside;
        score.split += outside > 0;
        for (int l = 0; l < c->level[k] && outside > 0; l++)
            score.strayed += size - most_together(problem->tree, l, seats, size);
    }
    if (!is_better(score, c->to_beat)) return;
    c->to_beat = score;
    memcpy(c->best, c->slot, problem->graph->n * sizeof *c->best);
}

static void wish_for_middle_seats(struct contest *c) {
    for (int32_t k = 0; k < c->problem->clusters; k++)
        c->wish[k] = c->seats.vertex[c->seats.first[k] + members_count(&c->seats, k) / 2];
}

static int grant_wishes(struct contest *c, struct error *err) {
    return seat_clusters(c->problem, &c->ranks, c->level, c->wish, c->seats.vertex, err);
}

static int enter_wishes(struct contest *c, struct error *err) {
    if (grant_wishes(c, err) < 0 || map_pieces(c->strategy, c->problem, &c->ranks, &c->seats,
                                               c->problem->clusters, c->slot, err) < 0)
        return -1;
    enter(c);
    return 0;
}

/* Packs the clusters in their order, and maps the graph of clusters onto the places that they got.
 * That is the whole problem where sizes are alike. */
static int wish_by_cluster_graph(struct contest *c, struct error *err) {
    const struct map_problem *problem = c->problem;
    fill_slots(problem->tree, problem->graph->n, 0, c->seats.vertex);
    wish_for_middle_seats(c);
    if (grant_wishes(c, err) < 0) return -1;
    wish_for_middle_seats(c);
    int32_t *places = memcpy(c->slot, c->wish, problem->clusters * sizeof *c->wish);
    sort_slots(places, problem->clusters);
    struct graph between;
    if (graph_quotient(problem->graph, problem->cluster, problem->clusters, &between, err) < 0)
        return -1;
    struct tree tree = {0};
    const struct map_problem part = map_subproblem(problem, &between, &tree);
    int rc = tree_select(problem->tree, places, between.n, &tree, err);
    if (rc == 0) rc = map_auto(&part, c->wish, err);
    for (int32_t k = 0; k < between.n && rc == 0; k++) c->wish[k] = places[c->wish[k]];
    tree_free(&tree);
    graph_free(&between);
    return rc;
}

static int run_contest(struct contest *c, struct error *err) {
    struct map_problem unclustered = *c->problem;
    unclustered.cluster = NULL;
    map_default_order(c->problem, c->slot);
    enter(c);
    if (map_by_cost(c->strategy, &unclustered, c->slot, err) < 0) return -1;
    enter(c);
    wish_for_middle_seats(c);
    if (enter_wishes(c, err) < 0 || wish_by_cluster_graph(c, err) < 0) return -1;
    return enter_wishes(c, err);
}

static void warn_of_spill(const struct contest *c) {
    const struct map_problem *problem = c->problem;
    const int32_t host = widest_node(problem->tree, problem->host_level);
    int32_t largest = 0;
    for (int32_t k = 0; k < problem->clusters; k++)
        if (members_count(&c->ranks, k) > largest) largest = members_count(&c->ranks, k);
    note(problem->notes,
         "no room to keep %d of %d clusters whole: %d of their ranks spill to the nearest cores",
         c->to_beat.split, problem->clusters, c->to_beat.spilled);
    if (largest > host)
        note(problem->notes,
             "the largest cluster has %d ranks, and no host takes more than %d: partition with a "
             "higher -k",
             largest, host);
}

/* No cluster is empty. */
static int map_without_gaps(const struct strategy *strategy, const struct map_problem *problem,
                            int32_t *slot, struct error *err) {
    const int32_t n = problem->graph->n, clusters = problem->clusters;
    struct contest c = {strategy, problem, .best = slot, .to_beat.spilled = INT32_MAX};
    if (members_build(problem->cluster, n, clusters, &c.ranks, err) < 0) return -1;
    c.level = array_new(clusters, sizeof *c.level);
    c.wish = array_new(clusters, sizeof *c.wish);
    c.seats =
        (struct members){.first = c.ranks.first, .vertex = array_new(n, sizeof *c.seats.vertex)};
    c.slot = array_new(n, sizeof *c.slot);
    int rc = c.level && c.wish && c.seats.vertex && c.slot ? 0 : error_memory(err);
    if (rc == 0) {
        home_levels(problem, &c.ranks, c.level);
        rc = run_contest(&c, err);
    }
    if (rc == 0 && c.to_beat.spilled > 0) warn_of_spill(&c);
    members_free(&c.ranks);
    free(c.level);
    free(c.wish);
    free(c.seats.vertex);
    free(c.slot);
    return rc;
}

int map_clusters(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                 struct error *err) {
    const int32_t n = problem->graph->n;
    int32_t *number = array_new(problem->clusters, sizeof *number);
    int32_t *cluster = array_new(n, sizeof *cluster);
    struct map_problem renumbered = *problem;
    renumbered.cluster = cluster;
    renumbered.clusters = 0;
    int rc = number && cluster ? 0 : error_memory(err);
    for (int32_t v = 0; v < n && rc == 0; v++) {
        int32_t *counted = &number[problem->cluster[v]];
        if (*counted == 0) *counted = ++renumbered.clusters;
        cluster[v] = *counted - 1;
    }
    if (rc == 0) rc = map_without_gaps(strategy, &renumbered, slot, err);
    free(number);
    free(cluster);
    return rc;
}

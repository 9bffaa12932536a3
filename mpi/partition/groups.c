/* Groups are a partition of the graph of the clusters, in which only new borders have an edge. */
#include "mpi/partition/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/partition/quotient.h"

/* The first process gathers about this many links at most, but always some of each cluster. */
enum { MAX_LINKS = 1 << 20, MIN_CLUSTER_LINKS = 4 };

/* What a border weighs that has all of the graph's weight, at the greatest distance. */
static const double full_weight = 0x1p40;

static int by_falling_weight(const void *a, const void *b) {
    const struct link *x = a, *y = b;
    if (x->from != y->from) return compare_keys(a, b);
    return x->weight != y->weight ? compare_keys(&y->weight, &x->weight)
                                  : compare_keys(&x->to, &y->to);
}

/* Keeps each cluster's most costly new borders. */
static void choose_links(const struct spread_problem *problem, const struct groups *groups,
                         struct parcel *links) {
    const double farthest = spread_distance(problem, 0, problem->parts - 1);
    const double scale =
        full_weight / (double)problem->slice->total_weight / fmax(farthest, 1e-300);
    struct link *link = links->items;
    size_t fresh = 0;
    for (size_t i = 0; i < links->count; i++) {
        const int32_t from = (int32_t)link[i].from, to = (int32_t)link[i].to;
        const double cost = (double)link[i].weight * spread_distance(problem, from, to);
        if (cost > 0 && border_is_new(groups, from, to))
            link[fresh++] = (struct link){from, to, (int64_t)ceil(cost * scale)};
    }
    qsort(link, fresh, sizeof *link, by_falling_weight);
    const int32_t each = MAX_LINKS / problem->parts + MIN_CLUSTER_LINKS;
    int32_t place = 0;
    links->count = 0;
    for (size_t i = 0; i < fresh; i++) {
        place = links->count && link[links->count - 1].from == link[i].from ? place + 1 : 0;
        if (place < each) link[links->count++] = link[i];
    }
}

static int cut_into_groups(const struct spread_problem *problem, const struct graph *graph,
                           struct groups *groups, struct error *err) {
    const struct partition_problem grouping = {
        .graph = graph,
        .parts = world_size() < graph->n / 2 ? world_size() : graph->n / 2,
        .imbalance = 10, /* a band is smaller than its clusters, and has a limit of its own */
        .search = {.effort = EFFORT_FAST,
                   .seed = problem->search.seed,
                   .threads = problem->search.threads}};
    struct partition result;
    if (partition_run(method_at(0), &grouping, &result, err) < 0) return -1;
    memcpy(groups_now(groups), result.part, graph->n * sizeof *result.part);
    partition_free(&result);
    return 0;
}

int groups_choose(const struct spread_problem *problem, const int32_t *cluster,
                  struct groups *groups, struct error *err) {
    struct parcel links = {.size = sizeof(struct link)};
    struct graph graph = {0};
    int rc = quotient_links(problem, cluster, &links, err);
    if (rc == 0) choose_links(problem, groups, &links);
    const bool any = rc == 0 && world_max(links.count > 0);
    if (any) {
        rc = quotient_gather(&links, problem->parts, &graph, err);
        if (rc == 0 && world_rank() == 0) rc = cut_into_groups(problem, &graph, groups, err);
        rc = world_agree(rc, err);
        MPI_Bcast(groups_now(groups), problem->parts, MPI_INT32_T, 0, MPI_COMM_WORLD);
    }
    parcel_free(&links);
    graph_free(&graph);
    return rc < 0 ? -1 : any;
}

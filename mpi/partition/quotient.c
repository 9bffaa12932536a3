#include "mpi/partition/quotient.h"

#include "core/base/members.h"
#include "core/base/memory.h"

/* `pull` has a zero for each cluster, and is left so. */
static bool add_links(const struct slice *slice, const int32_t *cluster,
                      const struct members *members, int32_t from, int64_t *pull,
                      struct parcel *links) {
    const size_t first = links->count;
    for (int32_t i = members->first[from]; i < members->first[from + 1]; i++) {
        const int32_t v = members->vertex[i];
        for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++) {
            const int32_t to = cluster[slice->to[e]];
            if (to == from) continue;
            if (!pull[to] && !parcel_add(links, &(struct link){from, to, 0})) return false;
            pull[to] += slice_weight(slice, e);
        }
    }
    struct link *link = links->items;
    for (size_t i = first; i < links->count; i++) {
        link[i].weight = pull[link[i].to];
        pull[link[i].to] = 0;
    }
    return true;
}

static bool own_links(const struct spread_problem *problem, const int32_t *cluster,
                      struct parcel *links) {
    struct members members = {0};
    int64_t *pull = array_new(problem->parts, sizeof *pull);
    bool ok = pull && members_sort(cluster, problem->slice->count, problem->parts, &members);
    for (int32_t p = 0; ok && p < problem->parts; p++)
        ok = add_links(problem->slice, cluster, &members, p, pull, links);
    members_free(&members);
    free(pull);
    return ok;
}

static int by_ends(const void *a, const void *b) {
    const struct link *x = a, *y = b;
    return x->from != y->from ? compare_keys(a, b) : compare_keys(&x->to, &y->to);
}

static void merge_links(struct parcel *links) {
    struct link *link = links->items;
    size_t kept = 0;
    qsort(link, links->count, sizeof *link, by_ends);
    for (size_t i = 0; i < links->count; i++) {
        if (kept && by_ends(&link[kept - 1], &link[i]) == 0)
            link[kept - 1].weight += link[i].weight;
        else
            link[kept++] = link[i];
    }
    links->count = kept;
}

int quotient_links(const struct spread_problem *problem, const int32_t *cluster,
                   struct parcel *links, struct error *err) {
    const int processes = world_size();
    struct parcel own = {.size = sizeof(struct link)};
    int64_t *first = array_new(processes, sizeof *first);
    int rc = world_allocated(first && own_links(problem, cluster, &own), err);
    for (int r = 0; rc == 0 && r < processes; r++)
        first[r] = (int64_t)problem->parts * r / processes;
    if (rc == 0) rc = parcel_deliver(&own, first, links, err);
    parcel_free(&own);
    free(first);
    if (rc == 0) merge_links(links);
    return rc;
}

int quotient_gather(struct parcel *links, int32_t parts, struct graph *out, struct error *err) {
    if (parcel_gather(links, false, err) < 0) return -1;
    struct entries entries = {.rows = parts, .columns = parts};
    const struct link *link = links->items;
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < links->count; i++)
        rc = entries_add(&entries, (int32_t)link[i].from, (int32_t)link[i].to,
                         (union weight){.whole = link[i].weight}, false, err);
    parcel_free(links);
    if (rc == 0 && world_rank() == 0) rc = graph_build(&entries, out, err);
    entries_free(&entries);
    return world_agree(rc, err);
}

int quotient_graph(const struct spread_problem *problem, const int32_t *cluster, struct graph *out,
                   struct error *err) {
    struct parcel links = {.size = sizeof(struct link)};
    int rc = quotient_links(problem, cluster, &links, err);
    if (rc == 0) {
        struct link *link = links.items;
        size_t kept = 0;
        for (size_t i = 0; i < links.count; i++)
            if (link[i].from < link[i].to) link[kept++] = link[i];
        links.count = kept;
        rc = quotient_gather(&links, problem->parts, out, err);
    }
    parcel_free(&links);
    return rc;
}

struct spread_cost spread_cost(const struct spread_problem *problem, const int32_t *cluster) {
    const struct slice *slice = problem->slice;
    const struct tree *tree = problem->tree;
    int64_t traffic[MAX_LEVELS + 1] = {0};
    for (int32_t v = 0; v < slice->count; v++)
        for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++) {
            const int32_t own = cluster[v], other = cluster[slice->to[e]];
            if (own < other)
                traffic[tree ? tree_parting(tree, own, other) : 0] += slice_weight(slice, e);
        }
    world_sum_each(traffic, COUNT_OF(traffic));
    struct spread_cost sum = {0};
    for (int l = 0; l <= MAX_LEVELS; l++) sum.cut += traffic[l];
    if (!tree) sum.cost = (long double)sum.cut;
    for (int l = 0; tree && l < tree->depth; l++)
        sum.cost += (long double)traffic[l] * tree->level[l].distance;
    return sum;
}

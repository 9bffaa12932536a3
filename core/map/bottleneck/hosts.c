#include "core/map/bottleneck/hosts.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/map/pieces.h"

static const struct level *host_level(const struct hosts *hosts) {
    return &hosts->problem.tree->level[hosts->problem.host_level];
}

/* Numbers the hosts in use, and lists their first slots. `part_of` is by host, and zeroed. */
static void find_parts(struct hosts *hosts, int32_t *part_of, int32_t *first) {
    const struct level *level = host_level(hosts);
    const int32_t n = hosts->graph.n;
    for (int32_t v = 0; v < n; v++) part_of[level->group[hosts->slot[v]]] = 1;
    int32_t parts = 0, slots = 0;
    for (int32_t h = 0; h < level->count; h++) {
        if (!part_of[h]) continue;
        hosts->host[parts] = h;
        first[parts] = level->first[h];
        hosts->most[parts] = members_count(&hosts->slots, h);
        slots += members_count(&hosts->slots, h);
        part_of[h] = parts++;
    }
    if (slots == n) memcpy(hosts->least, hosts->most, parts * sizeof *hosts->least);
    for (int32_t v = 0; v < n; v++)
        hosts->part[v] = part_of[level->group[hosts->slot[hosts->rank[v]]]];
    hosts->bounds = (struct bounds){.parts = parts,
                                    .least = hosts->least,
                                    .most = hosts->most,
                                    .search = &hosts->problem.search};
}

static bool find_network(struct hosts *hosts, const int32_t *first) {
    struct tree *network = &hosts->network;
    struct error err;
    if (tree_select(hosts->problem.tree, first, hosts->bounds.parts, network, &err) < 0)
        return false;
    const double unit = network->depth > 1 ? network->level[network->depth - 1].distance : 0;
    if (unit == 0) return true;
    for (int l = 0; l < network->depth; l++) network->level[l].distance /= unit;
    hosts->bounds.tree = network;
    return true;
}

bool hosts_init(struct hosts *hosts, const struct strategy *strategy,
                const struct map_problem *problem, const int32_t *slot) {
    const struct level *level = &problem->tree->level[problem->host_level];
    *hosts = (struct hosts){.strategy = strategy,
                            .problem = *problem,
                            .slot = slot,
                            .rank = array_new(problem->graph->n, sizeof *hosts->rank),
                            .part = array_new(problem->graph->n, sizeof *hosts->part),
                            .host = array_new(level->count, sizeof *hosts->host),
                            .least = array_new(level->count, sizeof *hosts->least),
                            .most = array_new(level->count, sizeof *hosts->most)};
    hosts->problem.search.threads = 1;
    int32_t *part_of = array_new(level->count, sizeof *part_of);
    int32_t *first = array_new(level->count, sizeof *first);
    bool ok = hosts->rank && hosts->part && hosts->host && hosts->least && hosts->most && part_of &&
              first &&
              members_sort(level->group, problem->tree->leaves, level->count, &hosts->slots) &&
              cut_graph_import(problem->graph, false, problem->search.threads, hosts->rank,
                               &hosts->graph);
    if (ok) find_parts(hosts, part_of, first);
    ok = ok && find_network(hosts, first);
    free(part_of);
    free(first);
    return ok;
}

void hosts_free(struct hosts *hosts) {
    cut_graph_free(&hosts->graph);
    tree_free(&hosts->network);
    members_free(&hosts->slots);
    free(hosts->rank);
    free(hosts->part);
    free(hosts->host);
    free(hosts->least);
    free(hosts->most);
    *hosts = (struct hosts){0};
}

bool hosts_map(const struct hosts *hosts, const int32_t *part, enum effort effort, int32_t *slot) {
    struct map_problem problem = hosts->problem;
    problem.search.effort = effort;
    const int32_t n = hosts->graph.n, count = host_level(hosts)->count;
    bool *changed = array_new(hosts->bounds.parts, sizeof *changed);
    int32_t *group = array_new(n, sizeof *group); /* by rank: its host, or `count` to stay put */
    struct members ranks = {0};
    struct error err;
    bool ok = changed && group;
    for (int32_t v = 0; v < n && ok; v++)
        if (part[v] != hosts->part[v]) changed[part[v]] = changed[hosts->part[v]] = true;
    for (int32_t v = 0; v < n && ok; v++)
        group[hosts->rank[v]] = changed[part[v]] ? hosts->host[part[v]] : count;
    memcpy(slot, hosts->slot, n * sizeof *slot);
    ok = ok && members_sort(group, n, count + 1, &ranks) &&
         map_pieces(hosts->strategy, &problem, &ranks, &hosts->slots, count, slot, &err) == 0;
    members_free(&ranks);
    free(changed);
    free(group);
    return ok;
}

bool hosts_busiest(const struct hosts *hosts, const int32_t *part, long double *busiest) {
    const struct graph *graph = hosts->problem.graph;
    int32_t *by_rank = array_new(graph->n, sizeof *by_rank);
    long double *leaving = array_new(hosts->bounds.parts, sizeof *leaving);
    const bool ok = by_rank && leaving;
    for (int32_t v = 0; v < graph->n && ok; v++) by_rank[hosts->rank[v]] = part[v];
    *busiest = 0;
    for (int32_t v = 0; v < graph->n && ok; v++) {
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (by_rank[graph->to[e]] != by_rank[v]) leaving[by_rank[v]] += graph_weight(graph, e);
        *busiest = fmaxl(*busiest, leaving[by_rank[v]]);
    }
    free(by_rank);
    free(leaving);
    return ok;
}

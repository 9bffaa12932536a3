/* States a packing as a problem for the engine's rebalancer: a graph without edges, whose vertices
 * have a kind of size for each resource. Ranks that may share, or be alone, are only roughly
 * stated, so the result is checked. */
#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/place/needs/fill.h"

enum { CORES, GPUS, MEMORY, RANKS, RESOURCES };

/* In bytes: 1, unless the sum of all ranks' memory would then pass 2^60. */
static int64_t memory_unit(const struct packing *packing) {
    double sum = 0;
    for (int32_t v = 0; v < packing->ranks; v++) sum += (double)packing->demands[v].memory;
    return 1 + (int64_t)(sum / 0x1p60);
}

static void state_resources(const struct packing *packing, struct cut_graph *graph, int64_t *most) {
    const int64_t unit = memory_unit(packing);
    const size_t ranks = (size_t)packing->ranks, hosts = (size_t)packing->hosts;
    int32_t fewest_ranks = packing->ranks;
    for (size_t h = 0; h < hosts; h++) {
        const struct room *room = &packing->rooms[h];
        most[CORES * hosts + h] = room->cores;
        most[GPUS * hosts + h] = room->gpus;
        most[MEMORY * hosts + h] = room->memory / unit;
        most[RANKS * hosts + h] = room->ranks;
        if (room->ranks < fewest_ranks) fewest_ranks = room->ranks;
    }
    for (size_t v = 0; v < ranks; v++) {
        const struct demand *demand = &packing->demands[v];
        graph->size[CORES * ranks + v] = demand->shares_cores ? 0 : demand->cores;
        graph->size[GPUS * ranks + v] = demand->shares_gpu ? 0 : demand->gpus;
        graph->size[MEMORY * ranks + v] = (demand->memory + unit - 1) / unit;
        graph->size[RANKS * ranks + v] = demand->alone ? fewest_ranks : 1;
        graph->fixed[v] = demand->host == NO_HOST ? FREE : demand->host;
    }
}

/* Dealing the ranks out in turn gives each host a like mix, which mostly comes close. */
static void deal(const struct packing *packing, int32_t *host) {
    for (int32_t i = 0; i < packing->ranks; i++) {
        const int32_t v = packing->hardest[i], named = packing->demands[v].host;
        host[v] = named == NO_HOST ? i % packing->hosts : named;
    }
}

static bool all_fit(struct packing *packing, const int32_t *host) {
    packing_put_all(packing, NULL);
    for (int32_t v = 0; v < packing->ranks; v++) {
        if (!packing_fits(packing, host[v], &packing->usages[host[v]], &packing->demands[v]))
            return false;
        packing_put(packing, v, host[v]);
    }
    return true;
}

int fill_by_rebalancing(struct packing *packing, struct error *err) {
    struct cut_graph graph = {0};
    const size_t limits = RESOURCES * (size_t)packing->hosts;
    int64_t *least = array_new(2 * limits, sizeof *least);
    int32_t *host = array_new(packing->ranks, sizeof *host);
    bool ok = least && host && cut_graph_allocate(&graph, packing->ranks, 0, RESOURCES - 1) &&
              (graph.fixed = array_new(packing->ranks, sizeof *graph.fixed));
    if (ok) {
        double fault;
        state_resources(packing, &graph, least + limits);
        deal(packing, host);
        const struct bounds bounds = {packing->hosts, least, .most = least + limits};
        ok = balance(&graph, &bounds, NULL, host, &fault);
    }
    const int rc = ok ? all_fit(packing, host) : error_memory(err);
    cut_graph_free(&graph);
    free(least);
    free(host);
    return rc;
}

#include "core/network/search/route_table.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"

/* A larger table would miss the processor's caches so often that it saved nothing. */
enum { MAX_STEPS = 1 << 22, MAX_SITES = 512 };

/* A switch's link upward in a tree stands for several, which fixed routes load unevenly. A search
 * that filled it to the brim would gain on paper only, so it counts as this much slower. */
static const float UPLINK_HEADROOM = 1.25F;

void route_table_find(const struct route_table *table, int32_t from, int32_t to,
                      struct route *route) {
    route_between_hosts(table->routes, table->host[from], table->host[to], route);
    for (struct step *step = route->steps; step < route->steps + route->count; step++) {
        step->share *= (float)(table->routes->pace[step->link] / table->unit);
        if (step->link < table->uplinks) step->share *= UPLINK_HEADROOM;
    }
}

static bool fill(struct route_table *table, struct route *route) {
    const int32_t pairs = table->count * table->count;
    size_t capacity = 0;
    if (!(table->start = array_new((size_t)pairs + 1, sizeof *table->start))) return false;
    for (int32_t pair = 0; pair < pairs; pair++) {
        const int32_t from = pair / table->count, to = pair % table->count;
        route->count = 0;
        if (from != to) route_table_find(table, from, to, route);
        const size_t end = table->start[pair + 1] = table->start[pair] + (uint32_t)route->count;
        if (end > MAX_STEPS) {
            route_table_free(table);
            return true;
        }
        if (!array_reserve(&table->steps, &capacity, end + 1, sizeof *table->steps)) return false;
        memcpy(table->steps + table->start[pair], route->steps,
               route->count * sizeof *route->steps);
    }
    return true;
}

bool route_table_build(const struct routes *routes, const int32_t *host, int32_t count,
                       struct route_table *out) {
    *out = (struct route_table){routes, host, .count = count};
    for (int32_t link = 0; link < routes->links; link++)
        out->unit = fmax(out->unit, routes->pace[link]);
    if (out->unit == 0) out->unit = 1;
    const struct machine *machine = routes->machine;
    if (machine->wiring.shape.kind == WIRING_TREE && machine->host_level >= 0)
        out->uplinks = routes->first_link[machine->host_level];
    if (count > MAX_SITES) return true;
    struct route route;
    const bool ok = route_new(routes, &route) && fill(out, &route);
    route_free(&route);
    return ok;
}

void route_table_free(struct route_table *table) {
    free(table->start);
    free(table->steps);
    table->start = NULL;
    table->steps = NULL;
}

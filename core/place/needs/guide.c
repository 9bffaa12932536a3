#include "core/place/needs/guide.h"

#include "core/base/memory.h"
#include "core/place/plan.h"

/* Maps a graph onto `count` ascending cores, and fills core[v]. */
static int map_onto_cores(const struct guidance *guidance, const struct graph *graph,
                          const int32_t *cores, int32_t count, int32_t *core, struct error *err) {
    struct plan plan = {.machine = guidance->packing->machine,
                        .constraints.cores_per_rank = 1,
                        .ranks = graph->n,
                        .bindings = array_new(count, sizeof *plan.bindings)};
    if (!plan.bindings) return error_memory(err);
    for (int32_t s = 0; s < count; s++) plan.bindings[s].core = cores[s];
    struct map_problem problem = map_subproblem(guidance->problem, graph, NULL);
    problem.objective = guidance->problem->objective;
    int rc = plan_build_tree(&plan, count, err);
    if (rc == 0) rc = plan_map(&plan, guidance->strategy, &problem, core, err);
    for (int32_t v = 0; v < graph->n && rc == 0; v++) core[v] = cores[core[v]];
    plan_free(&plan);
    return rc;
}

/* Maps `count` ascending ranks among the hosts that they are on. */
static int map_among_hosts(const struct guidance *guidance, const struct graph *graph,
                           const int32_t *ranks, int32_t *wanted, struct error *err) {
    const struct packing *packing = guidance->packing;
    const int32_t count = graph->n;
    int32_t *cores = array_new(count, sizeof *cores), *core = array_new(count, sizeof *core);
    int rc = cores && core ? 0 : error_memory(err);
    if (rc == 0) {
        for (int32_t i = 0; i < count; i++)
            cores[i] = packing->machine->hosts[packing->host[ranks ? ranks[i] : i]].first_core;
        qsort(cores, count, sizeof *cores, compare_ids);
        rc = map_onto_cores(guidance, graph, cores, count, core, err);
    }
    for (int32_t i = 0; i < count && rc == 0; i++)
        wanted[ranks ? ranks[i] : i] = machine_host_of(packing->machine, core[i]);
    free(cores);
    free(core);
    return rc;
}

int guide_by_counts(const struct guidance *guidance, int32_t *wanted, struct error *err) {
    return map_among_hosts(guidance, guidance->problem->graph, NULL, wanted, err);
}

int guide_by_runs(const struct guidance *guidance, int32_t *wanted, struct error *err) {
    const struct packing *packing = guidance->packing;
    int rc = 0;
    for (int32_t v = 0; v < packing->ranks; v++) wanted[v] = packing->host[v];
    for (int32_t begin = 0, end; begin < packing->ranks && rc == 0; begin = end) {
        end = packing_run_end(packing, begin);
        const int32_t *ranks = packing->hardest + begin;
        if (end - begin < 3) continue;
        struct graph graph = {0};
        rc = graph_induce(guidance->problem->graph, ranks, end - begin, &graph, err);
        if (rc == 0) rc = map_among_hosts(guidance, &graph, ranks, wanted, err);
        graph_free(&graph);
    }
    return rc;
}

/* The job as vertices of one size: a rank is as many pieces as its cores hold the common divisor of
 * all ranks' cores. */
struct pieces {
    const struct packing *packing;
    int32_t unit;
    int64_t count;
};

static int32_t common_divisor(const struct packing *packing) {
    int32_t divisor = 0;
    for (int32_t v = 0; v < packing->ranks; v++)
        for (int32_t other = packing->demands[v].cores; other;) {
            const int32_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return divisor ? divisor : 1;
}

static int32_t pieces_of(const struct pieces *pieces, int32_t rank) {
    return pieces->packing->demands[rank].cores / pieces->unit;
}

static int add_pair(struct entries *entries, int32_t a, int32_t b, double weight,
                    struct error *err) {
    return entries_add(entries, a, b, (union weight){.real = weight}, true, err);
}

/* Vertex v keeps the edges of rank v, and the rank's other pieces hang on it in a chain. A link of
 * that outweighs all the rank's traffic, so no cheap mapping parts the pieces. */
static int link_pieces(const struct pieces *pieces, const struct graph *graph, struct graph *out,
                       struct error *err) {
    double total = 0;
    for (size_t e = 0; e < graph->start[graph->n]; e++) total += graph_weight(graph, e);
    struct entries entries = {.rows = (int32_t)pieces->count, .columns = (int32_t)pieces->count};
    int rc = 0;
    for (int32_t v = 0, next = graph->n; v < graph->n && rc == 0; v++) {
        double link = total / graph->n;
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && rc == 0; e++) {
            link += graph_weight(graph, e);
            if (graph->to[e] < v)
                rc = add_pair(&entries, v, graph->to[e], graph_weight(graph, e), err);
        }
        for (int32_t i = 1; i < pieces_of(pieces, v) && rc == 0; i++, next++)
            rc = add_pair(&entries, i == 1 ? v : next - 1, next, link, err);
    }
    if (rc == 0) rc = graph_build(&entries, out, err);
    entries_free(&entries);
    return rc;
}

/* Appends `count` cores of a host, at even steps over its usable ones, and returns how many. */
static int32_t list_cores(const struct packing *packing, int32_t h, int32_t count, int32_t *cores) {
    const struct host *host = &packing->machine->hosts[h];
    const struct host_kind *kind = &packing->machine->kinds[host->kind];
    int64_t passed = 0;
    for (int32_t c = 0, i = 0; i < count; c++) {
        if (kind->cores[c].barred) continue;
        passed += packing->constraints->per_thread ? kind->cores[c].cpu_count : 1;
        while (i < count && (int64_t)i * packing->rooms[h].cores < passed * count)
            cores[i++] = host->first_core + c;
    }
    return count;
}

/* A host that is in use offers all its cores, unless it takes no more ranks or these are to be
 * shared out evenly. The host of a rank that is alone is offered only if the others are too few:
 * the mapper would give it to whichever rank has the least traffic. */
static int64_t count_places(const struct pieces *pieces, int32_t *places) {
    const struct packing *packing = pieces->packing;
    int64_t total = 0, lonely = 0, needed = 0;
    for (int32_t v = 0; v < packing->ranks; v++) places[packing->host[v]] += pieces_of(pieces, v);
    for (int32_t h = 0; h < packing->hosts; h++) {
        const struct usage *usage = &packing->usages[h];
        const bool full = usage->alone || usage->ranks == packing->rooms[h].ranks;
        needed += places[h];
        if (places[h] && !full && !packing_minds_crowding(packing))
            places[h] = packing->rooms[h].cores / pieces->unit;
        total += places[h];
        lonely += usage->alone ? places[h] : 0;
    }
    for (int32_t h = 0; h < packing->hosts && total - lonely >= needed; h++)
        if (packing->usages[h].alone) places[h] = 0;
    return total;
}

static int map_pieces(const struct guidance *guidance, const struct pieces *pieces,
                      const struct graph *graph, int32_t *core, struct error *err) {
    const struct packing *packing = guidance->packing;
    int32_t *places = array_new(packing->hosts, sizeof *places);
    int32_t *cores = places ? array_new(count_places(pieces, places), sizeof *cores) : NULL;
    int32_t count = 0;
    for (int32_t h = 0; h < packing->hosts && cores; h++)
        count += list_cores(packing, h, places[h], cores + count);
    const int rc =
        cores ? map_onto_cores(guidance, graph, cores, count, core, err) : error_memory(err);
    free(places);
    free(cores);
    return rc;
}

int guide_by_cores(const struct guidance *guidance, int32_t *wanted, int32_t *anchor,
                   struct error *err) {
    const struct packing *packing = guidance->packing;
    const struct machine *machine = packing->machine;
    const struct graph *graph = guidance->problem->graph;
    struct pieces pieces = {packing, common_divisor(packing), 0};
    for (int32_t v = 0; v < packing->ranks; v++) pieces.count += pieces_of(&pieces, v);
    int32_t *core = pieces.count <= MAX_VERTICES ? array_new(pieces.count, sizeof *core) : NULL;
    if (!core) return error_memory(err);
    struct graph linked = {0};
    const bool split = pieces.count > packing->ranks;
    int rc = split ? link_pieces(&pieces, graph, &linked, err) : 0;
    if (rc == 0) rc = map_pieces(guidance, &pieces, split ? &linked : graph, core, err);
    for (int32_t v = 0; v < packing->ranks && rc == 0; v++) {
        wanted[v] = machine_host_of(machine, core[v]);
        anchor[v] = core[v] - machine->hosts[wanted[v]].first_core;
    }
    graph_free(&linked);
    free(core);
    return rc;
}

/* A permutation of the hosts: what the guide has on host h goes to to[h]. */
struct alignment {
    const struct machine *machine;
    int32_t *to, *from;
    bool *fixed; /* by real host: it has what it is to have */
};

/* The hosts of the group of level `l` around a host. Returns the first. */
static int32_t hosts_around(const struct machine *machine, int l, int32_t host, int32_t *count) {
    const struct level *level = &machine->tree.level[l];
    const int32_t *first = &level->first[level->group[machine->hosts[host].first_core]];
    const int32_t begin = machine_host_of(machine, first[0]);
    *count = machine_host_of(machine, first[1] - 1) + 1 - begin;
    return begin;
}

/* Exchanges two groups of a level host by host, if they are as large and nothing in them is fixed.
 */
static void exchange_groups(struct alignment *alignment, int l, int32_t one, int32_t other) {
    int32_t count, other_count;
    const int32_t a = hosts_around(alignment->machine, l, one, &count);
    const int32_t b = hosts_around(alignment->machine, l, other, &other_count);
    if (a == b || count != other_count) return;
    for (int32_t i = 0; i < count; i++)
        if (alignment->fixed[a + i] || alignment->fixed[b + i]) return;
    for (int32_t i = 0; i < count; i++) {
        const int32_t here = alignment->from[a + i], there = alignment->from[b + i];
        alignment->from[alignment->to[here] = b + i] = here;
        alignment->from[alignment->to[there] = a + i] = there;
    }
}

static int32_t align_rank(struct alignment *alignment, const struct packing *packing, int32_t rank,
                          int32_t wanted) {
    const struct demand *demand = &packing->demands[rank];
    const int32_t now = alignment->to[wanted];
    if (alignment->fixed[now]) return 0;
    int32_t target = now;
    for (int32_t tried = 1; alignment->fixed[target] || !packing_admits(packing, target, demand);
         tried++) {
        if (tried == packing->hosts) return 0;
        target = (target + 1) % packing->hosts;
    }
    for (int l = 0; l <= packing->machine->host_level; l++)
        exchange_groups(alignment, l, alignment->to[wanted], target);
    alignment->fixed[target] = true;
    return target != now;
}

static bool is_choosy(const struct packing *packing, const struct demand *demand) {
    for (int32_t h = 0; h < packing->hosts; h++)
        if (!packing_admits(packing, h, demand)) return true;
    return false;
}

int32_t guide_align(const struct packing *packing, int32_t *wanted, struct error *err) {
    struct alignment alignment = {packing->machine, array_new(packing->hosts, sizeof(int32_t)),
                                  array_new(packing->hosts, sizeof(int32_t)),
                                  array_new(packing->hosts, sizeof(bool))};
    int32_t moved = alignment.to && alignment.from && alignment.fixed ? 0 : error_memory(err);
    if (moved == 0) {
        for (int32_t h = 0; h < packing->hosts; h++) alignment.to[h] = alignment.from[h] = h;
        for (int32_t i = 0; i < packing->ranks;) {
            if (!is_choosy(packing, &packing->demands[packing->hardest[i]])) break;
            for (const int32_t end = packing_run_end(packing, i); i < end; i++)
                moved += align_rank(&alignment, packing, packing->hardest[i],
                                    wanted[packing->hardest[i]]);
        }
        for (int32_t v = 0; v < packing->ranks; v++) wanted[v] = alignment.to[wanted[v]];
    }
    free(alignment.to);
    free(alignment.from);
    free(alignment.fixed);
    return moved;
}

/* The orders in which launchers start ranks when nobody maps. They go by the allocation's list of
 * hosts, and know nothing of switches. */
#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "core/map/strategies.h"
#include "core/place/load.h"

int32_t *hosts_by_order(const struct machine *machine) {
    int32_t *by_order = array_new(machine->host_count, sizeof *by_order);
    for (int32_t h = 0; by_order && h < machine->host_count; h++)
        by_order[machine->hosts[h].order] = h;
    return by_order;
}

static int32_t order_of(const struct plan *plan, int32_t slot) {
    return plan->machine->hosts[plan_host_of(plan, slot)].order;
}

/* The first `count` slots, when they are sorted by their hosts' places in the allocation. */
static int list_slots(const struct plan *plan, int32_t count, int32_t *slot, struct error *err) {
    int32_t *next = array_new((size_t)plan->machine->host_count + 1, sizeof *next);
    if (!next) return error_memory(err);
    for (int32_t s = 0; s < plan->tree.leaves; s++) next[order_of(plan, s) + 1]++;
    for (int32_t h = 0; h < plan->machine->host_count; h++) next[h + 1] += next[h];
    for (int32_t s = 0; s < plan->tree.leaves; s++) {
        const int32_t place = next[order_of(plan, s)]++;
        if (place < count) slot[place] = s;
    }
    free(next);
    return 0;
}

int plan_block_order(const struct plan *plan, int32_t *slot, struct error *err) {
    if (!plan->tailored) return list_slots(plan, plan->ranks, slot, err);
    for (int32_t v = 0; v < plan->ranks; v++) slot[v] = plan->tailored[v].default_slot;
    return 0;
}

int plan_default_order(const struct plan *plan, const struct graph *graph, int32_t *slot,
                       struct error *err) {
    if (plan_block_order(plan, slot, err) < 0) return -1;
    const bool by_load = plan->shared && graph->load_count && !plan->tailored;
    return by_load ? load_balance(plan, graph, slot, err) : 0;
}

int plan_run_baseline(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int32_t slots = plan->tree.leaves;
    struct tree hosts = {.leaves = slots};
    int32_t *listed = array_new(slots, sizeof *listed), *key = array_new(slots, sizeof *key);
    int rc = listed && key ? list_slots(plan, slots, listed, err) : error_memory(err);
    for (int32_t i = 0; i < slots && rc == 0; i++) key[i] = order_of(plan, listed[i]);
    if (rc == 0) rc = level_add(&hosts, level_id(LEVEL_HOST, 1), key, err);
    const struct map_problem in_order = {.graph = problem->graph,
                                         .tree = hosts.depth ? &hosts : &plan->tree,
                                         .host_level = hosts.depth - 1,
                                         .search = problem->search};
    if (rc == 0) rc = map_ranks(strategy, &in_order, slot, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) slot[v] = listed[slot[v]];
    free(listed);
    free(key);
    tree_free(&hosts);
    return rc;
}

int plan_baseline_cores(const struct plan *plan, const struct strategy *strategy,
                        const struct graph *graph, int32_t *core, struct error *err) {
    static const struct strategy packed = {.run = map_packed, .baseline = true};
    const struct map_problem problem = {.graph = graph, .search.threads = 1};
    struct plan own = {0};
    int32_t *slot = core;
    int rc;
    if (plan->tailored) {
        rc = plan_build(plan->machine, &plan->constraints, plan->ranks, NULL, &own, err);
        if (rc == 0) rc = plan_place(&own, strategy ? strategy : &packed, &problem, slot, err);
        plan = &own;
    } else {
        rc = strategy ? plan_map(plan, strategy, &problem, slot, err)
                      : plan_default_order(plan, graph, slot, err);
    }
    for (int32_t v = 0; v < graph->n && rc == 0; v++) core[v] = plan->bindings[slot[v]].core;
    plan_free(&own);
    return rc;
}

/* Deals the cores of one host, or its hardware threads, to ranks: a package for each in turn. */
struct dealer {
    const struct host_kind *kind;
    bool per_thread;
    const int32_t *first; /* offsets of the packages' cores */
    int32_t whole[2];     /* those of a host that is one package */
    int32_t packages, turn;
    int32_t *next;  /* by package: its first core that may have something left */
    int32_t *taken; /* by core */
};

static void dealer_refill(struct dealer *dealer) {
    for (int32_t p = 0; p < dealer->packages; p++) dealer->next[p] = dealer->first[p];
    for (int32_t c = 0; c < dealer->kind->core_count; c++) dealer->taken[c] = 0;
}

/* -1 if the package has nothing left. */
static int32_t take_from(struct dealer *dealer, int32_t package) {
    for (int32_t *c = &dealer->next[package]; *c < dealer->first[package + 1]; ++*c) {
        const struct core *core = &dealer->kind->cores[*c];
        if (core->barred || dealer->taken[*c] == (dealer->per_thread ? core->cpu_count : 1))
            continue;
        dealer->taken[*c]++;
        return *c;
    }
    return -1;
}

/* From the package whose turn it is, else from the next. A full host is dealt out once more. */
static int32_t take_core(struct dealer *dealer) {
    for (int32_t tried = 1;; tried++) {
        const int32_t core = take_from(dealer, dealer->turn);
        if (core >= 0) return core;
        dealer->turn = (dealer->turn + 1) % dealer->packages;
        if (tried == dealer->packages) dealer_refill(dealer);
    }
}

/* Returns the rank's lowest core. */
static int32_t deal_rank(struct dealer *dealer, int32_t cores) {
    int32_t lowest = INT32_MAX;
    for (int32_t i = 0; i < cores; i++) {
        const int32_t core = take_core(dealer);
        if (core < lowest) lowest = core;
    }
    dealer->turn = (dealer->turn + 1) % dealer->packages;
    return lowest;
}

static const struct level *find_packages(const struct tree *tree) {
    for (int l = 0; l < tree->depth; l++)
        if (level_find(tree->level[l].name) == level_id(LEVEL_PACKAGE, 1)) return &tree->level[l];
    return NULL;
}

static void deal_host(const struct plan *plan, const struct host *host, const int32_t *ranks,
                      int32_t count, struct dealer *dealer, int32_t *core) {
    dealer->kind = &plan->machine->kinds[host->kind];
    const struct level *packages = find_packages(&dealer->kind->tree);
    dealer->whole[1] = dealer->kind->core_count;
    dealer->first = packages ? packages->first : dealer->whole;
    dealer->packages = packages ? packages->count : 1;
    dealer->turn = 0;
    dealer_refill(dealer);
    for (int32_t i = 0; i < count; i++)
        core[ranks[i]] = host->first_core + deal_rank(dealer, plan_cores_of(plan, ranks[i]));
}

int plan_cyclic_order(const struct plan *plan, int32_t *core, struct error *err) {
    const struct machine *machine = plan->machine;
    int32_t most = 0;
    for (int32_t k = 0; k < machine->kind_count; k++)
        if (machine->kinds[k].core_count > most) most = machine->kinds[k].core_count;
    struct dealer dealer = {.per_thread = plan->constraints.per_thread,
                            .next = array_new(most, sizeof *dealer.next),
                            .taken = array_new(most, sizeof *dealer.taken)};
    struct members by_host = {0};
    int rc = dealer.next && dealer.taken ? plan_block_order(plan, core, err) : error_memory(err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) core[v] = plan_host_of(plan, core[v]);
    if (rc == 0) rc = members_build(core, plan->ranks, machine->host_count, &by_host, err);
    for (int32_t h = 0; h < machine->host_count && rc == 0; h++)
        if (members_count(&by_host, h))
            deal_host(plan, &machine->hosts[h], by_host.vertex + by_host.first[h],
                      members_count(&by_host, h), &dealer, core);
    members_free(&by_host);
    free(dealer.next);
    free(dealer.taken);
    return rc;
}

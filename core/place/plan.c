#include "core/place/plan.h"

#include "core/base/memory.h"
#include "core/place/needs/place.h"
#include "core/place/quota.h"

/* The bindings of one host, kept for the next in case it is alike. */
struct layout {
    int32_t kind, ranks;
    struct binding *bindings;
    size_t binding_capacity;
    size_t cores_used, core_capacity; /* of the plan's `cores` */
};

static int lay_out(struct plan *plan, const struct quota *quota, struct layout *layout,
                   struct error *err) {
    const struct constraints *asked = &plan->constraints;
    const struct host_kind *kind = &plan->machine->kinds[layout->kind];
    const int32_t distinct = quota->bindings[layout->kind];
    const int32_t copies = (layout->ranks + distinct - 1) / distinct, count = copies * distinct;
    const size_t first = layout->cores_used;
    layout->cores_used += kind->core_count;
    if (!array_reserve(&layout->bindings, &layout->binding_capacity, count,
                       sizeof *layout->bindings) ||
        !array_reserve(&plan->cores, &layout->core_capacity, layout->cores_used,
                       sizeof *plan->cores))
        return error_memory(err);
    if (bindings_carve(kind, asked, copies, layout->bindings, plan->cores, (int32_t)first, err) < 0)
        return -1;
    if (asked->gpus)
        bindings_deal_gpus(kind, copies, layout->bindings, count, plan->cores,
                           asked->cores_per_rank);
    bindings_choose(&kind->tree, layout->bindings, count, layout->ranks, asked->fill, false);
    for (int32_t s = 0; copies < quota->copies && s < layout->ranks; s++)
        layout->bindings[s].tier = TIER_CERTAIN;
    return 0;
}

/* Lists the bindings that the hosts' quotas allow, and returns how many. `hosts` is the order in
 * which to list them, or NULL for the tree's. */
static int32_t gather_bindings(struct plan *plan, const struct quota *quota, const int32_t *hosts,
                               struct error *err) {
    const struct machine *machine = plan->machine;
    size_t total = 0;
    for (int32_t h = 0; h < machine->host_count; h++) total += quota->ranks[h];
    plan->bindings = total <= INT32_MAX ? array_new(total, sizeof *plan->bindings) : NULL;
    if (!plan->bindings) return error_memory(err);
    struct layout layout = {0};
    int32_t count = 0;
    int rc = 0;
    for (int32_t i = 0; i < machine->host_count && rc == 0; i++) {
        const int32_t h = hosts ? hosts[i] : i;
        const struct host *host = &machine->hosts[h];
        if (!quota->ranks[h]) continue;
        if (layout.kind != host->kind || layout.ranks != quota->ranks[h]) {
            layout.kind = host->kind;
            layout.ranks = quota->ranks[h];
            rc = lay_out(plan, quota, &layout, err);
        }
        for (int32_t s = 0; s < layout.ranks && rc == 0; s++) {
            plan->bindings[count] = layout.bindings[s];
            plan->bindings[count++].core += host->first_core;
        }
    }
    free(layout.bindings);
    return rc < 0 ? -1 : count;
}

/* Brings bindings that are listed host by host into the tree's order. */
static int sort_bindings(struct plan *plan, int32_t count, struct error *err) {
    const int32_t hosts = plan->machine->host_count;
    int32_t *next = array_new((size_t)hosts + 1, sizeof *next);
    struct binding *sorted = next ? array_new(count, sizeof *sorted) : NULL;
    if (sorted) {
        for (int32_t s = 0; s < count; s++) next[plan_host_of(plan, s) + 1]++;
        for (int32_t h = 0; h < hosts; h++) next[h + 1] += next[h];
        for (int32_t s = 0; s < count; s++)
            sorted[next[plan_host_of(plan, s)]++] = plan->bindings[s];
        free(plan->bindings);
        plan->bindings = sorted;
    }
    free(next);
    return sorted ? 0 : error_memory(err);
}

static bool switches_reorder_hosts(const struct machine *machine) {
    for (int32_t h = 0; h < machine->host_count; h++)
        if (machine->hosts[h].order != h) return true;
    return false;
}

/* Returns how many bindings the plan keeps, or -1. Where packing leaves a choice, as of the hosts
 * on which ranks share cores, it takes the allocation's first hosts, as a launcher would. */
static int32_t choose_bindings(struct plan *plan, const struct quota *quota, struct error *err) {
    const struct machine *machine = plan->machine;
    const enum fill fill = plan->constraints.fill;
    const bool reorder = fill == FILL_PACK && switches_reorder_hosts(machine);
    int32_t *hosts = reorder ? hosts_by_order(machine) : NULL;
    int32_t count =
        reorder && !hosts ? error_memory(err) : gather_bindings(plan, quota, hosts, err);
    free(hosts);
    if (count < 0) return -1;
    count = bindings_choose(&machine->tree, plan->bindings, count, plan->ranks, fill, true);
    return reorder && sort_bindings(plan, count, err) < 0 ? -1 : count;
}

int plan_build_tree(struct plan *plan, int32_t count, struct error *err) {
    int32_t *cores = array_new(count, sizeof *cores), hosts = 0;
    if (!cores) return error_memory(err);
    for (int32_t s = 0; s < count; s++) {
        cores[s] = plan->bindings[s].core;
        hosts += !s || plan_host_of(plan, s) != plan_host_of(plan, s - 1);
    }
    const int rc = tree_select(&plan->machine->tree, cores, count, &plan->tree, err);
    free(cores);
    /* With one host in use under each switch, the hosts' level bears the switches' name. */
    plan->host_level = -1;
    for (int l = 0; l < plan->tree.depth; l++)
        if (plan->tree.level[l].count == hosts) plan->host_level = l;
    return rc;
}

static void note_slow_cores(const struct plan *plan, const struct notes *notes) {
    int32_t fast = 0;
    for (int32_t k = 0; k < plan->tree.leaves && fast < plan->ranks; k++) {
        /* A plan with needs begins with one slot for each rank. */
        const int32_t s = plan->tailored ? plan->tailored[k].default_slot : k;
        const int32_t width = plan_cores_of(plan, k);
        const struct host *host = &plan->machine->hosts[plan_host_of(plan, s)];
        const struct core *cores = plan->machine->kinds[host->kind].cores;
        bool slow = false;
        for (int32_t i = 0; i < width; i++)
            slow |= cores[plan->cores[plan->bindings[s].cores + i]].speed > 0;
        fast += !slow;
    }
    if (fast < plan->ranks)
        note(notes, "%d of the %d ranks run on slower cores, and may hold the others up",
             plan->ranks - fast, plan->ranks);
}

static int plan_like_ranks(struct plan *plan, struct error *err) {
    struct quota quota;
    const int32_t count =
        quota_build(plan, &quota, err) < 0 ? -1 : choose_bindings(plan, &quota, err);
    plan->shared = quota.copies > 1;
    quota_free(&quota);
    return count < 0 ? -1 : plan_build_tree(plan, count, err);
}

int plan_build(const struct machine *machine, const struct constraints *constraints, int32_t ranks,
               const struct notes *notes, struct plan *out, struct error *err) {
    struct plan plan = {.machine = machine, .constraints = *constraints, .ranks = ranks};
    if ((constraints->needs.count ? needs_plan : plan_like_ranks)(&plan, err) < 0) {
        plan_free(&plan);
        return -1;
    }
    note_slow_cores(&plan, notes);
    *out = plan;
    return 0;
}

void plan_free(struct plan *plan) {
    tree_free(&plan->tree);
    free(plan->bindings);
    free(plan->cores);
    free(plan->tailored);
}

int plan_place(struct plan *plan, const struct strategy *strategy,
               const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (plan->tailored) return needs_map(plan, strategy, problem, slot, err);
    return plan_map(plan, strategy, problem, slot, err);
}

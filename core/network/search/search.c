/* The tree's mapper groups the ranks by host. Several chains of annealing then find the groups
 * their hosts and trade ranks among them; a stencil is also laid out by rule. The best of all,
 * counted exactly, goes back to the tree's mapper for the places inside each host. */
#include "core/network/search/search.h"

#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/map/align.h"
#include "core/map/rounds.h"
#include "core/network/search/round.h"

bool network_matters(const struct machine *machine, const struct map_problem *problem) {
    if (problem->host_level < 0 || graph_pairs(problem->graph) == 0) return false;
    return problem->objective == OBJECTIVE_TIME || shape_is_lattice(&machine->wiring.shape);
}

static bool find_sites(struct network_problem *problem, int32_t count) {
    int32_t *point = array_new(count, sizeof *point);
    problem->first_slot = array_new((size_t)count + 1, sizeof *problem->first_slot);
    bool ok = point && problem->first_slot;
    for (int32_t s = 0; ok && s < count; s++) {
        point[s] = problem->machine->hosts[problem->host[s]].point;
        problem->first_slot[s + 1] =
            problem->first_slot[s] + (problem->whole_groups ? 1 : problem->room[s]);
    }
    ok = ok && (shape_is_lattice(problem->shape)
                    ? sites_on_lattice(problem->shape, point, count, &problem->sites)
                    : sites_in_a_row(count, &problem->sites));
    free(point);
    return ok;
}

/* Completes a problem that has its machine and the `count` sites' hosts and room. Call release()
 * either way. */
static int prepare(struct network_problem *out, const struct map_problem *problem, int32_t count,
                   struct error *err) {
    out->graph = problem->graph;
    out->search = &problem->search;
    out->shape = &out->machine->wiring.shape;
    out->by_time = problem->objective == OBJECTIVE_TIME;
    const bool timed = out->by_time && machine_has_bandwidth(out->machine);
    if (out->shape->kind == WIRING_TREE && !timed)
        return error_usage(err, "give the links a bandwidth, or lower the cost",
                           "on a tree of switches, the objective time needs the links' bandwidth");
    /* The cost counts the weights, which need not be the bytes that were sent. */
    struct graph counted = *problem->graph;
    if (!out->by_time) counted.sent = counted.messages = NULL;
    if (!find_sites(out, count) || !traffic_of_ranks(&counted, timed, &out->ranks))
        return error_memory(err);
    if (!out->by_time) return 0;
    if (routes_build(out->machine, &out->routes, err) < 0) return -1;
    return route_table_build(&out->routes, out->host, count, &out->table) ? 0 : error_memory(err);
}

static void release(struct network_problem *problem) {
    route_table_free(&problem->table);
    routes_free(&problem->routes);
    traffic_free(&problem->ranks);
    sites_free(&problem->sites);
    free(problem->first_slot);
}

int network_move_groups(const struct machine *machine, const struct map_problem *problem,
                        const int32_t *sort, int32_t *host, struct error *err) {
    int32_t *all = array_new(machine->host_count, sizeof *all);
    if (!all) return error_memory(err);
    for (int32_t h = 0; h < machine->host_count; h++) all[h] = h;
    struct network_problem shared = {machine, .host = all, .room = sort, .whole_groups = true};
    int rc = prepare(&shared, problem, machine->host_count, err);
    if (rc == 0) rc = round_run(&shared, NULL, host, err);
    release(&shared);
    free(all);
    return rc;
}

int network_move_hosts(const struct plan *plan, const struct map_problem *problem, int32_t *slot,
                       struct error *err) {
    const size_t hosts = (size_t)plan->machine->host_count;
    int32_t *slots = array_new(2 * hosts + plan->ranks, sizeof *slots);
    if (!slots) return error_memory(err);
    int32_t *first = slots + hosts, *host = first + hosts;
    for (int32_t s = plan->tree.leaves - 1; s >= 0; s--) {
        slots[plan_host_of(plan, s)]++;
        first[plan_host_of(plan, s)] = s;
    }
    for (int32_t v = 0; v < plan->ranks; v++) host[v] = plan_host_of(plan, slot[v]);
    const int rc = network_move_groups(plan->machine, problem, slots, host, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++)
        slot[v] += first[host[v]] - first[plan_host_of(plan, slot[v])];
    free(slots);
    return rc;
}

struct searching {
    const struct strategy *strategy;
    const struct level *hosts; /* of the problem's tree: the sites */
    struct network_problem shared;
    int32_t *site, *other; /* scratch by rank */
};

static const int32_t *sites_of(const struct searching *job, const int32_t *slot, int32_t *site) {
    for (int32_t v = 0; v < job->shared.ranks.items; v++) site[v] = job->hosts->group[slot[v]];
    return site;
}

/* The mapper's result on the tree, without the inside of the hosts. */
static int group_ranks(const struct searching *job, const struct map_problem *problem,
                       int32_t *slot, struct error *err) {
    enum { SMALL_GROUP = 12 };
    struct tree upper = *problem->tree;
    upper.depth = problem->host_level + 1;
    struct map_problem grouping = map_subproblem(problem, problem->graph, &upper);
    grouping.host_level = problem->host_level;
    grouping.default_order = problem->default_order;
    /* The annealing forms small groups anew, so a rough start will do. */
    const bool small = problem->tree->leaves <= SMALL_GROUP * (int64_t)job->hosts->count;
    if (small && shape_is_lattice(job->shared.shape)) grouping.search.effort = EFFORT_FAST;
    return map_ranks(job->strategy, &grouping, slot, err);
}

static int search_round(const void *context, const struct map_problem *problem, int32_t *slot,
                        struct error *err) {
    const struct searching *job = context;
    struct network_problem shared = job->shared;
    shared.search = &problem->search;
    if (group_ranks(job, problem, slot, err) < 0) return -1;
    sites_of(job, slot, job->site);
    const int32_t *earlier = problem->best ? sites_of(job, problem->best, job->other) : NULL;
    if (round_run(&shared, earlier, job->site, err) < 0) return -1;
    int32_t *taken = array_new(job->hosts->count, sizeof *taken);
    if (!taken) return error_memory(err);
    for (int32_t v = 0; v < problem->graph->n; v++)
        slot[v] = job->hosts->first[job->site[v]] + taken[job->site[v]]++;
    free(taken);
    return 0;
}

/* The default order's hosts are kept where they are as good. */
static int search_hosts(const struct searching *job, const struct map_problem *problem,
                        int32_t *slot, struct error *err) {
    if (map_in_rounds(problem, search_round, job, slot, err) < 0) return -1;
    if (job->shared.shape->kind == WIRING_TREE && align_with_default(problem, slot, err) < 0)
        return -1;
    map_default_order(problem, job->other);
    const int gains = sites_beat(&job->shared, sites_of(job, slot, job->site),
                                 sites_of(job, job->other, job->other), err);
    if (gains == 0) map_default_order(problem, slot);
    return gains < 0 ? -1 : 0;
}

static int map_freely(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err) {
    const struct level *hosts = &problem->tree->level[problem->host_level];
    const size_t sites = (size_t)hosts->count, ranks = (size_t)problem->graph->n;
    int32_t *host = array_new(2 * (sites + ranks), sizeof *host);
    if (!host) return error_memory(err);
    int32_t *room = host + sites;
    for (size_t s = 0; s < sites; s++) {
        host[s] = plan_host_of(plan, hosts->first[s]);
        room[s] = hosts->first[s + 1] - hosts->first[s];
    }
    struct searching job = {strategy,
                            hosts,
                            {plan->machine, .host = host, .room = room},
                            room + sites,
                            room + sites + ranks};
    int rc = prepare(&job.shared, problem, hosts->count, err);
    if (rc == 0) rc = search_hosts(&job, problem, slot, err);
    release(&job.shared);
    free(host);
    return rc;
}

int network_map(const struct plan *plan, const struct strategy *strategy,
                const struct map_problem *problem, int32_t *slot, struct error *err) {
    struct map_problem on_tree = *problem;
    on_tree.until_expired = false;
    if (problem->objective == OBJECTIVE_TIME) on_tree.objective = OBJECTIVE_COST;
    int rc;
    if (problem->cluster || problem->objective == OBJECTIVE_BOTTLENECK) {
        rc = map_ranks(strategy, &on_tree, slot, err);
        if (rc == 0) rc = network_move_hosts(plan, problem, slot, err);
    } else {
        rc = map_freely(plan, strategy, problem, slot, err);
        if (rc == 0) rc = map_within_hosts(strategy, &on_tree, slot, err);
    }
    INVARIANT(rc < 0 || map_is_valid(problem, slot));
    return rc;
}

/* Properties of placements with random needs, together with all that test_plan.c draws: granted
 * GPUs, loads, interleaved switches and the other constraints. */
#include <stdio.h>
#include <string.h>

#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"
#include "formats/launcher/setting.h"
#include "formats/probe/load.h"
#include "tests/unit/jobs.h"

enum { TRIALS = 2000, FEW_RANKS = 8 /* for brute force */, UNSET = -1 };

struct job {
    struct machine machine;
    struct constraints asked;
    struct graph graph;
    int64_t need[RANKS][NEED_KEYS]; /* a host by its place in the allocation */
};

static int64_t random_value(struct rng *rng, const struct job *job, enum need_key key) {
    if (key == NEED_CORES) return job->asked.per_thread ? 1 : 1 + rng_below(rng, 4);
    if (key == NEED_GPUS) return rng_below(rng, 3);
    if (key == NEED_MEMORY) return (1 + (int64_t)rng_below(rng, 8)) << 29;
    return key == NEED_HOST ? rng_below(rng, job->machine.host_count) : 1;
}

/* Needs of one key do not overlap. Those that are hard to meet go to few ranks. */
static void draw_needs(struct rng *rng, struct job *job) {
    static const int32_t longest[NEED_KEYS] = {8, 2, 4, 3, 1};
    struct needs *needs = &job->asked.needs;
    struct error err;
    memset(job->need, UNSET, sizeof job->need);
    for (int32_t h = 0; h < job->machine.host_count; h++)
        assert_int_equal(names_add(&needs->hosts, job->machine.names.text[h], &err), h);
    for (int32_t left = 1 + rng_below(rng, 4); left; left--) {
        struct need need = {rng_below(rng, job->graph.n), .key = rng_below(rng, NEED_KEYS)};
        if (job->need[need.first][need.key] != UNSET) continue;
        need.value = random_value(rng, job, need.key);
        const int32_t end = need.first + 1 + rng_below(rng, longest[need.key]);
        for (int32_t v = need.first; v < end && v < job->graph.n && job->need[v][need.key] == UNSET;
             v++)
            job->need[need.last = v][need.key] = need.value;
        assert_int_equal(needs_add(needs, need, &err), 0);
    }
}

static int64_t need_or(const struct job *job, int32_t rank, enum need_key key, int64_t otherwise) {
    return job->need[rank][key] == UNSET ? otherwise : job->need[rank][key];
}

/* Whether the host can take those of the first `ranks` that on[v] puts on it. */
static bool host_suffices(const struct job *job, const struct host *host, const int32_t *on,
                          int32_t ranks, bool oversubscribed) {
    const struct constraints *asked = &job->asked;
    const struct host_kind *kind = &job->machine.kinds[host->kind];
    int64_t count = 0, cores = 0, gpus = 0, memory = 0, shared_cores = 0, shared_gpus = 0;
    bool alone = false;
    for (int32_t v = 0; v < ranks; v++) {
        if (on[v] != host->order) continue;
        if (need_or(job, v, NEED_HOST, on[v]) != on[v]) return false;
        count++;
        cores += need_or(job, v, NEED_CORES, oversubscribed ? 0 : asked->cores_per_rank);
        if (oversubscribed && job->need[v][NEED_CORES] == UNSET)
            shared_cores = asked->cores_per_rank;
        gpus += need_or(job, v, NEED_GPUS, 0);
        if (asked->gpus && job->need[v][NEED_GPUS] == UNSET) shared_gpus = 1;
        memory += need_or(job, v, NEED_MEMORY, 0);
        alone |= job->need[v][NEED_ALONE] != UNSET;
    }
    for (int32_t c = 0; c < kind->core_count; c++)
        if (!kind->cores[c].barred) cores -= asked->per_thread ? kind->cores[c].cpu_count : 1;
    return cores + shared_cores <= 0 && gpus + shared_gpus <= kind->gpu_count &&
           memory <= kind->memory && (!alone || count == 1) &&
           (!asked->ranks_per_host || count <= asked->ranks_per_host) &&
           (oversubscribed || !host->max_ranks || count <= host->max_ranks);
}

/* By brute force. */
static bool can_place(const struct job *job, int32_t *on, int32_t placed, bool oversubscribed) {
    if (placed == job->graph.n) return true;
    for (int32_t h = 0; h < job->machine.host_count; h++) {
        on[placed] = job->machine.hosts[h].order;
        if (host_suffices(job, &job->machine.hosts[h], on, placed + 1, oversubscribed) &&
            can_place(job, on, placed + 1, oversubscribed))
            return true;
    }
    return false;
}

/* The ranks on each CPU and GPU, by the host's place in the allocation. */
struct users {
    int32_t cpu[HOSTS][CORES * THREADS], gpu[HOSTS][GPUS];
    int64_t load[HOSTS][CORES * THREADS]; /* of ranks that may share, on their first CPUs */
};

static void count_rank(const struct job *job, const struct placement *placement, int32_t v,
                       struct users *users) {
    const struct host_kind *kind = placement_kind(placement, v);
    const struct host *host = placement_host(placement, v);
    const struct id_list cores = placement_cores(placement, v), gpus = placement_gpus(placement, v);
    assert_int_equal(cores.count, need_or(job, v, NEED_CORES, job->asked.cores_per_rank));
    assert_int_equal(gpus.count, need_or(job, v, NEED_GPUS, job->asked.gpus));
    assert_int_equal(placement_binding(placement, v)->core, host->first_core + cores.items[0]);
    int32_t threads = 0;
    for (int32_t i = 0; i < cores.count; i++) {
        assert_in_range(cores.items[i], i ? cores.items[i - 1] + 1 : 0, kind->core_count - 1);
        assert_false(kind->cores[cores.items[i]].barred);
        threads += kind->cores[cores.items[i]].cpu_count;
    }
    for (int32_t i = 0; i < gpus.count; i++) {
        assert_in_range(gpus.items[i], i ? gpus.items[i - 1] + 1 : 0, kind->gpu_count - 1);
        users->gpu[host->order][gpus.items[i]]++;
    }
    const struct id_list cpus = placement_cpus(placement, v);
    assert_int_equal(cpus.count, job->asked.per_thread ? 1 : threads);
    for (int32_t i = 0; i < cpus.count; i++) users->cpu[host->order][cpus.items[i]]++;
    if (job->graph.load && job->need[v][NEED_CORES] == UNSET)
        users->load[host->order][cpus.items[0]] += job->graph.load[v];
}

static bool is_near(const struct gpu *gpu, struct id_list cores) {
    for (const int32_t *core = cores.items; core < cores.items + cores.count; core++)
        if (*core >= gpu->first_core && *core < gpu->first_core + gpu->core_count) return true;
    return false;
}

static void check_gpus(const struct job *job, const struct placement *placement, int32_t v,
                       const int32_t *users) {
    const struct host_kind *kind = placement_kind(placement, v);
    const struct id_list cores = placement_cores(placement, v);
    const struct id_list gpus = placement_gpus(placement, v);
    for (const int32_t *own = gpus.items; own < gpus.items + gpus.count; own++) {
        if (job->need[v][NEED_GPUS] != UNSET) assert_int_equal(users[*own], 1);
        for (int32_t g = 0; g < kind->gpu_count; g++) {
            if (users[g]) continue;
            assert_int_equal(users[*own], 1);
            assert_true(is_near(&kind->gpus[*own], cores) || !is_near(&kind->gpus[g], cores));
        }
    }
}

/* A rank that shares its core could not lighten that by moving to another shared core of its host:
 * the busiest holds at most one rank's load more than any other. */
static void check_load(const struct job *job, const struct placement *placement, int32_t v,
                       const struct users *users) {
    const int32_t h = placement_host(placement, v)->order;
    const int32_t cpu = placement_cpus(placement, v).items[0];
    int64_t lightest_rank = INT64_MAX, lightest_core = INT64_MAX;
    for (int32_t u = 0; u < job->graph.n; u++) {
        if (placement_host(placement, u)->order != h || job->need[u][NEED_CORES] != UNSET) continue;
        const int32_t other = placement_cpus(placement, u).items[0];
        const int64_t load = job->graph.load[u];
        if (other == cpu && load && load < lightest_rank) lightest_rank = load;
        if (users->load[h][other] < lightest_core) lightest_core = users->load[h][other];
    }
    assert_true(users->load[h][cpu] - lightest_core <= lightest_rank);
}

/* Returns whether any ranks share a CPU. */
static bool check_placement(const struct job *job, const struct placement *placement) {
    struct users users = {0};
    int32_t on[RANKS];
    bool shared = false;
    for (int32_t v = 0; v < job->graph.n; v++) {
        count_rank(job, placement, v, &users);
        on[v] = placement_host(placement, v)->order;
        assert_true(!v || !job->asked.keep_hosts || on[v - 1] <= on[v]);
    }
    for (int32_t h = 0; h < job->machine.host_count; h++) {
        const struct host *host = &job->machine.hosts[h];
        assert_true(host_suffices(job, host, on, job->graph.n, job->asked.oversubscribe));
    }
    for (int32_t v = 0; v < job->graph.n; v++) {
        check_gpus(job, placement, v, users.gpu[on[v]]);
        const struct id_list cpus = placement_cpus(placement, v);
        bool shares = false;
        for (int32_t i = 0; i < cpus.count; i++) shares |= users.cpu[on[v]][cpus.items[i]] > 1;
        assert_true(!shares || (job->asked.oversubscribe && job->need[v][NEED_CORES] == UNSET));
        if (shares && job->graph.load) check_load(job, placement, v, &users);
        shared |= shares;
    }
    assert_int_equal(shared, placement->plan->shared);
    return shared;
}

/* The table alone gives the same cores, and the same default order. */
static void check_table(const struct job *job, const struct placement *placement,
                        const int32_t *core, const int32_t *usual) {
    char *text;
    size_t size;
    struct error err;
    FILE *out = open_memstream(&text, &size);
    assert_int_equal(table_format.write(out, placement, &err), 0);
    assert_int_equal(fclose(out), 0);
    struct lines in, yaml;
    struct setting setting;
    struct machine machine;
    struct plan plan;
    int32_t back[RANKS];
    const struct machine_request request = {.cluster = &yaml, .outside_job = true};
    assert_int_equal(lines_from_memory(&in, "table", text, size, &err), 0);
    assert_int_equal(setting_read(&in, &setting, &err), 0);
    assert_int_equal(lines_from_memory(&yaml, "table", setting.machine, setting.machine_size, &err),
                     0);
    assert_int_equal(machine_load(&request, NULL, &machine, &err), 0);
    assert_int_equal(plan_build(&machine, &setting.constraints, job->graph.n, NULL, &plan, &err),
                     0);
    assert_int_equal(mapping_read(&in, 0, &plan, back, &err), 0);
    assert_memory_equal(back, core, job->graph.n * sizeof *core);
    assert_int_equal(plan_baseline_cores(&plan, NULL, &job->graph, back, &err), 0);
    assert_memory_equal(back, usual, job->graph.n * sizeof *core);
    plan_free(&plan);
    machine_free(&machine);
    setting_free(&setting);
    lines_close(&yaml);
    lines_close(&in);
    free(text);
}

/* Returns whether any ranks share a CPU. */
static bool check_strategy(const struct job *job, struct plan *plan,
                           const struct strategy *strategy) {
    const struct graph *graph = &job->graph;
    const struct map_problem problem = {.graph = graph, .search = {EFFORT_FAST, .threads = 1}};
    struct placement placement;
    struct error err;
    int32_t core[RANKS], usual[RANKS];
    assert_int_equal(placement_new(plan, &placement, &err), 0);
    assert_int_equal(plan_place(plan, strategy, &problem, placement.slot, &err), 0);
    const bool shared = check_placement(job, &placement);
    assert_int_equal(plan_default_order(plan, graph, usual, &err), 0);
    for (int32_t v = 0; v < graph->n; v++) {
        core[v] = placement_binding(&placement, v)->core;
        usual[v] = plan->bindings[usual[v]].core;
    }
    /* A mapping may cost more only to share the hosts more evenly. */
    const struct tree *tree = &job->machine.tree;
    if (!strategy->baseline && job->asked.fill == FILL_PACK && !job->asked.gpus &&
        !job->asked.oversubscribe)
        assert_true(amount_compare(tree_cost(tree, graph, core), tree_cost(tree, graph, usual)) <=
                    0);
    if (strategy == strategy_at(0)) check_table(job, &placement, core, usual);
    placement_free(&placement);
    return shared;
}

static void draw_job(struct rng *rng, struct job *job) {
    job->machine = random_machine(rng, one_in(rng, 4));
    job->asked = random_constraints(rng);
    job->asked.block_slots = false;
    const int32_t cores = job->machine.tree.leaves * (1 + job->asked.oversubscribe);
    int32_t n = 1 + rng_below(rng, one_in(rng, 2) ? FEW_RANKS : 1 + cores / 2);
    if (n > RANKS) n = RANKS;
    job->graph = random_graph(rng, n, 2 * (size_t)n, 50);
    if (one_in(rng, 2)) {
        job->graph.load_count = 1;
        job->graph.load = must_allocate(n, sizeof *job->graph.load);
        for (int32_t v = 0; v < n; v++) job->graph.load[v] = rng_below(rng, 101);
    }
    draw_needs(rng, job);
}

static void test_random_needs(void **state) {
    (void)state;
    int placed = 0, sharing = 0;
    size_t strategies = 2;
    while (strategy_at(strategies)) strategies++;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct rng rng = rng_stream(11, trial);
        struct job job;
        draw_job(&rng, &job);
        struct plan plan = {0};
        struct error err;
        int32_t on[RANKS];
        const bool few = job.graph.n <= FEW_RANKS;
        const bool fits = plan_build(&job.machine, &job.asked, job.graph.n, NULL, &plan, &err) == 0;
        if (!fits && few && !job.asked.keep_hosts &&
            can_place(&job, on, 0, job.asked.oversubscribe))
            fail_msg("trial %d: %s", trial, err.message);
        if (fits) {
            const bool shared = check_strategy(&job, &plan, strategy_at(0));
            if (shared && few) assert_false(can_place(&job, on, 0, false));
            check_strategy(&job, &plan, strategy_at(1 + trial % (strategies - 1)));
            sharing += shared;
            placed++;
        }
        plan_free(&plan);
        needs_free(&job.asked.needs);
        graph_free(&job.graph);
        machine_free(&job.machine);
    }
    assert_in_range(placed, TRIALS / 4, TRIALS - TRIALS / 4);
    assert_in_range(sharing, TRIALS / 100, placed / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_needs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

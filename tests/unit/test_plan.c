/* Properties of placements on random uneven machines under random constraints. */
#include <stdio.h>
#include <string.h>

#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"
#include "tests/unit/jobs.h"

enum { TRIALS = 3000 };

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* The most ranks that a host can take. */
static int32_t room_on(const struct machine *machine, const struct host *host,
                       const struct constraints *asked, bool sharing) {
    const struct host_kind *kind = &machine->kinds[host->kind];
    int32_t room = 0;
    for (int32_t c = 0; c < kind->core_count && (kind->gpu_count || !asked->gpus); c++)
        if (!kind->cores[c].barred) room += asked->per_thread ? kind->cores[c].cpu_count : 1;
    room /= asked->cores_per_rank;
    if (sharing && room) room = RANKS;
    if (!sharing && host->max_ranks) room = least(room, host->max_ranks);
    return asked->ranks_per_host ? least(room, asked->ranks_per_host) : room;
}

static int32_t room_in(const struct machine *machine, const struct constraints *asked,
                       bool sharing) {
    int32_t room = 0;
    for (int32_t h = 0; h < machine->host_count; h++)
        room += room_on(machine, &machine->hosts[h], asked, sharing);
    return room;
}

/* What a placement takes, by host. */
struct usage {
    int32_t ranks[HOSTS], cpu[HOSTS][CORES * THREADS], gpu[HOSTS][GPUS];
    int64_t load[HOSTS][CORES * THREADS];
};

static struct usage count_usage(const struct placement *placement, const struct graph *graph) {
    struct usage usage = {0};
    for (int32_t v = 0; v < graph->n; v++) {
        const struct host_kind *kind = placement_kind(placement, v);
        const int32_t h = placement_host(placement, v)->order,
                      gpu = placement_binding(placement, v)->gpu;
        const struct id_list cores = placement_cores(placement, v),
                             cpus = placement_cpus(placement, v);
        int32_t threads = 0;
        for (int32_t i = 0; i < cores.count; i++) {
            assert_in_range(cores.items[i], i ? cores.items[i - 1] + 1 : 0, kind->core_count - 1);
            assert_false(kind->cores[cores.items[i]].barred);
            threads += kind->cores[cores.items[i]].cpu_count;
        }
        assert_int_equal(cpus.items[0] % CORES, cores.items[0]);
        assert_int_equal(cpus.count, placement->plan->constraints.per_thread ? 1 : threads);
        assert_int_equal(gpu >= 0 && gpu < kind->gpu_count, placement->plan->constraints.gpus);
        for (int32_t i = 0; i < cpus.count; i++) usage.cpu[h][cpus.items[i]]++;
        if (graph->load) usage.load[h][cpus.items[0]] += graph->load[v];
        if (gpu >= 0) usage.gpu[h][gpu]++;
        usage.ranks[h]++;
    }
    return usage;
}

/* The highest less the lowest, leaving out zeros if `nonzero`. */
static int32_t spread_of(const int32_t *counts, int32_t count, bool nonzero) {
    int32_t low = RANKS, high = 0;
    for (int32_t i = 0; i < count; i++) {
        if (counts[i] || !nonzero) low = least(low, counts[i]);
        if (counts[i] > high) high = counts[i];
    }
    return high - low;
}

static void check_limits(const struct plan *plan, const struct usage *usage, bool by_load) {
    const struct constraints *asked = &plan->constraints;
    const bool sharing = room_in(plan->machine, asked, false) < plan->ranks;
    for (int32_t h = 0; h < plan->machine->host_count; h++) {
        const struct host *host = &plan->machine->hosts[h];
        const int32_t *cpu = usage->cpu[host->order];
        assert_in_range(usage->ranks[host->order], 0, room_on(plan->machine, host, asked, sharing));
        for (int32_t c = 0; c < CORES * THREADS && !sharing; c++) assert_in_range(cpu[c], 0, 1);
        if (by_load && !asked->gpus) continue;
        assert_true(spread_of(cpu, CORES * THREADS, true) <= 1);
        if (asked->gpus)
            assert_true(spread_of(usage->gpu[host->order],
                                  plan->machine->kinds[host->kind].gpu_count, false) <= 1);
    }
}

static void check_loads(const struct plan *plan, const struct usage *usage,
                        const struct graph *graph) {
    int32_t bins = 0;
    int64_t load[RANKS] = {0}, busiest = 0, bound = 0;
    for (int32_t h = 0; h < HOSTS; h++)
        for (int32_t c = 0; c < CORES * THREADS; c++)
            if (usage->load[h][c] > busiest) busiest = usage->load[h][c];
    for (int32_t s = 0; s < plan->tree.leaves; s++)
        bins += !s || !bindings_overlap(&plan->bindings[s - 1], &plan->bindings[s]);
    for (int64_t weight = 100; weight > 0; weight--)
        for (int32_t v = 0; v < graph->n; v++) {
            int32_t idlest = 0;
            for (int32_t b = 0; b < bins; b++) idlest = load[b] < load[idlest] ? b : idlest;
            if (graph->load[v] == weight) load[idlest] += weight;
            if (load[idlest] > bound) bound = load[idlest];
        }
    assert_true(100 * busiest <= 101 * bound);
}

/* No group has two ranks more than a sibling that has a core to spare. */
static void check_spread(const struct plan *plan, const int32_t *core) {
    const struct machine *machine = plan->machine;
    for (int l = 0; l < machine->tree.depth; l++) {
        const struct level *level = &machine->tree.level[l];
        int32_t ranks[HOSTS * CORES] = {0}, room[HOSTS * CORES] = {0};
        for (int32_t v = 0; v < plan->ranks; v++) ranks[level->group[core[v]]]++;
        for (int32_t c = 0; c < machine->tree.leaves; c++) {
            const struct host *host = &machine->hosts[machine_host_of(machine, c)];
            room[level->group[c]] += !machine->kinds[host->kind].cores[c - host->first_core].barred;
            if (host->max_ranks) return;
        }
        for (int32_t a = 0; a < level->count; a++)
            for (int32_t b = 0; b < level->count; b++)
                if (tree_parting(&machine->tree, level->first[a], level->first[b]) == l)
                    assert_true(ranks[a] <= ranks[b] + 1 || ranks[b] == room[b]);
    }
}

static void check_round_trips(const struct placement *placement, const int32_t *core) {
    const struct placement_format *format;
    for (size_t f = 0; (format = placement_format_at(f)); f++) {
        if (!format->read || (format->block_slots && (!placement->plan->constraints.block_slots ||
                                                      placement->plan->shared)))
            continue;
        char *text;
        size_t size;
        int32_t back[RANKS];
        struct error err;
        struct lines in;
        FILE *out = open_memstream(&text, &size);
        assert_int_equal(format->write(out, placement, &err), 0);
        assert_int_equal(fclose(out), 0);
        const char *name = format->block_slots ? "MPICH_RANK_ORDER" : "mapping";
        assert_int_equal(lines_from_memory(&in, name, text, size, &err), 0);
        if (mapping_read(&in, 0, placement->plan, back, &err) < 0)
            fail_msg("%s: %s", format->name, err.message);
        assert_memory_equal(back, core, placement->plan->ranks * sizeof *core);
        lines_close(&in);
        free(text);
    }
}

static void check_placement(const struct plan *plan, const struct graph *graph, bool hybrid) {
    const struct constraints *asked = &plan->constraints;
    const struct machine *machine = plan->machine;
    const struct map_problem problem = {.graph = graph, .search = {EFFORT_FAST, .threads = 1}};
    struct placement placement;
    struct error err;
    int32_t order[RANKS], core[RANKS] = {0}, default_core[RANKS];
    assert_int_equal(placement_new(plan, &placement, &err), 0);
    assert_int_equal(plan_map(plan, strategy_at(0), &problem, placement.slot, &err), 0);
    assert_int_equal(plan_default_order(plan, graph, order, &err), 0);
    for (int32_t v = 0; v < graph->n; v++) {
        core[v] = placement_binding(&placement, v)->core;
        default_core[v] = plan->bindings[order[v]].core;
        if (v && !(plan->shared && graph->load))
            assert_true(machine->hosts[plan_host_of(plan, order[v - 1])].order <=
                        machine->hosts[plan_host_of(plan, order[v])].order);
        if (!asked->keep_hosts) continue;
        assert_int_equal(machine_host_of(machine, core[v]),
                         machine_host_of(machine, default_core[v]));
        assert_true(!v || placement_host(&placement, v - 1)->order <=
                              placement_host(&placement, v)->order);
    }
    const struct amount cost = tree_cost(&machine->tree, graph, core);
    assert_int_equal(amount_compare(cost, tree_cost(&plan->tree, graph, placement.slot)), 0);
    assert_true(amount_compare(cost, tree_cost(&machine->tree, graph, default_core)) <= 0);

    const struct usage usage = count_usage(&placement, graph);
    const bool by_load = plan->shared && graph->load,
               by_host = asked->ranks_per_host || asked->keep_hosts;
    check_limits(plan, &usage, by_load);
    if (by_load && !by_host && !asked->gpus) check_loads(plan, &usage, graph);
    if (asked->fill == FILL_SPREAD && asked->cores_per_rank == 1 &&
        !(hybrid || by_host || plan->shared || asked->per_thread || asked->gpus ||
          asked->block_slots))
        check_spread(plan, core);
    check_round_trips(&placement, core);
    placement_free(&placement);
}

static void test_random_jobs(void **state) {
    (void)state;
    int placed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct rng rng = rng_stream(4, trial);
        const bool hybrid = one_in(&rng, 4);
        struct machine machine = random_machine(&rng, hybrid);
        const struct constraints asked = random_constraints(&rng);
        const int32_t n =
            1 + rng_below(
                    &rng,
                    least(RANKS, (1 + asked.oversubscribe) * room_in(&machine, &asked, false) + 2));
        struct graph graph = random_graph(&rng, n, 2 * (size_t)n, 50);
        if (one_in(&rng, 2)) {
            graph.load_count = 1;
            graph.load = must_allocate(n, sizeof *graph.load);
            for (int32_t v = 0; v < n; v++) graph.load[v] = rng_below(&rng, 101);
        }
        struct plan plan = {0};
        struct error err;
        const bool fits = n <= room_in(&machine, &asked, asked.oversubscribe);
        assert_int_equal(plan_build(&machine, &asked, n, NULL, &plan, &err), fits ? 0 : -1);
        if (fits) check_placement(&plan, &graph, hybrid);
        placed += fits;
        plan_free(&plan);
        graph_free(&graph);
        machine_free(&machine);
    }
    assert_in_range(placed, TRIALS / 2, TRIALS - TRIALS / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_jobs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <hwloc.h>
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "include/mapctl.h"
#include "tests/unit/unit.h"

enum { RANKS = 48, CALLERS = 4 };

struct matrix {
    int64_t cell[RANKS][RANKS];
    int64_t offsets[RANKS + 1], weights[RANKS * RANKS];
    int32_t neighbours[RANKS * RANKS];
};

/* With `untidy`, the rows descend and hold their zeros. */
static mapctl_graph *graph_of(struct matrix *m, bool untidy, mapctl_error *error) {
    int64_t count = 0;
    for (int32_t v = 0; v < RANKS; m->offsets[++v] = count)
        for (int32_t i = 0; i < RANKS; i++) {
            const int32_t to = untidy ? RANKS - 1 - i : i;
            m->neighbours[count] = to;
            m->weights[count] = m->cell[v][to];
            count += untidy || m->cell[v][to];
        }
    return mapctl_graph_from_csr(RANKS, m->offsets, m->neighbours, m->weights, NULL, error);
}

static void fill(struct matrix *m) {
    struct rng rng = rng_stream(1, 0);
    *m = (struct matrix){0};
    for (int i = 0; i < 3 * RANKS; i++) {
        const uint64_t a = rng_next(&rng) % RANKS, b = rng_next(&rng) % RANKS;
        if (a != b) m->cell[a][b] = m->cell[b][a] = 1 + (int64_t)(rng_next(&rng) % 99);
    }
}

static void test_costs_and_cuts_equal_a_recount(void **state) {
    (void)state;
    struct matrix m;
    fill(&m);
    mapctl_options *options = mapctl_options_new();
    assert_int_equal(mapctl_options_set(options, "distances", "7:1", NULL), 0);
    assert_int_equal(mapctl_options_set(options, "imbalance", "0", NULL), 0);
    mapctl_machine *machine = mapctl_machine_from_hierarchy("6:8", options, NULL);
    for (int untidy = 0; untidy < 2; untidy++) {
        mapctl_graph *graph = graph_of(&m, untidy, NULL);
        mapctl_mapping *mapping = mapctl_map(graph, machine, options, NULL);
        const int32_t *core = mapctl_mapping_cores(mapping);
        mapctl_scores *scores = mapctl_score(graph, machine, core, 1, options, NULL);
        mapctl_parts *parts = mapctl_partition(graph, 4, options, NULL);
        const int32_t *part = mapctl_parts_clusters(parts);
        int64_t cost = 0, usual = 0, cut = 0, size[4] = {0};
        for (int32_t a = 0; a < RANKS; a++) {
            size[part[a]]++;
            for (int32_t b = 0; b < a; b++) {
                assert_int_not_equal(core[a], core[b]);
                cost += m.cell[a][b] * (core[a] / 8 == core[b] / 8 ? 1 : 7);
                usual += m.cell[a][b] * (a / 8 == b / 8 ? 1 : 7);
                cut += part[a] == part[b] ? 0 : m.cell[a][b];
            }
        }
        for (int p = 0; p < 4; p++) assert_int_equal(size[p], RANKS / 4);
        assert_true(cost < usual);
        assert_int_equal(mapctl_scores_figure(scores, 0, "cost"), cost);
        assert_int_equal(mapctl_scores_figure(scores, 0, "default_cost"), usual);
        assert_true(isnan(mapctl_scores_figure(scores, 1, "cost")));
        assert_true(isnan(mapctl_scores_figure(scores, 0, "price")));
        assert_int_equal(mapctl_parts_cut(parts), cut);
        mapctl_parts_free(parts);
        mapctl_scores_free(scores);
        mapctl_mapping_free(mapping);
        mapctl_graph_free(graph);
    }
    mapctl_machine_free(machine);
    mapctl_options_free(options);
}

static void test_a_partition_onto_a_ring_of_hosts_costs_its_hops(void **state) {
    (void)state;
    struct matrix m;
    fill(&m);
    mapctl_options *options = mapctl_options_new();
    assert_int_equal(mapctl_options_set(options, "network", "torus:6", NULL), 0);
    assert_int_equal(mapctl_options_set(options, "distances", "host=1", NULL), 0);
    mapctl_machine *machine = mapctl_machine_from_hierarchy("6:1", options, NULL);
    mapctl_graph *graph = graph_of(&m, false, NULL);
    mapctl_parts *parts = mapctl_partition_onto(graph, machine, options, NULL);
    const int32_t *part = mapctl_parts_clusters(parts);
    int64_t cost = 0;
    for (int32_t a = 0; a < RANKS; a++)
        for (int32_t b = 0; b < a; b++) {
            const int32_t apart = abs(part[a] - part[b]);
            cost += m.cell[a][b] * (apart < 3 ? apart : 6 - apart);
        }
    assert_true(cost > mapctl_parts_cut(parts));
    assert_int_equal(mapctl_parts_cost(parts), cost);
    mapctl_parts_free(parts);
    mapctl_graph_free(graph);
    mapctl_machine_free(machine);
    mapctl_options_free(options);
}

struct callers {
    const mapctl_graph *graph;
    const mapctl_machine *machine;
    int32_t result[CALLERS][2][RANKS];
};

static bool call_both(void *context, size_t index, int worker) {
    (void)worker;
    struct callers *callers = context;
    mapctl_mapping *mapping = mapctl_map(callers->graph, callers->machine, NULL, NULL);
    mapctl_parts *parts = mapctl_partition(callers->graph, 5, NULL, NULL);
    if (!mapping || !parts) return false;
    memcpy(callers->result[index][0], mapctl_mapping_cores(mapping), RANKS * sizeof(int32_t));
    memcpy(callers->result[index][1], mapctl_parts_clusters(parts), RANKS * sizeof(int32_t));
    mapctl_mapping_free(mapping);
    mapctl_parts_free(parts);
    return true;
}

static void test_threads_share_a_graph_and_a_machine(void **state) {
    (void)state;
    struct matrix m;
    fill(&m);
    mapctl_graph *graph = graph_of(&m, false, NULL);
    mapctl_machine *machine = mapctl_machine_from_hierarchy("3:2:9", NULL, NULL);
    struct callers callers = {.graph = graph, .machine = machine};
    assert_true(parallel_for(CALLERS, CALLERS, call_both, &callers));
    for (int i = 1; i < CALLERS; i++)
        assert_memory_equal(callers.result[i], callers.result[0], sizeof callers.result[0]);
    mapctl_machine_free(machine);
    mapctl_graph_free(graph);
}

static void test_hosts_and_cpus_from_hwloc(void **state) {
    (void)state;
    hwloc_topology_t topology;
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, "core:2 pu:2(indexes=0,2,1,3)"), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    mapctl_options *options = mapctl_options_new();
    assert_int_equal(mapctl_options_set(options, "hosts", "n[1-2]", NULL), 0);
    mapctl_machine *machine = mapctl_machine_from_hwloc(topology, options, NULL);
    hwloc_topology_destroy(topology);
    mapctl_options_free(options);
    assert_int_equal(mapctl_machine_cores(machine), 4);
    mapctl_graph *graph = mapctl_graph_from_sends(4, 0, NULL, NULL, NULL, NULL);
    mapctl_mapping *mapping = mapctl_map(graph, machine, NULL, NULL);
    mapctl_graph_free(graph);
    for (int32_t rank = 0; rank < 4; rank++) {
        const int32_t core = mapctl_mapping_cores(mapping)[rank];
        int32_t cpus[] = {-1, -1};
        assert_string_equal(mapctl_mapping_host(mapping, rank), core < 2 ? "n1" : "n2");
        assert_int_equal(mapctl_mapping_cpus(mapping, rank, cpus, 1), 2);
        assert_int_equal(cpus[0], core % 2);
        assert_int_equal(cpus[1], -1);
    }
    assert_null(mapctl_mapping_host(mapping, 4));
    mapctl_mapping_free(mapping);
    mapctl_machine_free(machine);
}

static void test_bad_arrays_are_refused(void **state) {
    (void)state;
    static const struct {
        int64_t offsets[4], weights[4];
        int32_t neighbours[4];
        const char *saying;
    } cases[] = {
        {{1, 2, 3, 3}, {1, 1, 1}, {0, 2, 1}, "first offset"},
        {{0, 2, 1, 2}, {1, 1}, {1, 0}, "fall after vertex 1"},
        {{0, 1, 2, 2}, {1, 1}, {3, 0}, "neighbour 3"},
        {{0, 1, 2, 2}, {1, 1}, {-1, 0}, "neighbour -1"},
        {{0, 1, 2, 2}, {-1, -1}, {1, 0}, "negative"},
        {{0, 1, 1, 1}, {1}, {1}, "both ends"},
        {{0, 1, 2, 2}, {1, 2}, {1, 0}, "both ends"},
        {{0, 2, 3, 3}, {1, 1, 1}, {2, 1, 0}, "both ends"},
        {{0, 0, 0, 2}, {1, 1}, {1, 0}, "both ends"},
        {{0, 0, 0, INT64_MAX}, {0}, {0}, "pairs"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mapctl_error error;
        assert_null(mapctl_graph_from_csr(3, cases[i].offsets, cases[i].neighbours,
                                          cases[i].weights, NULL, &error));
        if (!strstr(error.message, cases[i].saying)) fail_msg("case %zu: %s", i, error.message);
    }
    const int32_t ends[] = {0, 3};
    assert_null(mapctl_graph_from_sends(3, 1, ends, ends + 1, NULL, NULL));
    assert_null(mapctl_graph_from_sends(4, 1, ends, ends + 1, &(double){NAN}, NULL));
    assert_null(mapctl_graph_from_sends(0, 0, NULL, NULL, NULL, NULL));
}

static void test_needs_add_up(void **state) {
    (void)state;
    mapctl_options *options = mapctl_options_new();
    assert_int_equal(mapctl_options_set(options, "need", "1:cores=3", NULL), 0);
    assert_int_equal(mapctl_options_set(options, "need", "0:cores=2,gpus=x", NULL), -1);
    assert_int_equal(mapctl_options_set(options, "need", "0:host=+n1", NULL), 0);
    mapctl_machine *machine = mapctl_machine_from_hierarchy("2:4", NULL, NULL);
    mapctl_graph *graph = mapctl_graph_from_sends(2, 0, NULL, NULL, NULL, NULL);
    mapctl_mapping *mapping = mapctl_map(graph, machine, options, NULL);
    mapctl_options_free(options);
    assert_string_equal(mapctl_mapping_host(mapping, 0), "+n1");
    assert_int_equal(mapctl_mapping_cpus(mapping, 0, NULL, 0), 1);
    assert_int_equal(mapctl_mapping_cpus(mapping, 1, NULL, 0), 3);
    mapctl_mapping_free(mapping);
    mapctl_graph_free(graph);
    mapctl_machine_free(machine);
}

static void test_wrong_calls_are_errors(void **state) {
    (void)state;
    mapctl_error error;
    mapctl_options *options = mapctl_options_new();
    static const char *const wrong[][2] = {
        {"efort", "fast"}, {"effort", "hard"}, {"seed", "-1"},      {"threads", "1.5"},
        {"nodes", "0"},    {"relabel", "2"},   {"imbalance", "nan"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(mapctl_options_set(options, wrong[i][0], wrong[i][1], &error), -1);
        assert_true(error.usage && strstr(error.message, wrong[i][0]));
    }
    assert_null(mapctl_graph_read("/no/such/file", options, &error));
    assert_string_equal(error.file, "/no/such/file");
    mapctl_graph *graph = mapctl_graph_from_sends(5, 0, NULL, NULL, NULL, NULL);
    mapctl_machine *machine = mapctl_machine_from_hierarchy("2:2", options, NULL);
    assert_null(mapctl_map(graph, NULL, options, &error));
    assert_null(mapctl_map(graph, machine, options, &error));
    assert_false(error.usage);
    assert_null(mapctl_partition(graph, 0, options, &error));
    assert_null(mapctl_partition(graph, 6, options, &error));
    assert_int_equal(mapctl_options_set(options, "oversubscribe", "yes", NULL), 0);
    assert_null(mapctl_score(graph, machine, (const int32_t[]){0, 1, 2, 3, 4}, 1, options, &error));
    mapctl_mapping *mapping = mapctl_map(graph, machine, options, &error);
    assert_non_null(mapping);
    mapctl_mapping_free(mapping);
    mapctl_machine_free(machine);
    mapctl_graph_free(graph);
    mapctl_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_costs_and_cuts_equal_a_recount),
        cmocka_unit_test(test_a_partition_onto_a_ring_of_hosts_costs_its_hops),
        cmocka_unit_test(test_threads_share_a_graph_and_a_machine),
        cmocka_unit_test(test_hosts_and_cpus_from_hwloc),
        cmocka_unit_test(test_bad_arrays_are_refused),
        cmocka_unit_test(test_needs_add_up),
        cmocka_unit_test(test_wrong_calls_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

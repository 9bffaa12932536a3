#include "tests/unit/unit.h"

#include "core/partition/load_bounds.h"
#include "core/partition/metrics.h"

static void assert_sizes_hold(const struct partition_problem *problem, const int32_t *part) {
    const int32_t n = problem->graph->n, k = problem->parts;
    const int32_t loose = n * (100 + (int32_t)problem->imbalance) / (100 * k);
    const int32_t most = loose > (n + k - 1) / k ? loose : (n + k - 1) / k;
    int32_t *size = must_allocate(k, sizeof *size);
    for (int32_t v = 0; v < n; v++) size[part[v]]++;
    for (int32_t p = 0; p < k; p++)
        assert_in_range(size[p], problem->imbalance == 0 ? n / k : 1, most);
    free(size);
}

static void test_every_k_keeps_the_imbalance(void **state) {
    enum { N = 45 };
    (void)state;
    struct rng rng = {1};
    for (int32_t k = 1; k <= N; k++) {
        struct graph graph = random_graph(&rng, N, rng_below(&rng, 3 * N), 1 << 30);
        for (size_t i = 0; i < 4; i++) {
            const struct partition_problem problem = {
                &graph, .parts = k, .imbalance = i < 2 ? 0 : 20, .search.threads = 1};
            struct partition result;
            struct error err;
            assert_int_equal(partition_run(method_at(i % 2), &problem, &result, &err), 0);
            assert_sizes_hold(&problem, result.part);
            partition_free(&result);
        }
        graph_free(&graph);
    }
}

static void test_any_start_is_balanced(void **state) {
    (void)state;
    struct rng rng = {2};
    for (int round = 0; round < 100; round++) {
        const int32_t n = 2 + rng_below(&rng, 200);
        struct graph graph = random_graph(&rng, n, rng_below(&rng, 2 * n), 9);
        int32_t *part = must_allocate(n, sizeof *part);
        const struct partition_problem problem = {&graph,
                                                  .parts = 1 + rng_below(&rng, n),
                                                  .imbalance = round % 2 * 3,
                                                  .search = {EFFORT_FAST, .threads = 1},
                                                  .from = part,
                                                  .move_cost = round % 3};
        const int32_t used = 1 + rng_below(&rng, problem.parts);
        for (int32_t v = 0; v < n; v++) part[v] = rng_below(&rng, 1 + rng_below(&rng, used));
        struct partition result;
        struct error err;
        assert_int_equal(partition_run(method_at(0), &problem, &result, &err), 0);
        assert_sizes_hold(&problem, result.part);
        partition_free(&result);
        free(part);
        graph_free(&graph);
    }
}

/* The least cut of any two clusters that keep the constraints, by trying all; else INT64_MAX. */
static int64_t best_halving(const struct partition_problem *problem,
                            const struct load_bounds *bounds) {
    const struct graph *graph = problem->graph;
    int32_t part[16], piece[16];
    int64_t best = INT64_MAX;
    for (int32_t set = 1; set < 1 << (graph->n - 1); set++) {
        int64_t load[2] = {0};
        for (int32_t v = 0; v < graph->n; v++) load[part[v] = set >> v & 1] += graph->load[v];
        if (load[0] <= bounds->most[0] && load[1] <= bounds->most[1] &&
            (!problem->connected || partition_pieces(graph, part, piece) == 2) &&
            partition_cut(graph, part).whole < best)
            best = (int64_t)partition_cut(graph, part).whole;
    }
    return best;
}

static void test_halves_against_brute_force(void **state) {
    enum { N = 10, ROUNDS = 120 };
    (void)state;
    struct rng rng = {3};
    int missed = 0, worse = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct graph graph = random_graph(&rng, N, 22, 9);
        graph.load = must_allocate(N, sizeof *graph.load);
        graph.load_count = 1;
        for (int32_t v = 0; v < N; v++) graph.load[v] = rng_below(&rng, 30);
        const struct partition_problem problem = {&graph, .parts = 2, .imbalance = 3,
                                                  .connected = round % 2, .search.threads = 1};
        struct load_bounds bounds;
        struct partition result = {0};
        struct error err;
        assert_int_equal(load_bounds_build(&problem, &bounds, &err), 0);
        if (partition_run(method_at(0), &problem, &result, &err) == 0) {
            int64_t load[2] = {0};
            int32_t piece[N];
            for (int32_t v = 0; v < N; v++) load[result.part[v]] += graph.load[v];
            assert_true(load[0] <= bounds.most[0] && load[1] <= bounds.most[1]);
            assert_true(!problem.connected || partition_pieces(&graph, result.part, piece) == 2);
            worse += partition_cut(&graph, result.part).whole > best_halving(&problem, &bounds);
        } else {
            missed += best_halving(&problem, &bounds) < INT64_MAX;
        }
        partition_free(&result);
        load_bounds_free(&bounds);
        graph_free(&graph);
    }
    /* The search is a heuristic, and the problem is NP-hard. */
    assert_in_range(missed, 0, 1);
    assert_in_range(worse, 0, ROUNDS / 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_k_keeps_the_imbalance),
        cmocka_unit_test(test_any_start_is_balanced),
        cmocka_unit_test(test_halves_against_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

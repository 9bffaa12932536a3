#include "tests/unit/unit.h"

#include <stdatomic.h>

#include "core/map/map.h"
#include "core/map/strategies.h"

enum { MOST_RANKS = 400 };

static int64_t cost_of(const struct map_problem *problem, const int32_t *slot) {
    assert_valid_mapping(problem->tree, slot, problem->graph->n);
    return (int64_t)amount_value(tree_cost(problem->tree, problem->graph, slot));
}

static void test_any_tree_on_any_threads(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        struct rng rng = rng_stream(seed, 0);
        const int32_t n = 1 + rng_below(&rng, MOST_RANKS);
        struct graph graph = random_graph(&rng, n, (size_t)n * (seed % 7), 1 << (seed % 24));
        struct tree tree = random_tree(&rng, n + (seed % 2 ? rng_below(&rng, 3 * n) : 0), 4);
        struct map_problem problem = {
            &graph, &tree, -1, .search = {.effort = EFFORT_FAST, .seed = seed, .threads = 1}};
        int32_t packed[MOST_RANKS], one[MOST_RANKS], many[MOST_RANKS];
        struct error err;
        map_packed(&problem, packed, &err);
        assert_int_equal(map_auto(&problem, one, &err), 0);
        problem.search.threads = 5;
        assert_int_equal(map_auto(&problem, many, &err), 0);
        assert_memory_equal(one, many, n * sizeof *one);
        assert_true(cost_of(&problem, one) <= cost_of(&problem, packed));
        graph_free(&graph);
        tree_free(&tree);
    }
}

/* Shuffled cliques of the given sizes, with no traffic between them. Returns their pairs. */
static int64_t cliques(const int32_t *sizes, size_t count, struct rng *rng, struct graph *out) {
    int64_t(*rows)[3] = must_allocate((size_t)MOST_RANKS * MOST_RANKS, sizeof *rows);
    int32_t name[MOST_RANKS], n = 0, pairs = 0;
    for (size_t c = 0; c < count; c++)
        for (int32_t i = 0; i < sizes[c]; i++, n++) name[n] = n;
    rng_shuffle(rng, name, n);
    for (int32_t first = 0; first < n; first += *sizes++)
        for (int32_t i = 0; i < *sizes; i++)
            for (int32_t j = 0; j < i; j++, pairs++) {
                rows[pairs][0] = name[first + i];
                rows[pairs][1] = name[first + j];
                rows[pairs][2] = 1;
            }
    *out = graph_from_rows(n, (const int64_t(*)[3])rows, pairs);
    free(rows);
    return pairs;
}

static void test_groups_that_fit_stay_whole(void **state) {
    static const struct {
        const char *name;
        int32_t hosts, cores, sizes[8];
    } cases[] = {
        {"one a host", 6, 12, {12, 12, 12, 12, 12, 12}},
        {"two a host", 4, 16, {3, 13, 5, 11, 7, 9, 8, 8}},
        {"more hosts than the ranks need", 8, 16, {10, 10, 10}},
        {"twice as many", 12, 16, {9, 9, 9, 9, 9, 9, 9}},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rng rng = rng_stream(i, 0);
        struct graph graph;
        const int64_t pairs = cliques(cases[i].sizes, COUNT_OF(cases[i].sizes), &rng, &graph);
        struct tree tree =
            regular_tree(2, (int32_t[]){cases[i].hosts, cases[i].cores}, (double[]){10, 1});
        const struct map_problem problem = {
            &graph, &tree, 0, .search = {.effort = EFFORT_DEFAULT, .seed = 0, .threads = 2}};
        int32_t slot[MOST_RANKS];
        struct error err;
        assert_int_equal(map_multisection(&problem, slot, &err), 0);
        if (cost_of(&problem, slot) != pairs) fail_msg("case: %s", cases[i].name);
        graph_free(&graph);
        tree_free(&tree);
    }
}

static bool count_down(void *left) {
    return atomic_fetch_sub((atomic_long *)left, 1) <= 0;
}

/* Time runs out at the 1st, 3rd, 9th... look at the clock. */
static void test_more_time_never_costs_more(void **state) {
    (void)state;
    struct rng rng = rng_stream(1, 0);
    struct graph graph = random_graph(&rng, 256, 600, 9);
    struct tree tree = regular_tree(4, (int32_t[]){2, 4, 2, 16}, (double[]){200, 100, 10, 1});
    struct map_problem problem = {&graph, &tree, 1,
                                  .search = {.effort = EFFORT_DEFAULT, .seed = 0, .threads = 1}};
    int32_t slot[MOST_RANKS];
    struct error err;
    assert_int_equal(map_ranks(strategy_at(0), &problem, slot, &err), 0);
    const int64_t unlimited = cost_of(&problem, slot);
    int64_t cost = INT64_MAX;
    for (long looks = 1; looks < 1000000; looks *= 3) {
        atomic_long left = looks;
        problem.search.expired = count_down;
        problem.search.context = &left;
        assert_int_equal(map_ranks(strategy_at(0), &problem, slot, &err), 0);
        assert_true(cost_of(&problem, slot) <= cost);
        cost = cost_of(&problem, slot);
    }
    assert_true(cost <= unlimited);
    graph_free(&graph);
    tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_tree_on_any_threads),
        cmocka_unit_test(test_groups_that_fit_stay_whole),
        cmocka_unit_test(test_more_time_never_costs_more),
    };
    return cmocka_run_group_tests_name("multisection", tests, NULL, NULL);
}

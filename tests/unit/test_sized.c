#include "core/map/sized.h"
#include "tests/unit/unit.h"

enum { MOST = 300, FEW = 7 };

static bool holds(const struct sizes *sizes, int32_t n, int32_t leaves, const int32_t *leaf) {
    int64_t load[MOST] = {0};
    for (int32_t v = 0; v < n; v++) {
        assert_in_range(leaf[v], 0, leaves - 1);
        load[leaf[v]] += sizes->size[v];
    }
    for (int32_t p = 0; p < leaves; p++)
        if (load[p] > sizes->most[p] || (sizes->least && load[p] < sizes->least[p])) return false;
    return true;
}

/* The bounds come from a random mapping, so they can be kept. */
static void test_any_sizes_on_any_tree_and_threads(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        struct rng rng = rng_stream(seed, 0);
        const int32_t leaves = 1 + rng_below(&rng, 24), n = leaves * (4 + seed % 8);
        struct graph graph = random_graph(&rng, n, (size_t)n * (seed % 4), 100);
        struct tree tree = random_tree(&rng, leaves, 3);
        for (int l = 0; l < tree.depth && seed % 5 == 0; l++) tree.level[l].distance = l == 0;
        int64_t size[MOST], least[MOST] = {0}, most[MOST] = {0};
        for (int32_t v = 0; v < n; v++) {
            size[v] = rng_below(&rng, 2 + seed % 7);
            most[rng_below(&rng, leaves)] += size[v];
        }
        for (int32_t p = 0; p < leaves; p++) least[p] = most[p]++ / 2;
        const struct sizes sizes = {size, seed % 2 ? least : NULL, most};
        struct map_problem problem = {&graph, &tree, -1,
                                      .search = {EFFORT_FAST, seed, .threads = 1}};
        int32_t one[MOST], many[MOST];
        bool fits;
        struct error err;
        assert_int_equal(map_sized(&problem, &sizes, one, &fits, &err), 0);
        assert_true(fits && holds(&sizes, n, leaves, one));
        problem.search.threads = 3;
        assert_int_equal(map_sized(&problem, &sizes, many, &fits, &err), 0);
        assert_memory_equal(one, many, n * sizeof *one);
        graph_free(&graph);
        tree_free(&tree);
    }
}

/* Of all 4^FEW mappings; -1 if none fits. */
static long double least_cost(const struct map_problem *problem, const struct sizes *sizes) {
    long double best = -1;
    for (int code = 0; code < 1 << 2 * FEW; code++) {
        int32_t leaf[FEW];
        for (int v = 0; v < FEW; v++) leaf[v] = code >> 2 * v & 3;
        if (!holds(sizes, FEW, 4, leaf)) continue;
        const long double cost = amount_value(tree_cost(problem->tree, problem->graph, leaf));
        if (best < 0 || cost < best) best = cost;
    }
    return best;
}

static void test_fits_whenever_brute_force_does(void **state) {
    (void)state;
    struct tree tree = regular_tree(2, (int32_t[]){2, 2}, (double[]){10, 1});
    long double found = 0, optimal = 0;
    for (int seed = 0; seed < 40; seed++) {
        struct rng rng = rng_stream(seed, 1);
        struct graph graph = random_graph(&rng, FEW, 12, 20);
        int64_t size[FEW];
        for (int v = 0; v < FEW; v++) size[v] = 1 + rng_below(&rng, 6);
        const struct sizes sizes = {size, NULL, (int64_t[]){6, 9, 7, 7}};
        const struct map_problem problem = {&graph, &tree, 0,
                                            .search = {EFFORT_DEFAULT, .threads = 1}};
        int32_t leaf[FEW];
        bool fits;
        struct error err;
        assert_int_equal(map_sized(&problem, &sizes, leaf, &fits, &err), 0);
        const long double best = least_cost(&problem, &sizes);
        assert_int_equal(fits, holds(&sizes, FEW, 4, leaf));
        assert_int_equal(fits, best >= 0);
        found += fits ? amount_value(tree_cost(&tree, &graph, leaf)) : 0;
        optimal += fits ? best : 0;
        graph_free(&graph);
    }
    assert_true(found <= 1.15L * optimal);
    tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_sizes_on_any_tree_and_threads),
        cmocka_unit_test(test_fits_whenever_brute_force_does),
    };
    return cmocka_run_group_tests_name("sized", tests, NULL, NULL);
}

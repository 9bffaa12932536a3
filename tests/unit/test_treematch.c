#include "core/map/strategies.h"
#include "tests/unit/unit.h"

static int64_t cost_by(int (*run)(const struct map_problem *, int32_t *, struct error *),
                       const struct graph *graph, const struct tree *tree) {
    int32_t *slot = must_allocate(graph->n, sizeof *slot);
    struct error err;
    assert_int_equal(run(&(struct map_problem){.graph = graph, .tree = tree}, slot, &err), 0);
    assert_valid_mapping(tree, slot, graph->n);
    const int64_t cost = (int64_t)amount_value(tree_cost(tree, graph, slot));
    free(slot);
    return cost;
}

/* With one level to group for, an exact grouping is an optimal mapping. */
static void test_few_groups_are_searched_exactly(void **state) {
    static const int32_t arities[][2] = {{5, 2}, {2, 5}, {3, 3}, {2, 4}, {3, 4}};
    (void)state;
    struct rng rng = {1};
    for (size_t round = 0; round < 200; round++) {
        struct tree tree = regular_tree(2, arities[round % COUNT_OF(arities)], (double[]){10, 1});
        const int32_t n =
            tree.leaves > EXACT_RANKS ? EXACT_RANKS : tree.leaves - (int32_t)round % 2;
        struct graph graph = random_graph(&rng, n, 25, 100);
        assert_int_equal(cost_by(map_treematch, &graph, &tree), cost_by(map_exact, &graph, &tree));
        graph_free(&graph);
        tree_free(&tree);
    }
}

/* Traffic that mirrors the tree, the heavier the closer, has that tree as its best mapping. */
static void test_finds_a_shuffled_hierarchy(void **state) {
    enum { N = 360 };
    (void)state;
    struct rng rng = {2};
    struct tree tree = regular_tree(3, (int32_t[]){5, 6, 12}, (double[]){100, 10, 1});
    int32_t planted[N];
    for (int32_t v = 0; v < N; v++) planted[v] = v;
    rng_shuffle(&rng, planted, N);
    int64_t(*rows)[3] = must_allocate(N * N / 2, sizeof *rows);
    size_t count = 0;
    for (int32_t u = 0; u < N; u++)
        for (int32_t v = 0; v < u; v++, count++) {
            rows[count][0] = u;
            rows[count][1] = v;
            rows[count][2] = 10 * tree_parting(&tree, planted[u], planted[v]) + rng_below(&rng, 9);
        }
    struct graph graph = graph_from_rows(N, (const int64_t(*)[3])rows, count);
    assert_int_equal(cost_by(map_treematch, &graph, &tree),
                     (int64_t)amount_value(tree_cost(&tree, &graph, planted)));
    graph_free(&graph);
    tree_free(&tree);
    free(rows);
}

static void test_unlike_groups_are_searched_exactly(void **state) {
    (void)state;
    struct rng rng = {4};
    for (int round = 0; round < 100; round++) {
        const int32_t n = 4 + round % 7;
        struct graph graph = random_graph(&rng, n, 25, 100);
        struct tree tree = random_tree(&rng, n, 2);
        assert_int_equal(cost_by(map_treematch, &graph, &tree), cost_by(map_exact, &graph, &tree));
        graph_free(&graph);
        tree_free(&tree);
    }
}

static void test_unlike_hosts(void **state) {
    (void)state;
    const int64_t rows[][3] = {{0, 1, 9}, {1, 2, 9}, {2, 3, 9}, {3, 4, 1}, {4, 5, 9}};
    struct graph graph = graph_from_rows(6, rows, COUNT_OF(rows));
    struct tree tree = {.leaves = 6};
    struct error err;
    assert_int_equal(tree_add_level(&tree, "host", 10, (int32_t[]){0, 0, 1, 1, 1, 1}, &err), 0);
    assert_int_equal(tree_add_level(&tree, "core", 1, NULL, &err), 0);
    assert_int_equal(cost_by(map_treematch, &graph, &tree), cost_by(map_exact, &graph, &tree));
    graph_free(&graph);
    tree_free(&tree);
}

static void test_beats_the_default_order_on_uneven_trees(void **state) {
    (void)state;
    struct rng rng = {3};
    int64_t ours = 0, packed = 0;
    for (int round = 0; round < 200; round++) {
        const int32_t n = 1 + rng_below(&rng, 150);
        struct graph graph = random_graph(&rng, n, rng_below(&rng, 3 * n), 100);
        struct tree tree = random_tree(&rng, n + round % 2 * rng_below(&rng, 200), round % 5);
        ours += cost_by(map_treematch, &graph, &tree);
        packed += cost_by(map_packed, &graph, &tree);
        graph_free(&graph);
        tree_free(&tree);
    }
    assert_true(10 * ours < 8 * packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_few_groups_are_searched_exactly),
        cmocka_unit_test(test_finds_a_shuffled_hierarchy),
        cmocka_unit_test(test_unlike_groups_are_searched_exactly),
        cmocka_unit_test(test_unlike_hosts),
        cmocka_unit_test(test_beats_the_default_order_on_uneven_trees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

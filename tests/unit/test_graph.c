#include "tests/unit/unit.h"

static void test_build_matches_a_dense_sum(void **state) {
    enum { N = 12, ENTRIES = 90 };
    (void)state;
    struct rng rng = {1};
    int64_t rows[ENTRIES][3], dense[N][N] = {{0}};
    for (int i = 0; i < ENTRIES; i++) {
        const int64_t u = rows[i][0] = rng_below(&rng, N), v = rows[i][1] = rng_below(&rng, N);
        rows[i][2] = (int64_t)rng_below(&rng, 4) << 40;
        if (u != v) dense[v][u] = dense[u][v] += rows[i][2];
    }
    struct graph graph = graph_from_rows(N, (const int64_t(*)[3])rows, ENTRIES);
    for (int32_t u = 0; u < N; u++) {
        size_t e = graph.start[u];
        for (int32_t v = 0; v < N; v++) {
            if (!dense[u][v]) continue;
            assert_int_equal(graph.to[e], v);
            assert_int_equal(graph.weight[e++].whole, dense[u][v]);
        }
        assert_int_equal(e, graph.start[u + 1]);
    }
    graph_free(&graph);
}

static void test_cost_is_exact_above_64_bits(void **state) {
    (void)state;
    const int64_t rows[][3] = {{0, 2, 4000000000000000001}, {0, 1, 3}};
    struct graph graph = graph_from_rows(4, rows, 2);
    struct tree tree = regular_tree(2, (int32_t[]){2, 2}, (double[]){100, 1});
    assert_string_equal(amount_text(tree_cost(&tree, &graph, (int32_t[]){0, 1, 2, 3})).text,
                        "400000000000000000103");
    tree_free(&tree);
    graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_build_matches_a_dense_sum),
        cmocka_unit_test(test_cost_is_exact_above_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

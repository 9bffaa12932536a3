#include "mpi/preload/arrange.h"
#include "mpi/preload/table.h"
#include "tests/unit/unit.h"

static void test_table_matches_an_array(void **state) {
    enum { KEYS = 200, STEPS = 20000 };
    (void)state;
    struct rng rng = {1};
    struct table table = {0};
    int value[KEYS] = {0};
    for (int step = 1; step <= STEPS; step++) {
        const int32_t index = rng_below(&rng, KEYS);
        const uint64_t key = (uint64_t)index << 12; /* as the addresses that handles are */
        struct cell *cell = table_find(&table, key);
        assert_int_equal(cell ? cell->number : 0, value[index]);
        value[index] = rng_below(&rng, 2) * step;
        if (value[index])
            table_add(&table, key)->number = step;
        else if (cell)
            table_remove(&table, cell);
    }
    table_free(&table);
}

enum { MOST_RANKS = 40, MOST_EDGES = 3 * MOST_RANKS };

static int64_t crossing(const struct location *of_rank, const struct edge *edges, int count,
                        int key) {
    int64_t sum = 0;
    for (const struct edge *e = edges; e < edges + count; e++)
        if (of_rank[e->from].key[key] != of_rank[e->to].key[key]) sum += e->weight;
    return sum;
}

/* Hosts of any size, whose processes have any ranks and are bound or not. */
static void test_any_graph_gets_a_permutation_that_is_no_worse(void **state) {
    (void)state;
    struct rng rng = {2};
    int changed = 0;
    for (int trial = 0; trial < 40; trial++) {
        const int ranks = 1 + rng_below(&rng, MOST_RANKS), count = rng_below(&rng, MOST_EDGES);
        struct location of_process[MOST_RANKS] = {0}, of_rank[MOST_RANKS];
        struct edge edges[MOST_EDGES];
        for (int p = 0; p < ranks; p++) {
            of_process[p].key[AT_HOST] = rng_below(&rng, 1 + trial % 5);
            of_process[p].key[AT_HOST - 1] = of_process[p].key[AT_HOST] / 2;
            of_process[p].key[AT_NUMA] = rng_below(&rng, 3) - 1;
        }
        for (int e = 0; e < count; e++)
            edges[e] =
                (struct edge){rng_below(&rng, ranks), rng_below(&rng, ranks), rng_below(&rng, 9)};
        int new_rank[MOST_RANKS], taken[MOST_RANKS] = {0};
        struct arrangement result;
        struct error err;
        assert_int_equal(arrange(ranks, of_process, edges, count, new_rank, &result, &err), 0);
        for (int p = 0; p < ranks; p++) {
            assert_in_range(new_rank[p], 0, ranks - 1);
            assert_int_equal(taken[new_rank[p]]++, 0);
            assert_true(result.changed || new_rank[p] == p);
            of_rank[new_rank[p]] = of_process[p];
        }
        assert_int_equal(result.given.whole, crossing(of_process, edges, count, AT_HOST));
        assert_int_equal(result.chosen.whole, crossing(of_rank, edges, count, AT_HOST));
        assert_true(result.chosen.whole <= result.given.whole);
        changed += result.changed;
    }
    assert_true(changed > 20);
}

static void test_partners_come_to_share_a_package(void **state) {
    (void)state;
    struct location locations[4] = {0};
    locations[2].key[AT_PACKAGE] = locations[3].key[AT_PACKAGE] = 1;
    const struct edge edges[] = {{0, 2, 1}, {1, 3, 1}, {0, 4, 1}};
    int new_rank[4];
    struct arrangement result;
    struct error err;
    assert_int_equal(arrange(4, locations, edges, 2, new_rank, &result, &err), 0);
    assert_int_equal(new_rank[0] % 2, new_rank[1] % 2);
    assert_int_equal(arrange(4, locations, edges, 3, new_rank, &result, &err), -1);
    assert_false(result.changed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_table_matches_an_array),
        cmocka_unit_test(test_any_graph_gets_a_permutation_that_is_no_worse),
        cmocka_unit_test(test_partners_come_to_share_a_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

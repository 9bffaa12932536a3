#include <string.h>

#include "core/map/align.h"
#include "tests/unit/unit.h"

static void align(const struct tree *tree, int host_level, int32_t n, int32_t *slot) {
    const struct graph graph = {.n = n};
    const struct map_problem problem = {.graph = &graph, .tree = tree, .host_level = host_level};
    struct error err;
    assert_int_equal(align_with_default(&problem, slot, &err), 0);
}

static void test_swapped_hosts_and_switches_return(void **state) {
    (void)state;
    struct tree tree = regular_tree(3, (int32_t[]){2, 2, 3}, (double[]){3, 2, 1});
    int32_t slot[] = {9, 11, 6, 10, 7, 8, 3, 4, 5, 2, 1};
    const int32_t aligned[] = {0, 2, 3, 1, 4, 5, 6, 7, 8, 11, 10};
    align(&tree, 1, COUNT_OF(slot), slot);
    assert_memory_equal(slot, aligned, sizeof slot);
    tree_free(&tree);
}

static void test_no_distance_changes(void **state) {
    (void)state;
    int moved = 0;
    for (int round = 0; round < 2000; round++) {
        struct rng rng = rng_stream(3, round);
        int32_t before[24], after[24];
        const int32_t slots = 2 + rng_below(&rng, 23), n = 1 + rng_below(&rng, slots);
        struct tree tree = random_tree(&rng, slots, 4);
        for (int32_t s = 0; s < slots; s++) before[s] = s;
        rng_shuffle(&rng, before, slots);
        memcpy(after, before, slots * sizeof *before);
        align(&tree, rng_below(&rng, tree.depth), n, after);
        assert_valid_mapping(&tree, after, n);
        for (int32_t u = 0; u < n; u++)
            for (int32_t v = 0; v < u; v++)
                assert_int_equal(tree_parting(&tree, after[u], after[v]),
                                 tree_parting(&tree, before[u], before[v]));
        moved += memcmp(before, after, n * sizeof *before) != 0;
        tree_free(&tree);
    }
    assert_true(moved > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_swapped_hosts_and_switches_return),
        cmocka_unit_test(test_no_distance_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "core/map/strategies.h"
#include "tests/unit/unit.h"

struct enumeration {
    const struct graph *graph;
    const struct tree *tree;
    int32_t slot[EXACT_RANKS];
    double best;
};

/* Tries every slot for every rank, except where the cost so far already rules it out. */
static void enumerate(struct enumeration *e, int32_t v, uint32_t taken, double cost) {
    const struct graph *graph = e->graph;
    if (cost >= e->best) return;
    if (v == graph->n) {
        e->best = cost;
        return;
    }
    for (int32_t s = 0; s < e->tree->leaves; s++) {
        if (taken >> s & 1) continue;
        double added = 0;
        for (size_t i = graph->start[v];
             i < graph->start[v + 1] && (uint32_t)graph->to[i] < (uint32_t)v; i++)
            added += graph_weight(graph, i) * tree_distance(e->tree, s, e->slot[graph->to[i]]);
        e->slot[v] = s;
        enumerate(e, v + 1, taken | 1U << s, cost + added);
    }
}

static int64_t exact_cost(const struct graph *graph, const struct tree *tree, int32_t *slot) {
    struct error err;
    assert_int_equal(map_exact(&(struct map_problem){.graph = graph, .tree = tree}, slot, &err), 0);
    assert_valid_mapping(tree, slot, graph->n);
    return (int64_t)amount_value(tree_cost(tree, graph, slot));
}

static void test_equals_brute_force(void **state) {
    (void)state;
    struct rng rng = {1};
    for (int round = 0; round < 300; round++) {
        const int32_t n = round < 8 ? 9 + round % 2 : 1 + rng_below(&rng, 7);
        const int32_t slots = n + rng_below(&rng, n > 7 ? 2 : 5);
        struct graph graph = random_graph(&rng, n, rng_below(&rng, 4 * n), 100);
        struct tree tree = random_tree(&rng, slots, 1 + rng_below(&rng, 4));
        if (round % 5 == 4 && tree.depth > 1) { /* slots that share a core */
            struct tree shared;
            struct error err;
            int32_t cores[32];
            for (int32_t s = 0; s < slots; s++) cores[s] = s - s % 2;
            assert_int_equal(tree_select(&tree, cores, slots, &shared, &err), 0);
            tree_free(&tree);
            tree = shared;
        }
        int32_t slot[EXACT_RANKS];
        const int64_t cost = exact_cost(&graph, &tree, slot);
        struct enumeration all = {&graph, &tree, {0}, (double)cost + 1};
        enumerate(&all, 0, 0, 0);
        assert_int_equal(cost, (int64_t)all.best);
        graph_free(&graph);
        tree_free(&tree);
    }
}

static void test_finds_the_one_roomy_cache_of_a_large_machine(void **state) {
    enum { SLOTS = 60000, ROOMY = 45000 };
    (void)state;
    struct rng rng = {2};
    struct error err;
    struct tree tree = {.leaves = SLOTS};
    int32_t *key = must_allocate(SLOTS, sizeof *key), slot[EXACT_RANKS];
    for (int32_t s = 0; s < SLOTS; s++) key[s] = s / 60;
    assert_int_equal(tree_add_level(&tree, "host", 100, key, &err), 0);
    for (int32_t s = 0; s < SLOTS; s++) key[s] = s >= ROOMY && s < ROOMY + 10 ? -1 : s / 7;
    assert_int_equal(tree_add_level(&tree, "cache", 10, key, &err), 0);
    assert_int_equal(tree_add_level(&tree, "core", 1, NULL, &err), 0);
    struct graph graph = random_graph(&rng, EXACT_RANKS, 80, 100);
    exact_cost(&graph, &tree, slot);
    for (int32_t v = 0; v < EXACT_RANKS; v++) assert_in_range(slot[v], ROOMY, ROOMY + 9);
    graph_free(&graph);
    tree_free(&tree);
    free(key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_equals_brute_force),
        cmocka_unit_test(test_finds_the_one_roomy_cache_of_a_large_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

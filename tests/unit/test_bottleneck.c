#include "core/map/map.h"
#include "core/map/strategies.h"
#include "tests/unit/unit.h"

enum { MOST = 200 };
static const struct strategy treematch = {.name = "treematch", .run = map_treematch};

struct outcome {
    int32_t slot[MOST];
    int64_t busiest, cost;
};

static void recount(const struct map_problem *problem, struct outcome *outcome) {
    const struct graph *graph = problem->graph;
    const int32_t *host = problem->tree->level[problem->host_level].group, *slot = outcome->slot;
    int64_t leaving[MOST] = {0};
    assert_valid_mapping(problem->tree, slot, graph->n);
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (host[slot[v]] != host[slot[graph->to[e]]])
                leaving[host[slot[v]]] += graph->weight[e].whole;
    for (int32_t h = 0; h < MOST; h++)
        if (leaving[h] > outcome->busiest) outcome->busiest = leaving[h];
    outcome->cost = (int64_t)amount_value(tree_cost(problem->tree, graph, slot));
}

static struct outcome map_for(const struct strategy *strategy, struct map_problem problem,
                              enum objective objective, int threads) {
    struct outcome outcome = {0};
    struct error err;
    problem.objective = objective;
    problem.search.threads = threads;
    assert_int_equal(map_ranks(strategy, &problem, outcome.slot, &err), 0);
    recount(&problem, &outcome);
    return outcome;
}

static void test_relieves_within_the_budget(void **state) {
    static const struct strategy packed = {.run = map_packed, .baseline = true};
    (void)state;
    struct rng rng = {1};
    int64_t before = 0, after = 0;
    for (int round = 0; round < 12; round++) {
        const int32_t n = 30 + rng_below(&rng, 30);
        struct graph graph = random_graph(&rng, n, 2 * (size_t)n, 100);
        struct tree tree = round % 2 ? random_tree(&rng, n + round % 4 / 2 * 20, 3)
                                     : regular_tree(3, (int32_t[]){4, 4, 4}, (double[]){20, 10, 1});
        const struct map_problem problem = {&graph, &tree, .host_level = round % 3 == 0};
        const struct outcome plain = map_for(&treematch, problem, OBJECTIVE_COST, 1);
        const struct outcome relieved = map_for(&treematch, problem, OBJECTIVE_BOTTLENECK, 1);
        assert_true(relieved.busiest <= plain.busiest);
        assert_true(100 * relieved.cost <= 103 * plain.cost);
        assert_true(relieved.cost <= map_for(&packed, problem, OBJECTIVE_COST, 1).cost);
        if (round < 2)
            assert_memory_equal(map_for(&treematch, problem, OBJECTIVE_BOTTLENECK, 3).slot,
                                relieved.slot, sizeof relieved.slot);
        before += plain.busiest;
        after += relieved.busiest;
        graph_free(&graph);
        tree_free(&tree);
    }
    assert_true(10 * after < 9 * before);
}

static void test_refuses_clusters(void **state) {
    (void)state;
    struct graph graph = graph_from_rows(4, (const int64_t[][3]){{0, 1, 1}}, 1);
    struct tree tree = regular_tree(2, (int32_t[]){2, 2}, (double[]){10, 1});
    const struct map_problem problem = {&graph, &tree, .objective = OBJECTIVE_BOTTLENECK,
                                        .cluster = (int32_t[]){0, 0, 1, 1}, .clusters = 2};
    int32_t slot[4];
    struct error err;
    assert_int_equal(map_ranks(&treematch, &problem, slot, &err), -1);
    assert_true(err.usage);
    graph_free(&graph);
    tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_relieves_within_the_budget),
        cmocka_unit_test(test_refuses_clusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

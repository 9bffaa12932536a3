#include <math.h>

#include "core/score/bound.h"
#include "core/score/spread.h"
#include "tests/unit/unit.h"

enum { MOST_RANKS = 12 };

/* Tries every free slot for rank v and for those after it. */
static double cheapest(const struct graph *graph, const struct tree *tree, int32_t *slot, int32_t v,
                       unsigned taken) {
    double best = v < graph->n ? INFINITY : 0;
    for (slot[v] = 0; v < graph->n && slot[v] < tree->leaves; slot[v]++) {
        if (taken >> slot[v] & 1) continue;
        double cost = 0;
        for (size_t e = graph->start[v];
             e < graph->start[v + 1] && (uint32_t)graph->to[e] < (uint32_t)v; e++)
            cost += graph_weight(graph, e) * tree_distance(tree, slot[v], slot[graph->to[e]]);
        best = fmin(best, cost + cheapest(graph, tree, slot, v + 1, taken | 1U << slot[v]));
    }
    return best;
}

/* Tries every group for vertex v and for those after it; `groups` are in use. */
static double least_cut(const struct graph *graph, int32_t room, int32_t *group, int32_t *size,
                        int32_t v, int32_t groups) {
    double best = v < graph->n ? INFINITY : 0;
    for (int32_t g = 0; v < graph->n && g <= groups; g++) {
        if (size[g] == room) continue;
        double cut = 0;
        for (size_t e = graph->start[v];
             e < graph->start[v + 1] && (uint32_t)graph->to[e] < (uint32_t)v; e++)
            if (group[graph->to[e]] != g) cut += graph_weight(graph, e);
        group[v] = g;
        size[g]++;
        best = fmin(best, cut + least_cut(graph, room, group, size, v + 1, groups + (g == groups)));
        size[g]--;
    }
    return best;
}

static double bound_of(const struct graph *graph, const struct tree *tree, int threads) {
    int32_t room[MAX_LEVELS] = {0};
    for (int l = 0; l < tree->depth; l++)
        for (int32_t g = 0; g < tree->level[l].count; g++)
            room[l] = (int32_t)fmax(room[l], tree->level[l].first[g + 1] - tree->level[l].first[g]);
    struct amount bound;
    struct error err;
    assert_int_equal(cost_bound(graph, tree, room, threads, &bound, &err), 0);
    return (double)amount_value(bound);
}

/* Every third graph has fractions over 27 orders of magnitude. */
static struct graph any_graph(struct rng *rng, int32_t n, int round) {
    struct graph graph = random_graph(rng, n, rng_below(rng, 4 * n), round % 2 ? 1000 : 2);
    graph.real = round % 3 == 0;
    for (size_t e = 0; graph.real && e < graph.start[n]; e++)
        graph.weight[e].real = pow(10, (double)graph.weight[e].whole * 0.027 - 9);
    return graph;
}

static void test_no_mapping_costs_less(void **state) {
    (void)state;
    double ratios = 0;
    int counted = 0;
    for (int round = 0; round < 400; round++) {
        struct rng rng = rng_stream(1, round);
        const int32_t n = 2 + rng_below(&rng, 6);
        struct graph graph = any_graph(&rng, n, round);
        struct tree tree = random_tree(&rng, n + rng_below(&rng, 2), 3);
        int32_t slot[MOST_RANKS];
        const double best = cheapest(&graph, &tree, slot, 0, 0), bound = bound_of(&graph, &tree, 1);
        if (bound > best * (1 + 1e-14)) fail_msg("round %d: %g is above %g", round, bound, best);
        if (round < 20) assert_true(bound == bound_of(&graph, &tree, 3));
        ratios += best > 0 ? bound / best : 0;
        counted += best > 0;
        graph_free(&graph);
        tree_free(&tree);
    }
    assert_true(ratios / counted > 0.8);
}

static void test_no_division_cuts_less(void **state) {
    (void)state;
    for (int round = 0; round < 150; round++) {
        struct rng rng = rng_stream(2, round);
        const int32_t n = 6 + rng_below(&rng, 5), room = 2 + rng_below(&rng, n - 2);
        struct graph graph = any_graph(&rng, n, round);
        int32_t group[MOST_RANKS] = {0}, size[MOST_RANKS] = {0};
        double bound = 0;
        assert_true(cut_by_spreading(&graph, room, 100000, &bound));
        const double best = least_cut(&graph, room, group, size, 0, 0);
        if (bound > best) fail_msg("round %d: %g is above %g", round, bound, best);
        graph_free(&graph);
    }
}

/* No rank has more partners than a host has cores, so only spreading sees the 8 cut edges. */
static void test_ring(void **state) {
    (void)state;
    int64_t rows[64][3];
    for (int v = 0; v < 64; v++) {
        rows[v][0] = v;
        rows[v][1] = (v + 1) % 64;
        rows[v][2] = 1000;
    }
    struct graph graph = graph_from_rows(64, (const int64_t(*)[3])rows, 64);
    struct tree tree = regular_tree(2, (int32_t[]){8, 8}, (double[]){10, 0});
    assert_in_range(bound_of(&graph, &tree, 1), 60000, 80000);
    graph_free(&graph);
    tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_mapping_costs_less),
        cmocka_unit_test(test_no_division_cuts_less),
        cmocka_unit_test(test_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

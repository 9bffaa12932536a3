/* The phases of the search engine, each against a recount. */
#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#include "core/cut/balance.h"
#include "core/cut/bisection.h"
#include "core/cut/coarsen.h"
#include "core/cut/evolve.h"
#include "core/cut/flow.h"
#include "core/cut/flow/maxflow.h"
#include "core/cut/gain_table.h"
#include "core/cut/rounding.h"
#include "core/cut/volume.h"

enum { MOST_VERTICES = 200, MOST_PARTS = 12 };

/* A graph, sparse or dense, with a random partition and bounds that some other one meets. */
struct sample {
    struct rng rng;
    struct cut_graph graph;
    struct tree tree;
    struct search search;
    struct bounds bounds;
    int64_t least[MOST_PARTS], most[MOST_PARTS];
    int32_t part[MOST_VERTICES];
};

static struct cut_graph imported(struct graph graph) {
    struct cut_graph out;
    int32_t original[MOST_VERTICES];
    assert_true(cut_graph_import(&graph, false, 2, original, &out));
    graph_free(&graph);
    return out;
}

static void sample_draw(struct sample *s, int seed) {
    *s = (struct sample){.rng = rng_stream(seed, 0)};
    const int32_t parts = 2 + rng_below(&s->rng, MOST_PARTS - 1);
    const int32_t n = parts + rng_below(&s->rng, MOST_VERTICES - parts);
    s->graph = imported(random_graph(&s->rng, n, (size_t)n * (seed % 3 ? seed % 5 : n), 50));
    s->bounds = (struct bounds){parts, s->least, s->most, .search = &s->search};
    for (int32_t v = 0; v < n; v++) {
        s->part[v] = rng_below(&s->rng, parts);
        s->most[rng_below(&s->rng, parts)]++;
    }
    for (int32_t p = 0; p < parts; p++) {
        s->least[p] = s->most[p] - (seed % 4 ? 0 : s->most[p] / 3);
        s->most[p] += seed % 4 ? 0 : 2;
    }
    if (seed % 2) return;
    s->tree = random_tree(&s->rng, parts, 3);
    for (int l = 0; l < s->tree.depth; l++)
        s->tree.level[l].distance /= s->tree.level[s->tree.depth - 1].distance;
    s->bounds.tree = &s->tree;
}

static void sample_free(struct sample *s) {
    cut_graph_free(&s->graph);
    tree_free(&s->tree);
}

static double recount(const struct cut_graph *graph, const struct bounds *bounds,
                      const int32_t *part) {
    double twice = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            twice += graph->weight[e] * bounds_distance(bounds, part[v], part[graph->to[e]]);
    return twice / 2;
}

static void assert_within_bounds(const struct sample *s) {
    int64_t load[MOST_PARTS] = {0};
    for (int32_t v = 0; v < s->graph.n; v++) load[s->part[v]]++;
    for (int32_t p = 0; p < s->bounds.parts; p++) assert_in_range(load[p], s->least[p], s->most[p]);
}

static void test_each_loss_equals_a_recount(void **state) {
    (void)state;
    int dense = 0;
    for (int seed = 0; seed < 60; seed++) {
        struct sample s;
        struct gain_table gains;
        sample_draw(&s, seed);
        assert_true(gains_init(&gains, &s.graph, &s.bounds, s.part));
        dense += gains.dense.n > 0;
        for (int step = 0; step < 30; step++) {
            const int32_t v = rng_below(&s.rng, s.graph.n);
            const double before = recount(&s.graph, &s.bounds, s.part);
            assert_true(fabs(bounds_cost(&s.bounds, &s.graph, s.part) - before) <= 1e-9 * before);
            gains_find(&gains, v, (s.part[v] + 1) % s.bounds.parts);
            const int32_t i = 1 + rng_below(&s.rng, gains.count - 1);
            gains_move(&gains, v, gains.part[i]);
            const double loss = recount(&s.graph, &s.bounds, s.part) - before;
            if (fabs(loss - gains.loss[i]) > 1e-6 * (before + fabs(loss)))
                fail_msg("seed %d", seed);
        }
        gains_free(&gains);
        sample_free(&s);
    }
    assert_in_range(dense, 5, 55);
}

static void test_coarsening_keeps_sizes_and_the_cut(void **state) {
    (void)state;
    int levels = 0;
    for (int seed = 0; seed < 60; seed++) {
        struct sample s;
        struct coarse coarse;
        sample_draw(&s, seed);
        assert_true(coarsen(&s.graph, s.part, NULL, 4, &s.rng, &coarse));
        if (coarse.graph.n > 0) {
            levels++;
            assert_int_equal(cut_graph_size(&coarse.graph), s.graph.n);
            for (int32_t c = 0; c < coarse.graph.n; c++)
                assert_in_range(coarse.graph.size[c], 1, 4);
            assert_true(bounds_cost(&s.bounds, &coarse.graph, coarse.part) ==
                        bounds_cost(&s.bounds, &s.graph, s.part));
        }
        coarse_free(&coarse);
        sample_free(&s);
    }
    assert_true(levels > 20);
}

static int64_t cheapest_bisection(const struct cut_graph *graph, int size) {
    const struct bounds bounds = {.parts = 2};
    double best = INFINITY;
    for (unsigned set = 0; set < 1U << graph->n; set++) {
        if (__builtin_popcount(set) != size) continue;
        int32_t side[MOST_VERTICES] = {0};
        for (int32_t v = 0; v < graph->n; v++) side[v] = !(set >> v & 1);
        best = fmin(best, recount(graph, &bounds, side));
    }
    return (int64_t)best;
}

/* A wrong gain would have the passes keep a wrong state, and miss these. */
static void test_small_bisections_match_brute_force(void **state) {
    (void)state;
    int optimal = 0;
    for (int seed = 0; seed < 100; seed++) {
        struct rng rng = rng_stream(seed, 1);
        struct cut_graph graph = imported(random_graph(&rng, 12, 25, 20));
        const int size = 1 + rng_below(&rng, 11);
        int32_t side[MOST_VERTICES], ones = 0;
        const int64_t sizes[] = {size, 12 - size};
        assert_true(bisection_improve(&graph, &(struct bounds){2, sizes, .most = sizes}, false, 16,
                                      &rng, side));
        for (int32_t v = 0; v < graph.n; v++) ones += side[v];
        assert_int_equal(ones, 12 - size);
        optimal += (int64_t)recount(&graph, &(struct bounds){.parts = 2}, side) ==
                   cheapest_bisection(&graph, size);
        cut_graph_free(&graph);
    }
    assert_in_range(optimal, 97, 100);
}

static void test_balance_and_evolve_keep_any_bounds(void **state) {
    (void)state;
    for (int seed = 0; seed < 120; seed++) {
        struct sample s;
        sample_draw(&s, seed);
        double fault;
        assert_true(balance(&s.graph, &s.bounds, NULL, s.part, &fault));
        assert_true(fault == 0);
        assert_within_bounds(&s);

        const double before = bounds_cost(&s.bounds, &s.graph, s.part);
        int32_t threaded[MOST_VERTICES];
        memcpy(threaded, s.part, sizeof threaded);
        struct cut_request request = {
            60, seed, 1, .start = true, .branching = seed % 3 * 0.4, .flows = seed % 4};
        assert_true(search_cut(&s.graph, &s.bounds, request, s.part, &fault));
        request.threads = 3;
        assert_true(search_cut(&s.graph, &s.bounds, request, threaded, &fault));
        assert_memory_equal(s.part, threaded, sizeof threaded);
        assert_within_bounds(&s);
        assert_true(bounds_cost(&s.bounds, &s.graph, s.part) <= before);
        sample_free(&s);
    }
}

/* The only cheap way to pass a vertex from one end of a path to the other is through the middle. */
static void test_balance_moves_along_a_chain(void **state) {
    (void)state;
    int64_t rows[8][3];
    for (int i = 0; i < 8; i++) memcpy(rows[i], (int64_t[]){i, i + 1, 1}, sizeof rows[i]);
    struct cut_graph graph = imported(graph_from_rows(9, (const int64_t(*)[3])rows, 8));
    const int64_t sizes[] = {3, 3, 3};
    const struct bounds bounds = {3, sizes, sizes, .search = &(struct search){0}};
    int32_t part[] = {0, 0, 0, 0, 1, 1, 1, 2, 2};
    double fault;
    assert_true(balance(&graph, &bounds, NULL, part, &fault));
    assert_memory_equal(part, ((int32_t[]){0, 0, 0, 1, 1, 1, 2, 2, 2}), sizeof part);
    cut_graph_free(&graph);
}

/* Both partitions cut two edges, but one gives a part both of them. */
static void test_equal_cuts_are_told_apart_by_the_busiest_link(void **state) {
    (void)state;
    const int64_t rows[][3] = {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {4, 5, 1}};
    struct cut_graph graph = imported(graph_from_rows(6, rows, COUNT_OF(rows)));
    const int32_t parts[2][6] = {{0, 0, 1, 1, 2, 3}, {0, 1, 1, 2, 3, 3}};
    for (int linked = 0; linked < 2; linked++) {
        const struct bounds bounds = {.parts = 4, .linked = linked};
        double score[2] = {0};
        for (int i = 0; i < 2; i++) assert_true(bounds_score(&bounds, &graph, parts[i], &score[i]));
        assert_true(linked ? score[0] < score[1] : score[0] == score[1]);
    }
    cut_graph_free(&graph);
}

static double recount_volume(const struct cut_graph *graph, const int32_t *part) {
    int volume = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        unsigned others = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            others |= 1U << part[graph->to[e]];
        volume += __builtin_popcount(others & ~(1U << part[v]));
    }
    return volume;
}

static void test_coarsening_keeps_the_volume(void **state) {
    (void)state;
    int levels = 0;
    for (int seed = 0; seed < 60; seed++) {
        struct sample s;
        struct coarse coarse;
        sample_draw(&s, seed);
        s.bounds.volume_weight = 1;
        assert_true(nets_build(s.graph.n, s.graph.n, s.graph.start, s.graph.to, &s.graph.nets));
        assert_true(coarsen(&s.graph, s.part, NULL, 4, &s.rng, &coarse));
        levels += coarse.graph.n > 0;
        double volume;
        assert_true(volume_cost(coarse.graph.n ? &coarse.graph : &s.graph, &s.bounds,
                                coarse.graph.n ? coarse.part : s.part, &volume));
        assert_true(volume == recount_volume(&s.graph, s.part));
        coarse_free(&coarse);
        sample_free(&s);
    }
    assert_true(levels > 20);
}

enum { NODES = 9 };

/* A network of all pairs, some without capacity, and what its nodes are tied to. */
struct flow_sample {
    struct flow_network network;
    int32_t capacity[NODES][NODES];
    int64_t supply[NODES];
    unsigned tied[2];
};

static void flow_sample_draw(struct flow_sample *s, struct rng *rng) {
    *s = (struct flow_sample){.network.count = NODES};
    assert_true(maxflow_reserve(&s->network, NODES, (size_t)NODES * NODES));
    for (int32_t i = 0; i < NODES; i++) {
        s->supply[i] = rng_below(rng, 2) ? 0 : rng_below(rng, 41) - 20;
        s->network.node[i] =
            (struct flow_node){1, s->supply[i], .first = i * NODES, .end = (i + 1) * NODES};
        for (int32_t j = 0; j < i; j++)
            s->capacity[i][j] = s->capacity[j][i] = rng_below(rng, 3) ? 0 : rng_below(rng, 9);
    }
    for (int32_t e = 0; e < NODES * NODES; e++) {
        const int32_t i = e / NODES, j = e % NODES;
        s->network.arc[e] = (struct flow_arc){j, j * NODES + i, s->capacity[i][j]};
    }
    s->network.work = INT64_MAX;
}

/* `set` has a bit for each node on the source's side. */
static int64_t capacity_of_cut(const struct flow_sample *s, unsigned set) {
    if ((set & s->tied[SOURCE_SIDE]) != s->tied[SOURCE_SIDE] || set & s->tied[SINK_SIDE])
        return INT64_MAX;
    int64_t cut = 0;
    for (int i = 0; i < NODES; i++) {
        const bool inside = set >> i & 1;
        if (inside != (s->supply[i] > 0)) cut += llabs(s->supply[i]);
        for (int j = 0; j < NODES && inside; j++) cut += set >> j & 1 ? 0 : s->capacity[i][j];
    }
    return cut;
}

static void test_flows_equal_the_least_cut_as_nodes_are_tied(void **state) {
    (void)state;
    for (int seed = 0; seed < 100; seed++) {
        struct rng rng = rng_stream(seed, 2);
        struct flow_sample s;
        flow_sample_draw(&s, &rng);
        maxflow_begin(&s.network);
        for (int32_t next = 0; next < NODES; next++) {
            assert_true(maxflow_saturate(&s.network, INT64_MAX));
            int64_t least = INT64_MAX;
            for (unsigned set = 0; set < 1U << NODES; set++)
                if (capacity_of_cut(&s, set) < least) least = capacity_of_cut(&s, set);
            unsigned reached[3] = {0};
            for (int i = 0; i < NODES; i++) reached[s.network.node[i].side] |= 1U << i;
            assert_int_equal(s.network.flow, least);
            assert_int_equal(capacity_of_cut(&s, reached[SOURCE_SIDE]), least);
            assert_int_equal(capacity_of_cut(&s, ~reached[SINK_SIDE]), least);
            const enum side side = (enum side)rng_below(&rng, 2);
            maxflow_make_terminal(&s.network, next, side);
            s.tied[side] |= 1U << next;
        }
        maxflow_free(&s.network);
    }
}

/* A path has two light edges. The lighter is out of bounds, and the other six vertices away. */
static void test_a_flow_finds_the_best_border_within_the_bounds(void **state) {
    enum { N = 40 };
    (void)state;
    int64_t rows[N - 1][3];
    int32_t part[N];
    for (int i = 0; i < N - 1; i++)
        memcpy(rows[i], (int64_t[]){i, i + 1, i == 11 ? 1 : i == 25 ? 2 : 9}, sizeof rows[i]);
    for (int i = 0; i < N; i++) part[i] = i >= N / 2;
    struct cut_graph graph = imported(graph_from_rows(N, (const int64_t(*)[3])rows, N - 1));
    const int64_t least[] = {0, 0}, most[] = {27, 27};
    const struct bounds bounds = {2, least, most, .search = &(struct search){0}};
    assert_true(flow_refine(&graph, &bounds, 1, &(struct rng){0}, part));
    for (int i = 0; i < N; i++) assert_int_equal(part[i], i > 25);
    cut_graph_free(&graph);
}

/* Bounds that some partition meets with 2% to spare, for sizes up to 40, and a few fixed vertices.
 */
static void test_balance_packs_unequal_sizes(void **state) {
    (void)state;
    for (int seed = 0; seed < 60; seed++) {
        struct sample s;
        sample_draw(&s, seed);
        s.graph.fixed = must_allocate(s.graph.n, sizeof *s.graph.fixed);
        memset(s.least, 0, sizeof s.least);
        memset(s.most, 0, sizeof s.most);
        for (int32_t v = 0; v < s.graph.n; v++) {
            const int32_t planted = v % s.bounds.parts;
            s.graph.size[v] = 1 + rng_below(&s.rng, 40);
            s.most[planted] += s.graph.size[v];
            s.graph.fixed[v] = v % 7 ? FREE : planted;
            if (v % 7 == 0) s.part[v] = planted;
        }
        for (int32_t p = 0; p < s.bounds.parts; p++) s.most[p] += s.most[p] / 50;
        double fault;
        assert_true(balance(&s.graph, &s.bounds, NULL, s.part, &fault));
        int64_t load[MOST_PARTS] = {0};
        for (int32_t v = 0; v < s.graph.n; v++) {
            load[s.part[v]] += s.graph.size[v];
            assert_true(s.graph.fixed[v] == FREE || s.graph.fixed[v] == s.part[v]);
        }
        bool holds = true;
        for (int32_t p = 0; p < s.bounds.parts; p++) holds &= load[p] <= s.most[p];
        assert_true(holds == (fault == 0));
        assert_true(holds || s.graph.n < 4 * s.bounds.parts);
        sample_free(&s);
    }
}

static void test_rounding_keeps_order_and_the_ratios_of_light_edges(void **state) {
    enum { N = 50 };
    (void)state;
    static const double lightest[] = {1, 1e-300}, heaviest[] = {1e3, 1e12, 1e300};
    for (size_t i = 0; i < COUNT_OF(lightest) * COUNT_OF(heaviest); i++) {
        const double light = lightest[i / COUNT_OF(heaviest)];
        size_t start[] = {0, N};
        union weight weight[N];
        for (int e = 0; e < N; e++) weight[e].real = light * (1 + e);
        weight[N - 1].real = heaviest[i % COUNT_OF(heaviest)];
        struct rounding rounding;
        rounding_choose(&(struct graph){1, start, .weight = weight, .real = true}, &rounding);
        int64_t twice = 0;
        for (int e = 0; e < N; e++) {
            const int32_t own = rounded(&rounding, weight[e].real);
            twice += own;
            if (e > 0) assert_true(own > rounded(&rounding, weight[e - 1].real));
        }
        assert_in_range(twice, 1, 2 * (int64_t)WEIGHT_TOTAL + N);
        const double ratio =
            (double)rounded(&rounding, 30 * light) / rounded(&rounding, 10 * light);
        assert_true(fabs(ratio - 3) < 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_loss_equals_a_recount),
        cmocka_unit_test(test_coarsening_keeps_sizes_and_the_cut),
        cmocka_unit_test(test_small_bisections_match_brute_force),
        cmocka_unit_test(test_balance_and_evolve_keep_any_bounds),
        cmocka_unit_test(test_coarsening_keeps_the_volume),
        cmocka_unit_test(test_flows_equal_the_least_cut_as_nodes_are_tied),
        cmocka_unit_test(test_a_flow_finds_the_best_border_within_the_bounds),
        cmocka_unit_test(test_balance_packs_unequal_sizes),
        cmocka_unit_test(test_rounding_keeps_order_and_the_ratios_of_light_edges),
        cmocka_unit_test(test_balance_moves_along_a_chain),
        cmocka_unit_test(test_equal_cuts_are_told_apart_by_the_busiest_link),
    };
    return cmocka_run_group_tests_name("cut", tests, NULL, NULL);
}

#include <stdio.h>
#include <string.h>

#include "core/map/map.h"
#include "core/map/node.h"
#include "core/map/strategies.h"
#include "tests/unit/unit.h"

enum { MOST = 2048 };
static const struct strategy treematch = {.name = "treematch", .run = map_treematch};

struct job {
    int32_t n, clusters, cluster[MOST], size[MOST], slot[MOST];
    char warning[200];
};

static void add_cluster(struct job *job, int32_t size) {
    for (int32_t i = 0; i < size; i++) job->cluster[job->n++] = job->clusters;
    job->size[job->clusters++] = size;
}

static void keep_warning(void *context, const char *text) {
    struct job *job = context;
    if (!job->warning[0]) snprintf(job->warning, sizeof job->warning, "%s", text);
}

static void map_job(struct job *job, const struct graph *graph, const struct tree *tree) {
    const struct notes notes = {keep_warning, job};
    const struct map_problem problem = {.graph = graph,
                                        .tree = tree,
                                        .host_level = tree->depth > 0 ? 0 : -1,
                                        .search.threads = 2,
                                        .cluster = job->cluster,
                                        .clusters = job->clusters,
                                        .notes = &notes};
    struct error err;
    assert_int_equal(map_ranks(&treematch, &problem, job->slot, &err), 0);
    assert_valid_mapping(tree, job->slot, job->n);
}

static void map_with_random_traffic(struct job *job, const struct tree *tree, struct rng *rng) {
    rng_shuffle(rng, job->cluster, job->n);
    struct graph graph = random_graph(rng, job->n, 2 * (size_t)job->n, 50);
    map_job(job, &graph, tree);
    graph_free(&graph);
}

/* The ranks of a cluster outside the node of a level that holds most of them. */
static int32_t outside(const struct job *job, const struct tree *tree, int32_t c, int level) {
    int32_t held[MOST] = {0}, most = 0;
    for (int32_t v = 0; v < job->n; v++) {
        const int32_t g = node_at(tree, level, job->slot[v]).group;
        if (job->cluster[v] == c && ++held[g] > most) most = held[g];
    }
    return job->size[c] - most;
}

static int32_t all_outside(const struct job *job, const struct tree *tree, int level) {
    int32_t sum = 0;
    for (int32_t c = 0; c < job->clusters; c++) sum += outside(job, tree, c, level);
    return sum;
}

static void test_together_outranks_cost(void **state) {
    (void)state;
    const int64_t rows[][3] = {{0, 2, 9}, {1, 3, 9}, {2, 3, 1}, {0, 1, 1}};
    struct graph graph = graph_from_rows(4, rows, COUNT_OF(rows));
    struct tree tree = regular_tree(2, (int32_t[]){2, 2}, (double[]){10, 1});
    struct job along = {4, 2, .cluster = {0, 1, 0, 1}}, against = {4, 2, .cluster = {0, 1, 1, 0}};
    map_job(&along, &graph, &tree);
    map_job(&against, &graph, &tree);
    assert_string_equal(amount_text(tree_cost(&tree, &graph, along.slot)).text, "38");
    assert_string_equal(amount_text(tree_cost(&tree, &graph, against.slot)).text, "200");
    assert_string_equal(against.warning, "");
    graph_free(&graph);
    tree_free(&tree);
}

static void test_clusters_that_talk_share_a_host(void **state) {
    (void)state;
    struct job job = {0};
    int64_t rows[8][3];
    for (int32_t c = 0; c < 16; c++) add_cluster(&job, 3);
    for (int64_t c = 0; c < 8; c++)
        memcpy(rows[c], (int64_t[]){3 * c, 3 * c + 24, 5}, sizeof *rows);
    struct graph graph = graph_from_rows(job.n, (const int64_t(*)[3])rows, COUNT_OF(rows));
    struct tree tree = regular_tree(3, (int32_t[]){8, 2, 4}, (double[]){100, 10, 1});
    map_job(&job, &graph, &tree);
    assert_int_equal(all_outside(&job, &tree, 1), 0);
    assert_string_equal(amount_text(tree_cost(&tree, &graph, job.slot)).text, "400");
    graph_free(&graph);
    tree_free(&tree);
}

static int32_t least_spill(const struct job *job, int32_t c, int32_t *left, int32_t hosts) {
    int32_t least = c < job->clusters ? job->n : 0;
    for (int32_t h = 0; h < hosts && c < job->clusters; h++) {
        const int32_t taken = left[h] < job->size[c] ? left[h] : job->size[c];
        left[h] -= taken;
        const int32_t spill = job->size[c] - taken + least_spill(job, c + 1, left, hosts);
        left[h] += taken;
        if (spill < least) least = spill;
    }
    return least;
}

static void test_spills_as_few_as_brute_force(void **state) {
    (void)state;
    struct rng rng = {1};
    for (int round = 0; round < 200; round++) {
        const int32_t hosts = 2 + round % 2, cores = 8 + rng_below(&rng, 8);
        struct tree tree = regular_tree(2, (int32_t[]){hosts, cores}, (double[]){10, 1});
        struct job job = {0};
        while (job.n < tree.leaves - round % 3 && job.clusters < 9) {
            const int32_t size = 2 + rng_below(&rng, round % 7 ? cores - 3 : cores + 3);
            add_cluster(&job, size < tree.leaves - job.n ? size : tree.leaves - job.n);
        }
        map_with_random_traffic(&job, &tree, &rng);
        const int32_t least = least_spill(&job, 0, (int32_t[]){cores, cores, cores}, hosts);
        assert_int_equal(all_outside(&job, &tree, 0), least);
        assert_int_equal(strstr(job.warning, "spill") != NULL, least > 0);
        tree_free(&tree);
    }
}

static void test_finds_a_tight_packing_of_many(void **state) {
    (void)state;
    struct rng rng = {2};
    struct tree tree = regular_tree(2, (int32_t[]){16, 128}, (double[]){10, 1});
    struct job job = {0};
    for (int i = 0; i < 32; i++) add_cluster(&job, 32 + i % 4);
    for (int i = 0; i < 32; i++) add_cluster(&job, 32 - i % 4);
    map_with_random_traffic(&job, &tree, &rng);
    assert_int_equal(all_outside(&job, &tree, 0), 0);
    tree_free(&tree);
}

/* Hosts have three caches of 8 cores. */
static void test_each_level_takes_its_clusters(void **state) {
    static const struct {
        int32_t size[12];
        int32_t outside_caches; /* of the clusters that a cache could hold */
    } cases[] = {
        {{10, 7, 7, 9, 9, 6, 24}, 0},
        {{6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6}, 12},
    };
    (void)state;
    struct rng rng = {3};
    struct tree tree = regular_tree(3, (int32_t[]){3, 3, 8}, (double[]){100, 10, 1});
    for (size_t i = 0; i < 10 * COUNT_OF(cases); i++) {
        struct job job = {0};
        while (job.n < tree.leaves)
            add_cluster(&job, cases[i % COUNT_OF(cases)].size[job.clusters]);
        map_with_random_traffic(&job, &tree, &rng);
        int32_t spilled = 0;
        for (int32_t c = 0; c < job.clusters; c++)
            if (job.size[c] <= 8) spilled += outside(&job, &tree, c, 1);
        assert_int_equal(spilled, cases[i % COUNT_OF(cases)].outside_caches);
        assert_int_equal(all_outside(&job, &tree, 0), 0);
    }
    tree_free(&tree);
}

static void test_any_clusters_on_any_tree(void **state) {
    (void)state;
    struct rng rng = {4};
    for (int round = 0; round < 100; round++) {
        struct job job = {0};
        add_cluster(&job, 1 + round % 7);
        for (int i = 0; i < round % 20; i++) add_cluster(&job, rng_below(&rng, 2 + round % 13));
        struct tree tree =
            random_tree(&rng, job.n + round % 3 * rng_below(&rng, 30), 1 + round % 4);
        map_with_random_traffic(&job, &tree, &rng);
        if (tree.depth > 0 && !job.warning[0]) assert_int_equal(all_outside(&job, &tree, 0), 0);
        tree_free(&tree);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_together_outranks_cost),
        cmocka_unit_test(test_clusters_that_talk_share_a_host),
        cmocka_unit_test(test_spills_as_few_as_brute_force),
        cmocka_unit_test(test_finds_a_tight_packing_of_many),
        cmocka_unit_test(test_each_level_takes_its_clusters),
        cmocka_unit_test(test_any_clusters_on_any_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/unit.h"

void *must_allocate(size_t count, size_t size) {
    void *items = array_new(count, size);
    if (!items) abort();
    return items;
}

struct graph graph_from_rows(int32_t n, const int64_t (*rows)[3], size_t count) {
    struct entries entries = {.rows = n, .columns = n};
    struct graph graph = {0};
    struct error err;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(entries_add(&entries, (int32_t)rows[i][0], (int32_t)rows[i][1],
                                     (union weight){rows[i][2]}, false, &err),
                         0);
    assert_int_equal(graph_build(&entries, &graph, &err), 0);
    entries_free(&entries);
    return graph;
}

struct graph random_graph(struct rng *rng, int32_t n, size_t edges, int32_t heaviest) {
    int64_t(*rows)[3] = must_allocate(edges, sizeof *rows);
    for (size_t i = 0; i < edges; i++) {
        rows[i][0] = rng_below(rng, n);
        rows[i][1] = rng_below(rng, n);
        rows[i][2] = 1 + rng_below(rng, heaviest);
    }
    const struct graph graph = graph_from_rows(n, (const int64_t(*)[3])rows, edges);
    free(rows);
    return graph;
}

struct tree regular_tree(int depth, const int32_t *arity, const double *distance) {
    struct tree tree = {.leaves = 1};
    struct error err;
    for (int l = 0; l < depth; l++) tree.leaves *= arity[l];
    int32_t *key = must_allocate(tree.leaves, sizeof *key), groups = 1;
    for (int l = 0; l < depth; l++) {
        groups *= arity[l];
        for (int32_t s = 0; s < tree.leaves; s++)
            key[s] = (int32_t)((int64_t)s * groups / tree.leaves);
        assert_int_equal(tree_add_level(&tree, "level", distance[l], key, &err), 0);
    }
    free(key);
    return tree;
}

struct tree random_tree(struct rng *rng, int32_t slots, int depth) {
    struct tree tree = {.leaves = slots};
    struct error err;
    int32_t *key = must_allocate(slots, sizeof *key), size = slots;
    double distance = 1000;
    for (int l = 0; l < depth; l++) {
        size = 2 + size / (3 + rng_below(rng, 4));
        for (int32_t s = 1; s < slots; s++) key[s] = key[s - 1] + (rng_below(rng, size) == 0);
        const int32_t *parted = l + 1 < depth ? key : NULL;
        assert_int_equal(tree_add_level(&tree, "level", distance, parted, &err), 0);
        distance = 1 + rng_below(rng, (int32_t)distance);
    }
    free(key);
    return tree;
}

void assert_valid_mapping(const struct tree *tree, const int32_t *slot, int32_t n) {
    bool *taken = must_allocate(tree->leaves, sizeof *taken);
    for (int32_t v = 0; v < n; v++) {
        assert_in_range(slot[v], 0, tree->leaves - 1);
        assert_false(taken[slot[v]]);
        taken[slot[v]] = true;
    }
    free(taken);
}

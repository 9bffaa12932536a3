#include <string.h>

#include "core/map/grid/grid.h"
#include "core/map/strategies.h"
#include "tests/unit/unit.h"

enum { AXES = 5, PATH = 0, RING, CLIQUE };

struct stencil {
    const char *name;
    int32_t side[AXES]; /* ends at the first 0 */
    int kind[AXES];
    int32_t weight[AXES]; /* of a face; 0 stands for 1000 */
    int diagonal;         /* each further axis crossed divides a weight by this; 0: faces only */
    double noise;
    bool hub, allreduce;
};

static int32_t cells_of(const struct stencil *s) {
    int32_t cells = 1;
    for (int a = 0; a < AXES && s->side[a]; a++) cells *= s->side[a];
    return cells;
}

static double weight_between(const struct stencil *s, int32_t u, int32_t v) {
    double weight = 0;
    for (int a = 0; a < AXES && s->side[a]; u /= s->side[a], v /= s->side[a], a++) {
        const int32_t steps = abs(u % s->side[a] - v % s->side[a]);
        if (steps == 0) continue;
        if (steps > 1 && s->kind[a] != CLIQUE && !(s->kind[a] == RING && steps == s->side[a] - 1))
            return 0;
        if (weight > 0 && !s->diagonal) return 0;
        weight = weight > 0 ? weight / s->diagonal : s->weight[a] ? s->weight[a] : 1000;
    }
    return weight;
}

/* Shuffled: cell i becomes rank[i]. */
static struct graph stencil_graph(const struct stencil *s, struct rng *rng, int32_t *rank) {
    const int32_t n = cells_of(s);
    for (int32_t v = 0; v < n; v++) rank[v] = v;
    rng_shuffle(rng, rank, n);
    int64_t(*rows)[3] = must_allocate((size_t)n * n / 2, sizeof *rows);
    size_t count = 0;
    for (int32_t u = 0; u < n; u++)
        for (int32_t v = 0; v < u; v++) {
            const int32_t differ = rank[u] ^ rank[v];
            double weight = weight_between(s, u, v) * (1 + s->noise * (2 * rng_unit(rng) - 1));
            weight += s->hub && (rank[u] == 0 || rank[v] == 0);
            weight += s->allreduce && (differ & (differ - 1)) == 0 ? 3 : 0;
            rows[count][0] = rank[u];
            rows[count][1] = rank[v];
            rows[count][2] = (int64_t)weight;
            count += weight >= 1;
        }
    const struct graph graph = graph_from_rows(n, (const int64_t(*)[3])rows, count);
    free(rows);
    return graph;
}

static const struct stencil stencils[] = {
    {"a path", .side = {17}},
    {"a ring", .side = {12}, .kind = {RING}, .hub = true},
    {"a cylinder", .side = {7, 9}, .kind = {RING, PATH}, .noise = 0.9},
    {"short rings", .side = {2, 3, 4, 5}, .kind = {RING, RING, RING, RING}},
    {"short paths", .side = {2, 3, 4, 5}, .allreduce = true},
    {"a hypercube", .side = {2, 2, 2, 2, 2}, .weight = {10, 900, 50, 50, 300}},
    {"light corners", .side = {5, 6, 7}, .diagonal = 8, .noise = 0.3, .hub = true},
    {"heavy corners", .side = {5, 6, 4}, .diagonal = 1, .noise = 0.2, .hub = true},
    {"corners on short rings", .side = {2, 3, 4, 5}, .kind = {PATH, RING, RING}, .diagonal = 1},
    {"pencils", .side = {6, 9}, .kind = {CLIQUE, CLIQUE}, .allreduce = true},
    {"training", .side = {4, 5, 6}, .kind = {CLIQUE, PATH, RING}, .weight = {400, 25, 60}},
};

/* Whatever the order of the axes, the cells that are one step apart must share a face. */
static void assert_steps_are_faces(const struct stencil *s, const struct grid *grid,
                                   const int32_t *rank) {
    struct stencil faces = *s;
    faces.diagonal = 0;
    int32_t *cell_of = must_allocate(grid->cells, sizeof *cell_of);
    for (int32_t cell = 0; cell < grid->cells; cell++) cell_of[rank[cell]] = cell;
    for (int a = 0; a < grid->axes; a++)
        for (int32_t cell = 0; cell < grid->cells; cell++) {
            if (axis_position(&grid->axis[a], cell) == 0) continue;
            const int32_t u = grid->rank[cell], v = grid->rank[cell - grid->axis[a].stride];
            if (weight_between(&faces, cell_of[u], cell_of[v]) == 0) fail_msg("case: %s", s->name);
        }
    free(cell_of);
}

static void test_recovers_shuffled_grids(void **state) {
    (void)state;
    struct rng rng = {1};
    for (size_t i = 0; i < 10 * COUNT_OF(stencils); i++) {
        const struct stencil *s = &stencils[i % COUNT_OF(stencils)];
        int32_t *rank = must_allocate(cells_of(s), sizeof *rank);
        struct graph graph = stencil_graph(s, &rng, rank);
        struct grid grid;
        struct error err;
        if (grid_recover(&graph, &grid, &err) != 1) fail_msg("case: %s", s->name);
        assert_valid_mapping(&(struct tree){.leaves = graph.n}, grid.rank, graph.n);
        const bool has_twins = s->diagonal == 1 && s->side[0] == 2; /* which no graph tells apart */
        if (!has_twins) assert_steps_are_faces(s, &grid, rank);
        grid_free(&grid);
        graph_free(&graph);
        free(rank);
    }
}

static int64_t grid_cost(const struct stencil *s, const struct tree *tree, struct rng *rng) {
    int32_t *slot = must_allocate(cells_of(s), sizeof *slot);
    struct graph graph = stencil_graph(s, rng, slot);
    const struct map_problem problem = {&graph, tree, 0, .search.effort = EFFORT_DEFAULT};
    struct error err;
    assert_int_equal(map_grid(&problem, slot, &err), 0);
    assert_valid_mapping(tree, slot, graph.n);
    const int64_t cost = (int64_t)amount_value(tree_cost(tree, &graph, slot));
    graph_free(&graph);
    free(slot);
    return cost;
}

/* Hosts cost 10 and cores 1, so a cost is all traffic plus nine times the cut. */
static void test_finds_known_tilings(void **state) {
    static const struct {
        struct stencil stencil;
        int32_t arity[2];
        int64_t traffic, cut;
    } cases[] = {
        {{"cubes", .side = {6, 6, 6}, .weight = {1, 1, 1}}, {8, 27}, 540, 108},
        {{"spare cores, shared", .side = {6, 6, 6}, .weight = {1, 1, 1}}, {9, 30}, 540, 108},
        {{"heavy rows stay whole", .side = {8, 8}, .weight = {9, 1}}, {4, 16}, 560, 24},
        {{"a ring is not cut", .side = {6, 8}, .kind = {RING}, .weight = {1, 1}}, {4, 12}, 90, 18},
        {{"halves", .side = {5, 6}, .weight = {1, 1}}, {2, 15}, 49, 5},
        {{"unlike boxes", .side = {5, 6}, .weight = {1, 1}}, {5, 6}, 49, 14},
        {{"rows and a half", .side = {6, 6}, .kind = {CLIQUE, CLIQUE}, .weight = {2, 1}},
         {4, 9},
         270,
         114},
    };
    (void)state;
    struct rng rng = {2};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tree tree = regular_tree(2, cases[i].arity, (double[]){10, 1});
        const int64_t cost = grid_cost(&cases[i].stencil, &tree, &rng);
        if (cost != cases[i].traffic + 9 * cases[i].cut)
            fail_msg("case: %s costs %ld", cases[i].stencil.name, (long)cost);
        tree_free(&tree);
    }
}

static void test_beats_the_natural_order_on_uneven_trees(void **state) {
    (void)state;
    struct rng rng = {3};
    double ours = 0, natural = 0;
    for (size_t i = 0; i < 10 * COUNT_OF(stencils); i++) {
        const struct stencil *s = &stencils[i % COUNT_OF(stencils)];
        const int32_t n = cells_of(s);
        struct tree tree = random_tree(&rng, n + (i % 2 ? rng_below(&rng, n) : 0), 1 + (int)i % 4);
        ours += (double)grid_cost(s, &tree, &rng);
        for (int32_t u = 0; u < n; u++)
            for (int32_t v = 0; v < u; v++)
                natural += weight_between(s, u, v) * tree_distance(&tree, u, v);
        tree_free(&tree);
    }
    assert_true(ours < natural);
}

static void test_other_graphs_are_no_grids(void **state) {
    (void)state;
    struct rng rng = {4};
    struct tree tree = regular_tree(2, (int32_t[]){8, 8}, (double[]){10, 1});
    for (size_t edges = 0; edges < 30000; edges += 1 + edges / 2) {
        struct graph graph = random_graph(&rng, 64, edges, edges % 2 ? 1 : 100);
        const struct map_problem problem = {.graph = &graph, .tree = &tree};
        int32_t slot[64];
        struct error err;
        assert_int_equal(map_grid_try(&problem, slot, &err), 0);
        assert_int_equal(map_grid(&problem, slot, &err), -1);
        assert_non_null(strstr(err.message, "grid"));
        graph_free(&graph);
    }
    tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_recovers_shuffled_grids),
        cmocka_unit_test(test_finds_known_tilings),
        cmocka_unit_test(test_beats_the_natural_order_on_uneven_trees),
        cmocka_unit_test(test_other_graphs_are_no_grids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

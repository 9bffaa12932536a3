/* The default: the optimum where it can be had, else multisection from the best starts known.
 * Annealing is good at irregular traffic, but seldom hits a perfect structure. The starts are
 * cheap, and each is perfect for some kind of job. */
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/map/communities.h"
#include "core/map/fill.h"
#include "core/map/multisection.h"
#include "core/map/strategies.h"

/* On larger graphs the dearer starts would take much of the time, and find little that is
 * not a grid. On tiny ones a whole search takes a millisecond, and luck decides more. */
enum { SMALL_RANKS = 8192, SMALL_PAIRS = 200000, FEW_PAIRS = 3000, TINY_PAIRS = 500 };

/* Returns 1 with a mapping, 0 if it does not apply, or -1. With `nodes`, it keeps to the slots of
 * fill_spread(). */
typedef int start_maker(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                        struct error *err);

static int in_order(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                    struct error *err) {
    (void)err;
    if (nodes)
        fill_spread(problem->tree, problem->graph->n, nodes, slot);
    else
        map_default_order(problem, slot);
    return 1;
}

static int tiled(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                 struct error *err) {
    (void)nodes; /* it tries the spreads itself */
    return map_grid_try(problem, slot, err);
}

static int by_communities(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                          struct error *err) {
    (void)nodes;
    return map_communities(problem, WHOLE_COMMUNITIES, slot, err);
}

static int by_fragments(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                        struct error *err) {
    (void)nodes;
    return map_communities(problem, FRAGMENTS, slot, err);
}

/* A grid that fills the machine is tiled as well as its fragments could be packed, and sooner. */
static int tiled_or_by_fragments(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                                 struct error *err) {
    const int rc = tiled(problem, nodes, slot, err);
    return rc ? rc : by_fragments(problem, nodes, slot, err);
}

/* Runs a strategy on the slots of fill_spread(), or without `nodes` on all. */
static int run_spread(int (*run)(const struct map_problem *, int32_t *, struct error *),
                      const struct map_problem *problem, int32_t nodes, int32_t *slot,
                      struct error *err) {
    const int32_t n = problem->graph->n;
    if (!nodes) return run(problem, slot, err) < 0 ? -1 : 1;
    int32_t *used = array_new(n, sizeof *used);
    if (!used) return error_memory(err);
    fill_spread(problem->tree, n, nodes, used);
    struct tree tree = {0};
    const struct map_problem spread = map_subproblem(problem, problem->graph, &tree);
    int rc = tree_select(problem->tree, used, n, &tree, err);
    if (rc == 0) rc = run(&spread, slot, err);
    for (int32_t v = 0; v < n && rc == 0; v++) slot[v] = used[slot[v]];
    tree_free(&tree);
    free(used);
    return rc < 0 ? -1 : 1;
}

static int grouped(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                   struct error *err) {
    return run_spread(map_treematch_quickly, problem, nodes, slot, err);
}

/* Given the choice, annealing fills some hosts to the brim early on, and cannot undo that. Equal
 * shares force other shapes on it. On a tiny graph this is also a second, independent try. */
static int sectioned(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                     struct error *err) {
    struct map_problem first = *problem;
    first.search.threads = 1;
    if (graph_pairs(problem->graph) > TINY_PAIRS) first.search.effort = EFFORT_FAST;
    return run_spread(map_multisection, &first, nodes, slot, err);
}

static int earlier(const struct map_problem *problem, int32_t nodes, int32_t *slot,
                   struct error *err) {
    (void)nodes;
    (void)err;
    memcpy(slot, problem->best, problem->graph->n * sizeof *slot);
    return 1;
}

enum { MOST_STARTS = 7 + 2 * MOST_SPREADS };

struct starts {
    struct map_problem problem;
    int count;
    struct {
        start_maker *make;
        int32_t nodes;
    } recipe[MOST_STARTS];
    struct start start[MOST_STARTS];
    struct descent descent;
};

static void add_start(struct starts *starts, start_maker *make, int32_t nodes) {
    starts->recipe[starts->count].make = make;
    starts->recipe[starts->count++].nodes = nodes;
}

static void list_starts(struct starts *starts) {
    const struct map_problem *problem = &starts->problem;
    if (problem->best && problem->search.effort == EFFORT_STRONG) {
        add_start(starts, earlier, 0);
        add_start(starts, by_communities, 0); /* the only ones that the seed changes */
        if (problem->graph->n <= SMALL_RANKS) add_start(starts, by_fragments, 0);
        return;
    }
    const size_t pairs = graph_pairs(problem->graph);
    const bool thorough = problem->search.effort != EFFORT_FAST && pairs <= SMALL_PAIRS &&
                          problem->graph->n <= SMALL_RANKS;
    int32_t nodes[MOST_SPREADS];
    const int spreads = fill_spreads(problem->tree, problem->graph->n, nodes);
    add_start(starts, in_order, 0);
    if (thorough && pairs <= TINY_PAIRS) add_start(starts, sectioned, 0);
    if (thorough && pairs <= FEW_PAIRS && spreads > 0)
        add_start(starts, sectioned, nodes[spreads - 1]);
    if (thorough) add_start(starts, grouped, 0);
    const bool full = problem->graph->n == problem->tree->leaves;
    add_start(starts, thorough && full ? tiled_or_by_fragments : tiled, 0);
    add_start(starts, by_communities, 0);
    if (thorough && !full) add_start(starts, by_fragments, 0);
    for (int i = 0; i < spreads; i++) {
        add_start(starts, in_order, nodes[i]);
        if (thorough) add_start(starts, grouped, nodes[i]);
    }
}

static bool make_start(struct starts *starts, size_t index) {
    struct map_problem silent = starts->problem;
    silent.search.progress = NULL;
    silent.settled = NULL;
    const struct map_problem *problem = &silent;
    if (index > 0 && search_expired(&problem->search)) return true;
    struct error err;
    int32_t *slot = array_new(problem->graph->n, sizeof *slot);
    const int made =
        slot ? starts->recipe[index].make(problem, starts->recipe[index].nodes, slot, &err) : -1;
    if (made == 1) {
        starts->start[index].slot = slot;
        start_measure(problem, &starts->start[index]);
    } else {
        free(slot);
    }
    return made >= 0;
}

/* The graph is made ready for multisection beside the starts. */
static bool prepare(void *context, size_t index, int worker) {
    (void)worker;
    struct starts *starts = context;
    return index == 0 ? descent_open(&starts->descent, &starts->problem)
                      : make_start(starts, index - 1);
}

int map_auto(const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (problem->graph->n <= EXACT_RANKS) return map_exact(problem, slot, err);
    struct starts starts = {.problem = *problem};
    list_starts(&starts);
    const bool ok =
        parallel_for(problem->search.threads, 1 + (size_t)starts.count, prepare, &starts) &&
        multisection_from(&starts.descent, starts.start, starts.count, slot);
    for (int i = 0; i < starts.count; i++) free(starts.start[i].slot);
    descent_close(&starts.descent);
    return ok ? 0 : error_memory(err);
}

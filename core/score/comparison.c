#include "core/score/comparison.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/map/strategies.h"
#include "core/score/bound.h"

double amount_share(struct amount part, struct amount whole) {
    return amount_value(whole) > 0 ? (double)(amount_value(part) / amount_value(whole)) : 0;
}

/* Raises each level's room to the most of these cores that lie in one of its groups. */
static int widen_room(const struct tree *tree, const int32_t *cores, int32_t count, int32_t *room,
                      struct error *err) {
    for (int l = 0; l < tree->depth; l++) {
        int32_t *held = array_new(tree->level[l].count, sizeof *held);
        if (!held) return error_memory(err);
        for (int32_t i = 0; i < count; i++)
            if (++held[tree->level[l].group[cores[i]]] > room[l]) room[l]++;
        free(held);
    }
    return 0;
}

/* The slots of ranks with needs show one packing of many, so every core counts. */
static void room_of_cores(const struct plan *plan, int32_t *room) {
    const struct tree *tree = &plan->machine->tree;
    const bool one_each = !plan->shared && !plan->constraints.per_thread;
    for (int l = 0; l < tree->depth; l++)
        for (int32_t g = 0; g < tree->level[l].count; g++) {
            const int32_t *first = &tree->level[l].first[g];
            const int32_t most = one_each ? first[1] - first[0] : plan->ranks;
            if (most > room[l]) room[l] = most;
        }
}

static int room_of_bindings(const struct plan *plan, int32_t *room, struct error *err) {
    if (plan->tailored) room_of_cores(plan, room);
    int32_t *cores = array_new(plan->tree.leaves, sizeof *cores);
    if (!cores) return error_memory(err);
    for (int32_t s = 0; s < plan->tree.leaves; s++) cores[s] = plan->bindings[s].core;
    const int rc = widen_room(&plan->machine->tree, cores, plan->tree.leaves, room, err);
    free(cores);
    return rc;
}

static bool is_uniform(const struct graph *graph) {
    if (graph->start[graph->n] != (size_t)graph->n * (graph->n - 1)) return false;
    double least = INFINITY, most = 0;
    for (size_t e = 0; e < graph->start[graph->n]; e++) {
        least = fmin(least, graph_weight(graph, e));
        most = fmax(most, graph_weight(graph, e));
    }
    return least >= (1 - NEGLIGIBLE) * most;
}

static bool clearly_less(struct amount a, struct amount b) {
    return clearly_below(amount_value(a), amount_value(b));
}

static bool is_faster(const struct machine *machine, const struct score *a, const struct score *b) {
    return machine_goes_by_time(machine) &&
           clearly_below(a->prediction.seconds, b->prediction.seconds);
}

static bool is_better(const struct machine *machine, const struct score *a, const struct score *b) {
    if (is_faster(machine, a, b)) return true;
    return !is_faster(machine, b, a) && amount_compare(a->cost, b->cost) < 0;
}

static enum verdict verdict_of(const struct comparison *comparison) {
    const struct score *best = &comparison->scores[comparison->best];
    const struct score *usual = comparison_default(comparison);
    if (graph_pairs(comparison->graph) == 0) return VERDICT_NO_TRAFFIC;
    if (is_faster(comparison->machine, best, usual)) return VERDICT_FASTER;
    if (is_faster(comparison->machine, usual, best)) return VERDICT_SLOWER;
    if (clearly_less(best->cost, usual->cost)) return VERDICT_GAIN;
    if (clearly_less(best->cost, comparison_cyclic(comparison)->cost))
        return VERDICT_GAIN_OVER_CYCLIC;
    if (clearly_less(score_busiest(best), score_busiest(usual))) return VERDICT_LESS_BUSY;
    if (clearly_less(usual->cost, best->cost)) return VERDICT_WORSE;
    /* Elsewhere than on a tree, the choice of hosts and the routes still matter. */
    if (comparison->machine->wiring.shape.kind != WIRING_TREE) return VERDICT_NO_GAIN;
    if (is_uniform(comparison->graph)) return VERDICT_UNIFORM;
    return clearly_less(comparison->bound, usual->cost) ? VERDICT_NO_GAIN : VERDICT_NEAR_BOUND;
}

/* A recording knows its bytes, but its weights may be the numbers of messages. */
static bool weighs_bytes(const struct comparison *comparison) {
    const struct graph *graph = comparison->graph;
    if (!graph->messages || !graph->sent) return machine_has_bandwidth(comparison->machine);
    long double bytes = 0;
    for (size_t e = 0; e < graph->start[graph->n]; e++) bytes += graph->sent[e];
    return !clearly_below(amount_value(comparison->total), bytes);
}

static int judge(struct comparison *comparison, const struct plan *plan, int threads,
                 struct error *err) {
    const struct graph *graph = comparison->graph;
    const struct tree *tree = &comparison->machine->tree;
    int32_t room[MAX_LEVELS] = {0};
    if (room_of_bindings(plan, room, err) < 0) return -1;
    for (int i = 0; i < comparison->given + BASELINES; i++) {
        struct score *score = &comparison->scores[i];
        if (score_measure(score, graph, comparison->machine, err) < 0 ||
            widen_room(tree, score->core, graph->n, room, err) < 0)
            return -1;
        if (i < comparison->given &&
            is_better(comparison->machine, score, &comparison->scores[comparison->best]))
            comparison->best = i;
    }
    comparison->total = score_crossing(comparison->scores, tree->depth);
    comparison->in_bytes = weighs_bytes(comparison);
    if (cost_bound(graph, tree, room, threads, &comparison->bound, err) < 0) return -1;
    comparison->verdict = verdict_of(comparison);
    /* Even under uniform traffic, it matters how ranks of different sizes fill the hosts. */
    if (plan->tailored && comparison->verdict == VERDICT_UNIFORM)
        comparison->verdict = VERDICT_NO_GAIN;
    return 0;
}

static int place_baselines(const struct plan *plan, const struct graph *graph,
                           struct score baselines[BASELINES], struct error *err) {
    static const struct strategy round_robin = {.run = map_round_robin, .baseline = true};
    baselines[BASELINE_DEFAULT].name =
        plan->constraints.fill == FILL_PACK ? "packed (default)" : "spread (default)";
    baselines[BASELINE_ROUND_ROBIN].name = "round-robin";
    baselines[BASELINE_CYCLIC].name = "cyclic (srun)";
    if (plan_baseline_cores(plan, NULL, graph, baselines[BASELINE_DEFAULT].core, err) < 0 ||
        plan_baseline_cores(plan, &round_robin, graph, baselines[BASELINE_ROUND_ROBIN].core, err) <
            0)
        return -1;
    return plan_cyclic_order(plan, baselines[BASELINE_CYCLIC].core, err);
}

int comparison_build(const struct graph *graph, const struct plan *plan, const int32_t *cores,
                     int given, int threads, struct comparison *out, struct error *err) {
    struct score *scores = array_new((size_t)given + BASELINES, sizeof *scores);
    *out = (struct comparison){graph, plan->machine, scores, .given = given};
    if (!scores) return error_memory(err);
    for (int i = 0; i < given + BASELINES; i++) {
        scores[i].core = array_new(graph->n, sizeof *cores);
        if (!scores[i].core) return error_memory(err);
        if (i < given)
            memcpy(scores[i].core, cores + (size_t)i * graph->n, graph->n * sizeof *cores);
    }
    if (place_baselines(plan, graph, scores + given, err) < 0) return -1;
    const bool alike = memcmp(comparison_default(out)->core, comparison_cyclic(out)->core,
                              graph->n * sizeof *cores) == 0;
    out->shown = given + BASELINES - alike;
    return judge(out, plan, threads, err);
}

void comparison_free(struct comparison *comparison) {
    for (int i = 0; comparison->scores && i < comparison->given + BASELINES; i++)
        score_free(&comparison->scores[i]);
    free(comparison->scores);
    comparison->scores = NULL;
}

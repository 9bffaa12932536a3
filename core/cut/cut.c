#include "core/cut/cut.h"

#include "core/cut/evolve.h"
#include "core/memory.h"

int cut_refine(const struct cut_problem *problem, int32_t *part, struct error *err) {
    static const double work[] = {
        [EFFORT_FAST] = 10, [EFFORT_DEFAULT] = 60, [EFFORT_STRONG] = 1000};
    const struct search *search = &problem->search;
    const int32_t n = problem->graph->n;
    struct cut_graph graph = {0};
    int32_t *original = array_new(n, sizeof *original), *found = array_new(n, sizeof *found);
    int64_t *least = array_new(problem->parts, sizeof *least);
    bool ok = original && found && least &&
              cut_graph_import(problem->graph, true, search->threads, original, &graph);
    if (ok) {
        for (int32_t p = 0; p < problem->parts; p++)
            least[p] = problem->least[p] > 0 ? problem->least[p] : 1;
        for (int32_t v = 0; v < n; v++) found[v] = part[original[v]];
        const struct goal goal = {problem->parts, least, problem->most, NULL, search};
        ok = evolve(&graph, &goal, budget_for(work[search->effort]), search->seed, search->threads,
                    found);
    }
    for (int32_t v = 0; ok && v < n; v++) part[original[v]] = found[v];
    cut_graph_free(&graph);
    free(original);
    free(found);
    free(least);
    return ok ? 0 : error_memory(err);
}

/* mapctl_score(), and the figures by name. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "formats/library/handles.h"

static int check_cores(const struct machine *machine, const int32_t *cores, size_t count,
                       struct error *err) {
    for (size_t i = 0; i < count; i++)
        if (cores[i] < 0 || cores[i] >= machine->tree.leaves)
            return error_usage(err, "cores count from 0", "there is no core %d on a machine of %d",
                               cores[i], machine->tree.leaves);
    return 0;
}

static int score(const struct graph *graph, const struct machine *machine, const int32_t *cores,
                 int32_t mappings, const mapctl_options *options, struct comparison *out,
                 struct error *err) {
    if (mappings < 1) return error_usage(err, NULL, "there cannot be %d mappings", mappings);
    if (check_cores(machine, cores, (size_t)mappings * graph->n, err) < 0) return -1;
    struct plan plan = {0};
    int rc = plan_build(machine, &options->constraints, graph->n, &options->notes, &plan, err);
    if (rc == 0)
        rc = comparison_build(graph, &plan, cores, mappings, options->search.threads, out, err);
    plan_free(&plan);
    return rc;
}

mapctl_scores *mapctl_score(const mapctl_graph *graph, const mapctl_machine *machine,
                            const int32_t *cores, int32_t mappings, const mapctl_options *options,
                            mapctl_error *error) {
    if (!graph || !machine) return error_missing(graph ? "the machine" : "the graph", error);
    if (!cores) return error_missing("the array of cores", error);
    const mapctl_options asked = options ? *options : options_default();
    struct error err = {0};
    mapctl_scores *scores = array_new(1, sizeof *scores);
    const int rc = scores ? score(&graph->input.graph, &machine->machine, cores, mappings, &asked,
                                  &scores->comparison, &err)
                          : error_memory(&err);
    if (rc < 0) {
        mapctl_scores_free(scores);
        return error_export(&err, error);
    }
    scores->comparison.job = job_time_of(graph);
    return scores;
}

double mapctl_scores_figure(const mapctl_scores *scores, int32_t mapping, const char *name) {
    const struct comparison *comparison = &scores->comparison;
    if (mapping < 0 || mapping >= comparison->given || !name) return NAN;
    const struct score *given = &comparison->scores[mapping];
    const struct score *usual = comparison_default(comparison);
    const bool timed = machine_has_bandwidth(comparison->machine);
    const struct {
        const char *name;
        long double value;
    } figures[] = {
        {"cost", amount_value(given->cost)},
        {"default_cost", amount_value(usual->cost)},
        {"seconds", timed ? given->prediction.seconds : NAN},
        {"default_seconds", timed ? usual->prediction.seconds : NAN},
        {"lower_bound", amount_value(comparison->bound)},
        {"busiest_host", amount_value(score_busiest(given))},
        {"default_busiest_host", amount_value(score_busiest(usual))},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (strcmp(figures[i].name, name) == 0) return (double)figures[i].value;
    return NAN;
}

void mapctl_scores_free(mapctl_scores *scores) {
    if (scores) comparison_free(&scores->comparison);
    free(scores);
}

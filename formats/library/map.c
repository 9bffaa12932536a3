/* mapctl_map(), and what a mapping tells. */
#include "core/base/memory.h"
#include "formats/library/deadline.h"

/* Clusters are kept together whatever that does to the time. */
static enum objective objective_for(const struct graph_input *input, const struct machine *machine,
                                    const mapctl_options *options) {
    if (options->objective_given) return options->objective;
    const bool on_a_tree = machine->wiring.shape.kind == WIRING_TREE;
    return on_a_tree || input->cluster ? OBJECTIVE_COST : OBJECTIVE_TIME;
}

static int map(const struct graph_input *input, const struct machine *machine,
               const mapctl_options *options, mapctl_mapping *out, struct error *err) {
    const int32_t ranks = input->graph.n;
    if (plan_build(machine, &options->constraints, ranks, &options->notes, &out->plan, err) < 0 ||
        placement_new(&out->plan, &out->placement, err) < 0)
        return -1;
    struct deadline deadline;
    const struct map_problem problem = {.graph = &input->graph,
                                        .search = deadline_begin(options, &deadline),
                                        .objective = objective_for(input, machine, options),
                                        .cluster = input->cluster,
                                        .clusters = input->cluster_count,
                                        .notes = &options->notes};
    if (plan_place(&out->plan, options->strategy, &problem, out->placement.slot, err) < 0)
        return -1;
    out->core = array_new(ranks, sizeof *out->core);
    if (!out->core) return error_memory(err);
    for (int32_t v = 0; v < ranks; v++) out->core[v] = placement_binding(&out->placement, v)->core;
    return 0;
}

mapctl_mapping *mapctl_map(const mapctl_graph *graph, const mapctl_machine *machine,
                           const mapctl_options *options, mapctl_error *error) {
    if (!graph || !machine) return error_missing(graph ? "the machine" : "the graph", error);
    const mapctl_options asked = options ? *options : options_default();
    struct error err = {0};
    mapctl_mapping *mapping = array_new(1, sizeof *mapping);
    const int rc =
        mapping ? map(&graph->input, &machine->machine, &asked, mapping, &err) : error_memory(&err);
    if (rc == 0) return mapping;
    mapctl_mapping_free(mapping);
    return error_export(&err, error);
}

const int32_t *mapctl_mapping_cores(const mapctl_mapping *mapping) {
    return mapping->core;
}

static bool has_rank(const mapctl_mapping *mapping, int32_t rank) {
    return rank >= 0 && rank < mapping->plan.ranks;
}

const char *mapctl_mapping_host(const mapctl_mapping *mapping, int32_t rank) {
    return has_rank(mapping, rank) ? placement_host(&mapping->placement, rank)->name : NULL;
}

int32_t mapctl_mapping_cpus(const mapctl_mapping *mapping, int32_t rank, int32_t *cpus,
                            int32_t room) {
    if (!has_rank(mapping, rank)) return -1;
    /* With scratch space of its own, so that threads can share the mapping. */
    struct placement own = mapping->placement;
    own.numbers = array_new(placement_kind(&own, rank)->cpu_count, sizeof *own.numbers);
    if (!own.numbers) return -1;
    const struct id_list list = placement_cpus(&own, rank);
    for (int32_t i = 0; i < list.count && i < room; i++) cpus[i] = list.items[i];
    free(own.numbers);
    return list.count;
}

void mapctl_mapping_free(mapctl_mapping *mapping) {
    if (!mapping) return;
    free(mapping->core);
    placement_free(&mapping->placement);
    plan_free(&mapping->plan);
    free(mapping);
}

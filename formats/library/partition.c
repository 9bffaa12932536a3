/* mapctl_partition(), and what a partition tells. */
#include "core/base/memory.h"
#include "formats/library/deadline.h"

static int partition(const struct graph *graph, int32_t clusters, const mapctl_options *options,
                     mapctl_parts *out, struct error *err) {
    if (clusters < 1) return error_usage(err, NULL, "there cannot be %d clusters", clusters);
    struct deadline deadline;
    struct partition_problem problem = options->partition;
    problem.graph = graph;
    problem.parts = clusters;
    problem.search = deadline_begin(options, &deadline);
    if (partition_run(options->method, &problem, &out->partition, err) < 0) return -1;
    return partition_measure(graph, out->partition.part, clusters, problem.share, &out->metrics,
                             err);
}

mapctl_parts *mapctl_partition(const mapctl_graph *graph, int32_t clusters,
                               const mapctl_options *options, mapctl_error *error) {
    if (!graph) return error_missing("the graph", error);
    const mapctl_options asked = options ? *options : options_default();
    struct error err = {0};
    mapctl_parts *parts = array_new(1, sizeof *parts);
    const int rc =
        parts ? partition(&graph->input.graph, clusters, &asked, parts, &err) : error_memory(&err);
    if (rc < 0) {
        mapctl_parts_free(parts);
        return error_export(&err, error);
    }
    parts->cost = parts->metrics.cut;
    return parts;
}

/* The search sees the machine's tree, in which all hosts of a torus are equally far apart. So the
 * clusters are then mapped as ranks, and take the numbers of their cores. */
static int place_on_network(const struct graph *graph, const mapctl_machine *machine,
                            const mapctl_options *options, mapctl_parts *parts, struct error *err) {
    if (options->partition.from || options->partition.fixed || options->partition.share) {
        note(&options->notes,
             "the clusters keep their numbers, so the network's hops do not count");
        return 0;
    }
    const int32_t cores = mapctl_machine_cores(machine);
    int32_t *part = parts->partition.part;
    mapctl_graph quotient = {0};
    if (graph_quotient(graph, part, cores, &quotient.input.graph, err) < 0) return -1;
    mapctl_options by_cost = options_default();
    by_cost.search = options->search;
    by_cost.time_limit = options->time_limit;
    by_cost.objective_given = true;
    mapctl_error error;
    mapctl_mapping *mapping = mapctl_map(&quotient, machine, &by_cost, &error);
    graph_free(&quotient.input.graph);
    if (!mapping) return error_import(&error, err);
    for (int32_t v = 0; v < graph->n; v++) part[v] = mapctl_mapping_cores(mapping)[part[v]];
    mapctl_mapping_free(mapping);
    partition_metrics_free(&parts->metrics);
    return partition_measure(graph, part, cores, NULL, &parts->metrics, err);
}

mapctl_parts *mapctl_partition_onto(const mapctl_graph *graph, const mapctl_machine *machine,
                                    const mapctl_options *options, mapctl_error *error) {
    if (!machine) return error_missing("the machine", error);
    mapctl_options asked = options ? *options : options_default();
    asked.partition.tree = &machine->machine.tree;
    mapctl_parts *parts = mapctl_partition(graph, mapctl_machine_cores(machine), &asked, error);
    if (!parts) return NULL;
    struct error err = {0};
    if (machine_goes_by_time(&machine->machine) &&
        place_on_network(&graph->input.graph, machine, &asked, parts, &err) < 0) {
        mapctl_parts_free(parts);
        return error_export(&err, error);
    }
    parts->cost = machine_cost(&machine->machine, &graph->input.graph, parts->partition.part);
    return parts;
}

const int32_t *mapctl_parts_clusters(const mapctl_parts *parts) {
    return parts->partition.part;
}

double mapctl_parts_cut(const mapctl_parts *parts) {
    return (double)amount_value(parts->metrics.cut);
}

double mapctl_parts_cost(const mapctl_parts *parts) {
    return (double)amount_value(parts->cost);
}

void mapctl_parts_free(mapctl_parts *parts) {
    if (!parts) return;
    partition_metrics_free(&parts->metrics);
    partition_free(&parts->partition);
    free(parts);
}

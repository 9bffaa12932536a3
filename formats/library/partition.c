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
    if (rc == 0) return parts;
    mapctl_parts_free(parts);
    return error_export(&err, error);
}

const int32_t *mapctl_parts_clusters(const mapctl_parts *parts) {
    return parts->partition.part;
}

double mapctl_parts_cut(const mapctl_parts *parts) {
    return (double)amount_value(parts->metrics.cut);
}

void mapctl_parts_free(mapctl_parts *parts) {
    if (!parts) return;
    partition_metrics_free(&parts->metrics);
    partition_free(&parts->partition);
    free(parts);
}

#include "core/partition/partition.h"

#include "core/base/memory.h"
#include "core/partition/methods.h"

static const struct method methods[] = {
    {"kway", .run = partition_kway},
    {"recursive", .takes_first_cut = true, .run = partition_kway},
    {"kmeans", .clusters_rows = true, .run = partition_kmeans},
};

const struct method *method_at(size_t index) {
    return index < COUNT_OF(methods) ? &methods[index] : NULL;
}

int renumber_clusters(const struct partition_problem *problem, int32_t *part, struct error *err) {
    if (problem->share || problem->most || problem->fixed || problem->from || problem->tree)
        return 0;
    int32_t *number = array_new(problem->parts, sizeof *number), seen = 0;
    if (!number) return error_memory(err);
    for (int32_t v = 0; v < problem->graph->n; v++) {
        if (!number[part[v]]) number[part[v]] = ++seen;
        part[v] = number[part[v]] - 1;
    }
    free(number);
    return 0;
}

int partition_run(const struct method *method, const struct partition_problem *problem,
                  struct partition *out, struct error *err) {
    const int32_t n = problem->graph->n;
    if (problem->parts > n)
        return error_set(err, "no cluster may be empty: ask for fewer",
                         "cannot make %d clusters of %d %s", problem->parts, n,
                         method->clusters_rows ? "rows" : "vertices");
    struct partition result = {.part = array_new(n, sizeof *result.part)};
    const int rc = result.part ? method->run(problem, &result, err) : error_memory(err);
    if (rc == 0)
        *out = result;
    else
        partition_free(&result);
    return rc;
}

void partition_free(struct partition *partition) {
    free(partition->part);
    free(partition->centre);
    *partition = (struct partition){0};
}

int32_t partition_moved(const struct partition_problem *problem, const int32_t *part) {
    int32_t moved = 0;
    for (int32_t v = 0; problem->from && v < problem->graph->n; v++)
        moved += part[v] != problem->from[v];
    return moved;
}

#include "core/partition/load_bounds.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/partition/metrics.h"

/* Decimal shares and percentages are not exact in binary: 0.3 of 10 must not round up to 4. */
static long double snapped(long double value) {
    const long double whole = roundl(value);
    return fabsl(value - whole) <= fminl(1e-15L * value, 1e-3L) ? whole : value;
}

static void bound_kind(const struct partition_problem *problem, int32_t kind,
                       struct load_bounds *bounds) {
    const long double total = (long double)bounds->total[kind];
    int64_t *least = bounds->least + load_bounds_at(bounds, 0, kind);
    int64_t *most = bounds->most + load_bounds_at(bounds, 0, kind);
    const double imbalance = kind_imbalance(problem, kind);
    long double needed = 0;
    for (int32_t p = 0; p < problem->parts; p++) {
        const long double fair =
            problem->share ? snapped(total * problem->share[p]) : total / problem->parts;
        const long double allowed = floorl(snapped(fair + fair * imbalance / 100));
        most[p] = (int64_t)fminl(fmaxl(ceill(fair), allowed), total);
        least[p] = imbalance == 0 ? (int64_t)floorl(fair) : 0;
        if (!problem->graph->load_count && least[p] == 0) least[p] = 1;
        needed += (long double)least[p];
    }
    /* Shares of less than a vertex still get one, at the expense of the others. */
    for (int32_t p = 0; p < problem->parts && needed > total; p++) least[p] = 1;
}

static bool sum_loads(const struct graph *graph, int64_t *total) {
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t kind = 0; kind < load_kinds(graph); kind++)
            if (__builtin_add_overflow(total[kind], vertex_load(graph, v, kind), &total[kind]) ||
                total[kind] > INT64_MAX / 4)
                return false;
    return true;
}

int load_bounds_build(const struct partition_problem *problem, struct load_bounds *out,
                      struct error *err) {
    struct load_bounds bounds = {.parts = problem->parts, .kinds = load_kinds(problem->graph)};
    bounds.total = array_new(bounds.kinds, sizeof *bounds.total);
    bounds.least = array_new((size_t)bounds.kinds * bounds.parts, sizeof *bounds.least);
    bounds.most = array_new((size_t)bounds.kinds * bounds.parts, sizeof *bounds.most);
    int rc = bounds.total && bounds.least && bounds.most ? 0 : error_memory(err);
    if (rc == 0 && !sum_loads(problem->graph, bounds.total))
        rc = error_set(err, "use a larger unit", "the vertex weights add up to 2^61 or more");
    if (rc < 0) {
        load_bounds_free(&bounds);
        return -1;
    }
    for (int32_t kind = 0; kind < bounds.kinds; kind++) bound_kind(problem, kind, &bounds);
    const size_t bytes = load_bounds_at(&bounds, 0, bounds.kinds) * sizeof *bounds.most;
    if (problem->least) memcpy(bounds.least, problem->least, bytes);
    if (problem->most) memcpy(bounds.most, problem->most, bytes);
    *out = bounds;
    return 0;
}

void load_bounds_free(struct load_bounds *bounds) {
    free(bounds->total);
    free(bounds->least);
    free(bounds->most);
    *bounds = (struct load_bounds){0};
}

int64_t least_wanted(const struct partition_problem *problem, const struct load_bounds *bounds,
                     int32_t p, int32_t kind, int underfill) {
    const size_t at = load_bounds_at(bounds, p, kind);
    if (problem->least || bounds->most[at] == 0) return bounds->least[at];
    const double fair = cluster_share(problem, p) * (double)bounds->total[kind];
    const double wanted = fair * (1 - underfill * kind_imbalance(problem, kind) / 100);
    /* With one kind, a load of 1 also keeps the cluster from being empty. */
    const int64_t whole = (int64_t)fmax(bounds->kinds == 1, wanted);
    const int64_t within = whole < bounds->most[at] ? whole : bounds->most[at];
    return within > bounds->least[at] ? within : bounds->least[at];
}

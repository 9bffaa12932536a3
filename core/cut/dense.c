#include "core/cut/dense.h"

#include "core/base/memory.h"

void dense_free(struct dense *dense) {
    free(dense->weight);
    *dense = (struct dense){0};
}

bool dense_init(const struct cut_graph *graph, int32_t parts, const int32_t *part,
                struct dense *out) {
    const size_t n = (size_t)graph->n, degree = (size_t)graph->start[n] / n;
    *out = (struct dense){0};
    if (4 * degree < n || degree < 2 * (size_t)parts) return true;
    int32_t *weight = array_new((n + parts) * n, sizeof *weight);
    if (!weight) return false;
    *out = (struct dense){n, weight, weight + n * n};
    for (size_t v = 0; v < n; v++) {
        int32_t *restrict row = weight + v * n, *restrict sum = out->traffic + part[v] * n;
        for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++)
            row[graph->to[e]] = graph->weight[e];
        for (size_t u = 0; u < n; u++) sum[u] += row[u];
    }
    return true;
}

void dense_move(struct dense *dense, int32_t v, int32_t from, int32_t to) {
    const size_t n = dense->n;
    const int32_t *restrict row = dense->weight + v * n;
    int32_t *restrict left = dense->traffic + from * n, *restrict joined = dense->traffic + to * n;
    for (size_t u = 0; u < n; u++) {
        left[u] -= row[u];
        joined[u] += row[u];
    }
}

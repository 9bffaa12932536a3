#include "core/base/members.h"

#include "core/base/memory.h"

bool members_sort(const int32_t *part, int32_t n, int32_t parts, struct members *out) {
    int32_t *first = array_new((size_t)parts + 1 + 2 * (size_t)n, sizeof *first);
    if (!first) return false;
    int32_t *vertex = first + parts + 1, *local = vertex + n;
    for (int32_t v = 0; v < n; v++) local[v] = first[part[v] + 1]++;
    for (int32_t p = 0; p < parts; p++) first[p + 1] += first[p];
    for (int32_t v = 0; v < n; v++) vertex[first[part[v]] + local[v]] = v;
    *out = (struct members){first, vertex, local};
    return true;
}

int members_build(const int32_t *part, int32_t n, int32_t parts, struct members *out,
                  struct error *err) {
    return members_sort(part, n, parts, out) ? 0 : error_memory(err);
}

void members_free(struct members *members) {
    free(members->first);
    *members = (struct members){0};
}

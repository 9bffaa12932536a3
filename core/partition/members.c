#include "core/partition/members.h"

#include "core/memory.h"

int members_build(const int32_t *part, int32_t n, int32_t parts, struct members *out,
                  struct error *err) {
    struct members members = {array_new((size_t)parts + 2, sizeof *members.first),
                              array_new(n, sizeof *members.vertex)};
    if (!members.first || !members.vertex) {
        members_free(&members);
        return error_memory(err);
    }
    for (int32_t v = 0; v < n; v++) members.first[part[v] + 2]++;
    for (int32_t p = 0; p < parts; p++) members.first[p + 2] += members.first[p + 1];
    for (int32_t v = 0; v < n; v++) members.vertex[members.first[part[v] + 1]++] = v;
    *out = members;
    return 0;
}

void members_free(struct members *members) {
    free(members->first);
    free(members->vertex);
    *members = (struct members){0};
}

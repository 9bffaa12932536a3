/* The vertices of each cluster, as one list sorted by cluster and by id within one. */
#ifndef MAPCTL_CORE_BASE_MEMBERS_H
#define MAPCTL_CORE_BASE_MEMBERS_H

#include <stdint.h>

#include "core/base/error.h"

/* Owns its arrays; {0} may be freed. */
struct members {
    int32_t *first;  /* parts+1 offsets: cluster p holds vertex[first[p]] to vertex[first[p+1]-1] */
    int32_t *vertex; /* all n of them */
    int32_t *local;  /* each vertex's place in its cluster */
};

/* Returns false when memory runs out; members_build() fills an error then. */
bool members_sort(const int32_t *part, int32_t n, int32_t parts, struct members *out);
int members_build(const int32_t *part, int32_t n, int32_t parts, struct members *out,
                  struct error *err);
void members_free(struct members *members);

static inline int32_t members_count(const struct members *members, int32_t p) {
    return members->first[p + 1] - members->first[p];
}

#endif

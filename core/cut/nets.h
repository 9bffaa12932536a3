/* The communication volume in a form that survives coarsening. A net is an input vertex with its
 * neighbours. The vertex is sent once to each further part that its net meets, so the volume is the
 * sum over the nets of the parts that each meets, less one. */
#ifndef MAPCTL_CORE_CUT_NETS_H
#define MAPCTL_CORE_CUT_NETS_H

#include <stdbool.h>

#include "core/base/members.h"

/* Owns its arrays; {0} may be freed, and stands for none. */
struct nets {
    int32_t count;
    int32_t *start, *net; /* vertex v is in net[start[v]] to net[start[v+1]-1], each once */
};

/* Of a graph in CSR form, of whose n vertices the first `count` have nets and are in any. Both
 * return false when memory runs out; *out has to be freed either way. */
bool nets_build(int32_t n, int32_t count, const int32_t *start, const int32_t *to,
                struct nets *out);

/* For n coarse vertices with these members. Nets that lie within one of them are dropped. */
bool nets_contract(const struct nets *fine, const struct members *members, int32_t n,
                   struct nets *out);

void nets_free(struct nets *nets);

#endif

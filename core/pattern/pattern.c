#include "core/pattern/pattern.h"

#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/pattern/kinds.h"

/* clang-format off */
static const struct pattern_kind kinds[] = {
    {"stencil", "dims periodic periodic-dims corners domain halo bytes", stencil_prepare,
     .traffic = {stencil_traffic}},
    {"pencil", "dims domain bytes", pencil_prepare, .traffic = {pencil_traffic}},
    {"training", "tensor context expert data pipeline order tensor-bytes context-bytes "
     "expert-bytes expert-data-bytes data-bytes pipeline-bytes", training_prepare,
     .traffic = {training_traffic}},
    {"ring", "ranks bytes", collective_prepare, .traffic = {ring_traffic}},
    {"barrier", "ranks algorithm bytes", collective_prepare, ALGORITHM_RECURSIVE_DOUBLING,
     {[ALGORITHM_LINEAR] = allreduce_linear,
      [ALGORITHM_BINOMIAL] = barrier_binomial,
      [ALGORITHM_RING] = barrier_ring,
      [ALGORITHM_RECURSIVE_DOUBLING] = barrier_doubling,
      [ALGORITHM_BRUCK] = barrier_bruck}},
    {"broadcast", "ranks algorithm root bytes items", collective_prepare, ALGORITHM_BINOMIAL,
     {[ALGORITHM_LINEAR] = broadcast_linear,
      [ALGORITHM_BINOMIAL] = broadcast_binomial,
      [ALGORITHM_RING] = broadcast_ring}},
    {"scatter", "ranks algorithm root bytes items counts", collective_prepare, ALGORITHM_LINEAR,
     {[ALGORITHM_LINEAR] = scatter_linear,
      [ALGORITHM_BINOMIAL] = scatter_binomial}},
    {"gather", "ranks algorithm root bytes items counts", collective_prepare, ALGORITHM_LINEAR,
     {[ALGORITHM_LINEAR] = scatter_linear,
      [ALGORITHM_BINOMIAL] = scatter_binomial}},
    {"allgather", "ranks algorithm bytes items counts", allgather_prepare, ALGORITHM_RING,
     {[ALGORITHM_LINEAR] = allgather_linear,
      [ALGORITHM_BINOMIAL] = allgather_binomial,
      [ALGORITHM_RING] = allgather_ring,
      [ALGORITHM_RECURSIVE_DOUBLING] = allgather_doubling,
      [ALGORITHM_BRUCK] = allgather_bruck}},
    {"alltoall", "ranks algorithm bytes items", collective_prepare, ALGORITHM_PAIRWISE,
     {[ALGORITHM_LINEAR] = alltoall_direct,
      [ALGORITHM_BRUCK] = alltoall_bruck,
      [ALGORITHM_PAIRWISE] = alltoall_direct}},
    {"reduce", "ranks algorithm root bytes items", collective_prepare, ALGORITHM_BINOMIAL,
     {[ALGORITHM_LINEAR] = broadcast_linear,
      [ALGORITHM_BINOMIAL] = reduce_binomial,
      [ALGORITHM_RING] = broadcast_ring}},
    {"allreduce", "ranks algorithm bytes items", allreduce_prepare, ALGORITHM_RECURSIVE_DOUBLING,
     {[ALGORITHM_LINEAR] = allreduce_linear,
      [ALGORITHM_BINOMIAL] = allreduce_binomial,
      [ALGORITHM_RING] = allreduce_ring,
      [ALGORITHM_RECURSIVE_DOUBLING] = allreduce_doubling,
      [ALGORITHM_RABENSEIFNER] = allreduce_rabenseifner}},
};
/* clang-format on */

const struct pattern_kind *pattern_kind_at(size_t index) {
    return index < COUNT_OF(kinds) ? &kinds[index] : NULL;
}

const struct pattern_kind *pattern_kind_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0) return &kinds[i];
    return NULL;
}

const char *algorithm_name(size_t index) {
    static const char *const names[ALGORITHM_COUNT + 1] = {
        [ALGORITHM_DEFAULT] = "default",
        [ALGORITHM_LINEAR] = "linear",
        [ALGORITHM_BINOMIAL] = "binomial",
        [ALGORITHM_RING] = "ring",
        [ALGORITHM_RECURSIVE_DOUBLING] = "recursive-doubling",
        [ALGORITHM_BRUCK] = "bruck",
        [ALGORITHM_PAIRWISE] = "pairwise",
        [ALGORITHM_RABENSEIFNER] = "rabenseifner",
    };
    return names[index];
}

static int refuse_algorithm(const struct pattern *pattern, struct error *err) {
    char hint[200] = "choose from default";
    for (size_t a = 0; a < ALGORITHM_COUNT; a++) {
        const size_t used = strlen(hint);
        if (pattern->kind->traffic[a])
            snprintf(hint + used, sizeof hint - used, ", %s", algorithm_name(a));
    }
    return error_usage(err, hint, "%s has no %s algorithm", pattern->kind->name,
                       algorithm_name(pattern->algorithm));
}

int pattern_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    if (pattern->algorithm == ALGORITHM_DEFAULT) pattern->algorithm = pattern->kind->usual;
    if (!pattern->kind->traffic[pattern->algorithm]) return refuse_algorithm(pattern, err);
    return pattern->kind->prepare(pattern, notes, err);
}

int64_t pattern_offset(const struct pattern *pattern, int64_t rank) {
    if (pattern->offset) return pattern->offset[rank];
    return pattern->items < 0 ? rank : chunk_start(pattern->items, pattern->ranks, rank);
}

int64_t held_items(const struct pattern *pattern, int64_t first, int64_t count) {
    const int64_t ranks = pattern->ranks, start = first % ranks, end = start + count;
    const int64_t before = pattern_offset(pattern, start);
    if (end <= ranks) return pattern_offset(pattern, end) - before;
    return pattern_offset(pattern, ranks) - before + pattern_offset(pattern, end - ranks);
}

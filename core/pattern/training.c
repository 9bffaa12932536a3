/* A step of training a model, with the groups that Megatron-LM makes.
 *
 * The ranks form a grid whose axes vary in the given order. The dense layers see the axes tensor,
 * context, data and pipeline. The experts' layers divide the same ranks anew: into tensor, expert,
 * pipeline, and as data whatever is left. So expert parallelism adds no ranks. */
#include <inttypes.h>

#include "core/pattern/kinds.h"

struct layout {
    int64_t size[TRAINING_AXES], stride[TRAINING_AXES];
};

static struct layout lay_out(const struct training *training, bool experts) {
    struct layout layout;
    for (int axis = 0; axis < TRAINING_AXES; axis++) layout.size[axis] = training->ranks[axis];
    if (experts) {
        layout.size[AXIS_DATA] *= layout.size[AXIS_CONTEXT];
        layout.size[AXIS_DATA] /= layout.size[AXIS_EXPERT];
    }
    layout.size[experts ? AXIS_CONTEXT : AXIS_EXPERT] = 1;
    int64_t stride = 1;
    for (int i = 0; i < TRAINING_AXES; i++) {
        layout.stride[training->order[i]] = stride;
        stride *= layout.size[training->order[i]];
    }
    return layout;
}

/* The ranks that differ from one only along two axes, in ascending order. */
struct group {
    int64_t first, size, own;
    int64_t inner_size, inner_stride, outer_stride;
};

static int64_t member(const struct group *group, int64_t index) {
    index = (index + group->size) % group->size;
    return group->first + index % group->inner_size * group->inner_stride +
           index / group->inner_size * group->outer_stride;
}

/* For a group along one axis, name it twice. */
static struct group group_of(const struct layout *layout, int64_t rank, enum training_axis a,
                             enum training_axis b) {
    const enum training_axis inner = layout->stride[a] < layout->stride[b] ? a : b;
    const enum training_axis outer = inner == a ? b : a;
    const int64_t outer_size = a == b ? 1 : layout->size[outer];
    struct group group = {.size = layout->size[inner] * outer_size,
                          .inner_size = layout->size[inner],
                          .inner_stride = layout->stride[inner],
                          .outer_stride = layout->stride[outer]};
    group.own = rank / group.inner_stride % group.inner_size +
                rank / group.outer_stride % outer_size * group.inner_size;
    group.first = rank - member(&group, group.own);
    return group;
}

static int check_experts(const struct training *training, struct error *err) {
    const int64_t *ranks = training->ranks, shared = ranks[AXIS_CONTEXT] * ranks[AXIS_DATA];
    if (shared % ranks[AXIS_EXPERT] != 0)
        return error_usage(err, "the experts are spread over the context and data ranks",
                           "%" PRId64 " expert ranks do not divide %" PRId64
                           " context and data ranks",
                           ranks[AXIS_EXPERT], shared);
    const struct layout dense = lay_out(training, false), experts = lay_out(training, true);
    if (ranks[AXIS_EXPERT] == 1 || ranks[AXIS_PIPELINE] == 1 ||
        dense.stride[AXIS_PIPELINE] == experts.stride[AXIS_PIPELINE])
        return 0;
    return error_usage(err, "put pp last",
                       "in this order a rank's experts would be in another pipeline stage");
}

int training_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    (void)notes;
    const int64_t *ranks = pattern->training.ranks;
    /* The pairs of this grid are among the pattern's. */
    pattern->dims = (struct shape){
        3, {ranks[AXIS_PIPELINE], ranks[AXIS_CONTEXT] * ranks[AXIS_DATA], ranks[AXIS_TENSOR]}};
    pattern->periodic[1] = pattern->periodic[2] = true;
    if (grid_count_ranks(pattern, err) < 0 || check_experts(&pattern->training, err) < 0 ||
        pattern_check_pairs(pattern, pattern->ranks * (ranks[AXIS_EXPERT] - 1) / 2, err) < 0)
        return -1;
    return pattern_check_pairs(pattern, grid_neighbour_pairs(pattern), err);
}

static void add_allreduce(const struct pattern *pattern, struct pattern_row *row,
                          struct group group, int64_t bytes) {
    const int64_t previous = (group.own + group.size - 1) % group.size;
    row_add(pattern, row, member(&group, group.own + 1),
            ring_allreduce_items(bytes, group.size, group.own));
    row_add(pattern, row, member(&group, previous),
            ring_allreduce_items(bytes, group.size, previous));
}

static void add_experts(const struct pattern *pattern, struct pattern_row *row) {
    const struct training *training = &pattern->training;
    const struct layout layout = lay_out(training, true);
    const struct group experts = group_of(&layout, row->rank, AXIS_EXPERT, AXIS_EXPERT);
    for (int64_t i = 0; i < experts.size; i++)
        row_add(pattern, row, member(&experts, i), 2 * training->bytes[AXIS_EXPERT]);
    add_allreduce(pattern, row, group_of(&layout, row->rank, AXIS_DATA, AXIS_DATA),
                  training->expert_data_bytes);
}

void training_traffic(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t *bytes = pattern->training.bytes, rank = row->rank;
    const struct layout layout = lay_out(&pattern->training, false);
    add_allreduce(pattern, row, group_of(&layout, rank, AXIS_TENSOR, AXIS_TENSOR),
                  bytes[AXIS_TENSOR]);
    /* The ranks of a context group hold the same weights, and so sum gradients too. */
    add_allreduce(pattern, row, group_of(&layout, rank, AXIS_CONTEXT, AXIS_DATA), bytes[AXIS_DATA]);
    const struct group context = group_of(&layout, rank, AXIS_CONTEXT, AXIS_CONTEXT);
    const struct group stages = group_of(&layout, rank, AXIS_PIPELINE, AXIS_PIPELINE);
    for (int step = -1; step <= 1; step += 2) {
        row_add(pattern, row, member(&context, context.own + step), bytes[AXIS_CONTEXT]);
        if (stages.own + step >= 0 && stages.own + step < stages.size)
            row_add(pattern, row, member(&stages, stages.own + step), 2 * bytes[AXIS_PIPELINE]);
    }
    if (pattern->training.ranks[AXIS_EXPERT] > 1) add_experts(pattern, row);
}

#include "core/cut/split.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/bisect.h"

struct splitting {
    const struct bounds *bounds;
    int starts;
    struct rng *rng;
};

static int64_t sum(const int64_t *bound, int32_t first, int32_t end) {
    int64_t total = 0;
    for (int32_t p = first; p < end; p++)
        if (__builtin_add_overflow(total, bound[p], &total)) return INT64_MAX;
    return total;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value > high ? high : value < low ? low : value;
}

/* For when time is up. */
static bool halve_in_order(const struct cut_graph *graph, int64_t size, int32_t *side) {
    for (int32_t v = 0; v < graph->n; size -= graph->size[v++]) side[v] = size <= 0;
    return true;
}

/* Cuts in two for the parts before and from `middle`. Of the room that the bounds leave around a
 * fair share, it takes as much as each bisection still to come. */
static bool halve(const struct splitting *job, const struct cut_graph *graph, int32_t first,
                  int32_t middle, int32_t end, int32_t *side) {
    const struct bounds *bounds = job->bounds;
    const int64_t total = cut_graph_size(graph);
    const int64_t left = sum(bounds->most, first, middle), right = sum(bounds->most, middle, end);
    const int64_t low = clamp(sum(bounds->least, first, middle), 0, total),
                  high = clamp(left, 0, total);
    const int64_t least = clamp(total - right, low, high);
    const int64_t most = clamp(total - sum(bounds->least, middle, end), low, high);
    const double share = (double)left / fmax(1, (double)left + (double)right);
    const int64_t fair = clamp(llround(share * (double)total), least, most);
    if (search_expired(bounds->search)) return halve_in_order(graph, fair, side);
    const int to_come = (int)ceil(log2(end - first));
    return bisect(graph, fair - (fair - least) / to_come, fair + (most - fair) / to_come,
                  job->starts, job->rng, side);
}

/* Cuts into the parts from `first` up to `end`. */
static bool split_range(const struct splitting *job, const struct cut_graph *graph, int32_t first,
                        int32_t end, int32_t *part) {
    const int32_t middle = first + (end - first) / 2;
    struct members members = {0};
    bool ok =
        halve(job, graph, first, middle, end, part) && members_sort(part, graph->n, 2, &members);
    int32_t *found = ok ? array_new(graph->n, sizeof *found) : NULL;
    ok = found;
    for (int s = 0; s < 2 && ok; s++) {
        const int32_t from = s ? middle : first, to = s ? end : middle;
        for (int32_t i = members.first[s]; i < members.first[s + 1]; i++) found[i] = from;
        if (to - from == 1) continue;
        struct cut_graph half = {0};
        ok = cut_graph_extract(graph, part, &members, s, &half) &&
             split_range(job, &half, from, to, found + members.first[s]);
        cut_graph_free(&half);
    }
    for (int32_t i = 0; ok && i < graph->n; i++) part[members.vertex[i]] = found[i];
    members_free(&members);
    free(found);
    return ok;
}

bool split(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts, int starts,
           struct rng *rng, int32_t *part) {
    for (int32_t v = 0; v < graph->n; v++) part[v] = 0;
    const struct splitting job = {bounds, starts, rng};
    return parts < 2 || split_range(&job, graph, 0, parts, part);
}

#include "core/cut/split.h"

#include <math.h>

#include "core/base/memory.h"

struct splitting {
    const struct bounds *bounds;
    bisector *bisect;
    const void *context;
    int64_t *least, *most; /* of the two sides of the bisection in hand */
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

/* Bounds one kind of size on the side of the parts before `middle`, and on the other. Of the room
 * that the parts' bounds leave around a fair share, it takes as much as each bisection still to
 * come. */
static void bound_sides(const struct splitting *job, const struct cut_graph *graph, int32_t kind,
                        int32_t first, int32_t middle, int32_t end) {
    const int64_t *lower = job->bounds->least + bounds_at(job->bounds, 0, kind);
    const int64_t *upper = job->bounds->most + bounds_at(job->bounds, 0, kind);
    int64_t total = 0;
    for (int32_t v = 0; v < graph->n; v++) total += vertex_size(graph, v, kind);
    const int64_t left = sum(upper, first, middle), right = sum(upper, middle, end);
    const int64_t low = clamp(sum(lower, first, middle), 0, total), high = clamp(left, 0, total);
    int64_t least = clamp(total - right, low, high);
    int64_t most = clamp(total - sum(lower, middle, end), low, high);
    const double share = (double)left / fmax(1, (double)left + (double)right);
    int64_t fair = llround(share * (double)total);
    /* What an earlier bisection missed its bounds by is shared out. */
    if (total - right > left || least > most) least = most = fair;
    fair = clamp(fair, least, most);
    const int to_come = (int)ceil(log2(end - first));
    const size_t at = 2 * (size_t)kind;
    job->least[at] = fair - (fair - least) / to_come;
    job->most[at] = fair + (most - fair) / to_come;
    job->least[at + 1] = total - job->most[at];
    job->most[at + 1] = total - job->least[at];
}

static bool halve(const struct splitting *job, const struct cut_graph *graph, int32_t first,
                  int32_t middle, int32_t end, int32_t *side) {
    for (int32_t kind = 0; kind <= graph->extra_kinds; kind++)
        bound_sides(job, graph, kind, first, middle, end);
    const struct bounds sides = {2, job->least, job->most, .search = job->bounds->search};
    if (search_expired(sides.search)) return halve_in_order(graph, job->most[0], side);
    return job->bisect(job->context, graph, &sides, job->rng, side);
}

/* Cuts into the parts from `first` up to `end`. */
static bool split_range(const struct splitting *job, const struct cut_graph *graph, int32_t first,
                        int32_t end, int32_t *part) {
    if (graph->n == 0) return true;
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

bool split(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts,
           bisector *bisect, const void *context, struct rng *rng, int32_t *part) {
    for (int32_t v = 0; v < graph->n; v++) part[v] = 0;
    const size_t count = 2 * (1 + (size_t)graph->extra_kinds);
    int64_t *sides = array_new(2 * count, sizeof *sides);
    if (!sides) return false;
    const struct splitting job = {bounds, bisect, context, sides, sides + count, rng};
    const bool ok = parts < 2 || split_range(&job, graph, 0, parts, part);
    free(sides);
    return ok;
}

#include "core/map/align.h"

#include "core/base/members.h"
#include "core/base/memory.h"

/* The ranks that start out in one group move together, as that group's content. */
struct group {
    int32_t place;   /* where this group's content is now */
    int32_t content; /* whose content is here now */
    int32_t votes;   /* scratch for its content; 0 between uses */
};

static bool interchangeable(const struct tree *tree, int l, int32_t a, int32_t b) {
    const int32_t *first = tree->level[l].first, size = first[a + 1] - first[a];
    if (first[b + 1] - first[b] != size || tree_parting(tree, first[a], first[b]) != l)
        return false;
    for (int32_t i = 1; i < size; i++)
        if (tree_parting(tree, first[a] + i - 1, first[a] + i) !=
            tree_parting(tree, first[b] + i - 1, first[b] + i))
            return false;
    return true;
}

/* Of the contents not yet settled, the one with the most ranks that the default order has in g. */
static int32_t favourite(const struct level *level, struct group *groups, int32_t g,
                         const struct members *by_default, const int32_t *slot) {
    int32_t best = groups[g].content;
    const int32_t *rank = by_default->vertex + by_default->first[g];
    const int32_t count = members_count(by_default, g);
    for (int32_t i = 0; i < count; i++) {
        const int32_t c = level->group[slot[rank[i]]];
        if (groups[c].place >= g && ++groups[c].votes > groups[best].votes) best = c;
    }
    for (int32_t i = 0; i < count; i++) groups[level->group[slot[rank[i]]]].votes = 0;
    return best;
}

/* Each group in turn takes its favourite content, if it can swap with the group that has it. */
static void align_level(const struct map_problem *problem, int l, const struct members *by_default,
                        struct group *groups, int32_t *slot) {
    const struct level *level = &problem->tree->level[l];
    for (int32_t g = 0; g < level->count; g++) groups[g] = (struct group){g, g, 0};
    for (int32_t g = 0; g < level->count; g++) {
        const int32_t wanted = favourite(level, groups, g, by_default, slot);
        const int32_t from = groups[wanted].place;
        if (!interchangeable(problem->tree, l, g, from)) continue;
        groups[from].content = groups[g].content;
        groups[groups[g].content].place = from;
        groups[g].content = wanted;
        groups[wanted].place = g;
    }
    for (int32_t v = 0; v < problem->graph->n; v++) {
        const int32_t g = level->group[slot[v]];
        slot[v] += level->first[groups[g].place] - level->first[g];
    }
}

int align_with_default(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int32_t n = problem->graph->n;
    bool ok = true;
    for (int l = 0; l <= problem->host_level && ok; l++) {
        const struct level *level = &problem->tree->level[l];
        struct group *groups = array_new(level->count, sizeof *groups);
        int32_t *group = array_new(n, sizeof *group);
        struct members by_default = {0};
        if (group) map_default_order(problem, group);
        for (int32_t v = 0; group && v < n; v++) group[v] = level->group[group[v]];
        ok = groups && group && members_sort(group, n, level->count, &by_default);
        if (ok) align_level(problem, l, &by_default, groups, slot);
        members_free(&by_default);
        free(group);
        free(groups);
    }
    return ok ? 0 : error_memory(err);
}

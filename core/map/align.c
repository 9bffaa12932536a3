#include "core/map/align.h"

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
                         const int32_t *slot, int32_t n) {
    int32_t best = groups[g].content;
    const int32_t end = level->first[g + 1] < n ? level->first[g + 1] : n;
    for (int32_t v = level->first[g]; v < end; v++) {
        const int32_t c = level->group[slot[v]];
        if (groups[c].place >= g && ++groups[c].votes > groups[best].votes) best = c;
    }
    for (int32_t v = level->first[g]; v < end; v++) groups[level->group[slot[v]]].votes = 0;
    return best;
}

int align_with_default(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int32_t n = problem->graph->n;
    for (int l = 0; l <= problem->host_level; l++) {
        const struct level *level = &problem->tree->level[l];
        struct group *groups = array_new(level->count, sizeof *groups);
        if (!groups) return error_memory(err);
        for (int32_t g = 0; g < level->count; g++) groups[g] = (struct group){g, g, 0};
        for (int32_t g = 0; g < level->count; g++) {
            const int32_t wanted = favourite(level, groups, g, slot, n),
                          from = groups[wanted].place;
            if (!interchangeable(problem->tree, l, g, from)) continue;
            groups[from].content = groups[g].content;
            groups[groups[g].content].place = from;
            groups[g].content = wanted;
            groups[wanted].place = g;
        }
        for (int32_t v = 0; v < n; v++) {
            const int32_t g = level->group[slot[v]];
            slot[v] += level->first[groups[g].place] - level->first[g];
        }
        free(groups);
    }
    return 0;
}

#include "core/map/parts.h"

#include "core/base/memory.h"

void parts_free(struct parts *parts) {
    free(parts->group);
    free(parts->sizes);
}

bool parts_choose(const struct tree *tree, const struct search *search, struct children groups,
                  bool widen, int32_t count, int32_t *part, struct parts *out) {
    const size_t all = (size_t)(groups.end - groups.first);
    *out = (struct parts){.group = array_new(all, sizeof *out->group),
                          .sizes = array_new(2 * all, sizeof *out->sizes)};
    int32_t *part_of = out->group && out->sizes ? array_new(all, sizeof *part_of) : NULL;
    if (!part_of) return false;
    for (int32_t g = groups.first; g < groups.end; g++)
        out->group[g - groups.first] =
            (struct keyed){node_size(tree, (struct node){groups.level, g}), g};
    if (widen) keyed_sort(out->group, all);
    for (int32_t v = 0; v < count; v++) part_of[part[v] - groups.first] = 1;

    int64_t *least = out->sizes, *most = least + all, room = 0;
    int32_t chosen = 0;
    for (size_t i = 0; i < all; i++) {
        const struct keyed group = out->group[i];
        const bool in_use = part_of[group.id - groups.first];
        if (!in_use && !(widen && room < 2L * count)) continue;
        room += most[chosen] = (int64_t)group.key;
        out->group[chosen] = group;
        part_of[group.id - groups.first] = chosen++;
    }
    const int64_t spare = room - count;
    for (int32_t p = 0; p < chosen; p++) least[p] = most[p] > spare ? most[p] - spare : 0;
    for (int32_t v = 0; v < count; v++) part[v] = part_of[part[v] - groups.first];
    out->bounds = (struct bounds){chosen, least, most, .search = search};
    free(part_of);
    return true;
}

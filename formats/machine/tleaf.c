/* [sub COUNT LEAF...] tleaf LEVELS (ARITY COST)..., with line breaks anywhere. */
#include "formats/machine/tleaf.h"

#include "core/base/memory.h"
#include "formats/machine/hierarchy.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"

static int find_word(struct lines *in, const char *what, struct error *err) {
    return span_length(span_trim(in->rest)) ? 0 : lines_need(in, "#", what, err);
}

static int next_integer(struct lines *in, const char *what, int64_t min, int64_t max,
                        int64_t *value, struct error *err) {
    return find_word(in, what, err) < 0 ? -1 : lines_integer(in, what, min, max, value, err);
}

/* 1 if the next word is `keyword`, which is then taken; else 0, or -1. */
static int take_keyword(struct lines *in, const char *keyword, struct error *err) {
    if (find_word(in, keyword, err) < 0) return -1;
    struct span rest = in->rest, word;
    if (!span_word(&rest, &word) || !span_is(word, keyword)) return 0;
    in->rest = rest;
    return 1;
}

static int read_leaves(struct lines *in, struct numbers *leaves, struct error *err) {
    int64_t count, leaf;
    if (next_integer(in, "the number of leaves", 1, MAX_CORES, &count, err) < 0) return -1;
    while (leaves->count < count) {
        if (next_integer(in, "a leaf", 0, MAX_CORES - 1, &leaf, err) < 0) return -1;
        if (!array_reserve(&leaves->items, &leaves->capacity, (size_t)leaves->count + 1,
                           sizeof *leaves->items))
            return error_memory(err);
        leaves->items[leaves->count++] = (int32_t)leaf;
    }
    return 0;
}

/* Scotch's distance between two leaves is the sum of the costs from the level where they part. */
static int read_levels(struct lines *in, struct hierarchy *hierarchy, struct distances *distances,
                       struct error *err) {
    const int found = take_keyword(in, "tleaf", err);
    if (found < 0) return -1;
    if (!found)
        return lines_error(in, err, "of Scotch's architectures, mapctl reads tleaf and sub of it",
                           "expected 'tleaf'");
    int64_t depth, arity, cost;
    if (next_integer(in, "the number of levels", 1, MAX_LEVELS, &depth, err) < 0) return -1;
    for (int l = 0; l < depth; l++) {
        if (next_integer(in, "a level's size", 1, MAX_CORES, &arity, err) < 0 ||
            next_integer(in, "a level's cost", 0, MAX_DISTANCE / depth, &cost, err) < 0)
            return -1;
        if (hierarchy_add(hierarchy, arity, err) < 0) return blame(err, in->path, in->line);
        for (int above = 0; above <= l; above++) distances->value[above] += (double)cost;
    }
    distances->count = (int)depth;
    if (lines_end(in, err) < 0) return -1;
    const int more = lines_next_data(in, "#", err);
    return more > 0 ? lines_end(in, err) : more;
}

static int mark_leaves(const struct numbers *leaves, int32_t cores, bool **present,
                       struct error *err) {
    if (!(*present = array_new(cores, sizeof **present))) return error_memory(err);
    for (int32_t i = 0; i < leaves->count; i++) {
        const int32_t leaf = leaves->items[i];
        if (leaf >= cores || (*present)[leaf])
            return error_set(err, "list each leaf once, counting from 0",
                             "leaf %d is repeated, or not among the tleaf's %d", leaf, cores);
        (*present)[leaf] = true;
    }
    return 0;
}

int tleaf_read(struct lines *in, int32_t hosts, struct description *out, struct error *err) {
    struct hierarchy hierarchy = {.cores = 1};
    struct numbers leaves = {0};
    bool *present = NULL;
    int rc = lines_need(in, "#", "tleaf", err);
    if (rc == 0) rc = take_keyword(in, "sub", err);
    if (rc > 0) rc = read_leaves(in, &leaves, err);
    if (rc == 0) rc = read_levels(in, &hierarchy, &out->distances, err);
    if (rc == 0 && leaves.count) rc = mark_leaves(&leaves, hierarchy.cores, &present, err);
    hierarchy.present = present;
    if (rc == 0) rc = hierarchy_describe(&hierarchy, hosts, &out->distances, out, err);
    free(leaves.items);
    free(present);
    return rc < 0 ? blame(err, in->path, 0) : 0;
}

#include "core/place/bindings.h"

enum { DROPPED = INT32_MAX };

/* Bindings below `tier` are kept and those above it are not; the choice is among the rest. */
struct choice {
    const struct tree *tree;
    struct binding *bindings;
    int32_t tier;
};

/* The bindings [begin, end), of which `least` to `most` can be kept. */
struct run {
    int32_t begin, end, least, most;
};

static void run_extend(const struct choice *choice, struct run *run) {
    const int32_t tier = choice->bindings[run->end++].tier;
    run->least += tier < choice->tier;
    run->most += tier <= choice->tier;
}

/* Moves *child on to the next group of level `l` within the parent. */
static bool next_child(const struct choice *choice, int l, struct run parent, struct run *child) {
    if (child->end == parent.end) return false;
    const int32_t *group = choice->tree->level[l].group;
    *child = (struct run){.begin = child->end, .end = child->end};
    do run_extend(choice, child);
    while (child->end < parent.end &&
           group[choice->bindings[child->end].core] == group[choice->bindings[child->begin].core]);
    return true;
}

static int32_t share_of(struct run run, int32_t wanted) {
    return wanted < run.least ? run.least : wanted > run.most ? run.most : wanted;
}

static int32_t sum_of_shares(const struct choice *choice, int l, struct run run, int32_t wanted) {
    int32_t sum = 0;
    for (struct run child = {.end = run.begin}; next_child(choice, l, run, &child);)
        sum += share_of(child, wanted);
    return sum;
}

static void keep_first(const struct choice *choice, struct run run, int32_t keep) {
    int32_t open = keep - run.least;
    for (int32_t s = run.begin; s < run.end; s++)
        if (choice->bindings[s].tier == choice->tier && open-- <= 0)
            choice->bindings[s].tier = DROPPED;
}

/* Gives all children the highest common share that fits, and the first ones what remains. */
static void keep_evenly(const struct choice *choice, int l, struct run run, int32_t keep) {
    if (l == choice->tree->depth || keep == run.least || keep == run.most) {
        keep_first(choice, run, keep);
        return;
    }
    int32_t common = 0;
    for (int32_t high = keep; common < high;) {
        const int32_t middle = (common + high + 1) / 2;
        if (sum_of_shares(choice, l, run, middle) <= keep)
            common = middle;
        else
            high = middle - 1;
    }
    int32_t left = keep - sum_of_shares(choice, l, run, common);
    for (struct run child = {.end = run.begin}; next_child(choice, l, run, &child);) {
        const int32_t share = share_of(child, common + (left > 0));
        left -= share - share_of(child, common);
        keep_evenly(choice, l + 1, child, share);
    }
}

static struct run whole_run(const struct choice *choice, int32_t count) {
    struct run run = {0};
    while (run.end < count) run_extend(choice, &run);
    return run;
}

int32_t bindings_choose(const struct tree *tree, struct binding *bindings, int32_t count,
                        int32_t keep, enum fill fill, bool spare) {
    if (keep >= count) return count;
    struct choice choice = {tree, bindings, TIER_CERTAIN};
    struct run all = whole_run(&choice, count);
    while (all.most < keep) {
        choice.tier++;
        all = whole_run(&choice, count);
    }
    if (fill == FILL_SPREAD)
        keep_evenly(&choice, 0, all, keep);
    else if (!spare || all.least)
        keep_first(&choice, all, keep);
    int32_t kept = 0;
    for (int32_t s = 0; s < count; s++)
        if (bindings[s].tier <= choice.tier) bindings[kept++] = bindings[s];
    return kept;
}

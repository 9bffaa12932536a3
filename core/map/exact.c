/* The optimal mapping of a few ranks, by dynamic programming over sets of them.
 *
 * A pair of ranks saves, at each level where it shares a group, that level's distance less the next
 * one's. A table holds for every set of ranks the most that it can save in some subtrees. Tables
 * are stored once and remember what was made from them, so equal subtrees are solved once, and
 * further ones that add nothing cost a look-up. */
#include <string.h>

#include "core/base/memory.h"
#include "core/map/node.h"
#include "core/map/strategies.h"

enum { SETS = 1 << EXACT_RANKS, NOWHERE = 0, ONE_SLOT = 1 };
static const double NO_ROOM = -1;

/* `with` is a table set beside this one or, as -1 - level, the level of a group around it. */
struct link {
    int32_t with, result;
};

struct table {
    double saving[SETS];
    struct link *links;
    size_t count, capacity;
};

struct solver {
    const struct tree *tree;
    unsigned all;        /* the set of all ranks */
    double inside[SETS]; /* the traffic within each set */
    struct table *tables;
    size_t count, capacity;
};

/* Functions that return a table's number return -1 if memory runs out. */
static int32_t store(struct solver *s, const struct table *table) {
    for (size_t i = 0; i < s->count; i++) {
        unsigned same = 0;
        while (same <= s->all && s->tables[i].saving[same] == table->saving[same]) same++;
        if (same > s->all) return (int32_t)i;
    }
    if (!array_reserve(&s->tables, &s->capacity, s->count + 1, sizeof *s->tables)) return -1;
    s->tables[s->count] = *table;
    return (int32_t)s->count++;
}

static void set_beside(const struct solver *s, const double *a, const double *b, double *both) {
    for (unsigned part = 1; part <= s->all; part++) {
        if (b[part] == NO_ROOM) continue;
        const unsigned others = s->all & ~part;
        for (unsigned rest = others;; rest = (rest - 1) & others) {
            const double saving = a[rest] == NO_ROOM ? NO_ROOM : a[rest] + b[part];
            both[part | rest] = saving > both[part | rest] ? saving : both[part | rest];
            if (rest == 0) break;
        }
    }
}

static void enclose(const struct solver *s, int l, double *saving) {
    const struct level *level = &s->tree->level[l];
    const double step = level->distance - (l + 1 < s->tree->depth ? level[1].distance : 0);
    for (unsigned set = 0; set <= s->all; set++)
        if (saving[set] != NO_ROOM) saving[set] += step * s->inside[set];
}

static int32_t combine(struct solver *s, int32_t from, int32_t with) {
    struct table *table = &s->tables[from];
    for (size_t i = 0; i < table->count; i++)
        if (table->links[i].with == with) return table->links[i].result;
    struct table made = {0};
    memcpy(made.saving, table->saving, sizeof made.saving);
    if (with < 0)
        enclose(s, -1 - with, made.saving);
    else
        set_beside(s, table->saving, s->tables[with].saving, made.saving);
    const int32_t result = store(s, &made);
    table = &s->tables[from];
    if (result < 0 ||
        !array_reserve(&table->links, &table->capacity, table->count + 1, sizeof *table->links))
        return -1;
    table->links[table->count++] = (struct link){with, result};
    return result;
}

static int32_t solve(struct solver *s, struct node node);

/* The table of all children side by side. `prefix`, if given, gets that of those before each. */
static int32_t solve_children(struct solver *s, struct children children, int32_t *prefix) {
    int32_t table = NOWHERE;
    for (int32_t g = children.first; g < children.end && table >= 0; g++) {
        if (prefix) prefix[g - children.first] = table;
        const int32_t child = solve(s, (struct node){children.level, g});
        table = child < 0 ? -1 : combine(s, table, child);
    }
    return table;
}

static int32_t solve(struct solver *s, struct node node) {
    if (node.level == s->tree->depth) return ONE_SLOT;
    const int32_t table = solve_children(s, node_children(s->tree, node), NULL);
    return table < 0 ? -1 : combine(s, table, -1 - node.level);
}

/* The part of a set that is best put in a child, not in those before it; none on a tie. */
static unsigned best_part(const double *before, const double *child, unsigned set) {
    unsigned best = 0;
    double most = before[set];
    for (unsigned part = set; part; part = (part - 1) & set) {
        if (child[part] == NO_ROOM || before[set ^ part] == NO_ROOM) continue;
        if (before[set ^ part] + child[part] <= most) continue;
        most = before[set ^ part] + child[part];
        best = part;
    }
    return best;
}

static bool assign(struct solver *s, struct node node, unsigned set, int32_t *slot) {
    if (node.level == s->tree->depth) {
        slot[__builtin_ctz(set)] = node.group;
        return true;
    }
    const struct children children = node_children(s->tree, node);
    int32_t *prefix = array_new(children.end - children.first, sizeof *prefix);
    int32_t after = prefix ? solve_children(s, children, prefix) : -1;
    bool ok = after >= 0;
    for (int32_t g = children.end - 1; g >= children.first && set && ok; g--) {
        const int32_t before = prefix[g - children.first];
        if (before == after) continue;
        after = before;
        const struct node child = {children.level, g};
        const int32_t table = solve(s, child); /* cannot fail: all of it is remembered */
        const unsigned part = best_part(s->tables[before].saving, s->tables[table].saving, set);
        if (part) ok = assign(s, child, part, slot);
        set ^= part;
    }
    free(prefix);
    return ok;
}

int map_exact(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const struct graph *graph = problem->graph;
    if (graph->n < 2) return map_packed(problem, slot, err);
    struct solver s = {.tree = problem->tree, .all = (1U << graph->n) - 1};
    struct table nowhere = {0}, one_slot = {0};
    for (unsigned set = 1; set <= s.all; set++) {
        const int v = __builtin_ctz(set);
        const unsigned rest = set & (set - 1);
        s.inside[set] = s.inside[rest];
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (rest >> graph->to[e] & 1) s.inside[set] += graph_weight(graph, e);
        nowhere.saving[set] = NO_ROOM;
        one_slot.saving[set] = rest ? NO_ROOM : 0;
    }
    const bool ok = store(&s, &nowhere) == NOWHERE && store(&s, &one_slot) == ONE_SLOT &&
                    assign(&s, ROOT_NODE, s.all, slot);
    for (size_t i = 0; i < s.count; i++) free(s.tables[i].links);
    free(s.tables);
    return ok ? 0 : error_memory(err);
}

/* A vertex's neighbourhood is itself and its neighbours. The volume is the sum over all
 * neighbourhoods of the parts that each meets, less one. A move of v changes only the
 * neighbourhoods that v is in: one meets a part more if it had no member in v's new part, and a
 * part less if v was its last member in the old one. */
#include "core/cut/volume.h"

#include "core/base/memory.h"

/* How many members a neighbourhood has in one part. */
struct tally {
    int32_t part, members;
};

struct volume {
    const struct cut_graph *graph;
    const int32_t *part;
    int32_t n; /* without anchors */
    float weight;
    struct tally *tallies; /* see tallies_of() */
    int32_t *met;          /* by vertex: its tallies in use */
    uint32_t *meeting;     /* scratch space, by part */
};

/* There is room for one tally for each member. */
static inline struct tally *tallies_of(const struct volume *volume, int32_t u) {
    return volume->tallies + volume->graph->start[u] + u;
}

static inline void count_member(struct volume *volume, int32_t u, int32_t part, int32_t change) {
    struct tally *tally = tallies_of(volume, u), *end = tally + volume->met[u];
    while (tally < end && tally->part != part) tally++;
    if (tally == end) {
        *tally = (struct tally){part, change};
        volume->met[u]++;
    } else if ((tally->members += change) == 0) {
        *tally = end[-1];
        volume->met[u]--;
    }
}

/* Counts v as a member of `part`, or no longer, in all its neighbourhoods. */
static void count_everywhere(struct volume *volume, int32_t v, int32_t part, int32_t change) {
    const struct cut_graph *graph = volume->graph;
    count_member(volume, v, part, change);
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (graph->to[e] < volume->n) count_member(volume, graph->to[e], part, change);
}

static void before_move(void *context, int32_t v, int32_t to) {
    struct volume *volume = context;
    count_everywhere(volume, v, volume->part[v], -1);
    count_everywhere(volume, v, to, 1);
}

/* Notes the parts that u's neighbourhood meets. Returns whether it meets `own` more than once. */
static inline bool note_parts(struct volume *volume, int32_t u, int32_t own) {
    const struct tally *tally = tallies_of(volume, u);
    bool stays = false;
    for (int32_t i = 0, met = volume->met[u]; i < met; i++) {
        volume->meeting[tally[i].part]++;
        stays |= (tally[i].part == own) & (tally[i].members > 1);
    }
    return stays;
}

static void reweigh(void *context, struct gain_table *gains, int32_t v) {
    struct volume *volume = context;
    const struct cut_graph *graph = volume->graph;
    const int32_t own = volume->part[v];
    for (int32_t i = 1; i < gains->count; i++) {
        volume->meeting[gains->part[i]] = 0;
        gains->loss[i] = 0;
    }
    int32_t staying = note_parts(volume, v, own);
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t u = graph->to[e];
        if (u < volume->n) {
            staying += note_parts(volume, u, own);
            continue;
        }
        const int32_t home = volume->part[u];
        for (int32_t i = 1; i < gains->count; i++)
            gains->loss[i] +=
                (float)(graph->weight[e] * ((home == own) - (home == gains->part[i])));
    }
    for (int32_t i = 1; i < gains->count; i++)
        gains->loss[i] +=
            volume->weight * (float)(staying - (int32_t)volume->meeting[gains->part[i]]);
}

bool volume_open(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 struct objective_hooks *out) {
    struct volume *volume = malloc(sizeof *volume);
    *out = (struct objective_hooks){volume, reweigh, .before_move = before_move};
    if (!volume) return false;
    const size_t members = (size_t)graph->start[graph->n] + graph->n;
    *volume = (struct volume){.graph = graph,
                              .part = part,
                              .n = graph->n - graph->anchors,
                              .weight = (float)bounds->volume_weight,
                              .tallies = array_new(members, sizeof *volume->tallies),
                              .met = array_new(graph->n, sizeof *volume->met),
                              .meeting = array_new(bounds->parts, sizeof *volume->meeting)};
    if (!volume->tallies || !volume->met || !volume->meeting) return false;
    for (int32_t v = 0; v < volume->n; v++) count_everywhere(volume, v, part[v], 1);
    return true;
}

void volume_close(struct objective_hooks *objective) {
    struct volume *volume = objective->context;
    if (!volume) return;
    free(volume->tallies);
    free(volume->met);
    free(volume->meeting);
    free(volume);
}

bool volume_cost(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 double *cost) {
    const int32_t n = graph->n - graph->anchors;
    int32_t *last = array_new(bounds->parts, sizeof *last); /* 1 + the last vertex sent to a part */
    if (!last) return false;
    int64_t sum = 0;
    for (int32_t v = 0; v < n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            if (part[u] == part[v]) continue;
            if (u >= n) {
                sum += graph->weight[e];
            } else if (last[part[u]] != v + 1) {
                sum += bounds->volume_weight;
                last[part[u]] = v + 1;
            }
        }
    free(last);
    *cost = (double)sum;
    return true;
}

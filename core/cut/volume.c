/* A move of v changes only the nets that v is in: one meets a part more if it had no member in v's
 * new part, and a part less if v was its last member in the old one. */
#include "core/cut/volume.h"

#include "core/base/invariant.h"
#include "core/base/memory.h"

/* How many members a net has in one part. */
struct tally {
    int32_t part, members;
};

/* A net's tallies. There is room for one for each member. */
struct tallies {
    int32_t first, end;
};

struct volume {
    const struct cut_graph *graph;
    const struct nets *nets;
    const int32_t *part;
    float weight;
    int64_t tallies_in_use;
    struct tally *tally;
    struct tallies *of; /* each net */
    uint32_t *meeting;  /* scratch space, by part */
};

/* Counts v as a member of `part`, or no longer, in all its nets. */
static void count_member(struct volume *volume, int32_t v, int32_t part, int32_t change) {
    const struct nets *nets = volume->nets;
    struct tally *tally = volume->tally;
    for (int32_t pin = nets->start[v]; pin < nets->start[v + 1]; pin++) {
        struct tallies *net = &volume->of[nets->net[pin]];
        int32_t i = net->first;
        while (i < net->end && tally[i].part != part) i++;
        if (i == net->end) {
            tally[net->end++] = (struct tally){part, 0};
            volume->tallies_in_use++;
        }
        tally[i].members += change;
        INVARIANT(tally[i].members >= 0);
        if (tally[i].members > 0) continue;
        tally[i] = tally[--net->end];
        volume->tallies_in_use--;
    }
}

static void before_move(void *context, int32_t v, int32_t to) {
    struct volume *volume = context;
    count_member(volume, v, volume->part[v], -1);
    count_member(volume, v, to, 1);
}

static void add_anchors(const struct volume *volume, struct gain_table *gains, int32_t v) {
    const struct cut_graph *graph = volume->graph;
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (graph->to[e] < graph->n - graph->anchors) continue;
        const int32_t home = volume->part[graph->to[e]];
        for (int32_t i = 1; i < gains->count; i++) {
            const int32_t leaves = (home == gains->part[0]) - (home == gains->part[i]);
            gains->loss[i] += (float)(leaves * graph->weight[e]);
        }
    }
}

static void reweigh(void *context, struct gain_table *gains, int32_t v) {
    const struct volume *volume = context;
    const struct nets *nets = volume->nets;
    const struct tally *tally = volume->tally;
    const int32_t own = volume->part[v];
    uint32_t *restrict meeting = volume->meeting;
    for (int32_t i = 1; i < gains->count; i++) meeting[gains->part[i]] = 0;
    int32_t staying = 0; /* the nets that have another member in v's part */
    for (int32_t pin = nets->start[v], end = nets->start[v + 1]; pin < end; pin++) {
        const struct tallies net = volume->of[nets->net[pin]];
        for (int32_t i = net.first; i < net.end; i++) {
            meeting[tally[i].part]++;
            staying += (tally[i].part == own) & (tally[i].members > 1);
        }
    }
    for (int32_t i = 1; i < gains->count; i++)
        gains->loss[i] = volume->weight * (float)(staying - (int32_t)meeting[gains->part[i]]);
    if (volume->graph->anchors) add_anchors(volume, gains, v);
}

/* Close it either way. */
static bool volume_open(const struct cut_graph *graph, const struct bounds *bounds,
                        const int32_t *part, struct volume *volume) {
    const struct nets *nets = &graph->nets;
    const int32_t pins = nets->start[graph->n];
    *volume = (struct volume){.graph = graph,
                              .nets = nets,
                              .part = part,
                              .weight = (float)bounds->volume_weight,
                              .tally = array_new(pins, sizeof *volume->tally),
                              .of = array_new(nets->count, sizeof *volume->of),
                              .meeting = array_new(bounds->parts, sizeof *volume->meeting)};
    if (!volume->tally || !volume->of || !volume->meeting) return false;
    for (int32_t pin = 0; pin < pins; pin++) volume->of[nets->net[pin]].end++;
    for (int32_t net = 0, first = 0; net < nets->count; net++) {
        const int32_t members = volume->of[net].end;
        volume->of[net] = (struct tallies){first, first};
        first += members;
    }
    for (int32_t v = 0; v < graph->n; v++) count_member(volume, v, part[v], 1);
    return true;
}

static void volume_close(struct volume *volume) {
    free(volume->tally);
    free(volume->of);
    free(volume->meeting);
}

bool volume_anneal(const struct cut_graph *graph, const struct bounds *bounds,
                   struct schedule schedule, struct rng *rng, float *price, int32_t *part) {
    struct volume volume;
    schedule.objective = &(struct objective_hooks){&volume, reweigh, .before_move = before_move};
    const bool ok = volume_open(graph, bounds, part, &volume) &&
                    anneal(graph, bounds, schedule, rng, price, part);
    volume_close(&volume);
    return ok;
}

bool volume_cost(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 double *cost) {
    struct volume volume;
    const bool ok = volume_open(graph, bounds, part, &volume);
    *cost = (double)bounds->volume_weight * (double)(volume.tallies_in_use - graph->nets.count);
    volume_close(&volume);
    for (int32_t v = graph->n - graph->anchors; v < graph->n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (part[graph->to[e]] != part[v]) *cost += graph->weight[e];
    return ok;
}

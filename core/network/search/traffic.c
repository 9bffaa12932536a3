#include "core/network/search/traffic.h"

#include <math.h>
#include <string.h>

#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/network/prediction.h"

/* Lighter flows are raised to this, to keep their powers far from the slow subnormal numbers. */
static const double LIGHTEST = 1e-9;

static bool traffic_new(int32_t items, size_t partners, struct traffic *out) {
    *out = (struct traffic){items, array_new((size_t)items + 1, sizeof *out->start),
                            array_new(partners, sizeof *out->partners)};
    return out->start && out->partners;
}

bool traffic_of_ranks(const struct graph *graph, bool timed, struct traffic *out) {
    if (!traffic_new(graph->n, graph->start[graph->n], out)) return false;
    memcpy(out->start, graph->start, ((size_t)graph->n + 1) * sizeof *out->start);
    double heaviest = 0;
    for (size_t e = 0; e < graph->start[graph->n]; e++)
        heaviest = fmax(heaviest, graph->sent ? graph->sent[e] : graph_weight(graph, e));
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            struct flow flow[2];
            flows_of(graph, v, e, timed, flow);
            out->partners[e] =
                (struct partner){graph->to[e], (float)fmax(LIGHTEST, flow[0].work / heaviest),
                                 (float)fmax(LIGHTEST, flow[1].work / heaviest)};
        }
    return true;
}

/* `seen` holds for each label one more than its last place among the partners. */
static void add_partners(const struct traffic *traffic, int32_t item, const int32_t *label,
                         size_t *seen, struct traffic *out) {
    const size_t first = out->start[label[item]];
    size_t *end = &out->start[label[item] + 1];
    for (size_t e = traffic->start[item]; e < traffic->start[item + 1]; e++) {
        const struct partner *partner = &traffic->partners[e];
        const int32_t other = label[partner->item];
        if (other == label[item]) continue;
        if (seen[other] <= first) seen[other] = ++*end;
        struct partner *sum = &out->partners[seen[other] - 1];
        *sum = (struct partner){other, sum->out + partner->out, sum->in + partner->in};
    }
}

bool traffic_contract(const struct traffic *traffic, const int32_t *label, int32_t labels,
                      struct traffic *out) {
    struct members members = {0};
    size_t *seen = array_new(labels, sizeof *seen);
    const size_t pairs = (size_t)labels * labels, partners = traffic->start[traffic->items];
    const bool ok = traffic_new(labels, pairs < partners ? pairs : partners, out) && seen &&
                    members_sort(label, traffic->items, labels, &members);
    for (int32_t l = 0; ok && l < labels; l++) {
        out->start[l + 1] = out->start[l];
        for (int32_t i = members.first[l]; i < members.first[l + 1]; i++)
            add_partners(traffic, members.vertex[i], label, seen, out);
    }
    members_free(&members);
    free(seen);
    return ok;
}

void traffic_free(struct traffic *traffic) {
    free(traffic->start);
    free(traffic->partners);
    *traffic = (struct traffic){0};
}

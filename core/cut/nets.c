#include "core/cut/nets.h"

#include "core/base/memory.h"

void nets_free(struct nets *nets) {
    free(nets->start);
    free(nets->net);
    *nets = (struct nets){0};
}

static bool allocate(struct nets *nets, int32_t n, size_t pins) {
    *nets = (struct nets){.start = array_new((size_t)n + 1, sizeof *nets->start),
                          .net = array_new(pins, sizeof *nets->net)};
    return nets->start && nets->net;
}

bool nets_build(int32_t n, int32_t count, const int32_t *start, const int32_t *to,
                struct nets *out) {
    if (!allocate(out, n, (size_t)start[count] + count)) return false;
    out->count = count;
    int32_t pins = 0;
    for (int32_t v = 0; v < n; v++) {
        if (v < count) out->net[pins++] = v;
        for (int32_t e = start[v]; v < count && e < start[v + 1]; e++)
            if (to[e] < count) out->net[pins++] = to[e];
        out->start[v + 1] = pins;
    }
    return true;
}

struct net_seen {
    int32_t last;   /* 1 + the last coarse vertex that was found in it */
    int32_t number; /* 1 + its number on the coarse level; 0 until a second one is found */
};

bool nets_contract(const struct nets *fine, const struct members *members, int32_t n,
                   struct nets *out) {
    struct net_seen *seen = array_new(fine->count, sizeof *seen);
    const bool ok = allocate(out, n, fine->start[members->first[n]]) && seen;
    int32_t pins = 0;
    for (int32_t c = 0; ok && c < n; c++) {
        for (int32_t i = members->first[c]; i < members->first[c + 1]; i++) {
            const int32_t v = members->vertex[i];
            for (int32_t pin = fine->start[v]; pin < fine->start[v + 1]; pin++) {
                struct net_seen *net = &seen[fine->net[pin]];
                if (net->last == c + 1) continue;
                if (net->last && !net->number) net->number = ++out->count;
                net->last = c + 1;
                out->net[pins++] = fine->net[pin];
            }
        }
        out->start[c + 1] = pins;
    }
    for (int32_t c = 0, pin = 0, kept = 0; ok && c < n; c++) {
        for (; pin < out->start[c + 1]; pin++)
            if (seen[out->net[pin]].number) out->net[kept++] = seen[out->net[pin]].number - 1;
        out->start[c + 1] = kept;
    }
    free(seen);
    return ok;
}

/* Each vertex that is still alone joins the neighbour that it talks to most. Heavy edges vanish
 * inside the coarse vertices, so any cut of the coarse graph is a fair cut of the fine one. */
#include "core/cut/coarsen.h"

#include "core/base/memory.h"

/* Vertices take turns in random order within windows, which keeps memory accesses local. */
enum { WINDOW = 1024 };

/* A level has to lose one in so many vertices. */
enum { LEAST_SHRINKAGE = 5 };

struct joining {
    const struct cut_graph *graph;
    const int32_t *part, *mate;
    bool restricted; /* by those, or by fixed vertices */
    int32_t *leader; /* of each vertex's group; -1 while it is alone */
    float *size;     /* of a leader's group, or of a vertex that is alone */
    float largest;
};

static inline bool may_join(const struct joining *job, int32_t u, int32_t v) {
    const int32_t *part = job->part, *mate = job->mate, *fixed = job->graph->fixed;
    return (!part || part[u] == part[v]) & (!mate || mate[u] == mate[v]) &
           (!fixed || fixed[u] == fixed[v]);
}

/* The neighbour with the heaviest edge for its group's size, raised by up to a quarter, so that no
 * two runs are alike, unless `rng` is NULL. -1 if none has room. */
static int32_t best_partner(const struct joining *job, int32_t v, struct rng *rng) {
    const struct cut_graph *graph = job->graph;
    const float own = job->size[v];
    float best = 0;
    int32_t partner = -1;
    uint32_t noise = rng ? (uint32_t)rng_next(rng) : 0;
    const uint32_t mask = rng ? UINT32_MAX : 0;
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t u = graph->to[e];
        const float other = job->size[job->leader[u] < 0 ? u : job->leader[u]];
        noise = noise * 1664525 + 1013904223;
        const bool fits = (own + other <= job->largest) & (!job->restricted || may_join(job, u, v));
        const float rating = (float)(graph->weight[e] & -fits) *
                             (float)(1024 + ((noise & mask) >> 24)) / (other + 0.01F);
        partner = rating > best ? u : partner;
        best = rating > best ? rating : best;
    }
    return partner;
}

static void join(struct joining *job, struct rng *rng) {
    const struct cut_graph *graph = job->graph;
    for (int32_t v = 0; v < graph->n; v++) {
        job->leader[v] = -1;
        job->size[v] = (float)graph->size[v];
    }
    for (int32_t first = 0; first < graph->n; first += WINDOW) {
        int32_t order[WINDOW];
        const int32_t count = graph->n - first < WINDOW ? graph->n - first : WINDOW;
        for (int32_t i = 0; i < count; i++) order[i] = first + i;
        if (rng) rng_shuffle(rng, order, count);
        for (int32_t i = 0; i < count; i++) {
            const int32_t v = order[i];
            const int32_t u = job->leader[v] < 0 ? best_partner(job, v, rng) : -1;
            if (u < 0) continue;
            if (job->leader[u] < 0) job->leader[u] = u;
            job->leader[v] = job->leader[u];
            job->size[job->leader[v]] += job->size[v];
        }
    }
}

bool coarsen(const struct cut_graph *fine, const int32_t *part, const int32_t *mate,
             int64_t largest, struct rng *rng, struct coarse *out) {
    const int32_t n = fine->n;
    *out = (struct coarse){.vertex = array_new(n, sizeof *out->vertex)};
    struct joining job = {fine,
                          part,
                          mate,
                          part || fine->fixed,
                          array_new(n, sizeof *job.leader),
                          array_new(n, sizeof *job.size),
                          (float)largest};
    bool ok = out->vertex && job.leader && job.size;
    int32_t count = 0;
    if (ok) {
        join(&job, rng);
        for (int32_t v = 0; v < n; v++)
            if (job.leader[v] < 0 || job.leader[v] == v) out->vertex[v] = count++;
        for (int32_t v = 0; v < n; v++)
            if (job.leader[v] >= 0) out->vertex[v] = out->vertex[job.leader[v]];
    }
    free(job.leader);
    free(job.size);
    if (ok && count < n - n / LEAST_SHRINKAGE) {
        out->part = array_new(count, sizeof *out->part);
        out->mate = mate ? array_new(count, sizeof *out->mate) : NULL;
        ok = out->part && (out->mate || !mate) &&
             cut_graph_contract(fine, out->vertex, count, &out->graph);
        for (int32_t v = 0; ok && part && v < n; v++) out->part[out->vertex[v]] = part[v];
        for (int32_t v = 0; ok && mate && v < n; v++) out->mate[out->vertex[v]] = mate[v];
    }
    if (!ok) coarse_free(out);
    return ok;
}

void coarse_project(const struct coarse *coarse, int32_t n, int32_t *part) {
    for (int32_t v = 0; v < n; v++) part[v] = coarse->part[coarse->vertex[v]];
}

void coarse_free(struct coarse *coarse) {
    cut_graph_free(&coarse->graph);
    free(coarse->vertex);
    free(coarse->part);
    free(coarse->mate);
    *coarse = (struct coarse){0};
}

/* adjacency_finish(): from rows as a file lists them to a graph. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/rng.h"
#include "formats/graph/adjacency.h"

enum { MAX_RANGES = 64, RANGE_ARCS = 1 << 15, SHORT_ROW = 40 };
_Static_assert(MAX_VERTICES < UINT32_MAX / SHORT_ROW, "sort_short_row() packs an id and a place");

/* What one range of rows holds. */
struct tally {
    uint64_t balance; /* a hash of each arc, added from its lower end, taken from its higher */
    int64_t largest;  /* the bits of all weights */
    bool strays;      /* loops or zeros */
    bool repeats;
};

struct tally_job {
    const struct graph *graph;
    size_t ranges;
    struct tally tally[MAX_RANGES];
};

struct arc {
    int32_t to;
    union weight weight;
};

/* Counts the place of each arc, which takes no branch that depends on the row. */
static void sort_short_row(int32_t *to, union weight *weight, size_t count) {
    struct arc arcs[SHORT_ROW];
    uint32_t key[SHORT_ROW];
    for (size_t i = 0; i < count; i++) {
        arcs[i] = (struct arc){to[i], weight[i]};
        key[i] = (uint32_t)to[i] * SHORT_ROW + (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = 0;
        for (size_t j = 0; j < count; j++) place += key[j] < key[i];
        to[place] = arcs[i].to;
        weight[place] = arcs[i].weight;
    }
}

static bool sort_row(int32_t *to, union weight *weight, size_t count) {
    if (count <= SHORT_ROW) {
        sort_short_row(to, weight, count);
        return true;
    }
    struct arc *arcs = array_new(count, sizeof *arcs);
    if (!arcs) return false;
    for (size_t i = 0; i < count; i++) arcs[i] = (struct arc){to[i], weight[i]};
    qsort(arcs, count, sizeof *arcs, compare_ids);
    for (size_t i = 0; i < count; i++) {
        to[i] = arcs[i].to;
        weight[i] = arcs[i].weight;
    }
    free(arcs);
    return true;
}

/* Looking up each arc's reverse would miss the cache on most of them. The hashes of a symmetric
 * graph cancel instead; those of any other do so once in 2^64. */
static uint64_t arc_hash(uint64_t v, uint64_t u, union weight weight) {
    const uint64_t low = v < u ? v : u, pair = (v ^ u) << 32 | low;
    const uint64_t hash = rng_next(&(struct rng){pair * 0xd1342543de82ef95U ^ weight.whole});
    return hash * (uint64_t)((v < u) - (v > u));
}

/* Returns whether the row ascends. */
static bool tally_row(const struct graph *graph, int32_t v, struct tally *tally) {
    const size_t end = graph->start[v + 1];
    int32_t previous = -1;
    bool ascends = true;
    for (size_t e = graph->start[v]; e < end; e++) {
        const int32_t u = graph->to[e];
        const union weight weight = graph->weight[e];
        tally->balance += arc_hash((uint64_t)v, (uint64_t)u, weight);
        tally->largest |= weight.whole;
        tally->strays |= (u == v) | (weight.whole == 0);
        ascends &= u > previous;
        previous = u;
    }
    return ascends;
}

static bool tally_range(void *context, size_t index, int worker) {
    (void)worker;
    struct tally_job *job = context;
    const struct graph graph = *job->graph;
    const int32_t end = (int32_t)(graph.n * (index + 1) / job->ranges);
    struct tally tally = {0};
    for (int32_t v = (int32_t)(graph.n * index / job->ranges); v < end; v++) {
        if (tally_row(&graph, v, &tally)) continue;
        const size_t first = graph.start[v], count = graph.start[v + 1] - first;
        if (!sort_row(graph.to + first, graph.weight + first, count)) return false;
        for (size_t e = first + 1; e < first + count; e++)
            tally.repeats |= graph.to[e - 1] == graph.to[e];
    }
    job->tally[index] = tally;
    return true;
}

/* Sorts the rows on the way. */
static bool tally_rows(const struct adjacency *rows, int threads, struct tally *total) {
    struct tally_job job = {.graph = &rows->graph, .ranges = 1 + rows->arcs / RANGE_ARCS};
    if (job.ranges > MAX_RANGES) job.ranges = MAX_RANGES;
    if (!parallel_for(threads, job.ranges, tally_range, &job)) return false;
    *total = (struct tally){0};
    for (const struct tally *tally = job.tally; tally < job.tally + job.ranges; tally++) {
        total->balance += tally->balance;
        total->largest |= tally->largest;
        total->strays |= tally->strays;
        total->repeats |= tally->repeats;
    }
    return true;
}

static int64_t id_in_file(int32_t v, struct adjacency_claim claim) {
    return claim.labels ? strtoll(claim.labels[v], NULL, 10) : claim.first_id + v;
}

/* Fails at the first arc that is repeated or has no equal reverse. */
static int find_fault(const struct adjacency *rows, struct adjacency_claim claim,
                      struct error *err) {
    const struct graph *graph = &rows->graph;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            const int32_t *back =
                bsearch(&v, graph->to + graph->start[u], graph->start[u + 1] - graph->start[u],
                        sizeof v, compare_ids);
            const int64_t own = id_in_file(v, claim), other = id_in_file(u, claim);
            if (e + 1 < graph->start[v + 1] && graph->to[e + 1] == u)
                return error_at(err, claim.path, rows->line[v],
                                "list it once, with the summed weight",
                                "vertex %" PRId64 " lists %" PRId64 " twice", own, other);
            if (!back)
                return error_at(err, claim.path, rows->line[v],
                                "list every edge from both ends, and check the header's flags",
                                "vertex %" PRId64 " lists %" PRId64 ", but vertex %" PRId64
                                " (line %ld) does not list %" PRId64,
                                own, other, other, rows->line[u], own);
            if (graph->weight[back - graph->to].whole != graph->weight[e].whole)
                return error_at(err, claim.path, rows->line[v],
                                "give both ends one weight; directed traffic fits an edge list",
                                "the edge from %" PRId64 " to %" PRId64
                                " weighs %.15g here, but %.15g on line %ld",
                                own, other, graph_weight(graph, e),
                                graph_weight(graph, (size_t)(back - graph->to)), rows->line[u]);
        }
    return 0;
}

/* Returns how many loops there were. */
static size_t drop_strays(struct adjacency *rows) {
    struct graph *graph = &rows->graph;
    size_t kept = 0, loops = 0, e = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        for (; e < graph->start[v + 1]; e++) {
            loops += graph->to[e] == v;
            if (graph->to[e] == v || graph->weight[e].whole == 0) continue;
            graph->to[kept] = graph->to[e];
            graph->weight[kept++] = graph->weight[e];
        }
        graph->start[v + 1] = kept;
    }
    rows->arcs = kept;
    return loops;
}

/* Turns whole weights real if their sum needs it. */
static int check_sums(struct adjacency *rows, const char *path, int64_t largest,
                      struct error *err) {
    const struct graph *graph = &rows->graph;
    struct amount sum = {0};
    if (graph->real || largest > INT32_MAX)
        for (size_t e = 0; e < rows->arcs; e++) amount_add(&sum, graph->weight[e], graph->real);
    if (!(amount_value(sum) / 2 < 1e290L))
        return error_at(err, path, 0, "use a larger unit", "the weights add up to more than 1e290");
    if (sum.whole / 2 > INT64_MAX) adjacency_make_real(rows);
    int64_t load = 0;
    for (size_t i = 0; i < (size_t)graph->n * graph->load_count; i++)
        if (__builtin_add_overflow(load, graph->load[i], &load))
            return error_at(err, path, 0, "use a larger unit",
                            "the vertex weights add up to 2^63 or more");
    return 0;
}

/* A failure to shrink leaves the array as it was. */
static void *shrunk(void *array, size_t count, size_t size) {
    void *smaller = reallocarray(array, count + 1, size);
    return smaller ? smaller : array;
}

int adjacency_finish(struct adjacency *rows, struct adjacency_claim claim,
                     const struct graph_request *request, struct graph_input *input,
                     struct error *err) {
    struct graph *graph = &rows->graph;
    struct tally tally;
    if (request->entries && entries_of_rows(graph, &input->entries, err) < 0) return -1;
    if (!tally_rows(rows, request->threads, &tally)) return error_memory(err);
    if ((tally.balance || tally.repeats) && find_fault(rows, claim, err) < 0) return -1;
    /* Writers count a loop as no arc, one or two. */
    const int64_t listed = (int64_t)rows->arcs,
                  loops = tally.strays ? (int64_t)drop_strays(rows) : 0;
    if (claim.arcs < listed - loops || claim.arcs > listed + loops)
        return error_at(err, claim.path, claim.line, "correct the header's count or its flags",
                        "the header promises %.15g edges, but the file lists %" PRId64,
                        (double)claim.arcs / 2, (listed - loops) / 2);
    if (check_sums(rows, claim.path, tally.largest, err) < 0) return -1;
    graph->to = shrunk(graph->to, rows->arcs, sizeof *graph->to);
    graph->weight = shrunk(graph->weight, rows->arcs, sizeof *graph->weight);
    input->graph = *graph;
    *graph = (struct graph){0};
    return 0;
}

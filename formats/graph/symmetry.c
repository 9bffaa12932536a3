/* adjacency_finish(): from rows as a file lists them to a graph. */
#include <inttypes.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "core/rng.h"
#include "formats/graph/adjacency.h"

enum { MAX_RANGES = 64, RANGE_ARCS = 1 << 15, SHORT_ROW = 48 };

/* What one range of rows holds. */
struct tally {
    uint64_t balance; /* a hash of each arc, added from its lower end, taken from its higher */
    struct amount sum;
    size_t loops, zeros;
    bool repeats;
};

struct survey {
    const struct graph *graph;
    size_t ranges;
    struct tally tally[MAX_RANGES];
};

struct arc {
    int32_t to;
    union weight weight;
};

/* Also orders arcs, by their first member. */
static int by_id(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void sort_short_row(int32_t *to, union weight *weight, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct arc arc = {to[i], weight[i]};
        size_t j = i;
        for (; j > 0 && to[j - 1] > arc.to; j--) {
            to[j] = to[j - 1];
            weight[j] = weight[j - 1];
        }
        to[j] = arc.to;
        weight[j] = arc.weight;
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
    qsort(arcs, count, sizeof *arcs, by_id);
    for (size_t i = 0; i < count; i++) {
        to[i] = arcs[i].to;
        weight[i] = arcs[i].weight;
    }
    free(arcs);
    return true;
}

static bool ascends(const int32_t *to, size_t count) {
    int descents = 0;
    for (size_t i = 1; i < count; i++) descents |= to[i - 1] >= to[i];
    return !descents;
}

/* Looking up each arc's reverse would miss the cache on most of them. The hashes of a symmetric
 * graph cancel instead; those of any other do so once in 2^64. */
static uint64_t arc_hash(int32_t v, int32_t u, union weight weight) {
    const uint64_t pair = v < u ? (uint64_t)v << 32 | (uint32_t)u : (uint64_t)u << 32 | (uint32_t)v;
    const uint64_t hash = rng_next(&(struct rng){pair * 0xd1342543de82ef95U ^ weight.whole});
    return hash * (uint64_t)((v < u) - (v > u));
}

static bool survey_range(void *context, size_t index, int worker) {
    (void)worker;
    struct survey *survey = context;
    const struct graph graph = *survey->graph;
    const int32_t end = (int32_t)(graph.n * (index + 1) / survey->ranges);
    struct tally tally = {0};
    for (int32_t v = (int32_t)(graph.n * index / survey->ranges); v < end; v++) {
        const size_t count = graph.start[v + 1] - graph.start[v];
        int32_t *to = graph.to + graph.start[v];
        union weight *weight = graph.weight + graph.start[v];
        if (!ascends(to, count)) {
            if (!sort_row(to, weight, count)) return false;
            tally.repeats |= !ascends(to, count);
        }
        for (size_t i = 0; i < count; i++) {
            tally.balance += arc_hash(v, to[i], weight[i]);
            tally.loops += to[i] == v;
            tally.zeros += weight[i].whole == 0;
            amount_add(&tally.sum, to[i] == v ? (union weight){0} : weight[i], graph.real);
        }
    }
    survey->tally[index] = tally;
    return true;
}

/* Sorts the rows on the way. */
static bool survey_rows(const struct adjacency *rows, int threads, struct tally *total) {
    struct survey survey = {.graph = &rows->graph, .ranges = 1 + rows->arcs / RANGE_ARCS};
    if (survey.ranges > MAX_RANGES) survey.ranges = MAX_RANGES;
    if (!parallel_for(threads, survey.ranges, survey_range, &survey)) return false;
    *total = (struct tally){0};
    for (const struct tally *tally = survey.tally; tally < survey.tally + survey.ranges; tally++) {
        total->balance += tally->balance;
        amount_add_scaled(&total->sum, tally->sum, 1);
        total->loops += tally->loops;
        total->zeros += tally->zeros;
        total->repeats |= tally->repeats;
    }
    return true;
}

static int64_t id_in_file(int32_t v, struct adjacency_claim claim, char *const *labels) {
    return labels ? strtoll(labels[v], NULL, 10) : claim.first_id + v;
}

/* Fails at the first arc that is repeated or has no equal reverse. */
static int find_fault(const struct adjacency *rows, struct adjacency_claim claim,
                      char *const *labels, struct error *err) {
    const struct graph *graph = &rows->graph;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            const int32_t *back = bsearch(&v, graph->to + graph->start[u],
                                          graph->start[u + 1] - graph->start[u], sizeof v, by_id);
            const int64_t own = id_in_file(v, claim, labels), other = id_in_file(u, claim, labels);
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

static int check_totals(const struct adjacency *rows, struct adjacency_claim claim,
                        struct tally tally, struct error *err) {
    /* Writers count a loop as no arc, one or two, and some round the edges down. */
    const int64_t arcs = (int64_t)(rows->arcs - tally.loops);
    if (claim.arcs < arcs || claim.arcs > arcs + 2 * (int64_t)tally.loops)
        return error_at(err, claim.path, claim.line, "correct the header's count or its flags",
                        "the header promises %.15g edges, but the file lists %" PRId64,
                        (double)claim.arcs / 2, arcs / 2);
    if (!(amount_value(tally.sum) < 2e290L))
        return error_at(err, claim.path, 0, "use a larger unit",
                        "the weights add up to more than 1e290");
    int64_t load = 0;
    for (size_t i = 0; i < (size_t)rows->graph.n * rows->graph.load_count; i++)
        if (__builtin_add_overflow(load, rows->graph.load[i], &load))
            return error_at(err, claim.path, 0, "use a larger unit",
                            "the vertex weights add up to 2^63 or more");
    return 0;
}

static void drop_loops_and_zeros(struct adjacency *rows) {
    struct graph *graph = &rows->graph;
    size_t kept = 0, e = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        for (; e < graph->start[v + 1]; e++) {
            if (graph->to[e] == v || graph->weight[e].whole == 0) continue;
            graph->to[kept] = graph->to[e];
            graph->weight[kept++] = graph->weight[e];
        }
        graph->start[v + 1] = kept;
    }
    rows->arcs = kept;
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
    if (!survey_rows(rows, request->threads, &tally)) return error_memory(err);
    if ((tally.balance || tally.repeats) && find_fault(rows, claim, input->labels, err) < 0)
        return -1;
    if (check_totals(rows, claim, tally, err) < 0) return -1;
    if (tally.loops || tally.zeros) drop_loops_and_zeros(rows);
    if (tally.sum.whole / 2 > INT64_MAX) adjacency_make_real(rows);
    graph->to = shrunk(graph->to, rows->arcs, sizeof *graph->to);
    graph->weight = shrunk(graph->weight, rows->arcs, sizeof *graph->weight);
    input->graph = *graph;
    *graph = (struct graph){0};
    return 0;
}

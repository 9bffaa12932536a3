#include "core/graph/graph.h"

#include <math.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

static const char too_large[] = "drop the lightest traffic, or use 'mapctl-mpi partition'";

static void make_real(struct entry *items, size_t count) {
    for (size_t i = 0; i < count; i++) items[i].value.real = (double)items[i].value.whole;
}

int entries_add(struct entries *entries, int32_t from, int32_t to, union weight value, bool real,
                struct error *err) {
    if (entries->count >= 2 * (size_t)MAX_EDGES)
        return error_set(err, too_large, "more than %d entries", 2 * MAX_EDGES);
    if (!array_reserve(&entries->items, &entries->capacity, entries->count + 1,
                       sizeof *entries->items))
        return error_memory(err);
    if (real && !entries->real) make_real(entries->items, entries->count);
    if (!real && entries->real) value.real = (double)value.whole;
    entries->real |= real;
    entries->items[entries->count++] = (struct entry){from, to, value};
    if (from >= entries->rows) entries->rows = from + 1;
    if (to >= entries->columns) entries->columns = to + 1;
    return 0;
}

void entries_free(struct entries *entries) {
    free(entries->items);
    *entries = (struct entries){0};
}

void graph_free(struct graph *graph) {
    free(graph->start);
    free(graph->to);
    free(graph->weight);
    free(graph->load);
    free(graph->sent);
    free(graph->messages);
    *graph = (struct graph){0};
}

static bool graph_allocate(struct graph *graph, size_t arcs) {
    graph->start = array_new((size_t)graph->n + 2, sizeof *graph->start);
    graph->to = array_new(arcs, sizeof *graph->to);
    graph->weight = array_new(arcs, sizeof *graph->weight);
    if (graph->load_count)
        graph->load = array_new((size_t)graph->n * graph->load_count, sizeof *graph->load);
    if (graph->start && graph->to && graph->weight && (graph->load || !graph->load_count))
        return true;
    graph_free(graph);
    return false;
}

static bool makes_edge(const struct entries *entries, const struct entry *entry) {
    return (entries->symmetric ? entry->from < entry->to : entry->from != entry->to) &&
           weight_value(entry->value, entries->real) > 0;
}

static int by_value(const void *a, const void *b) {
    const double x = ((const union weight *)a)->real, y = ((const union weight *)b)->real;
    return (x > y) - (x < y);
}

/* Real terms are added in ascending order, so that the sum does not depend on the input's. */
static union weight add_up(union weight *terms, size_t count, bool real) {
    if (real && count > 2) qsort(terms, count, sizeof *terms, by_value);
    union weight sum = terms[0];
    for (size_t i = 1; i < count; i++) {
        if (real)
            sum.real += terms[i].real;
        else
            sum.whole += terms[i].whole;
    }
    return sum;
}

static void merge_repeats(struct graph *graph) {
    size_t kept = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        const size_t first = graph->start[v], end = graph->start[v + 1];
        graph->start[v] = kept;
        for (size_t e = first, run = first; e < end; e = run) {
            while (run < end && graph->to[run] == graph->to[e]) run++;
            graph->to[kept] = graph->to[e];
            graph->weight[kept++] = add_up(graph->weight + e, run - e, graph->real);
        }
    }
    graph->start[graph->n] = kept;
}

/* Turns counts, kept two places up, into offsets that are kept one place up. Filling the rows with
 * append() then leaves them where they belong. */
static void counts_to_offsets(struct graph *graph) {
    for (int32_t v = 0; v < graph->n; v++) graph->start[v + 2] += graph->start[v + 1];
}

static void append(struct graph *graph, int32_t from, int32_t to, union weight weight) {
    const size_t e = graph->start[from + 1]++;
    graph->to[e] = to;
    graph->weight[e] = weight;
}

/* Appends each arc of `half` to the row of its other end and, with `both`, to its own row too.
 * Rows that are read in order are written in order, which sorts without comparing. */
static bool turn_over(const struct graph *half, bool both, struct graph *out) {
    *out = (struct graph){.n = half->n, .real = half->real};
    if (!graph_allocate(out, half->start[half->n] * (both ? 2 : 1))) return false;
    for (int32_t v = 0; v < half->n; v++)
        for (size_t e = half->start[v]; e < half->start[v + 1]; e++) {
            out->start[half->to[e] + 2]++;
            out->start[v + 2] += both;
        }
    counts_to_offsets(out);
    for (int32_t v = 0; v < half->n; v++)
        for (size_t e = half->start[v]; e < half->start[v + 1]; e++) {
            append(out, half->to[e], v, half->weight[e]);
            if (both) append(out, v, half->to[e], half->weight[e]);
        }
    return true;
}

static int32_t higher_end(const struct entry *entry) {
    return entry->from > entry->to ? entry->from : entry->to;
}

int graph_build(const struct entries *entries, struct graph *out, struct error *err) {
    const struct entry *items = entries->items;
    struct amount total = {0};
    size_t count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (!makes_edge(entries, &items[i])) continue;
        amount_add(&total, items[i].value, entries->real);
        count++;
    }
    if (!(amount_value(total) < 1e290L))
        return error_set(err, "use a larger unit", "the weights add up to more than 1e290");

    struct graph lower = {.n = entries->rows > entries->columns ? entries->rows : entries->columns,
                          .real = entries->real || total.whole > INT64_MAX};
    if (!graph_allocate(&lower, count)) return error_memory(err);
    for (size_t i = 0; i < entries->count; i++)
        if (makes_edge(entries, &items[i])) lower.start[higher_end(&items[i]) + 2]++;
    counts_to_offsets(&lower);
    for (size_t i = 0; i < entries->count; i++) {
        if (!makes_edge(entries, &items[i])) continue;
        union weight value = items[i].value;
        if (lower.real) value.real = weight_value(value, entries->real);
        const int32_t high = higher_end(&items[i]);
        append(&lower, high, items[i].from + items[i].to - high, value);
    }

    struct graph upper, whole;
    const bool turned = turn_over(&lower, false, &upper);
    graph_free(&lower);
    if (!turned) return error_memory(err);
    merge_repeats(&upper);
    int rc = 0;
    if (upper.start[upper.n] > MAX_EDGES)
        rc = error_set(err, too_large, "more than %d pairs", MAX_EDGES);
    else if (!turn_over(&upper, true, &whole))
        rc = error_memory(err);
    else
        *out = whole;
    graph_free(&upper);
    return rc;
}

int graph_quotient(const struct graph *graph, const int32_t *part, int32_t parts, struct graph *out,
                   struct error *err) {
    const size_t loads = (size_t)graph->load_count;
    struct entries cut = {.rows = parts, .columns = parts, .real = graph->real};
    int64_t *load = loads ? array_new(parts * loads, sizeof *load) : NULL;
    int rc = loads && !load ? error_memory(err) : 0;
    for (int32_t v = 0; v < graph->n && rc == 0; v++) {
        for (size_t i = 0; i < loads; i++) load[part[v] * loads + i] += graph->load[v * loads + i];
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && rc == 0; e++)
            if (part[v] < part[graph->to[e]])
                rc = entries_add(&cut, part[v], part[graph->to[e]], graph->weight[e], graph->real,
                                 err);
    }
    if (rc == 0) rc = graph_build(&cut, out, err);
    entries_free(&cut);
    if (rc < 0) {
        free(load);
        return -1;
    }
    out->load_count = graph->load_count;
    out->load = load;
    return 0;
}

int graph_induce(const struct graph *graph, const int32_t *vertices, int32_t count,
                 struct graph *out, struct error *err) {
    const size_t loads = (size_t)graph->load_count;
    struct graph sub = {.n = count, .real = graph->real, .load_count = graph->load_count};
    size_t arcs = 0;
    for (int32_t i = 0; i < count; i++)
        arcs += graph->start[vertices[i] + 1] - graph->start[vertices[i]];
    if (!graph_allocate(&sub, arcs)) return error_memory(err);
    for (int32_t i = 0; i < count; i++) {
        const int32_t v = vertices[i];
        if (loads) memcpy(sub.load + i * loads, graph->load + v * loads, loads * sizeof *sub.load);
        sub.start[i + 1] = sub.start[i];
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t *found =
                bsearch(&graph->to[e], vertices, count, sizeof *vertices, compare_ids);
            if (found) append(&sub, i, (int32_t)(found - vertices), graph->weight[e]);
        }
    }
    *out = sub;
    return 0;
}

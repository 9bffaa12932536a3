/* Adds up what an algorithm exchanges into one sorted row of a graph. */
#include "core/base/memory.h"
#include "core/pattern/kinds.h"

void row_add(const struct pattern *pattern, struct pattern_row *row, int64_t peer, int64_t items) {
    if (peer < 0 || peer >= pattern->ranks)
        peer = (peer % pattern->ranks + pattern->ranks) % pattern->ranks;
    const int64_t bytes = capped_product(items, pattern->bytes);
    if (peer == row->rank || bytes == 0) return;
    if (array_reserve(&row->terms, &row->term_capacity, row->term_count + 1, sizeof *row->terms))
        row->terms[row->term_count++] = (struct entry){row->rank, (int32_t)peer, {.whole = bytes}};
    else
        row->out_of_memory = true;
}

static int64_t capped_sum(int64_t a, int64_t b) {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static int by_peer(const void *a, const void *b) {
    return ((const struct entry *)a)->to - ((const struct entry *)b)->to;
}

void pattern_fill_row(const struct pattern *pattern, int32_t rank, struct pattern_row *row) {
    row->rank = rank;
    row->count = row->term_count = 0;
    pattern->kind->traffic[pattern->algorithm](pattern, row);
    if (row->term_count == 0) return;
    if (!array_reserve(&row->to, &row->to_capacity, row->term_count, sizeof *row->to) ||
        !array_reserve(&row->weight, &row->weight_capacity, row->term_count, sizeof *row->weight)) {
        row->out_of_memory = true;
        return;
    }
    qsort(row->terms, row->term_count, sizeof *row->terms, by_peer);
    for (size_t i = 0; i < row->term_count; row->count++) {
        const int32_t peer = row->terms[i].to;
        int64_t bytes = 0;
        for (; i < row->term_count && row->terms[i].to == peer; i++)
            bytes = capped_sum(bytes, row->terms[i].value.whole);
        row->to[row->count] = peer;
        row->weight[row->count].whole = bytes;
    }
}

void pattern_row_free(struct pattern_row *row) {
    free(row->to);
    free(row->weight);
    free(row->terms);
    *row = (struct pattern_row){0};
}

int pattern_check_pairs(const struct pattern *pattern, int64_t pairs, struct error *err) {
    if (pairs <= MAX_EDGES) return 0;
    return error_usage(err, "use fewer ranks", "this %s on %d ranks has more than %d pairs",
                       pattern->kind->name, pattern->ranks, MAX_EDGES);
}

int pattern_measure(const struct pattern *pattern, struct pattern_row *row,
                    struct pattern_size *size, struct error *err) {
    *size = (struct pattern_size){0};
    for (int32_t rank = 0; rank < pattern->ranks; rank++) {
        pattern_fill_row(pattern, rank, row);
        if (row->out_of_memory) return error_memory(err);
        for (size_t i = 0; i < row->count; i++) {
            if (row->to[i] < rank) continue;
            size->pairs++;
            size->bytes = capped_sum(size->bytes, row->weight[i].whole);
        }
        if (size->bytes == INT64_MAX)
            return error_usage(err, "count in a larger unit than bytes",
                               "this %s moves 2^63 bytes or more", pattern->kind->name);
        if (pattern_check_pairs(pattern, size->pairs, err) < 0) return -1;
    }
    return 0;
}

#include "core/kmeans/centres.h"

#include "core/base/heap.h"
#include "core/base/memory.h"

enum { CHUNK_WORK = 1 << 16, ROW_WORK = 8 };

void sparse_rows_free(struct sparse_rows *rows) {
    free(rows->start);
    free(rows->column);
    free(rows->value);
    free(rows->norm);
    free(rows->chunk);
    *rows = (struct sparse_rows){0};
}

static void fill_rows(const struct entries *entries, struct sparse_rows *rows) {
    for (size_t i = 0; i < entries->count; i++) rows->start[entries->items[i].from + 2]++;
    for (int32_t r = 0; r < rows->count; r++) rows->start[r + 2] += rows->start[r + 1];
    for (size_t i = 0; i < entries->count; i++) {
        const size_t e = rows->start[entries->items[i].from + 1]++;
        rows->column[e] = entries->items[i].to;
        rows->value[e] = weight_value(entries->items[i].value, entries->real);
    }
}

static int by_column(const void *a, const void *b) {
    const struct keyed *x = a, *y = b;
    return x->id != y->id ? x->id - y->id : (x->key > y->key) - (x->key < y->key);
}

/* In this order sums do not depend on the order of the input. */
static bool sort_row(struct sparse_rows *rows, size_t first, size_t end, struct keyed **scratch,
                     size_t *room) {
    size_t sorted = first + 1;
    while (sorted < end && rows->column[sorted - 1] < rows->column[sorted]) sorted++;
    if (sorted >= end) return true;
    if (!array_reserve(scratch, room, end - first, sizeof **scratch)) return false;
    struct keyed *cells = *scratch;
    for (size_t e = first; e < end; e++)
        cells[e - first] = (struct keyed){rows->value[e], rows->column[e]};
    qsort(cells, end - first, sizeof *cells, by_column);
    for (size_t e = first; e < end; e++) {
        rows->value[e] = cells[e - first].key;
        rows->column[e] = cells[e - first].id;
    }
    return true;
}

static bool merge_repeats(struct sparse_rows *rows) {
    struct keyed *scratch = NULL;
    size_t kept = 0, room = 0;
    bool ok = true;
    for (int32_t r = 0; ok && r < rows->count; r++) {
        const size_t first = rows->start[r], end = rows->start[r + 1];
        ok = sort_row(rows, first, end, &scratch, &room);
        rows->start[r] = kept;
        for (size_t e = first; e < end; kept++) {
            double sum = 0;
            const int32_t column = rows->column[e];
            while (e < end && rows->column[e] == column) sum += rows->value[e++];
            rows->column[kept] = column;
            rows->value[kept] = sum;
            rows->norm[r] += sum * sum;
        }
    }
    rows->start[rows->count] = kept;
    free(scratch);
    return ok;
}

static void cut_into_chunks(struct sparse_rows *rows) {
    size_t work = 0;
    for (int32_t r = 0; r < rows->count; r++) {
        work += ROW_WORK + rows->start[r + 1] - rows->start[r];
        if (work < CHUNK_WORK && r + 1 < rows->count) continue;
        rows->chunk[++rows->chunks] = r + 1;
        work = 0;
    }
}

int sparse_rows_build(const struct entries *entries, int32_t count, struct sparse_rows *out,
                      struct error *err) {
    const size_t chunks = (entries->count + (size_t)count * ROW_WORK) / CHUNK_WORK + 1;
    struct sparse_rows rows = {.count = count,
                               .columns = entries->columns,
                               .start = array_new((size_t)count + 2, sizeof *rows.start),
                               .column = array_new(entries->count + LOOKAHEAD, sizeof *rows.column),
                               .value = array_new(entries->count, sizeof *rows.value),
                               .norm = array_new(count, sizeof *rows.norm),
                               .chunk = array_new(chunks + 1, sizeof *rows.chunk)};
    const bool ok = rows.start && rows.column && rows.value && rows.norm && rows.chunk;
    if (ok) fill_rows(entries, &rows);
    int rc = ok && merge_repeats(&rows) ? 0 : error_memory(err);
    for (int32_t r = 0; rc == 0 && r < count; r++)
        if (!(rows.norm[r] <= 1e290))
            rc = error_set(err, "use a larger unit", "the squares in row %d add up to over 1e290",
                           r);
    if (rc < 0) {
        sparse_rows_free(&rows);
        return -1;
    }
    cut_into_chunks(&rows);
    *out = rows;
    return 0;
}

double *blocks_new(const struct sparse_rows *rows, size_t count, void **memory) {
    const size_t line = LANES * sizeof(double);
    char *bytes = *memory = array_new(count * rows->columns + 1, line);
    return bytes ? (double *)(bytes + -(uintptr_t)bytes % line) : NULL;
}

/* Sums squares of differences, since a difference of sums of squares may cancel to nothing. */
static double inertia_of(const struct sparse_rows *rows, const int32_t *chosen, int32_t count,
                         const double *mean, int32_t *hits) {
    double inertia = 0;
    for (int32_t i = 0; i < count; i++)
        for (size_t e = rows->start[chosen[i]]; e < rows->start[chosen[i] + 1]; e++) {
            const double difference = rows->value[e] - mean[rows->column[e]];
            inertia += difference * difference;
            hits[rows->column[e]]++;
        }
    for (int32_t c = 0; c < rows->columns; c++) {
        inertia += (count - hits[c]) * mean[c] * mean[c];
        hits[c] = 0;
    }
    return inertia;
}

double mean_of_rows(const struct sparse_rows *rows, const int32_t *chosen, int32_t count,
                    double *mean, int32_t *hits) {
    for (int32_t i = 0; i < count; i++)
        for (size_t e = rows->start[chosen[i]]; e < rows->start[chosen[i] + 1]; e++)
            mean[rows->column[e]] += rows->value[e];
    for (int32_t c = 0; c < rows->columns; c++) mean[c] /= count;
    return hits ? inertia_of(rows, chosen, count, mean, hits) : 0;
}

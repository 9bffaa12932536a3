#include "core/kmeans/sparse.h"

#include "core/base/heap.h"
#include "core/base/memory.h"

/* Work is counted in entries. A chunk's arrays then fit a core's cache. */
enum { CHUNK_WORK = 1 << 16, LINE_WORK = 8 };

/* Distances add three such squares, and the inertia adds those of all rows. */
static const double max_norm = 1e290;

static void lines_free(struct sparse_lines *lines) {
    free(lines->start);
    free(lines->index);
    free(lines->value);
    free(lines->chunk);
}

void sparse_matrix_free(struct sparse_matrix *matrix) {
    lines_free(&matrix->rows);
    lines_free(&matrix->columns);
    free(matrix->norm);
    *matrix = (struct sparse_matrix){0};
}

static bool lines_allocate(struct sparse_lines *lines, int32_t count, size_t entries) {
    const size_t chunks = (entries + (size_t)count * LINE_WORK) / CHUNK_WORK + 1;
    lines->count = count;
    lines->start = array_new((size_t)count + 2, sizeof *lines->start);
    lines->index = array_new(entries + LOOKAHEAD, sizeof *lines->index);
    lines->value = array_new(entries, sizeof *lines->value);
    lines->chunk = array_new(chunks + 1, sizeof *lines->chunk);
    return lines->start && lines->index && lines->value && lines->chunk;
}

/* A counting sort keeps the length of line i in start[i+2]. This turns that into where line i+1
 * starts, so that append() moves each start[i+1] from the start of line i to its end. */
static void lengths_to_offsets(struct sparse_lines *lines) {
    for (int32_t i = 0; i < lines->count; i++) lines->start[i + 2] += lines->start[i + 1];
}

static void append(struct sparse_lines *lines, int32_t line, int32_t index, double value) {
    const size_t e = lines->start[line + 1]++;
    lines->index[e] = index;
    lines->value[e] = value;
}

static void fill_rows(const struct entries *entries, struct sparse_lines *rows) {
    const struct entry *items = entries->items;
    for (size_t i = 0; i < entries->count; i++) rows->start[items[i].from + 2]++;
    lengths_to_offsets(rows);
    for (size_t i = 0; i < entries->count; i++)
        append(rows, items[i].from, items[i].to, weight_value(items[i].value, entries->real));
}

static void fill_columns(const struct sparse_lines *rows, struct sparse_lines *columns) {
    for (size_t e = 0; e < rows->start[rows->count]; e++) columns->start[rows->index[e] + 2]++;
    lengths_to_offsets(columns);
    for (int32_t r = 0; r < rows->count; r++)
        for (size_t e = rows->start[r]; e < rows->start[r + 1]; e++)
            append(columns, rows->index[e], r, rows->value[e]);
}

static int by_column_then_value(const void *a, const void *b) {
    const struct keyed *x = a, *y = b;
    return x->id != y->id ? x->id - y->id : (x->key > y->key) - (x->key < y->key);
}

/* In this order sums do not depend on the order of the input. */
static bool sort_row(struct sparse_lines *rows, size_t first, size_t end, struct keyed **scratch,
                     size_t *room) {
    size_t sorted = first + 1;
    while (sorted < end && rows->index[sorted - 1] < rows->index[sorted]) sorted++;
    if (sorted >= end) return true;
    if (!array_reserve(scratch, room, end - first, sizeof **scratch)) return false;
    struct keyed *cells = *scratch;
    for (size_t e = first; e < end; e++)
        cells[e - first] = (struct keyed){rows->value[e], rows->index[e]};
    qsort(cells, end - first, sizeof *cells, by_column_then_value);
    for (size_t e = first; e < end; e++) {
        rows->value[e] = cells[e - first].key;
        rows->index[e] = cells[e - first].id;
    }
    return true;
}

static bool merge_repeats(struct sparse_lines *rows, double *norm) {
    struct keyed *scratch = NULL;
    size_t kept = 0, room = 0;
    bool ok = true;
    for (int32_t r = 0; ok && r < rows->count; r++) {
        const size_t first = rows->start[r], end = rows->start[r + 1];
        ok = sort_row(rows, first, end, &scratch, &room);
        rows->start[r] = kept;
        for (size_t e = first; e < end; kept++) {
            double sum = 0;
            const int32_t column = rows->index[e];
            while (e < end && rows->index[e] == column) sum += rows->value[e++];
            rows->index[kept] = column;
            rows->value[kept] = sum;
            norm[r] += sum * sum;
        }
    }
    rows->start[rows->count] = kept;
    free(scratch);
    return ok;
}

static void cut_into_chunks(struct sparse_lines *lines) {
    size_t work = 0;
    for (int32_t i = 0; i < lines->count; i++) {
        work += LINE_WORK + lines->start[i + 1] - lines->start[i];
        if (work < CHUNK_WORK && i + 1 < lines->count) continue;
        lines->chunk[++lines->chunks] = i + 1;
        work = 0;
    }
}

int sparse_matrix_build(const struct entries *entries, int32_t rows, struct sparse_matrix *out,
                        struct error *err) {
    *out = (struct sparse_matrix){.norm = array_new(rows, sizeof *out->norm)};
    if (!out->norm || !lines_allocate(&out->rows, rows, entries->count)) return error_memory(err);
    fill_rows(entries, &out->rows);
    if (!merge_repeats(&out->rows, out->norm)) return error_memory(err);
    for (int32_t r = 0; r < rows; r++)
        if (!(out->norm[r] <= max_norm))
            return error_set(err, "use a larger unit", "the squares in row %d add up to over 1e290",
                             r);
    if (!lines_allocate(&out->columns, entries->columns, out->rows.start[rows]))
        return error_memory(err);
    fill_columns(&out->rows, &out->columns);
    cut_into_chunks(&out->rows);
    cut_into_chunks(&out->columns);
    return 0;
}

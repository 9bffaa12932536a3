#include "core/kmeans/sparse.h"

#include <string.h>

#include "core/base/heap.h"
#include "core/base/memory.h"

/* Work is counted in entries. A chunk's arrays then fit a core's cache. */
enum { CHUNK_WORK = 1 << 16, LINE_WORK = 8 };

/* With more columns, a block of centres outgrows the caches and is worth reading in order. */
enum { MANY_COLUMNS = 1 << 16 };

/* Where columns are longer on average, no order brings their rows together. */
enum { SHORT_COLUMN = 32 };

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
    free(matrix->input_row);
    free(matrix->input_column);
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

/* Line order[i] of `from` becomes index i of `to`, and index j becomes line number[j]. Either may
 * be NULL. Lines that are read in order are written in order, which sorts without comparing. */
static void transpose(const struct sparse_lines *from, const int32_t *order, const int32_t *number,
                      struct sparse_lines *to) {
    memset(to->start, 0, ((size_t)to->count + 2) * sizeof *to->start);
    for (size_t e = 0; e < from->start[from->count]; e++)
        to->start[(number ? number[from->index[e]] : from->index[e]) + 2]++;
    lengths_to_offsets(to);
    for (int32_t i = 0; i < from->count; i++) {
        const int32_t line = order ? order[i] : i;
        for (size_t e = from->start[line]; e < from->start[line + 1]; e++)
            append(to, number ? number[from->index[e]] : from->index[e], i, from->value[e]);
    }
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

/* The rows or the columns, in the order in which a search has met them. */
struct met {
    int32_t *order, count;
    int32_t *number; /* by line: its place in the order, or -1 */
};

static bool meet(struct met *met, int32_t line) {
    if (met->number[line] >= 0) return false;
    met->number[line] = met->count;
    met->order[met->count++] = line;
    return true;
}

static void search_breadth_first(const struct sparse_matrix *matrix, struct met *rows,
                                 struct met *columns) {
    const struct sparse_lines *by_row = &matrix->rows, *by_column = &matrix->columns;
    for (int32_t r = 0; r < by_row->count; r++) rows->number[r] = -1;
    for (int32_t c = 0; c < by_column->count; c++) columns->number[c] = -1;
    for (int32_t next = 0, root = 0; next < by_row->count; next++) {
        while (rows->count == next) meet(rows, root++);
        const int32_t r = rows->order[next];
        for (size_t e = by_row->start[r]; e < by_row->start[r + 1]; e++) {
            const int32_t c = by_row->index[e];
            if (!meet(columns, c)) continue;
            for (size_t f = by_column->start[c]; f < by_column->start[c + 1]; f++)
                meet(rows, by_column->index[f]);
        }
    }
    for (int32_t c = 0; c < by_column->count; c++) meet(columns, c);
}

/* In breadth-first order, rows that follow each other share columns, and those lie side by side. A
 * step then finds the centres in the cache, however many columns there are. */
static bool renumber(struct sparse_matrix *matrix) {
    const size_t row_count = (size_t)matrix->rows.count,
                 column_count = (size_t)matrix->columns.count;
    matrix->input_row = array_new(row_count, sizeof *matrix->input_row);
    matrix->input_column = array_new(column_count, sizeof *matrix->input_column);
    struct met rows = {matrix->input_row, 0, array_new(row_count, sizeof *rows.number)};
    struct met columns = {matrix->input_column, 0, array_new(column_count, sizeof *columns.number)};
    double *norm = array_new(row_count, sizeof *norm);
    const bool ok = rows.order && rows.number && columns.order && columns.number && norm;
    if (ok) {
        search_breadth_first(matrix, &rows, &columns);
        transpose(&matrix->columns, columns.order, rows.number, &matrix->rows);
        transpose(&matrix->rows, NULL, NULL, &matrix->columns);
        for (size_t r = 0; r < row_count; r++) norm[r] = matrix->norm[rows.order[r]];
    }
    free(matrix->norm);
    matrix->norm = norm;
    free(rows.number);
    free(columns.number);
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
    transpose(&out->rows, NULL, NULL, &out->columns);
    const size_t columns = (size_t)entries->columns;
    if (columns > MANY_COLUMNS && out->rows.start[rows] < SHORT_COLUMN * columns && !renumber(out))
        return error_memory(err);
    cut_into_chunks(&out->rows);
    cut_into_chunks(&out->columns);
    return 0;
}

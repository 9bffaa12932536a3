#include "formats/partition/vertex_weights.h"

#include <math.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/array/npy.h"

static const char layout[] = "line i holds the weights of vertex i";

/* Fractions are scaled by a power of ten until they are whole, or their mean reaches this. */
static const double PRECISION = 1e6;
static const double MOST_WEIGHT = 0x1p61;

enum { MOST_COLUMNS = MAX_LOADS + 1 }; /* with the rows' numbers */

struct weight_table {
    struct number *cell; /* by row */
    int32_t rows, columns;
};

/* Spreadsheets part their cells by semicolons where numbers have decimal commas. */
static void normalise(char *line) {
    const char comma = strchr(line, ';') ? '.' : ' ';
    for (; *line; line++) {
        if (*line == ',') *line = comma;
        if (*line == ';' || *line == '"') *line = ' ';
    }
}

/* Returns the number of cells: 0 for a heading, which only the first row may be. */
static int read_row(struct lines *in, bool first, struct number *cell, struct error *err) {
    const bool unnamed_index = in->text[0] == ',' || in->text[0] == ';';
    if (first && unnamed_index) return 0;
    normalise(in->text);
    int count = 0;
    for (struct span word; span_word(&in->rest, &word); count++) {
        if (count == MOST_COLUMNS)
            return lines_error(in, err, layout, "more than %d weights for a vertex", MAX_LOADS);
        const bool numeric = span_number(word, &cell[count]);
        if (!numeric && first && count == 0 && !is_digit(*word.at)) return 0;
        const double value = numeric ? weight_value(cell[count].value, cell[count].real) : NAN;
        if (!(value >= 0 && value < MOST_WEIGHT))
            return lines_error(in, err, "a weight is a number from 0 to 2^61",
                               "'%.*s' is not a weight", SHOWN(word));
    }
    return count;
}

static int read_table(struct lines *in, int32_t n, struct weight_table *table, struct error *err) {
    size_t room = 0;
    int rc;
    while ((rc = lines_next_data(in, "#%", err)) > 0) {
        struct number row[MOST_COLUMNS];
        const int count = read_row(in, table->rows == 0, row, err);
        if (count < 0) return -1;
        if (count == 0) continue;
        if (table->rows == n)
            return lines_error(in, err, layout, "more lines than the graph's %d vertices", n);
        if (table->rows > 0 && count != table->columns)
            return lines_error(in, err, "give each vertex as many, and write decimal points",
                               "%d weights, where the lines above have %d", count, table->columns);
        table->columns = count;
        const size_t used = (size_t)table->rows++ * count;
        if (!array_reserve(&table->cell, &room, used + count, sizeof *row))
            return error_memory(err);
        memcpy(table->cell + used, row, count * sizeof *row);
    }
    if (rc < 0 || table->rows == n) return rc;
    return lines_error(in, err, layout, "weights for %d vertices, but the graph has %d",
                       table->rows, n);
}

static struct number cell_at(const struct weight_table *table, int32_t row, int32_t column) {
    return table->cell[(size_t)row * table->columns + column];
}

/* Whether the first of several columns counts from 0 or 1, as a data frame's index does. */
static bool has_index(const struct weight_table *table) {
    if (table->columns < 2 || table->rows < 3) return false;
    const int64_t first = cell_at(table, 0, 0).value.whole;
    for (int32_t v = 0; v < table->rows; v++) {
        const struct number cell = cell_at(table, v, 0);
        if (cell.real || first > 1 || cell.value.whole != first + v) return false;
    }
    return true;
}

/* The power of ten by which a column is to be multiplied. */
static int digits_to_shift(const struct weight_table *table, int32_t column) {
    long double total = 0;
    for (int32_t v = 0; v < table->rows; v++) {
        const struct number cell = cell_at(table, v, column);
        total += weight_value(cell.value, cell.real);
    }
    int digits = 0;
    long double factor = 1;
    for (int32_t v = 0; v < table->rows; v++) {
        const struct number cell = cell_at(table, v, column);
        for (; cell.real && total * factor < PRECISION * table->rows; factor *= 10, digits++) {
            const long double scaled = cell.value.real * factor;
            if (fabsl(scaled - roundl(scaled)) <= scaled / PRECISION / PRECISION) break;
        }
    }
    return digits;
}

static int take_columns(const struct lines *in, const struct weight_table *table,
                        struct graph *graph, const struct notes *notes, struct error *err) {
    const int32_t first = has_index(table), kinds = table->columns - first;
    if (kinds > MAX_LOADS)
        return error_at(err, in->path, 0, layout, "more than %d weights for a vertex", MAX_LOADS);
    int64_t *load = array_new((size_t)table->rows * kinds, sizeof *load);
    if (!load) return error_memory(err);
    if (first) note(notes, "%s: the first column counts the rows, and is left out", in->path);
    for (int32_t kind = 0; kind < kinds; kind++) {
        const int digits = digits_to_shift(table, first + kind);
        const long double factor = powl(10, digits);
        if (digits)
            note(notes, "%s: weight %d has fractions, and is multiplied by 1e%d", in->path,
                 kind + 1, digits);
        for (int32_t v = 0; v < table->rows; v++) {
            const struct number cell = cell_at(table, v, first + kind);
            const long double value = cell.real ? cell.value.real : (long double)cell.value.whole;
            load[(size_t)v * kinds + kind] = llroundl(value * factor);
        }
    }
    free(graph->load);
    graph->load = load;
    graph->load_count = kinds;
    return 0;
}

int vertex_weights_read(struct lines *in, struct graph *graph, const struct notes *notes,
                        struct error *err) {
    struct weight_table table = {0};
    int rc = npy_as_lines(in, graph->n, err);
    if (rc == 0) rc = read_table(in, graph->n, &table, err);
    if (rc == 0) rc = take_columns(in, &table, graph, notes, err);
    free(table.cell);
    return rc;
}

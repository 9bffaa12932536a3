#include "formats/partition/array.h"

#include <endian.h>

#include "core/base/memory.h"
#include "formats/graph/weights.h"

static size_t row_width(const struct array *array) {
    return array->arcs ? 3 : array->columns ? array->columns : 1;
}

static struct number cell_at(const struct array *array, size_t row, size_t column) {
    const size_t at = row * row_width(array) + column;
    if (array->ids) return (struct number){.value.whole = array->ids[at]};
    if (array->wholes) return (struct number){.value.whole = array->wholes[at]};
    if (array->reals) return (struct number){.value.real = array->reals[at], .real = true};
    const struct entry *arc = &array->arcs[row];
    if (column == 2) return (struct number){arc->value, array->real_arcs};
    return (struct number){.value.whole = column ? arc->to : arc->from};
}

static void write_text(FILE *out, const struct array *array) {
    const size_t width = row_width(array);
    for (size_t row = 0; row < array->rows && !ferror(out); row++) {
        for (size_t column = 0; column < width; column++) {
            const struct number cell = cell_at(array, row, column);
            put_weight(out, column ? ' ' : 0, cell.value, cell.real);
        }
        putc_unlocked('\n', out);
    }
}

/* Version 1.0: the header is padded so that the data starts at a multiple of 64 bytes. */
static void write_npy_header(FILE *out, const struct array *array) {
    enum { PREAMBLE = 10, HEADER = 192 - PREAMBLE };
    const char *type = array->reals ? "'<f8'" : "'<i8'";
    if (array->arcs)
        type = array->real_arcs ? "[('source', '<i8'), ('target', '<i8'), ('weight', '<f8')]"
                                : "[('source', '<i8'), ('target', '<i8'), ('weight', '<i8')]";
    char columns[24] = "", header[HEADER];
    if (array->columns) snprintf(columns, sizeof columns, " %zu", array->columns);
    snprintf(header, sizeof header, "{'descr': %s, 'fortran_order': False, 'shape': (%zu,%s), }",
             type, array->rows, columns);
    fprintf(out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER, 0, HEADER - 1, header);
}

static void write_npy(FILE *out, const struct array *array) {
    write_npy_header(out, array);
    for (size_t row = 0; row < array->rows && !ferror(out); row++)
        for (size_t column = 0; column < row_width(array); column++) {
            const uint64_t bits = htole64((uint64_t)cell_at(array, row, column).value.whole);
            fwrite_unlocked(&bits, sizeof bits, 1, out);
        }
}

static const struct array_format formats[] = {
    {"text", ".txt", write_text},
    {"npy", ".npy", write_npy},
};

const struct array_format *array_format_at(size_t index) {
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

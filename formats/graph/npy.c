/* NumPy's .npy files that hold a matrix of booleans, integers or floats. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/graph/weights.h"

enum { MAGIC_BYTES = 6, MAX_HEADER_BYTES = 10000, BLOCK_ITEMS = 1 << 14 };

struct header {
    char kind; /* b, i, u or f */
    size_t size;
    bool big_endian, by_column;
    int64_t rows, columns;
};

static uint64_t unsigned_at(const char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

static double half_float(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static struct number item_at(const char *bytes, const struct header *header) {
    if (header->size > 8) {
        long double value;
        memcpy(&value, bytes, sizeof value);
        return number_of((double)value);
    }
    const union {
        uint64_t bits;
        double value;
    } wide = {unsigned_at(bytes, header->size, header->big_endian)};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    const size_t unused = 64 - 8 * header->size;
    if (header->kind == 'f')
        return number_of(header->size == 8   ? wide.value
                         : header->size == 4 ? narrow.value
                                             : half_float(wide.bits));
    if (header->kind == 'i')
        return (struct number){{(int64_t)(wide.bits << unused) >> unused}, false};
    if (wide.bits > INT64_MAX) return number_of((double)wide.bits);
    return (struct number){{(int64_t)wide.bits}, false};
}

/* What follows a key in the header's Python dictionary; empty if the key is missing. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *text, struct header *header) {
    if (!*text || !strchr("<>|", text[0]) || !text[1]) return false;
    header->big_endian = text[0] == '>';
    header->kind = text[1];
    const size_t size = header->size = strtoul(text + 2, NULL, 10);
    const bool native = header->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (header->kind == 'f')
        return size == 2 || size == 4 || size == 8 || (size == sizeof(long double) && native);
    return strchr("biu", header->kind) && (size == 1 || size == 2 || size == 4 || size == 8);
}

static bool parse_shape(const char *text, struct header *header) {
    char *end;
    if (*text != '(') return false;
    header->rows = strtoll(text + 1, &end, 10);
    header->columns = strtoll(end + strspn(end, "L, "), &end, 10);
    return end[strspn(end, "L, ")] == ')' && header->rows > 0 && header->columns > 0;
}

static int need_bytes(struct lines *in, size_t size, struct span *bytes, struct error *err) {
    if (lines_peek(in, size, bytes, err) < 0) return -1;
    if (span_length(*bytes) < size)
        return lines_error(in, err, "copy or save it again", "the .npy file is truncated");
    lines_skip(in, size);
    return 0;
}

static int read_header(struct lines *in, struct header *header, struct error *err) {
    const char *hint = "save a two-dimensional array of numbers with numpy.save()";
    struct span bytes;
    if (need_bytes(in, MAGIC_BYTES + 2, &bytes, err) < 0) return -1;
    const char version = bytes.at[MAGIC_BYTES];
    if (!span_starts(bytes, "\x93NUMPY") || version < 1 || version > 3)
        return lines_error(in, err, hint, "not a .npy file of version 1, 2 or 3");
    if (need_bytes(in, version == 1 ? 2 : 4, &bytes, err) < 0) return -1;
    const size_t length = unsigned_at(bytes.at, span_length(bytes), false);
    if (length > MAX_HEADER_BYTES)
        return lines_error(in, err, hint, "the header is longer than %d bytes", MAX_HEADER_BYTES);
    if (need_bytes(in, length, &bytes, err) < 0) return -1;
    char text[MAX_HEADER_BYTES + 1] = "";
    memcpy(text, bytes.at, length);
    header->by_column = strncmp(value_of(text, "fortran_order"), "True", 4) == 0;
    if (!parse_type(value_of(text, "descr"), header))
        return lines_error(in, err, hint, "the items are neither integers nor floats");
    if (!parse_shape(value_of(text, "shape"), header))
        return lines_error(in, err, hint, "the array is empty or not two-dimensional");
    if (header->rows > MAX_VERTICES || header->columns > MAX_VERTICES)
        return lines_error(in, err, "is it the right file?", "the shape is past the limit of %d",
                           MAX_VERTICES);
    return 0;
}

static int add_item(const struct lines *in, const struct header *header, int64_t index,
                    struct number value, const struct graph_request *request,
                    struct entries *entries, struct error *err) {
    const int32_t row =
        (int32_t)(header->by_column ? index % header->rows : index / header->columns);
    const int32_t column =
        (int32_t)(header->by_column ? index / header->rows : index % header->columns);
    if (weight_admit(in, request, &value, err) == 0)
        return entries_add(entries, row, column, value.value, value.real, err);
    const size_t used = strlen(err->message);
    snprintf(err->message + used, sizeof err->message - used, " at [%d, %d]", row, column);
    return -1;
}

static int npy_read(struct lines *in, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    struct header header;
    if (read_header(in, &header, err) < 0) return -1;
    if (header.rows != header.columns && !request->any_matrix)
        return refuse_shape(in, header.rows, header.columns, err);
    input->entries.rows = (int32_t)header.rows;
    input->entries.columns = (int32_t)header.columns;
    const int64_t total = header.rows * header.columns;
    struct span bytes;
    for (int64_t index = 0; index < total;) {
        const size_t count = total - index < BLOCK_ITEMS ? (size_t)(total - index) : BLOCK_ITEMS;
        if (need_bytes(in, count * header.size, &bytes, err) < 0) return -1;
        for (; bytes.at < bytes.end; bytes.at += header.size, index++) {
            const struct number value = item_at(bytes.at, &header);
            if (!number_is_zero(value) &&
                add_item(in, &header, index, value, request, &input->entries, err) < 0)
                return -1;
        }
    }
    if (lines_peek(in, 1, &bytes, err) < 0) return -1;
    if (bytes.at == bytes.end) return 0;
    return lines_error(in, err, "save one array in each file", "more data follows the array");
}

const struct graph_format npy_format = {
    .name = "npy", .suffix = ".npy", .signature = "\x93NUMPY", .read = npy_read};

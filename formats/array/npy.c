#include "formats/array/npy.h"

#include <endian.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

enum { SIGNATURE_BYTES = 6, MAX_HEADER_BYTES = 10000, MAX_FIELD_BYTES = 1024 };

static const char save_hint[] = "save an array of integers or floats with numpy.save()";

static uint64_t unsigned_at(const char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    if (size == sizeof value) {
        memcpy(&value, bytes, sizeof value);
        return big_endian ? be64toh(value) : le64toh(value);
    }
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    return value;
}

static double half_float(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double float_of(uint64_t bits, size_t size) {
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    if (size == 2) return half_float(bits);
    return size == 4 ? narrow.value : wide.value;
}

struct number npy_number(const struct npy_field *field, const char *item) {
    const char *bytes = item + field->offset;
    if (field->size > 8) {
        long double value;
        memcpy(&value, bytes, sizeof value);
        return number_of((double)value);
    }
    const uint64_t bits = unsigned_at(bytes, field->size, field->big_endian);
    const size_t unused = 64 - 8 * field->size;
    if (bits == 0) return (struct number){{0}, false};
    if (field->kind == 'f') return number_of(float_of(bits, field->size));
    if (field->kind == 'i') return (struct number){{(int64_t)(bits << unused) >> unused}, false};
    if (bits > INT64_MAX) return number_of((double)bits);
    return (struct number){{(int64_t)bits}, false};
}

/* What follows a key in the header's Python dictionary; empty if the key is missing. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool is_known(const struct npy_field *field) {
    const size_t size = field->size;
    const bool native = field->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (field->kind == 'f')
        return size == 2 || size == 4 || size == 8 || (size == sizeof(long double) && native);
    if (strchr("SU", field->kind)) return size > 0 && size <= MAX_FIELD_BYTES;
    return strchr("biu", field->kind) && (size == 1 || size == 2 || size == 4 || size == 8);
}

/* Adds a field of a type such as <i8. Returns what follows the type, or NULL. */
static const char *add_field(const char *type, struct span name, struct npy *array) {
    if (!*type || !strchr("<>|", type[0]) || !type[1] || array->field_count == NPY_MAX_FIELDS)
        return NULL;
    char *end;
    struct npy_field *field = &array->fields[array->field_count++];
    *field = (struct npy_field){.kind = type[1],
                                .big_endian = type[0] == '>',
                                .size = strtoul(type + 2, &end, 10),
                                .offset = array->item_bytes};
    if (!is_known(field)) return NULL;
    if (field->kind == 'U') field->size *= 4;
    snprintf(field->name, sizeof field->name, "%.*s", SHOWN(name));
    array->item_bytes += field->size;
    return end;
}

/* One type, or records: [('source', '<i8'), ('target', '<i8')] */
static bool parse_types(const char *at, struct npy *array) {
    array->records = *at == '[';
    if (!array->records) return add_field(at, span_of(""), array);
    for (at++; strncmp(at, "('", 2) == 0; at += strspn(at, ", ")) {
        const struct span name = {at + 2, strchrnul(at + 2, '\'')};
        at = add_field(name.end + strspn(name.end, "', "), name, array);
        if (!at || strncmp(at, "')", 2) != 0) return false;
        at += 2;
    }
    return *at == ']' && array->field_count > 0;
}

static bool parse_shape(const char *at, struct npy *array) {
    if (*at++ != '(') return false;
    for (int i = 0; i < NPY_MAX_AXES; i++) array->shape[i] = 1;
    while (is_digit(*at) && array->axes < NPY_MAX_AXES) {
        char *end;
        array->shape[array->axes++] = strtoll(at, &end, 10);
        at = end + strspn(end, "L, ");
    }
    return *at == ')';
}

static bool count_items(struct npy *array) {
    int64_t bytes;
    array->count = 1;
    for (int i = 0; i < array->axes; i++)
        if (__builtin_mul_overflow(array->count, array->shape[i], &array->count)) return false;
    return !__builtin_mul_overflow(array->count, (int64_t)array->item_bytes, &bytes);
}

static int need_bytes(struct lines *in, size_t size, struct span *bytes, struct error *err) {
    if (lines_peek(in, size, bytes, err) < 0) return -1;
    if (span_length(*bytes) < size)
        return lines_error(in, err, "copy or save it again", "the .npy file is truncated");
    lines_skip(in, size);
    return 0;
}

int npy_open(struct lines *in, struct npy *array, struct error *err) {
    struct span bytes;
    if (need_bytes(in, SIGNATURE_BYTES + 2, &bytes, err) < 0) return -1;
    const char version = bytes.at[SIGNATURE_BYTES];
    if (!span_starts(bytes, NPY_SIGNATURE) || version < 1 || version > 3)
        return lines_error(in, err, save_hint, "not a .npy file of version 1, 2 or 3");
    const size_t length_bytes = version == 1 ? 2 : 4;
    if (need_bytes(in, length_bytes, &bytes, err) < 0) return -1;
    const size_t length = unsigned_at(bytes.at, length_bytes, false);
    if (length > MAX_HEADER_BYTES)
        return lines_error(in, err, save_hint, "the header is longer than %d bytes",
                           MAX_HEADER_BYTES);
    if (need_bytes(in, length, &bytes, err) < 0) return -1;
    char text[MAX_HEADER_BYTES + 1] = "";
    memcpy(text, bytes.at, length);
    *array = (struct npy){.by_column = strncmp(value_of(text, "'fortran_order"), "True", 4) == 0,
                          .header_bytes = SIGNATURE_BYTES + 2 + length_bytes + length};
    if (!parse_types(value_of(text, "'descr"), array))
        return lines_error(in, err, save_hint, "the items are neither integers nor floats");
    if (!parse_shape(value_of(text, "'shape':"), array))
        return lines_error(in, err, save_hint, "the shape is damaged, or has more than %d axes",
                           NPY_MAX_AXES);
    if (count_items(array)) return 0;
    return lines_error(in, err, save_hint, "the shape is past the limit of 2^63 bytes");
}

int npy_expect_numbers(const struct lines *in, const struct npy *array, struct error *err) {
    for (int i = 0; i < array->field_count; i++)
        if (strchr("SU", array->fields[i].kind))
            return lines_error(in, err, save_hint, "the items are neither integers nor floats");
    return 0;
}

int npy_take(struct lines *in, const struct npy *array, int64_t count, struct span *bytes,
             struct error *err) {
    return need_bytes(in, (size_t)count * array->item_bytes, bytes, err);
}

int npy_end(struct lines *in, struct error *err) {
    struct span bytes;
    if (lines_peek(in, 1, &bytes, err) < 0) return -1;
    if (bytes.at == bytes.end) return 0;
    return lines_error(in, err, "save one array in each file", "more data follows the array");
}

enum { NUMBER_BYTES = 32 };

static char *put_row(char *at, const struct npy *array, const char *items, int64_t row) {
    const int64_t rows = array->shape[0], columns = array->shape[1];
    for (int64_t column = 0; column < columns; column++) {
        const int64_t index = array->by_column ? column * rows + row : row * columns + column;
        const struct number number = npy_number(array->fields, items + index * array->item_bytes);
        const char after = column + 1 < columns ? ' ' : '\n';
        if (number.real)
            at += sprintf(at, "%.*g%c", DBL_DECIMAL_DIG, number.value.real, after);
        else
            at += sprintf(at, "%" PRId64 "%c", number.value.whole, after);
    }
    return at;
}

int npy_as_lines(struct lines *in, int64_t most_rows, struct error *err) {
    struct span bytes;
    struct npy array;
    if (lines_peek(in, SIGNATURE_BYTES, &bytes, err) < 0) return -1;
    if (!span_starts(bytes, NPY_SIGNATURE)) return 0;
    if (npy_open(in, &array, err) < 0 || npy_expect_numbers(in, &array, err) < 0) return -1;
    if (array.records || array.axes > 2 || array.shape[0] > most_rows || array.shape[1] > MAX_LOADS)
        return lines_error(in, err, "save an array with a row for each vertex",
                           "the array is no list of up to %" PRId64 " numbers or short rows",
                           most_rows);
    if (npy_take(in, &array, array.count, &bytes, err) < 0) return -1;
    char *text = NULL;
    size_t used = 0, room = 0;
    int rc = 0;
    for (int64_t row = 0; row < array.shape[0] && rc == 0; row++) {
        if (array_reserve(&text, &room, used + 1 + NUMBER_BYTES * (size_t)array.shape[1], 1))
            used = (size_t)(put_row(text + used, &array, bytes.at, row) - text);
        else
            rc = error_memory(err);
    }
    if (rc == 0) rc = npy_end(in, err);
    if (rc == 0) {
        lines_close(in);
        rc = lines_from_memory(in, in->path, text, used, err);
    }
    free(text);
    return rc;
}

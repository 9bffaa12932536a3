/* NumPy's .npy files: the header, and the numbers that follow it. */
#ifndef MAPCTL_FORMATS_ARRAY_NPY_H
#define MAPCTL_FORMATS_ARRAY_NPY_H

#include "formats/text/lines.h"

#define NPY_SIGNATURE "\x93NUMPY"

enum { NPY_MAX_AXES = 3, NPY_MAX_FIELDS = 32, NPY_NAME_BYTES = 32 };

struct npy_field {
    char name[NPY_NAME_BYTES]; /* empty unless the array holds records */
    char kind;                 /* b, i, u or f for numbers; S or U for text */
    bool big_endian;
    size_t size, offset; /* bytes within an item */
};

struct npy {
    int axes;
    int64_t shape[NPY_MAX_AXES]; /* 1 past `axes` */
    int64_t count;               /* of items; all their bytes number under 2^63 */
    bool by_column;              /* Fortran's order */
    bool records;                /* the items have named fields; else they are one field */
    int field_count;
    struct npy_field fields[NPY_MAX_FIELDS];
    size_t item_bytes;
    size_t header_bytes; /* where the items start */
};

/* Consumes the header. Checks no limit of core/base/limits.h. */
int npy_open(struct lines *in, struct npy *array, struct error *err);

/* Fails unless every field holds numbers. */
int npy_expect_numbers(const struct lines *in, const struct npy *array, struct error *err);

/* Consumes `count` items, whose bytes last until the next read. Fails if fewer are left. */
int npy_take(struct lines *in, const struct npy *array, int64_t count, struct span *bytes,
             struct error *err);

/* After the last item: fails if the input goes on. */
int npy_end(struct lines *in, struct error *err);

/* A numeric field of the item at `item`. */
struct number npy_number(const struct npy_field *field, const char *item);

/* For readers of lists such as parts: if the unread input is a .npy array of one or two axes, it
 * becomes text with a line for each row. Arrays of more than `most_rows` are refused. Any other
 * input stays as it is. The caller closes `in` either way. */
int npy_as_lines(struct lines *in, int64_t most_rows, struct error *err);

#endif

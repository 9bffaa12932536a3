/* Through minizip, which needs only zlib. libzip would load OpenSSL, and so double the time that
 * every command takes to start. */
#include "formats/array/npz.h"

#include <errno.h>
#include <inttypes.h>
#include <minizip/unzip.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/graph/weights.h"

enum { BLOCK_ITEMS = 1 << 13, CASE_SENSITIVE = 1 };

/* minizip has no code for a lack of memory, so callers clear errno first. */
static int refuse(const char *path, const char *fault, struct error *err) {
    if (errno == ENOMEM) return error_memory(err);
    return error_at(err, path, 0, "copy or save it again", "the zip archive %s", fault);
}

static void *open_stream(void *unused, const void *context, int mode) {
    (void)unused;
    (void)mode;
    const struct npz *archive = context;
    if (!archive->bytes.at) return fopen(archive->path, "rbe");
    return fmemopen((char *)archive->bytes.at, span_length(archive->bytes), "rb");
}

/* Each array has a handle of its own, as one handle unpacks one file at a time. */
static unzFile open_handle(const struct npz *archive) {
    zlib_filefunc64_def stdio;
    fill_fopen64_filefunc(&stdio);
    stdio.zopen64_file = open_stream;
    errno = 0;
    return unzOpen2_64(archive, &stdio);
}

int npz_open(struct lines *in, struct npz *archive, struct error *err) {
    *archive = (struct npz){.path = in->path};
    /* A zip archive is read from its end, so one in a pipe has to be held whole. */
    if (!lines_is_plain_file(in) && lines_peek(in, MAX_UNDECIDED_BYTES, &archive->bytes, err) < 0)
        return -1;
    if (archive->bytes.at && span_length(archive->bytes) == MAX_UNDECIDED_BYTES)
        return lines_error(in, err, "name the .npz file itself",
                           "an archive in a pipe is past the limit of %d MiB",
                           MAX_UNDECIDED_BYTES >> 20);
    archive->zip = open_handle(archive);
    return archive->zip ? 0 : refuse(in->path, "is truncated or damaged", err);
}

void npz_close(struct npz *archive) {
    if (archive->zip) unzClose(archive->zip);
    archive->zip = NULL;
}

bool npz_name_at(const struct npz *archive, size_t index, char name[NPZ_NAME_BYTES]) {
    int rc = unzGoToFirstFile(archive->zip);
    for (; rc == UNZ_OK && index > 0; index--) rc = unzGoToNextFile(archive->zip);
    memset(name, 0, NPZ_NAME_BYTES);
    return rc == UNZ_OK && unzGetCurrentFileInfo64(archive->zip, NULL, name, NPZ_NAME_BYTES - 1,
                                                   NULL, 0, NULL, 0) == UNZ_OK;
}

static bool locate(unzFile zip, const char *name) {
    char file[NPZ_NAME_BYTES + 4];
    snprintf(file, sizeof file, "%s.npy", name);
    return unzGoToFirstFile(zip) == UNZ_OK && unzLocateFile(zip, file, CASE_SENSITIVE) == UNZ_OK;
}

bool npz_has(const struct npz *archive, const char *name) {
    return locate(archive->zip, name);
}

static int64_t pull_file(void *zip, const char *name, char *bytes, size_t size, struct error *err) {
    errno = 0;
    const int got = unzReadCurrentFile(zip, bytes, (unsigned)size);
    if (got < 0) return refuse(name, "is truncated or damaged", err);
    if ((size_t)got < size && unzCloseCurrentFile(zip) != UNZ_OK)
        return refuse(name, "fails its checksum", err);
    return got;
}

int npz_array_unpack(const struct npz *archive, const char *name, struct npz_array *array,
                     struct error *err) {
    *array = (struct npz_array){0};
    snprintf(array->path, sizeof array->path, "%.500s[%.60s]", archive->path, name);
    unzFile zip = open_handle(archive);
    array->in = lines_from_source(array->path, pull_file, zip);
    if (zip && !locate(zip, name))
        return error_at(err, archive->path, 0, "save the matrix with scipy.sparse.save_npz()",
                        "the array '%s' is missing", name);
    if (zip && unzOpenCurrentFile(zip) == UNZ_OK) return 0;
    return refuse(array->path, "is damaged, or packed by another method than deflate", err);
}

int npz_array_open(const struct npz *archive, const char *name, int64_t most,
                   struct npz_array *array, struct error *err) {
    if (npz_array_unpack(archive, name, array, err) < 0 ||
        npy_open(&array->in, &array->npy, err) < 0)
        return -1;
    if (array->npy.count <= most) return 0;
    return lines_error(&array->in, err, PAST_LIMITS_HINT,
                       "%" PRId64 " items are past the limit of %" PRId64, array->npy.count, most);
}

int npz_array_next(struct npz_array *array, struct number *number, struct error *err) {
    if (array->block.at == array->block.end) {
        const int64_t left = array->npy.count - array->taken;
        if (left == 0)
            return lines_error(&array->in, err, "save the matrix again",
                               "the array ends after %" PRId64 " items", array->taken);
        if (npy_expect_numbers(&array->in, &array->npy, err) < 0 ||
            npy_take(&array->in, &array->npy, left < BLOCK_ITEMS ? left : BLOCK_ITEMS,
                     &array->block, err) < 0)
            return -1;
    }
    *number = npy_number(array->npy.fields, array->block.at);
    array->block.at += array->npy.item_bytes;
    array->taken++;
    return 0;
}

int npz_array_integer(struct npz_array *array, int64_t least, int64_t most, int64_t *value,
                      struct error *err) {
    struct number number;
    if (npz_array_next(array, &number, err) < 0) return -1;
    *value = number.value.whole;
    if (!number.real && *value >= least && *value <= most) return 0;
    return lines_error(&array->in, err, "save the matrix again",
                       "item %" PRId64 " is %.15g, not a whole number from %" PRId64 " to %" PRId64,
                       array->taken - 1, weight_value(number.value, number.real), least, most);
}

int npz_array_end(struct npz_array *array, struct error *err) {
    for (struct number unused; array->taken < array->npy.count;)
        if (npz_array_next(array, &unused, err) < 0) return -1;
    return npy_end(&array->in, err);
}

void npz_array_close(struct npz_array *array) {
    if (array->in.source) unzClose(array->in.source);
    lines_close(&array->in);
}

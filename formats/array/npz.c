#include "formats/array/npz.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <zip.h>
#include <zlib.h>

#include "core/base/limits.h"
#include "formats/graph/weights.h"

enum { BLOCK_ITEMS = 1 << 13, NAME_BYTES = 256 };

static int refuse(const char *path, zip_error_t *error, struct error *err) {
    const int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY ||
        (code == ZIP_ER_ZLIB && zip_error_code_system(error) == Z_MEM_ERROR))
        return error_memory(err);
    return error_at(err, path, 0, "copy or save it again",
                    "the zip archive is truncated or damaged: %s", zip_error_strerror(error));
}

/* A zip archive is read from its end, so one in a pipe has to be held whole. */
static int open_in_memory(struct lines *in, struct npz *archive, struct error *err) {
    struct span bytes;
    if (lines_peek(in, MAX_UNDECIDED_BYTES, &bytes, err) < 0) return -1;
    if (span_length(bytes) == MAX_UNDECIDED_BYTES)
        return lines_error(in, err, "name the .npz file itself",
                           "an archive in a pipe is past the limit of %d MiB",
                           MAX_UNDECIDED_BYTES >> 20);
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(bytes.at, span_length(bytes), 0, &error);
    if (source) archive->zip = zip_open_from_source(source, ZIP_RDONLY, &error);
    if (!archive->zip) zip_source_free(source);
    const int rc = archive->zip ? 0 : refuse(in->path, &error, err);
    zip_error_fini(&error);
    return rc;
}

int npz_open(struct lines *in, struct npz *archive, struct error *err) {
    struct stat status;
    *archive = (struct npz){in->path, NULL};
    if (in->pull && strcmp(in->path, "stdin") != 0 && stat(in->path, &status) == 0 &&
        S_ISREG(status.st_mode))
        archive->zip = zip_open(in->path, ZIP_RDONLY, NULL);
    return archive->zip ? 0 : open_in_memory(in, archive, err);
}

void npz_close(struct npz *archive) {
    if (archive->zip) zip_discard(archive->zip);
    archive->zip = NULL;
}

const char *npz_name_at(const struct npz *archive, size_t index) {
    return zip_get_name(archive->zip, index, ZIP_FL_ENC_RAW);
}

static zip_int64_t locate(const struct npz *archive, const char *name) {
    char file[NAME_BYTES];
    snprintf(file, sizeof file, "%s.npy", name);
    return zip_name_locate(archive->zip, file, 0);
}

bool npz_has(const struct npz *archive, const char *name) {
    return locate(archive, name) >= 0;
}

static int64_t pull_member(void *file, const char *name, char *bytes, size_t size,
                           struct error *err) {
    size_t got = 0;
    for (zip_int64_t more = 1; more > 0 && got < size; got += (size_t)more)
        if ((more = zip_fread(file, bytes + got, size - got)) < 0)
            return refuse(name, zip_file_get_error(file), err);
    return (int64_t)got;
}

int npz_array_unpack(const struct npz *archive, const char *name, struct npz_array *array,
                     struct error *err) {
    *array = (struct npz_array){0};
    snprintf(array->path, sizeof array->path, "%.500s[%.60s]", archive->path, name);
    const zip_int64_t index = locate(archive, name);
    if (index < 0)
        return error_at(err, archive->path, 0, "save the matrix with scipy.sparse.save_npz()",
                        "the array '%s' is missing", name);
    zip_file_t *file = zip_fopen_index(archive->zip, (zip_uint64_t)index, 0);
    if (!file) return refuse(array->path, zip_get_error(archive->zip), err);
    array->in = lines_from_source(array->path, pull_member, file);
    return 0;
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
    if (array->in.source) zip_fclose(array->in.source);
    lines_close(&array->in);
}

#include "mpi/partition/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"

enum { SEARCH_BYTES = 1 << 16 };

static int read_at(const struct shared_file *file, int64_t offset, size_t size, char *bytes,
                   struct error *err) {
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(file->descriptor, bytes + done, size - done, offset + (off_t)done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return error_at(err, file->path, 0, "is it still being written?", "cannot read: %s",
                            got ? strerror(errno) : "it has become shorter");
    }
    return 0;
}

static int open_array(struct shared_file *file, struct error *err) {
    struct npy *array = &file->array;
    if (npy_open(&file->head, array, err) < 0 || npy_expect_numbers(&file->head, array, err) < 0)
        return -1;
    if (array->records)
        return error_at(err, file->path, 0, "save a plain array of integers",
                        "the array holds records");
    const int64_t bytes = array->count * (int64_t)array->item_bytes;
    const int64_t present = file->size - (int64_t)array->header_bytes;
    if (present == bytes) return 0;
    return error_at(err, file->path, 0, "copy or save it again, with one array in the file",
                    "the array takes %" PRId64 " bytes, but the file has %" PRId64 " for it", bytes,
                    present);
}

static int open_own(struct shared_file *file, struct error *err) {
    const char *path = file->path, *hint = "each process reads its own part of a plain file";
    struct stat status;
    if (strcmp(path, "-") == 0) return error_usage(err, hint, "cannot read standard input");
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) < 0)
        return error_at(err, path, 0, "check the name, and that every host can read the file",
                        "cannot open: %s", strerror(errno));
    if (!S_ISREG(status.st_mode)) return error_at(err, path, 0, hint, "this is no regular file");
    file->size = status.st_size;
    char start[sizeof NPY_SIGNATURE] = "";
    if (file->size >= (int64_t)sizeof start && read_at(file, 0, sizeof start - 1, start, err) < 0)
        return -1;
    if (memcmp(start, "\x1f\x8b", 2) == 0 || memcmp(start, "PK\3\4", 4) == 0)
        return error_at(err, path, 0, hint, "the file is compressed, and must be unpacked first");
    if (lines_open(&file->head, path, err) < 0) return -1;
    file->is_array = strcmp(start, NPY_SIGNATURE) == 0;
    return file->is_array ? open_array(file, err) : 0;
}

int file_open(const char *path, struct shared_file *file, struct error *err) {
    *file = (struct shared_file){.path = path, .descriptor = -1};
    if (world_agree(open_own(file, err), err) < 0) return -1;
    int rc = 0;
    if (world_max(file->size) != file->size)
        rc = error_at(err, path, 0, "put it on a file system that all hosts share",
                      "the processes see files of different sizes");
    return world_agree(rc, err);
}

void file_close(struct shared_file *file) {
    if (file->path && file->descriptor >= 0) close(file->descriptor);
    lines_close(&file->head);
    file->path = NULL;
}

int file_read_items(const struct shared_file *file, int64_t first, size_t count, const char *what,
                    int64_t *values, struct error *err) {
    const size_t size = file->array.item_bytes;
    const int64_t offset = (int64_t)file->array.header_bytes + first * (int64_t)size;
    char *bytes = array_new(count, size);
    int rc = bytes ? read_at(file, offset, count * size, bytes, err) : error_memory(err);
    for (size_t i = 0; rc == 0 && i < count; i++) {
        const struct number number = npy_number(&file->array.fields[0], bytes + i * size);
        values[i] = number.value.whole;
        if (number.real || values[i] < 0 || values[i] == INT64_MAX)
            rc = error_at(err, file->path, 0, "use whole numbers from 0 on",
                          "%s cannot be %.17g, as item %" PRId64 " is", what,
                          weight_value(number.value, number.real), first + (int64_t)i);
    }
    free(bytes);
    return rc;
}

static char line_ending(const struct shared_file *file) {
    return file->head.bare_returns ? '\r' : '\n';
}

/* Moves *offset forward to where a line starts, or to the end of the file. */
static int find_line_start(const struct shared_file *file, int64_t *offset, struct error *err) {
    char bytes[SEARCH_BYTES];
    if (*offset == 0) return 0;
    for (int64_t at = *offset - 1; at < file->size; at += SEARCH_BYTES) {
        const size_t size =
            file->size - at < SEARCH_BYTES ? (size_t)(file->size - at) : SEARCH_BYTES;
        if (read_at(file, at, size, bytes, err) < 0) return -1;
        const char *ending = memchr(bytes, line_ending(file), size);
        if (!ending) continue;
        *offset = at + (ending - bytes) + 1;
        return 0;
    }
    *offset = file->size;
    return 0;
}

static int read_stretch(const struct shared_file *file, struct own_lines *own, struct error *err) {
    int64_t first = share_start(file->size, world_rank(), world_size());
    int64_t end = share_start(file->size, world_rank() + 1, world_size());
    if (find_line_start(file, &first, err) < 0 || find_line_start(file, &end, err) < 0) return -1;
    const size_t size = (size_t)(end - first);
    own->bytes = array_new(size + 1, 1);
    if (!own->bytes) return error_memory(err);
    if (read_at(file, first, size, own->bytes, err) < 0) return -1;
    for (size_t i = 0; file->head.bare_returns && i < size; i++)
        if (own->bytes[i] == '\r') own->bytes[i] = '\n';
    own->text = (struct span){own->bytes, own->bytes + size};
    if (first == 0 && span_starts(own->text, "\xef\xbb\xbf")) own->text.at += 3;
    return 0;
}

int file_read_lines(const struct shared_file *file, long after, struct own_lines *out,
                    struct error *err) {
    *out = (struct own_lines){0};
    if (world_agree(read_stretch(file, out, err), err) < 0) return -1;
    struct span line;
    long count = 0;
    for (struct span text = out->text; span_line(&text, &line);) count++;
    out->line = world_sum_before(count);
    while (out->line < after && span_line(&out->text, &line)) out->line++;
    return 0;
}

bool own_lines_next(struct own_lines *own, struct lines *in) {
    while (span_line(&own->text, &in->rest)) {
        in->line = ++own->line;
        in->rest = span_trim(in->rest);
        if (!span_starts(in->rest, "%") && !span_starts(in->rest, "#")) return true;
    }
    return false;
}

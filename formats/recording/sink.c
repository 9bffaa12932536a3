#include "formats/recording/sink.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "core/base/memory.h"

int sink_open(struct sink *sink, const struct graph_request *request, struct graph_input *input,
              struct error *err) {
    const struct span weight = span_of(request->weight ? request->weight : "bytes");
    *sink = (struct sink){input, span_is(weight, "messages"), request->no_one_sided};
    if (sink->messages || span_is(weight, "bytes")) return 0;
    return error_usage(err, "choose bytes or messages", "a recording has no --weight '%s'",
                       request->weight);
}

int sink_add(const struct sink *sink, struct send send, enum origin origin, struct error *err) {
    struct recorded *recorded = &sink->input->recorded;
    int64_t *total = origin == MODELLED ? &recorded->modelled : &recorded->measured;
    if (send.from != send.to && __builtin_add_overflow(*total, send.bytes, total))
        return error_set(err, "record a shorter run", "the traffic is 2^63 bytes or more");
    const union weight weight = {sink->messages ? send.messages : send.bytes};
    if (entries_add(&sink->input->entries, send.from, send.to, weight, false, err) < 0) return -1;
    return recorded_add(recorded, send, err);
}

void sink_describe(const struct sink *sink) {
    const struct recorded *recorded = &sink->input->recorded;
    const double all = (double)recorded->measured + (double)recorded->modelled;
    input_describe(sink->input, "%" PRId64 " bytes were measured and %" PRId64 " (%.0f%%) modelled",
                   recorded->measured, recorded->modelled,
                   all > 0 ? 100 * (double)recorded->modelled / all : 0);
}

bool has_suffix(const char *name, const char *suffix) {
    struct span rest = span_of(name);
    if (span_length(rest) > 3 && span_is(span_of(rest.end - 3), ".gz")) rest.end -= 3;
    if (*name == '.' || span_length(rest) < strlen(suffix)) return false;
    return span_is((struct span){rest.end - strlen(suffix), rest.end}, suffix);
}

static int read_file(const char *path, file_reader *read, void *context, struct error *err) {
    if (!read) return 0;
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = read(context, &in, err);
    lines_close(&in);
    return rc;
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

int read_each_file(const char *path, const struct graph_format *format, file_reader *read,
                   void *context, struct error *err) {
    struct dirent **files;
    const int count = scandir(path, &files, NULL, by_name);
    if (count < 0 && errno == ENOTDIR) return read_file(path, read, context, err) < 0 ? -1 : 1;
    if (count < 0)
        return error_at(err, path, 0, "name the folder that holds the files of all ranks",
                        "cannot list the folder: %s", strerror(errno));
    int owned = 0;
    for (int i = 0; i < count; i++) {
        if (owned >= 0 && format->owns_file(files[i]->d_name)) {
            char file[PATH_MAX + NAME_MAX + 2];
            snprintf(file, sizeof file, "%s/%s", path, files[i]->d_name);
            owned = read_file(file, read, context, err) < 0 ? -1 : owned + 1;
        }
        free(files[i]);
    }
    free(files);
    return owned;
}

int roll_add(struct roll *roll, int32_t rank, struct error *err) {
    if (!array_reserve(&roll->ranks, &roll->capacity, roll->count + 1, sizeof rank))
        return error_memory(err);
    roll->ranks[roll->count++] = rank;
    return 0;
}

int32_t roll_call(struct roll *roll, int32_t size, size_t times) {
    if (roll->count) qsort(roll->ranks, roll->count, sizeof *roll->ranks, compare_ids);
    size_t at = 0;
    for (int32_t rank = 0; rank < size; rank++) {
        const size_t first = at;
        while (at < roll->count && roll->ranks[at] == rank) at++;
        if (at - first != times) return rank;
    }
    return size;
}

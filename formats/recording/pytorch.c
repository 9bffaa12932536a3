#include "formats/recording/pytorch.h"

#include <errno.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/recording/json_stream.h"
#include "formats/recording/torch_calls.h"

static const char *const one_run = "keep the traces of each run in a folder of their own";

/* What matters of one file. Each is NULL until it is met. */
struct contents {
    json_t *info, *events;
};

struct feed {
    struct span rest;
    bool starved; /* an allocation has failed */
};

/* Jansson passes over some failed allocations, drops the byte that it had no room for, and clears
 * errno at the next number. So it gets one value at a time, and errno is looked at in between. */
static size_t next_value(void *buffer, size_t room, void *context) {
    struct feed *feed = context;
    char *bytes = buffer;
    size_t count = 0;
    feed->starved |= errno == ENOMEM;
    while (count < room && feed->rest.at < feed->rest.end) {
        const char byte = bytes[count++] = *feed->rest.at++;
        if (byte == ',' || byte == ':') break;
    }
    return count;
}

static json_t *parse(const struct lines *in, struct span text, struct error *err) {
    json_error_t fault = {0};
    errno = 0;
    struct feed feed = {.rest = text};
    json_t *value = json_load_callback(next_value, &feed, 0, &fault);
    if (feed.starved || errno == ENOMEM) {
        json_decref(value);
        (void)error_memory(err);
        return NULL;
    }
    if (!value)
        (void)error_at(err, in->path, 0, "make the trace again", "not valid JSON: %s", fault.text);
    return value;
}

static int read_events(struct lines *in, struct contents *contents, struct error *err) {
    if (!contents->events && !(contents->events = json_array())) return error_memory(err);
    int rc = json_stream_bracket(in, '[', err);
    if (rc == 0)
        return error_at(err, in->path, 0, "make the trace again", "traceEvents is no list");
    while (rc >= 0 && (rc = json_stream_bracket(in, ']', err)) == 0) {
        struct span text;
        if (json_stream_value(in, &text, err) < 0) return -1;
        if (!torch_event_matters(text)) continue;
        json_t *event = parse(in, text, err);
        if (!event) return -1;
        if (json_array_append_new(contents->events, event) < 0) return error_memory(err);
    }
    return rc < 0 ? -1 : 0;
}

static int read_member(struct lines *in, struct contents *contents, struct error *err) {
    struct span text;
    if (json_stream_value(in, &text, err) < 0) return -1;
    if (span_is(text, "\"traceEvents\"")) return read_events(in, contents, err);
    const bool info = !contents->info && span_is(text, "\"distributedInfo\"");
    if (json_stream_value(in, &text, err) < 0) return -1;
    return info && !(contents->info = parse(in, text, err)) ? -1 : 0;
}

static int read_contents(struct lines *in, struct contents *contents, struct error *err) {
    int rc = json_stream_bracket(in, '{', err);
    if (rc <= 0) return rc;
    while ((rc = json_stream_bracket(in, '}', err)) == 0)
        if (read_member(in, contents, err) < 0) return -1;
    return rc < 0 ? -1 : 0;
}

static int add_trace(struct traced_job *job, const char *path, const struct contents *contents,
                     struct error *err) {
    const json_t *rank = json_object_get(contents->info, "rank");
    const json_int_t size = json_integer_value(json_object_get(contents->info, "world_size"));
    if (!json_is_integer(rank) || json_integer_value(rank) < 0 ||
        json_integer_value(rank) >= size || size > MAX_VERTICES)
        return error_at(err, path, 0, "start the profiler after init_process_group()",
                        "the trace's distributedInfo has no valid rank and world_size");
    if (job->size && job->size != size)
        return error_at(err, path, 0, one_run, "this job had %d ranks, and another trace's had %d",
                        (int)size, job->size);
    job->size = (int32_t)size;
    struct trace trace = {.path = path,
                          .sink = &job->sink,
                          .rank = (int32_t)json_integer_value(rank),
                          .size = job->size,
                          .groups = json_object_get(contents->info, "pg_config"),
                          .events = contents->events};
    if (job->size <= job->files && torch_add_calls(&trace, err) < 0) return -1;
    job->even_splits |= trace.even_splits;
    return roll_add(&job->traced, trace.rank, err);
}

int pytorch_add_trace(void *job, struct lines *in, struct error *err) {
    struct contents contents = {0};
    int rc = read_contents(in, &contents, err);
    if (rc == 0 && contents.events) rc = add_trace(job, in->path, &contents, err);
    json_decref(contents.info);
    json_decref(contents.events);
    return rc;
}

/* A profiler on a schedule writes a trace for each of its cycles. */
static int check_ranks(struct traced_job *job, const char *path, struct error *err) {
    if (job->size == 0)
        return error_at(err, path, 0, "export_chrome_trace() writes them",
                        "there is no trace of PyTorch's profiler here");
    const size_t cycles = (job->traced.count + job->size - 1) / job->size;
    if (roll_call(&job->traced, job->size, cycles) == job->size) return 0;
    int32_t absent = 0;
    for (size_t i = 0; i < job->traced.count; i++) absent += job->traced.ranks[i] == absent;
    if (absent < job->size)
        return error_at(err, path, 0, "profile on every rank, and name the folder of all traces",
                        "the trace of rank %d is missing: the job had %d ranks", absent, job->size);
    return error_at(err, path, 0, one_run, "some ranks have more traces than others");
}

static int read_folder(const char *path, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    struct traced_job job = {0};
    if (sink_open(&job.sink, request, input, err) < 0) return -1;
    int rc = job.files = read_each_file(path, &pytorch_format, NULL, NULL, err);
    if (rc >= 0) rc = read_each_file(path, &pytorch_format, pytorch_add_trace, &job, err);
    if (rc >= 0) rc = check_ranks(&job, path, err);
    free(job.traced.ranks);
    if (rc < 0) return -1;
    input->entries.rows = input->entries.columns = job.size;
    sink_describe(&job.sink);
    if (job.traced.count > (size_t)job.size)
        note(request->notes, "%zu traces of each rank are added up", job.traced.count / job.size);
    if (job.even_splits)
        note(request->notes, "PyTorch cut off the sizes of an all-to-all: they are taken as equal");
    if (input->entries.count == 0 && job.size > 1)
        note(request->notes, "the traces hold no calls that move data; was the CPU profiled too?");
    return 0;
}

static bool is_trace_file(const char *name) {
    return has_suffix(name, ".json");
}

static bool is_trace(struct span head) {
    const char *key = "\"schemaVersion\"";
    return span_starts(head, "{") && memmem(head.at, span_length(head), key, strlen(key));
}

const struct graph_format pytorch_format = {.name = "pytorch",
                                            .has_signature = is_trace,
                                            .read_path = read_folder,
                                            .owns_file = is_trace_file};

/* NCCL and its like leave an event "record_param_comms" that tells all of a call. Gloo does not.
 * There, "gloo:NAME" has the shapes and types of the input, and the "c10d::NAME" before it has the
 * root, receiver or split sizes among its arguments. Neither names the group. */
#include "formats/recording/torch_calls.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/pattern/kinds.h"
#include "formats/recording/torch_route.h"

#define COMMS_EVENT "record_param_comms"
#define GLOO_PREFIX "gloo:"
#define C10D_PREFIX "c10d::"

static const int64_t most_items = (int64_t)1 << 50; /* so that sums and doubles of them fit */
static const char *const too_old = "trace the job with a later PyTorch";

static bool holds(struct span text, const char *piece) {
    return memmem(text.at, span_length(text), piece, strlen(piece)) != NULL;
}

bool torch_event_matters(struct span text) {
    return holds(text, "\"" COMMS_EVENT "\"") || holds(text, "\"" GLOO_PREFIX) ||
           holds(text, "\"" C10D_PREFIX);
}

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "";
}

static const json_t *argument(const json_t *event, const char *key) {
    return json_object_get(json_object_get(event, "args"), key);
}

/* -1 if it is missing or cannot be a count. */
static int64_t count_of(const json_t *value) {
    int64_t count = json_is_integer(value) ? json_integer_value(value) : -1;
    if (json_is_string(value) && !span_integer(span_of(text_of(value)), &count)) return -1;
    return count >= 0 && count <= most_items ? count : -1;
}

static int numbers_add(struct numbers *numbers, int64_t number, struct error *err) {
    if (!array_reserve(&numbers->items, &numbers->capacity, numbers->count + 1, sizeof number))
        return error_memory(err);
    numbers->items[numbers->count++] = number;
    return 0;
}

/* From an array, or from a string such as "[0, 1]". One that PyTorch has cut off by "..." gives no
 * numbers, as does anything else. */
static int read_numbers(const json_t *list, struct numbers *numbers, struct error *err) {
    const char *at = text_of(list);
    for (size_t i = 0; i < json_array_size(list) || *(at += strspn(at, "[], ")); i++) {
        int64_t number = count_of(json_array_get(list, i));
        const struct span digits = {at, at + strcspn(at, "[], ")};
        if (*at && !span_integer(digits, &number)) number = -1;
        at = digits.end;
        if (number < 0 || number > INT32_MAX) {
            numbers->count = 0;
            return 0;
        }
        if (numbers_add(numbers, number, err) < 0) return -1;
    }
    return 0;
}

static int add_stride(struct numbers *members, int64_t first, int64_t stride, int64_t count,
                      struct error *err) {
    for (int64_t i = 0; i < count; i++)
        if (numbers_add(members, first + i * stride, err) < 0) return -1;
    return 0;
}

/* Some versions list no ranks for a group of all. */
static int read_group(const struct trace *trace, const json_t *group, struct numbers *members,
                      struct error *err) {
    if (read_numbers(json_object_get(group, "ranks"), members, err) < 0) return -1;
    if (members->count || count_of(json_object_get(group, "pg_size")) != trace->size) return 0;
    return add_stride(members, 0, 1, trace->size, err);
}

/* Each version of PyTorch tells the members in some of these four ways. */
static int find_comms_members(const struct trace *trace, const json_t *event,
                              struct numbers *members, struct error *err) {
    if (read_numbers(argument(event, "Process Group Ranks"), members, err) < 0) return -1;
    for (size_t i = 0; i < json_array_size(trace->groups) && !members->count; i++) {
        const json_t *group = json_array_get(trace->groups, i);
        if (json_equal(json_object_get(group, "pg_name"), argument(event, "Process Group Name")) &&
            read_group(trace, group, members, err) < 0)
            return -1;
    }
    const int64_t size = count_of(argument(event, "Group size"));
    const int64_t first = count_of(argument(event, "Global rank start"));
    const int64_t stride = count_of(argument(event, "Global rank stride"));
    if (members->count || size > trace->size) return 0;
    if (size == trace->size) return add_stride(members, 0, 1, size, err);
    if (size == 1) return numbers_add(members, trace->rank, err);
    if (first < 0 || stride < 1 || stride > trace->size) return 0;
    return add_stride(members, first, stride, size, err);
}

static int find_gloo_members(const struct trace *trace, struct numbers *members,
                             struct error *err) {
    for (size_t i = 0; i < json_array_size(trace->groups); i++)
        if (count_of(json_object_get(json_array_get(trace->groups, i), "pg_size")) != trace->size)
            return error_at(
                err, trace->path, 0,
                "trace the job under NCCL, or describe it with 'mapctl pattern training'",
                "the job has groups of some ranks, and gloo's events do not say in "
                "which group a call was made");
    return add_stride(members, 0, 1, trace->size, err);
}

/* -1 if it is none of them. */
static int64_t position(const struct numbers *members, int64_t rank) {
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i] == rank) return (int64_t)i;
    return -1;
}

/* By the names of ScalarType, and those of C++ that gloo's events have. 0 if it is unknown. */
static int64_t type_bytes(const char *name) {
    static const struct {
        const char *start;
        int bytes;
    } types[] = {
        {"Float8", 1},       {"Float4", 1},         {"Float", 4},         {"Double", 8},
        {"Half", 2},         {"BFloat16", 2},       {"Byte", 1},          {"Char", 1},
        {"Bool", 1},         {"Short", 2},          {"Int", 4},           {"Long", 8},
        {"UInt16", 2},       {"UInt32", 4},         {"UInt64", 8},        {"ComplexHalf", 4},
        {"ComplexFloat", 8}, {"ComplexDouble", 16}, {"complex<float", 8}, {"complex<double", 16},
        {"signed char", 1},  {"unsigned char", 1},  {"unsigned int", 4},
    };
    if (span_starts(span_of(name), "c10::")) name += strlen("c10::");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (span_starts(span_of(name), types[i].start)) return types[i].bytes;
    return 0;
}

static int check_and_route(struct trace *trace, const char *name, const char *type,
                           struct torch_call *call, struct error *err) {
    const struct numbers *members = &call->members;
    if (call->operation == UNKNOWN_OPERATION)
        return error_at(err, trace->path, 0, "use a later mapctl",
                        "the collective '%.60s' is unknown", name);
    call->own = position(members, trace->rank);
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i] >= trace->size) call->own = -1;
    if (call->own < 0)
        return error_at(err, trace->path, 0, too_old, "a call of %.60s lacks its group", name);
    if (call->items < 0 || call->items > most_items)
        return error_at(err, trace->path, 0, "profile with record_shapes=True",
                        "a call of %.60s lacks its size", name);
    if (call->peer < 0 || call->peer >= (int64_t)members->count)
        return error_at(err, trace->path, 0, too_old, "a call of %.60s lacks its root or receiver",
                        name);
    if (call->items > 0 && !(call->item_bytes = type_bytes(type)))
        return error_at(err, trace->path, 0, "use a later mapctl", "the type '%.60s' is unknown",
                        type);
    if (call->splits.count != members->count) call->splits.count = 0;
    return torch_route(trace->sink, call, err);
}

static int read_splits(struct trace *trace, const json_t *list, struct torch_call *call,
                       struct error *err) {
    if (call->operation != ALL_TO_ALL) return 0;
    trace->even_splits |= strstr(text_of(list), "...") != NULL;
    return read_numbers(list, &call->splits, err);
}

static int add_comms(struct trace *trace, const json_t *event, struct torch_call *call,
                     struct error *err) {
    const char *name = text_of(argument(event, "Collective name"));
    if (!*name)
        return error_at(err, trace->path, 0, too_old, "an event " COMMS_EVENT " names no call");
    call->operation = operation_named(name);
    if (call->operation == NO_DATA) return 0;
    if (find_comms_members(trace, event, &call->members, err) < 0 ||
        read_splits(trace, argument(event, "In split size"), call, err) < 0)
        return -1;
    call->items = count_of(argument(event, "In msg nelems"));
    /* Where there is a root, it is "Rank". Without that, only one link of a ring is in doubt. */
    call->peer = count_of(argument(event, "Rank"));
    if (call->operation == SEND && argument(event, "Dst Rank"))
        call->peer = position(&call->members, count_of(argument(event, "Dst Rank")));
    else if (call->operation < GATHER && (call->peer < 0 || call->operation < BROADCAST))
        call->peer = 0;
    if (call->operation == SCATTER &&
        (call->items = count_of(argument(event, "Out msg nelems"))) > 0)
        call->items = capped_product(call->items, (int64_t)call->members.count);
    return check_and_route(trace, name, text_of(argument(event, "dtype")), call, err);
}

/* Of all input tensors together; -1 if the trace has no shapes. */
static int64_t count_items(const json_t *shapes) {
    int64_t sum = json_is_array(shapes) ? 0 : -1;
    for (size_t i = 0; i < json_array_size(shapes) && sum <= most_items; i++) {
        const json_t *shape = json_array_get(shapes, i);
        int64_t items = 1;
        for (size_t d = 0; d < json_array_size(shape); d++) {
            if (count_of(json_array_get(shape, d)) < 0) return -1;
            items = capped_product(items, count_of(json_array_get(shape, d)));
        }
        if (items > most_items) return -1;
        sum += items;
    }
    return sum;
}

/* `cause` is the c10d event, or NULL. */
static int add_gloo(struct trace *trace, const json_t *event, const json_t *cause,
                    struct torch_call *call, struct error *err) {
    static const int peer_index[UNKNOWN_OPERATION + 1] = {
        [BROADCAST] = 2, [REDUCE] = 3, [GATHER] = 3, [SCATTER] = 3, [SEND] = 2};
    enum { IN_SPLITS_INDEX = 4 };
    const json_t *given = argument(cause, "Concrete Inputs"),
                 *shapes = argument(event, "Input Dims");
    const char *name = text_of(json_object_get(event, "name"));
    if (call->operation == NO_DATA || (call->operation == SCATTER && given && !shapes)) return 0;
    if (find_gloo_members(trace, &call->members, err) < 0 ||
        read_splits(trace, json_array_get(given, IN_SPLITS_INDEX), call, err) < 0)
        return -1;
    call->items = count_items(shapes);
    if (peer_index[call->operation])
        call->peer = count_of(json_array_get(given, peer_index[call->operation]));
    const json_t *type = json_array_get(argument(event, "Input type"), 0);
    return check_and_route(trace, name, text_of(type), call, err);
}

struct timed_event {
    double time;
    size_t index;
    const json_t *event;
};

static int by_time(const void *a, const void *b) {
    const struct timed_event *x = a, *y = b;
    if (x->time != y->time) return x->time < y->time ? -1 : 1;
    return (x->index > y->index) - (x->index < y->index);
}

/* UNKNOWN_OPERATION also for an event without that prefix. */
static enum operation operation_of(const json_t *event, const char *prefix) {
    const char *name = text_of(json_object_get(event, "name"));
    if (!span_starts(span_of(name), prefix)) return UNKNOWN_OPERATION;
    return operation_named(name + strlen(prefix));
}

/* Gloo works calls off in their order. `*next` is where to look on for this operation. */
static const json_t *next_cause(const struct timed_event *events, size_t before,
                                enum operation operation, size_t *next) {
    while (*next < before) {
        const json_t *event = events[(*next)++].event;
        if (operation_of(event, C10D_PREFIX) == operation) return event;
    }
    return NULL;
}

static int add_events(struct trace *trace, const struct timed_event *events, size_t count,
                      struct error *err) {
    size_t next[UNKNOWN_OPERATION + 1] = {0};
    struct torch_call call = {0};
    int rc = 0;
    for (size_t i = 0; i < count && rc == 0; i++) {
        const json_t *event = events[i].event;
        const char *name = text_of(json_object_get(event, "name"));
        /* A call shows once more on the GPU, as a kernel or an annotation. */
        if (span_starts(span_of(text_of(json_object_get(event, "cat"))), "gpu_")) continue;
        call.members.count = call.splits.count = 0;
        call.peer = 0;
        call.operation = operation_of(event, GLOO_PREFIX);
        if (strcmp(name, COMMS_EVENT) == 0)
            rc = add_comms(trace, event, &call, err);
        else if (span_starts(span_of(name), GLOO_PREFIX))
            rc = add_gloo(trace, event,
                          next_cause(events, i, call.operation, &next[call.operation]), &call, err);
    }
    free(call.members.items);
    free(call.splits.items);
    return rc;
}

int torch_add_calls(struct trace *trace, struct error *err) {
    const size_t count = json_array_size(trace->events);
    struct timed_event *events = array_new(count, sizeof *events);
    if (!events) return error_memory(err);
    for (size_t i = 0; i < count; i++) {
        const json_t *event = json_array_get(trace->events, i);
        events[i] = (struct timed_event){json_number_value(json_object_get(event, "ts")), i, event};
    }
    qsort(events, count, sizeof *events, by_time);
    const int rc = add_events(trace, events, count, err);
    free(events);
    return rc;
}

#include "formats/recording/torch_route.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/pattern/kinds.h"

enum operation operation_named(const char *name) {
    /* Without underscores. A longer name comes before one that it starts with. */
    static const struct {
        const char *start;
        enum operation operation;
    } names[] = {
        {"allreduce", ALL_REDUCE},
        {"allgather", ALL_GATHER},
        {"alltoall", ALL_TO_ALL},
        {"reducescatter", REDUCE_SCATTER},
        {"broadcast", BROADCAST},
        {"reduce", REDUCE},
        {"gather", GATHER},
        {"scatter", SCATTER},
        {"send", SEND},
        {"recv", NO_DATA},
        {"barrier", NO_DATA},
        {"monitoredbarrier", NO_DATA},
        {"wait", NO_DATA},
        {"init", NO_DATA},
        {"coalesced", NO_DATA},
    };
    char plain[32] = "";
    for (size_t used = 0; *name && used + 1 < sizeof plain; name++)
        if (*name != '_') plain[used++] = *name;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_starts(span_of(plain), names[i].start)) return names[i].operation;
    return UNKNOWN_OPERATION;
}

static int send_items(const struct sink *sink, const struct torch_call *call, int64_t to,
                      int64_t items, int64_t messages, struct error *err) {
    if (to == call->own || items == 0) return 0;
    const bool exact = call->operation == SEND || call->operation == ALL_TO_ALL;
    const struct send send = {(int32_t)call->members.items[call->own],
                              (int32_t)call->members.items[to],
                              capped_product(items, call->item_bytes), messages};
    return sink_add(sink, send, exact ? MEASURED : MODELLED, err);
}

static int send_to_all(const struct sink *sink, const struct torch_call *call, struct error *err) {
    const int64_t members = (int64_t)call->members.count;
    int64_t units = 0;
    for (size_t i = 0; i < call->splits.count; i++) units += call->splits.items[i];
    for (int64_t to = 0; to < members; to++) {
        const int64_t items = units ? capped_product(call->items / units, call->splits.items[to])
                                    : chunk_size(call->items, members, to);
        if (send_items(sink, call, to, items, 1, err) < 0) return -1;
    }
    return 0;
}

int torch_route(const struct sink *sink, const struct torch_call *call, struct error *err) {
    const int64_t members = (int64_t)call->members.count, steps = members - 1;
    const int64_t own = call->own, next = (own + 1) % members, items = call->items;
    switch (call->operation) {
    case ALL_REDUCE:
        return send_items(sink, call, next, ring_allreduce_items(items, members, own), 2 * steps,
                          err);
    case ALL_GATHER:
        return send_items(sink, call, next, capped_product(items, steps), steps, err);
    case REDUCE_SCATTER:
        return send_items(sink, call, next, items - chunk_size(items, members, own), steps, err);
    case BROADCAST:
        return next == call->peer ? 0 : send_items(sink, call, next, items, 1, err);
    case REDUCE:
        return own == call->peer ? 0 : send_items(sink, call, next, items, 1, err);
    case SCATTER:
        return own == call->peer ? send_to_all(sink, call, err) : 0;
    case ALL_TO_ALL:
        return send_to_all(sink, call, err);
    case GATHER:
    case SEND:
        return send_items(sink, call, call->peer, items, 1, err);
    default:
        return 0;
    }
}

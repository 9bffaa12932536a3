#include "formats/recording/collective.h"

#include "core/pattern/pattern.h"

/* A pattern's row holds both directions. In a broadcast and a reduction, the one of a pair that
 * follows the root sooner is the parent; in the other three, as much comes back as goes. */
static int64_t sends_a_call(struct collective collective, int32_t count, int32_t from, int32_t to,
                            int64_t both_ways) {
    const int32_t root = collective.root;
    const bool to_child = (from - root + count) % count < (to - root + count) % count;
    if (collective.traffic == TRAFFIC_BROADCAST) return to_child ? both_ways : 0;
    if (collective.traffic == TRAFFIC_REDUCE) return to_child ? 0 : both_ways;
    return both_ways / 2;
}

int collective_expand(const struct sink *sink, struct collective collective, const int32_t *members,
                      int32_t count, struct error *err) {
    /* With messages of one byte, a pair's weight is the number of its messages. */
    struct pattern pattern = {.kind = pattern_kind_named(traffic_name(collective.traffic)),
                              .ranks = count,
                              .root = collective.root,
                              .bytes = 1,
                              .items = -1};
    struct pattern_row row = {0};
    int rc = pattern_prepare(&pattern, NULL, err);
    for (int32_t from = 0; from < count && rc == 0; from++) {
        pattern_fill_row(&pattern, from, &row);
        if (row.out_of_memory) rc = error_memory(err);
        for (size_t i = 0; i < row.count && rc == 0; i++) {
            const int32_t to = row.to[i];
            const int64_t times = sends_a_call(collective, count, from, to, row.weight[i].whole);
            const struct send send = {members[from], members[to], collective.bytes,
                                      collective.calls};
            for (int64_t time = 0; time < times && rc == 0; time++)
                rc = sink_add(sink, send, MODELLED, err);
        }
    }
    pattern_row_free(&row);
    return rc;
}

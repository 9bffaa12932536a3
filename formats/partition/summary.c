#include "formats/partition/summary.h"

#include <inttypes.h>

#include "formats/text/json.h"

void metrics_write_text(FILE *out, const struct partition_metrics *metrics) {
    const long double total = amount_value(metrics->total);
    fprintf(out, "clusters: %d, of %d to %d vertices, balance %.3f\n", metrics->parts,
            metrics->smallest, metrics->largest, metrics->balance);
    fprintf(out, "cut: %s (%.1Lf%% of the weight), communication volume %" PRId64 "\n",
            amount_text(metrics->cut).text,
            total > 0 ? 100 * amount_value(metrics->cut) / total : 0, metrics->volume);
    fprintf(out, "most neighbours of a cluster: %d, disconnected clusters: %d\n",
            metrics->most_neighbours, metrics->disconnected);
}

/* A graph's whole weights add up to less than 2^63. */
static json_t *weight_json(struct amount weight) {
    return weight.real != 0 ? json_real((double)amount_value(weight))
                            : json_integer((json_int_t)weight.whole);
}

json_t *metrics_json(const struct partition_metrics *metrics) {
    json_t *sizes = json_array();
    int32_t vertices = 0;
    for (int32_t p = 0; p < metrics->parts; p++) {
        vertices += metrics->size[p];
        sizes = json_appended(sizes, json_integer(metrics->size[p]));
    }
    return json_pack("{si si so so sI sf si si so}", "vertices", vertices, "clusters",
                     metrics->parts, "cut", weight_json(metrics->cut), "total_weight",
                     weight_json(metrics->total), "volume", (json_int_t)metrics->volume, "balance",
                     metrics->balance, "most_neighbours", metrics->most_neighbours, "disconnected",
                     metrics->disconnected, "sizes", sizes);
}

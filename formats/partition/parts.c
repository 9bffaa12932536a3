#include "formats/partition/parts.h"

#include <string.h>

#include "core/partition/partition.h"
#include "formats/array/npy.h"
#include "formats/graph/formats.h"
#include "formats/graph/weights.h"

static const char layout[] = "line i holds the cluster of vertex i, counted from 0";

/* NumPy's savetxt writes whole numbers as 1.000e+00. A line of words above the data is a title. */
static int read_cluster(struct lines *in, int32_t n, int32_t lowest, bool first, int32_t *cluster,
                        struct error *err) {
    const struct span word = span_trim(in->rest);
    struct number number;
    const bool numeric = span_number(word, &number);
    if (!numeric && first && !is_digit(*word.at)) return 0;
    if (!numeric || number.real || number.value.whole < lowest)
        return lines_error(in, err, layout, "'%.*s' is not the number of a cluster", SHOWN(word));
    if (number.value.whole > n)
        return lines_error(in, err, layout, "cluster %.*s is too high for a graph of %d vertices",
                           SHOWN(word), n);
    *cluster = (int32_t)number.value.whole;
    return 1;
}

static int read_list(struct lines *in, int32_t n, int32_t lowest, int32_t *part, int32_t *parts,
                     struct error *err) {
    if (npy_as_lines(in, n, err) < 0) return -1;
    int32_t count = 0, highest = 0;
    int rc;
    while ((rc = lines_next_data(in, "#%", err)) > 0) {
        if (count == n)
            return lines_error(in, err, layout, "more lines than the graph's %d vertices", n);
        rc = read_cluster(in, n, lowest, count == 0, &part[count], err);
        if (rc < 0) return -1;
        if (rc > 0 && part[count] > highest) highest = part[count];
        count += rc;
    }
    if (rc < 0) return -1;
    if (count < n)
        return lines_error(in, err, layout, "clusters for %d vertices, but the graph has %d", count,
                           n);
    *parts = highest + 1;
    return 0;
}

static int read_stream(struct lines *in, int32_t n, int32_t *part, int32_t *parts,
                       struct error *err) {
    struct graph_input input;
    int rc = graph_read(in, &(struct graph_request){.threads = 1}, &input, err);
    if (rc == 0 && (!input.cluster || input.graph.n != n))
        rc = error_at(err, in->path, 0, "give a partition of the same graph",
                      "clusters for %d vertices, but the graph has %d",
                      input.cluster ? input.graph.n : 0, n);
    if (rc == 0) memcpy(part, input.cluster, n * sizeof *part);
    *parts = input.cluster_count;
    graph_input_free(&input);
    return rc;
}

int parts_read(struct lines *in, int32_t n, int32_t *part, int32_t *parts, struct error *err) {
    static const char stream[] = "mapctl-clusters";
    struct span head;
    if (lines_peek(in, sizeof stream, &head, err) < 0) return -1;
    return span_starts(head, stream) ? read_stream(in, n, part, parts, err)
                                     : read_list(in, n, 0, part, parts, err);
}

int fixed_parts_read(struct lines *in, int32_t n, int32_t *part, int32_t *parts,
                     struct error *err) {
    return read_list(in, n, NOT_FIXED, part, parts, err);
}

void parts_write(FILE *out, const int32_t *part, int32_t n) {
    for (int32_t v = 0; v < n; v++) put_integer(out, v ? '\n' : 0, part[v]);
    fputc('\n', out);
}

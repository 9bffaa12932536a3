#include "formats/partition/parts.h"

#include "formats/graph/weights.h"
#include "formats/text/lines.h"

static const char layout[] = "line i holds the cluster of vertex i, counted from 0";

/* NumPy's savetxt writes whole numbers as 1.000e+00. A line of words above the data is a title. */
static int read_cluster(struct lines *in, int32_t n, bool first, int32_t *cluster,
                        struct error *err) {
    const struct span word = span_trim(in->rest);
    struct number number;
    const bool numeric = span_number(word, &number);
    if (!numeric && first && !is_digit(*word.at)) return 0;
    if (!numeric || number.real || number.value.whole < 0)
        return lines_error(in, err, layout, "'%.*s' is not the number of a cluster", SHOWN(word));
    if (number.value.whole > n)
        return lines_error(in, err, layout, "cluster %.*s is too high for a graph of %d vertices",
                           SHOWN(word), n);
    *cluster = (int32_t)number.value.whole;
    return 1;
}

int parts_read(struct lines *in, int32_t n, int32_t *part, int32_t *parts, struct error *err) {
    int32_t count = 0, highest = 0;
    int rc;
    while ((rc = lines_next_data(in, "#%", err)) > 0) {
        if (count == n)
            return lines_error(in, err, layout, "more lines than the graph's %d vertices", n);
        rc = read_cluster(in, n, count == 0, &part[count], err);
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

void parts_write(FILE *out, const int32_t *part, int32_t n) {
    for (int32_t v = 0; v < n; v++) put_integer(out, v ? '\n' : 0, part[v]);
    fputc('\n', out);
}

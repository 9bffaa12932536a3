#include "formats/partition/formats.h"

#include "core/base/memory.h"
#include "formats/graph/clusters.h"
#include "formats/partition/parts.h"

static int write_clusters(FILE *out, const struct partition_output *output, struct error *err) {
    return clusters_write(out, output->problem->graph, output->partition->part,
                          output->problem->parts, output->keep_cut_edges, err);
}

static int write_parts(FILE *out, const struct partition_output *output, struct error *err) {
    (void)err;
    parts_write(out, output->partition->part, output->problem->graph->n);
    return 0;
}

static int write_quotient(FILE *out, const struct partition_output *output, struct error *err) {
    struct graph quotient;
    if (graph_quotient(output->problem->graph, output->partition->part, output->problem->parts,
                       &quotient, err) < 0)
        return -1;
    const struct graph_rows rows = graph_rows_of(&quotient, output->notes);
    graph_writer_at(0)->write(out, &rows);
    graph_free(&quotient);
    return 0;
}

static const struct partition_format formats[] = {
    {"clusters", write_clusters},
    {"parts", write_parts},
    {"quotient", write_quotient},
    {"json", partition_json_write},
};

const struct partition_format *partition_format_at(size_t index) {
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

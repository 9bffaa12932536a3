/* The long arrays of numbers are streamed, since jansson would hold an object for each. */
#include <errno.h>

#include "formats/graph/weights.h"
#include "formats/partition/formats.h"
#include "formats/partition/summary.h"
#include "formats/text/json.h"

static int add_labels(json_t *head, const struct partition_output *output, struct error *err) {
    json_t *labels = json_array();
    if (json_object_set_new(head, "labels", labels) < 0) return error_memory(err);
    for (int32_t v = 0; v < output->problem->graph->n; v++) {
        errno = 0;
        if (json_array_append_new(labels, json_string(output->labels[v])) == 0) continue;
        if (errno == ENOMEM) return error_memory(err);
        return error_set(err, "save the input as UTF-8, or use another --format",
                         "cannot put the name '%.60s' into JSON", output->labels[v]);
    }
    return 0;
}

static void write_centres(FILE *out, const struct partition_output *output) {
    const size_t columns = (size_t)output->problem->rows->columns;
    fputs(", \"centres\": ", out);
    for (int32_t p = 0; p < output->problem->parts && !ferror(out); p++) {
        const double *centre = output->partition->centre + p * columns;
        fputc(p ? ',' : '[', out);
        for (size_t c = 0; c < columns; c++)
            put_weight(out, c ? ',' : '[', (union weight){.real = centre[c]}, true);
        fputs(columns ? "]" : "[]", out);
    }
    fputc(']', out);
}

int partition_json_write(FILE *out, const struct partition_output *output, struct error *err) {
    const struct partition *partition = output->partition;
    const int32_t n = output->problem->graph->n;
    json_t *head = metrics_json(output->metrics);
    int rc = head ? 0 : error_memory(err);
    if (rc == 0 && partition->centre &&
        json_object_update_new(head,
                               json_pack("{sf si sb}", "inertia", partition->inertia, "steps",
                                         partition->steps, "converged", partition->converged)) < 0)
        rc = error_memory(err);
    const int32_t moved = partition_moved(output->problem, partition->part);
    if (rc == 0 && output->problem->from &&
        json_object_set_new(head, "moved", json_integer(moved)) < 0)
        rc = error_memory(err);
    if (rc == 0 && output->labels) rc = add_labels(head, output, err);
    if (rc < 0) {
        json_decref(head);
        return -1;
    }
    char *text = json_text(head, JSON_EMBED | JSON_REAL_PRECISION(12));
    if (!text) return error_memory(err);
    fprintf(out, "{%s", text);
    free(text);
    /* A cost may pass the 64 bits of jansson's integers. */
    if (output->cost) fprintf(out, ", \"cost\": %s", amount_text(*output->cost).text);
    fputs(", \"parts\": ", out);
    for (int32_t v = 0; v < n; v++) put_integer(out, v ? ',' : '[', partition->part[v]);
    fputc(']', out);
    if (partition->centre) write_centres(out, output);
    fputs("}\n", out);
    return 0;
}

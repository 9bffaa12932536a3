/* One object with the costs and a row for each rank. It is streamed, as a million rows would not
 * fit in memory as a document; host names hold nothing that needs an escape. */
#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"

enum { VERSION = 1 };

/* A document is held whole, at many times its size, so it may be only as long as the job explains.
 * These leave room for any indentation. */
enum { SPARE_BYTES = 1 << 19, BYTES_PER_RANK = 1024, BYTES_PER_CORE = 256 };

static void write_numbers(FILE *out, const char *key, struct id_list numbers) {
    fprintf(out, ", \"%s\": [", key);
    for (int32_t i = 0; i < numbers.count; i++) fprintf(out, i ? ", %d" : "%d", numbers.items[i]);
    fputc(']', out);
}

/* "gpu" is the first, and "gpus" is there only for a rank with several. */
static void write_gpus(FILE *out, const struct placement *placement, int32_t rank) {
    const struct gpu *all = placement_kind(placement, rank)->gpus;
    const struct id_list gpus = placement_gpus(placement, rank);
    if (!gpus.count) return;
    fprintf(out, ", \"gpu\": %d, \"gpu_vendor\": \"%s\"", all[*gpus.items].number,
            gpu_vendor_name(all[*gpus.items].vendor));
    if (gpus.count == 1) return;
    for (int32_t i = 0; i < gpus.count; i++)
        fprintf(out, "%s%d", i ? ", " : ", \"gpus\": [", all[gpus.items[i]].number);
    fputc(']', out);
}

static int write_json(FILE *out, const struct placement *placement, struct error *err) {
    (void)err;
    fprintf(out,
            "{\"version\": %d, \"ranks\": %d, \"cost\": %s, \"default_cost\": %s, "
            "\"estimated\": %s, \"placement\": [",
            VERSION, placement->plan->ranks, amount_text(placement->cost).text,
            amount_text(placement->default_cost).text, placement->estimated ? "true" : "false");
    for (int32_t v = 0; v < placement->plan->ranks && !ferror(out); v++) {
        fprintf(out, "%s\n  {\"rank\": %d, \"host\": \"%s\"", v ? "," : "", v,
                placement_host(placement, v)->name);
        write_numbers(out, "cores", placement_cores(placement, v));
        write_numbers(out, "cpus", placement_cpus(placement, v));
        write_gpus(out, placement, v);
        fputc('}', out);
    }
    fputs("\n]}\n", out);
    return 0;
}

struct source {
    struct lines *in;
    struct error *err;
    size_t taken, limit;
    bool failed;
};

static size_t next_bytes(void *buffer, size_t size, void *context) {
    struct source *source = context;
    struct span bytes;
    source->failed = lines_peek(source->in, size, &bytes, source->err) < 0;
    if (!source->failed && (source->taken += span_length(bytes)) > source->limit)
        source->failed =
            error_at(source->err, source->in->path, 0, "is it another job's?",
                     "the JSON is longer than the limit of %zu bytes for this job", source->limit);
    if (source->failed) return (size_t)-1;
    memcpy(buffer, bytes.at, span_length(bytes));
    lines_skip(source->in, span_length(bytes));
    return span_length(bytes);
}

static int not_a_mapping(const struct lines *in, const json_error_t *fault, long line,
                         struct error *err) {
    if (errno == ENOMEM) return error_memory(err); /* jansson calls most of these bad syntax */
    return error_at(err, in->path, line, "write it with 'mapctl map --format json'",
                    "not a mapping in JSON: %s", fault->text);
}

static int read_rows(json_t *root, struct mapping *mapping, struct error *err) {
    json_error_t fault;
    double version, rank, core;
    json_t *rows;
    const char *host;
    if (json_unpack_ex(root, &fault, 0, "{s:F,s:o}", "version", &version, "placement", &rows) < 0)
        return not_a_mapping(mapping->in, &fault, 0, err);
    if (version != VERSION)
        return lines_error(mapping->in, err, "use the mapctl that wrote it",
                           "the mapping has version %g, not %d", version, VERSION);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (json_unpack_ex(json_array_get(rows, i), &fault, 0, "{s:F,s:s,s:[F]}", "rank", &rank,
                           "host", &host, "cores", &core) < 0)
            return not_a_mapping(mapping->in, &fault, 0, err);
        const struct number whole_rank = number_of(rank), first = number_of(core);
        if (whole_rank.real || first.real)
            return lines_error(mapping->in, err, "ranks and cores are whole numbers",
                               "row %zu puts rank %g on core %g", i, rank, core);
        const struct host *found = mapping_host(mapping, span_of(host), err);
        const struct interval cores = {first.value.whole, first.value.whole};
        if (!found || mapping_put_on(mapping, whole_rank.value.whole, found, cores, err) < 0)
            return -1;
    }
    return 0;
}

static int read_json(struct lines *in, struct mapping *mapping, struct error *err) {
    const struct plan *plan = mapping->plan;
    struct source source = {in, err,
                            .limit = SPARE_BYTES + (size_t)plan->ranks * BYTES_PER_RANK +
                                     (size_t)plan->machine->tree.leaves * BYTES_PER_CORE};
    json_error_t fault;
    errno = 0;
    /* A cost may be too large for an integer, so numbers are read as reals. */
    json_t *root = json_load_callback(next_bytes, &source,
                                      JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!root) return source.failed ? -1 : not_a_mapping(in, &fault, fault.line, err);
    const int rc = read_rows(root, mapping, err);
    json_decref(root);
    return rc;
}

const struct placement_format json_format = {"json", .write = write_json, .read = read_json};

#include <math.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/clashes.h"
#include "cli/files/folder.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/metis/child.h"
#include "cli/options/search.h"
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/partition/summary.h"

enum { DEFAULT_CLUSTERS = 2, DEFAULT_IMBALANCE = 3 };

static const char *method_name(size_t index) {
    return method_at(index) ? method_at(index)->name : NULL;
}

static const char *format_name(size_t index) {
    return partition_format_at(index) ? partition_format_at(index)->name : NULL;
}

static const char *array_format_name(size_t index) {
    return array_format_at(index) ? array_format_at(index)->name : NULL;
}

static const struct option partition_options[] = {
    {"clusters", OPTION_INTEGER, "N", "how many clusters (default 2)", .letter = 'k', .min = 1,
     .max = MAX_VERTICES},
    {"method", OPTION_CHOICE, .help = "how to find them", .choices = method_name},
    {"imbalance", OPTION_REAL, "PERCENT", "how far one may exceed its share (default 3)",
     .max = 1e9},
    {"target-sizes", OPTION_TEXT, "LIST", .help = "the clusters' relative sizes, as in 2,1,1"},
    {"connected", OPTION_FLAG, .help = "keep each cluster in one piece"},
    {"ignore-vertex-weights", OPTION_FLAG, .help = "balance the numbers of vertices instead"},
    {"keep-inter-cluster-edges", OPTION_FLAG, .help = "write the cut edges too"},
    {"format", OPTION_CHOICE, .help = "what to write", .choices = format_name},
    {"out-dir", OPTION_FILE, "DIR", "export each cluster as a graph into DIR",
     .use = WRITES_FOLDER},
    {"array-format", OPTION_CHOICE, .help = "of the files in DIR", .choices = array_format_name},
    {"halo", OPTION_INTEGER, "HOPS", "also export the vertices this near to each cluster",
     .max = MAX_VERTICES},
    {0},
};

/* Everything that one run holds. */
struct job {
    const struct call *call;
    const struct method *method;
    struct graph_input input;
    struct graph graph; /* borrows the input's arrays, or `no_edges` */
    struct graph no_edges;
    double *share;
    int32_t *first_cut;
    struct partition_problem problem;
    mapctl_parts *parts;
    struct partition_output output;
};

static int read_shares(const char *list, struct job *job, struct error *err) {
    double *share = job->share = array_new(strlen(list), sizeof *share);
    if (!share) return error_memory(err);
    int32_t count = 0;
    long double total = 0;
    for (const char *at = list, *end = NULL; !end || *end; at = end + 1) {
        end = at + strcspn(at, ",:");
        const struct span word = span_trim((struct span){at, end});
        struct number number;
        const double size =
            span_number(word, &number) ? weight_value(number.value, number.real) : 0;
        if (!(size >= 1e-30 && size <= 1e30))
            return error_usage(err, "give a number above 0 for each cluster, as in 2,1,1",
                               "--target-sizes cannot hold '%.*s'", SHOWN(word));
        total += share[count++] = size;
    }
    if (call_has(job->call, "clusters") && count != job->problem.parts)
        return error_usage(err, "leave out -k", "--target-sizes lists %d sizes, but -k is %d",
                           count, job->problem.parts);
    for (int32_t p = 0; p < count; p++) share[p] = (double)(share[p] / total);
    job->problem.parts = count;
    job->problem.share = share;
    return 0;
}

static int read_options(struct job *job, struct error *err) {
    const struct call *call = job->call;
    const char *sizes = call_text(call, "target-sizes"), *folder = call_text(call, "out-dir");
    job->method = method_at(call_choice(call, "method"));
    const bool free_sizes = job->method->clusters_rows && !sizes;
    job->problem = (struct partition_problem){
        .graph = &job->graph,
        .rows = &job->input.entries,
        .parts = (int32_t)call_integer(call, "clusters", DEFAULT_CLUSTERS),
        .imbalance = call_real(call, "imbalance", free_sizes ? INFINITY : DEFAULT_IMBALANCE),
        .connected = call_has(call, "connected")};
    if (job->method->clusters_rows && job->problem.connected)
        return error_usage(err, "use --method kway", "--method %s cannot keep clusters connected",
                           job->method->name);
    if (!folder && (call_has(call, "halo") || call_has(call, "array-format")))
        return error_usage(err, "add --out-dir DIR", "--%s applies to exports only",
                           call_has(call, "halo") ? "halo" : "array-format");
    if (sizes && read_shares(sizes, job, err) < 0) return -1;
    return folder ? folder_check(folder, err) : 0;
}

static bool columns_are_vertices(const struct job *job) {
    return job->input.graph.start || job->input.entries.rows == job->input.entries.columns;
}

static int read_input(struct job *job, struct error *err) {
    const struct call *call = job->call;
    enum input_need need = call_has(call, "out-dir") ? INPUT_ENTRIES : INPUT_GRAPH;
    if (job->method->clusters_rows) need = INPUT_ANY_MATRIX;
    if (input_read(call, call->operands[0], need, &job->input, err) < 0) return -1;
    job->graph = job->input.graph;
    if (job->method->clusters_rows || call_has(call, "ignore-vertex-weights"))
        job->graph.load_count = 0;
    if (job->graph.start) return 0;
    if (call_integer(call, "halo", 0) && !columns_are_vertices(job))
        return error_set(err, "leave out --halo", "a matrix that is not square has no halos");
    if (graph_build(&(struct entries){.rows = job->input.entries.rows}, &job->no_edges, err) < 0)
        return -1;
    job->graph = job->no_edges;
    return 0;
}

/* The library cannot guard itself against METIS, so the command calls it. */
static int ask_metis(struct job *job, struct error *err) {
    job->problem.first_cut = job->first_cut = array_new(job->graph.n, sizeof *job->first_cut);
    job->problem.search.seed = (uint64_t)call_integer(job->call, "seed", 0);
    return job->first_cut ? metis_bisect(&job->problem, job->first_cut, err) : error_memory(err);
}

static int solve(struct job *job, struct error *err) {
    if (job->method->takes_first_cut && ask_metis(job, err) < 0) return -1;
    struct progress progress;
    mapctl_options options = search_begin(job->call, &progress);
    options.method = job->method;
    options.partition = job->problem;
    mapctl_error error;
    job->parts = mapctl_partition(&(mapctl_graph){.input.graph = job->graph}, job->problem.parts,
                                  &options, &error);
    search_end(&progress);
    return job->parts ? 0 : error_import(&error, err);
}

static int write_result(FILE *out, const void *context, struct error *err) {
    const struct job *job = context;
    return partition_format_at(call_choice(job->call, "format"))->write(out, &job->output, err);
}

static int write_export(const struct file_sink *sink, const void *context, struct error *err) {
    const struct job *job = context;
    const struct export_request request = {
        .output = &job->output,
        .arcs = columns_are_vertices(job) ? &job->input.entries : NULL,
        .format = array_format_at(call_choice(job->call, "array-format")),
        .halo = (int32_t)call_integer(job->call, "halo", 0)};
    return export_write(&request, sink, err);
}

static int write_outputs(struct job *job, struct error *err) {
    const struct call *call = job->call;
    const char *folder = call_text(call, "out-dir");
    if (job->input.graph.start) job->graph = job->input.graph; /* with any weights ignored so far */
    job->output =
        (struct partition_output){.problem = &job->problem,
                                  .partition = &job->parts->partition,
                                  .metrics = &job->parts->metrics,
                                  .labels = job->input.labels,
                                  .keep_cut_edges = call_has(call, "keep-inter-cluster-edges"),
                                  .notes = &call->notes};
    if (folder && folder_write(folder, write_export, job, err) < 0) return -1;
    if (folder && !call_has(call, "format") && !call_has(call, "output")) return 0;
    const char *output = call_text(call, "output");
    if (folder && output && folder_holds(folder, output))
        return error_usage(err, "give -o another name", "'%s' is a file of the export", output);
    return output_write(output, write_result, job, err);
}

static void summarise(const struct job *job) {
    const struct call *call = job->call;
    const struct partition *partition = &job->parts->partition;
    if (call_has(call, "quiet")) return;
    if (job->input.graph.start)
        metrics_write_text(stderr, &job->parts->metrics);
    else
        say(call, "clusters: %d, of %d to %d rows; the matrix is no graph, so it has no cut",
            job->parts->metrics.parts, job->parts->metrics.smallest, job->parts->metrics.largest);
    if (partition->centre)
        say(call, "inertia: %.12g after %d steps%s", partition->inertia, partition->steps,
            partition->converged ? "" : ", not yet converged");
    if (call_has(call, "out-dir")) say(call, "exported to %s", call_text(call, "out-dir"));
}

static int run_partition(const struct call *call, struct error *err) {
    struct job job = {.call = call};
    int rc = read_options(&job, err);
    if (rc == 0) rc = read_input(&job, err);
    if (rc == 0) rc = solve(&job, err);
    if (rc == 0) rc = write_outputs(&job, err);
    if (rc == 0) summarise(&job);
    mapctl_parts_free(job.parts);
    graph_free(&job.no_edges);
    graph_input_free(&job.input);
    free(job.share);
    free(job.first_cut);
    return rc;
}

const struct command partition_command = {
    .name = "partition",
    .operands = "[GRAPH]",
    .summary = "Divide a graph into clusters with little traffic between them",
    .example = "mapctl partition mesh.graph -k 64 --format parts -o mesh.parts",
    .options = {partition_options, input_options, search_options, output_options},
    .max_operands = 1,
    .run = run_partition,
};

#include <string.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/clashes.h"
#include "cli/files/folder.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/files/parts_file.h"
#include "cli/metis/child.h"
#include "cli/options/clusters.h"
#include "cli/options/device.h"
#include "cli/options/machine.h"
#include "cli/options/search.h"
#include "core/base/memory.h"
#include "formats/mesh/mesh.h"
#include "formats/partition/summary.h"

static const char *format_name(size_t index) {
    return partition_format_at(index) ? partition_format_at(index)->name : NULL;
}

static const char *array_format_name(size_t index) {
    return array_format_at(index) ? array_format_at(index)->name : NULL;
}

static const struct option result_options[] = {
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
    struct cluster_request request;
    struct graph_input input;
    struct graph graph; /* borrows the input's arrays, or `no_edges` */
    struct graph no_edges;
    int32_t *first_cut;
    struct kmeans_device *device;
    mapctl_parts *parts;
    int32_t *node_part; /* of a mesh */
    struct partition_output output;
};

static int read_options(struct job *job, struct error *err) {
    const struct call *call = job->call;
    if (!call_has(call, "out-dir") && (call_has(call, "halo") || call_has(call, "array-format")))
        return error_usage(err, "add --out-dir DIR", "--%s applies to exports only",
                           call_has(call, "halo") ? "halo" : "array-format");
    return cluster_request_begin(call, &job->request, err);
}

static bool columns_are_vertices(const struct job *job) {
    return job->input.graph.start || job->input.entries.rows == job->input.entries.columns;
}

static int read_input(struct job *job, struct error *err) {
    const struct call *call = job->call;
    enum input_need need = call_has(call, "out-dir") ? INPUT_ENTRIES : INPUT_GRAPH;
    if (job->request.method->clusters_rows) need = INPUT_ANY_MATRIX;
    if (input_read(call, call->operands[0], need, &job->input, err) < 0) return -1;
    if (call_has(call, "node-parts") && !job->input.mesh)
        return error_set(err, "leave out --node-parts", "the input is no mesh, and has no nodes");
    job->graph = job->input.graph;
    if (job->request.method->clusters_rows || call_has(call, "ignore-vertex-weights"))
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
    struct partition_problem *problem = &job->request.problem;
    problem->first_cut = job->first_cut = array_new(job->graph.n, sizeof *job->first_cut);
    problem->search.seed = (uint64_t)call_integer(job->call, "seed", 0);
    return job->first_cut ? metis_bisect(problem, job->first_cut, err) : error_memory(err);
}

static int solve(struct job *job, struct error *err) {
    struct cluster_request *request = &job->request;
    request->problem.rows = &job->input.entries;
    request->problem.device = job->device;
    if (request->method->takes_first_cut && ask_metis(job, err) < 0) return -1;
    struct progress progress;
    mapctl_options options = search_begin(job->call, &progress);
    options.method = request->method;
    options.partition = request->problem;
    mapctl_error error;
    const mapctl_graph graph = {.input.graph = job->graph};
    if (request->problem.tree)
        job->parts = mapctl_partition_onto(&graph, &request->machine, &options, &error);
    else
        job->parts = mapctl_partition(&graph, request->problem.parts, &options, &error);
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
        .halo = (int32_t)call_integer(job->call, "halo", 0),
        .node_part = job->node_part,
        .nodes = job->node_part ? job->input.mesh->nodes : 0};
    return export_write(&request, sink, err);
}

static int write_outputs(void *context, struct error *err) {
    struct job *job = context;
    const struct call *call = job->call;
    const char *folder = call_text(call, "out-dir");
    if (job->input.graph.start) job->graph = job->input.graph; /* with any weights ignored so far */
    job->output =
        (struct partition_output){.problem = &job->request.problem,
                                  .partition = &job->parts->partition,
                                  .metrics = &job->parts->metrics,
                                  .cost = job->request.problem.tree ? &job->parts->cost : NULL,
                                  .labels = job->input.labels,
                                  .keep_cut_edges = call_has(call, "keep-inter-cluster-edges"),
                                  .notes = &call->notes};
    if (folder && folder_write(folder, write_export, job, err) < 0) return -1;
    if (folder && !call_has(call, "format") && !call_has(call, "output")) return 0;
    const char *output = call_text(call, "output");
    if (folder && output && folder_holds(folder, output))
        return error_usage(err, "give -o another name", "'%s' is a file of the export", output);
    const char *format =
        call_has(call, "format") ? format_name(call_choice(call, "format")) : "parts";
    if (names_array(output) && strcmp(format, "parts") == 0)
        return parts_file_write(
            &(struct parts_file){output, job->parts->partition.part, .n = job->graph.n}, err);
    return output_write(output, write_result, job, err);
}

static int write_with_nodes(struct job *job, struct error *err) {
    const struct partition_problem *problem = &job->request.problem;
    const struct mesh *mesh = job->input.mesh;
    const char *path = call_text(job->call, "node-parts");
    job->node_part =
        mesh_node_parts(mesh, job->parts->partition.part, problem->parts, problem->share, err);
    if (!job->node_part) return -1;
    const struct parts_file file = {path, job->node_part, mesh->nodes, write_outputs, job};
    return path ? parts_file_write(&file, err) : write_outputs(job, err);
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
    if (job->output.cost) say(call, "cost on the machine: %s", amount_text(job->parts->cost).text);
    const int32_t moved = partition_moved(job->output.problem, partition->part);
    if (job->output.problem->from)
        say(call, "moved: %d vertices (%.1f%%)", moved, 100.0 * moved / job->graph.n);
    if (partition->centre)
        say(call, "inertia: %.12g after %d steps%s", partition->inertia, partition->steps,
            partition->converged ? "" : ", not yet converged");
    if (call_has(call, "out-dir")) say(call, "exported to %s", call_text(call, "out-dir"));
}

static int run_partition(const struct call *call, struct error *err) {
    struct job job = {.call = call};
    int rc = read_options(&job, err);
    if (rc == 0) rc = call_device(call, job.request.method, &job.device, err);
    if (rc == 0) rc = read_input(&job, err);
    if (rc == 0) rc = cluster_request_finish(call, &job.graph, &job.request, err);
    if (rc == 0) rc = solve(&job, err);
    if (rc == 0) rc = job.input.mesh ? write_with_nodes(&job, err) : write_outputs(&job, err);
    if (rc == 0) summarise(&job);
    mapctl_parts_free(job.parts);
    graph_free(&job.no_edges);
    graph_input_free(&job.input);
    free(job.node_part);
    cluster_request_free(&job.request);
    free(job.first_cut);
    device_close(job.device);
    return rc;
}

const struct command partition_command = {
    .name = "partition",
    .operands = "[GRAPH]",
    .summary = "Divide a graph into clusters with little traffic between them",
    .example = "mapctl partition mesh.graph -k 64 --format parts -o mesh.parts",
    .options = {cluster_options, machine_options, result_options, node_parts_options, input_options,
                search_options, device_options, output_options},
    .max_operands = 1,
    .run = run_partition,
};

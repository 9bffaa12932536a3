#include "mpi/partition/command.h"

#include <inttypes.h>

#include "cli/console.h"
#include "cli/files/output.h"
#include "cli/options/machine.h"
#include "cli/options/search.h"
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "mpi/partition/machine.h"
#include "mpi/partition/quotient.h"
#include "mpi/partition/read.h"
#include "mpi/partition/write.h"

enum { DEFAULT_CLUSTERS = 2 };
enum { FORMAT_PARTS, FORMAT_QUOTIENT };

static const char *format_name(size_t index) {
    static const char *const names[] = {[FORMAT_PARTS] = "parts", [FORMAT_QUOTIENT] = "quotient"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

static const struct option spread_options[] = {
    {"clusters", OPTION_INTEGER, "N", "how many clusters (default 2, or one for each core)",
     .letter = 'k', .min = 1, .max = MAX_CORES},
    {"imbalance", OPTION_REAL, "PERCENT", "how far one may exceed its share (default 3)",
     .max = 1e9},
    {"vertex-weights", OPTION_FILE, "FILE",
     .help = "a list or .npy array with each vertex's weight"},
    {"ignore-vertex-weights", OPTION_FLAG, .help = "balance the numbers of vertices instead"},
    {"ranks", OPTION_INTEGER, "N", "edge_index: how many vertices (default: by the highest id)",
     .min = 1, .max = MAX_SPREAD_COUNT},
    {"relabel", OPTION_FLAG, .help = "edge_index: number the ids that occur, in sorted order"},
    {"format", OPTION_CHOICE, .help = "what to write", .choices = format_name},
    {"quotient", OPTION_FILE, "FILE", "also write the graph of the clusters to FILE",
     .use = WRITES_FILE},
    {0},
};

/* Everything that one run holds. */
struct job {
    const struct call *call;
    struct spread_machine machine;
    struct slice slice;
    struct spread_problem problem;
    int32_t *cluster;
    int64_t *load, *size; /* by cluster */
    struct spread_cost sum;
};

static int refuse_both(const struct call *call, const char *one, const char *other,
                       struct error *err) {
    if (!call_has(call, one) || !call_has(call, other)) return 0;
    return error_usage(err, "leave one out", "--%s contradicts --%s", one, other);
}

static bool names_machine(const struct call *call) {
    for (const struct option *option = machine_options; option->name; option++)
        if (call_has(call, option->name)) return true;
    return false;
}

static int read_machine(struct job *job, struct error *err) {
    const struct tree *tree = &job->machine.tree;
    if (spread_machine_read(job->call, &job->machine, err) < 0) return -1;
    if (call_has(job->call, "clusters") && job->problem.parts != tree->leaves)
        return error_usage(err, "leave out -k", "the machine has %d cores, but -k is %d",
                           tree->leaves, job->problem.parts);
    job->problem.parts = tree->leaves;
    job->problem.tree = tree;
    return 0;
}

static int read_options(struct job *job, struct error *err) {
    const struct call *call = job->call;
    job->problem = (struct spread_problem){
        .slice = &job->slice,
        .parts = (int32_t)call_integer(call, "clusters", DEFAULT_CLUSTERS),
        .imbalance = call_real(call, "imbalance", options_default().partition.imbalance)};
    if (refuse_both(call, "vertex-weights", "ignore-vertex-weights", err) < 0 ||
        refuse_both(call, "ranks", "relabel", err) < 0)
        return -1;
    return names_machine(call) ? read_machine(job, err) : 0;
}

static int read_rows(const struct call *call, struct shared_file *file, struct slice *slice,
                     struct error *err) {
    const struct read_request request = {.vertices = call_integer(call, "ranks", 0),
                                         .relabel = call_has(call, "relabel"),
                                         .no_loads = call_has(call, "vertex-weights") ||
                                                     call_has(call, "ignore-vertex-weights")};
    if (file->is_array) return read_edge_index(file, &request, slice, err);
    if (!request.vertices && !request.relabel) return read_metis(file, &request, slice, err);
    return error_usage(err, "a METIS file numbers its own vertices",
                       "--%s applies to edge_index arrays only",
                       request.relabel ? "relabel" : "ranks");
}

static int read_graph(struct job *job, struct error *err) {
    const struct call *call = job->call;
    const char *path = call->operands[0], *loads_path = call_text(call, "vertex-weights");
    struct shared_file graph, loads = {0};
    int rc = file_open(path, &graph, err);
    if (rc == 0 && loads_path) rc = file_open(loads_path, &loads, err);
    if (rc == 0) rc = read_rows(call, &graph, &job->slice, err);
    if (rc == 0 && loads_path) rc = read_loads(&loads, &job->slice, err);
    if (rc == 0) rc = slice_finish(&job->slice, path, err);
    if (rc == 0 && world_rank() == 0)
        say(call, "read %s: %s, %" PRId64 " vertices, %" PRId64 " pairs", path,
            graph.is_array ? "edge_index" : "metis", job->slice.n, job->slice.arcs / 2);
    file_close(&graph);
    file_close(&loads);
    return rc;
}

/* The processes of one host may all be allowed on the same CPUs. */
static int share_of_threads(int usable) {
    MPI_Comm host;
    int processes;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &processes);
    MPI_Comm_free(&host);
    return usable > processes ? usable / processes : 1;
}

static int solve(struct job *job, struct error *err) {
    struct spread_problem *problem = &job->problem;
    mapctl_options options = search_begin(job->call, &(struct progress){0});
    options.search.progress = NULL; /* it would be one piece's */
    options.search.context = NULL;
    if (!call_has(job->call, "threads"))
        options.search.threads = share_of_threads(options.search.threads);
    problem->search = options.search;
    problem->time_limit = options.time_limit;
    job->cluster = slice_labels(&job->slice);
    job->load = array_new(problem->parts, sizeof *job->load);
    job->size = array_new(problem->parts, sizeof *job->size);
    int rc = world_allocated(job->cluster && job->load && job->size, err);
    if (rc == 0) rc = clusters_find(problem, job->cluster, err);
    if (rc < 0) return -1;
    job->sum = spread_cost(problem, job->cluster);
    if (job->machine.by_time)
        rc = spread_machine_place(&job->machine, problem, job->cluster, &job->sum.cost, err);
    slice_tally(&job->slice, job->cluster, problem->parts, job->load, job->size);
    return rc;
}

static int write_quotient_to(const struct job *job, const char *path, struct error *err) {
    return write_quotient(path, &job->problem, job->cluster, job->slice.load ? job->load : NULL,
                          &job->call->notes, err);
}

static int write_outputs(const struct job *job, struct error *err) {
    const char *output = call_text(job->call, "output"), *beside = call_text(job->call, "quotient");
    if (beside && write_quotient_to(job, beside, err) < 0) return -1;
    if (call_choice(job->call, "format") == FORMAT_QUOTIENT)
        return write_quotient_to(job, output, err);
    return write_parts(output, &job->slice, job->cluster, err);
}

static void summarise(const struct job *job) {
    const struct slice *slice = &job->slice;
    const int32_t parts = job->problem.parts;
    const struct spread_cost sum = job->sum;
    int64_t smallest = slice->n, largest = 0, heaviest = 0;
    for (int32_t p = 0; p < parts; p++) {
        if (job->size[p] < smallest) smallest = job->size[p];
        if (job->size[p] > largest) largest = job->size[p];
        if (job->load[p] > heaviest) heaviest = job->load[p];
    }
    const double fair = (double)slice->total_load / parts;
    say(job->call, "clusters: %d, of %" PRId64 " to %" PRId64 " vertices, balance %.3f", parts,
        smallest, largest, fair > 0 ? (double)heaviest / fair : 1);
    say(job->call, "cut: %" PRId64 " (%.1f%% of the weight)", sum.cut,
        sum.cut ? 100 * (double)sum.cut / (double)slice->total_weight : 0);
    if (job->problem.tree) say(job->call, "cost on the machine: %.15Lg", sum.cost);
}

static int run_partition(const struct call *call, struct error *err) {
    struct job job = {.call = call};
    int rc = read_options(&job, err);
    if (rc == 0) rc = read_graph(&job, err);
    if (rc == 0) rc = solve(&job, err);
    if (rc == 0) rc = write_outputs(&job, err);
    if (rc == 0 && world_rank() == 0) summarise(&job);
    free(job.cluster);
    free(job.load);
    free(job.size);
    slice_free(&job.slice);
    spread_machine_free(&job.machine);
    return rc;
}

const struct command spread_partition_command = {
    .program = "mapctl-mpi",
    .name = "partition",
    .operands = "GRAPH",
    .summary = "Divide a graph that is too large for one host into clusters",
    .example = "mpirun -np 64 mapctl-mpi partition huge.graph -k 4096 -o huge.parts",
    .options = {spread_options, machine_options, search_options, output_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_partition,
};

#include "cli/options/clusters.h"

#include <math.h>
#include <string.h>

#include "cli/options/machine.h"
#include "core/base/memory.h"
#include "formats/partition/parts.h"

enum { DEFAULT_CLUSTERS = 2, DEFAULT_IMBALANCE = 3, MOST_IMBALANCE = 1000000000 };

/* Lower ones move many more vertices for a cut that is hardly lower. */
static const double DEFAULT_MOVE_COST = 0.5;

static const char *method_name(size_t index) {
    return method_at(index) ? method_at(index)->name : NULL;
}

static const char *cut_objective_name(size_t index) {
    static const char *const names[] = {[PARTITION_CUT] = "cut", [PARTITION_VOLUME] = "volume"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

const struct option cluster_options[] = {
    {"clusters", OPTION_INTEGER, "N", "how many (default 2, or one for each core of a machine)",
     .letter = 'k', .min = 1, .max = MAX_VERTICES},
    {"method", OPTION_CHOICE, .help = "how to find them", .choices = method_name},
    {"objective", OPTION_CHOICE, .help = "what to lower", .choices = cut_objective_name},
    {"imbalance", OPTION_TEXT, "PERCENT",
     .help = "how far one may exceed its share (default 3); 3,10 for two weights"},
    {"target-sizes", OPTION_TEXT, "LIST", .help = "the clusters' relative sizes, as in 2,1,1"},
    {"connected", OPTION_FLAG, .help = "keep each cluster in one piece"},
    {"ignore-vertex-weights", OPTION_FLAG, .help = "balance the numbers of vertices instead"},
    {"fixed", OPTION_FILE, "FILE", .help = "a line for each vertex: its cluster, or -1"},
    {"from", OPTION_FILE, "PARTS", .help = "start from this partition, and move little"},
    {"move-cost", OPTION_REAL, "X", "moving 1% of the vertices must save X% of the cut (0.5)",
     .max = 1e6},
    {0},
};

void cluster_request_free(struct cluster_request *request) {
    machine_free(&request->machine.machine);
    free(request->share);
    free(request->imbalances);
    free(request->from);
    free(request->fixed);
}

/* An option's numbers between commas or colons. */
struct number_list {
    const char *option, *hint;
    double least, most;
};

/* Returns how many there are, or -1. */
static int32_t read_numbers(const struct call *call, struct number_list list, double **numbers,
                            struct error *err) {
    const char *text = call_text(call, list.option);
    *numbers = array_new(strlen(text), sizeof **numbers);
    if (!*numbers) return error_memory(err);
    int32_t count = 0;
    for (const char *at = text, *end = NULL; !end || *end; at = end + 1) {
        end = at + strcspn(at, ",:");
        const struct span word = span_trim((struct span){at, end});
        struct number number;
        const double value =
            span_number(word, &number) ? weight_value(number.value, number.real) : NAN;
        if (!(value >= list.least && value <= list.most))
            return error_usage(err, list.hint, "--%s cannot hold '%.*s'", list.option, SHOWN(word));
        (*numbers)[count++] = value;
    }
    return count;
}

static int read_imbalances(const struct call *call, struct cluster_request *request,
                           struct error *err) {
    const struct number_list list = {
        "imbalance", "give a number from 0 to 1000000000, or one for each vertex weight", 0,
        MOST_IMBALANCE};
    request->imbalance_count = read_numbers(call, list, &request->imbalances, err);
    if (request->imbalance_count < 0) return -1;
    request->problem.imbalance = request->imbalances[0];
    if (request->imbalance_count > 1) request->problem.imbalances = request->imbalances;
    return 0;
}

static int read_shares(const struct call *call, struct cluster_request *request,
                       struct error *err) {
    const struct number_list list = {
        "target-sizes", "give a number above 0 for each cluster, as in 2,1,1", 1e-30, 1e30};
    struct partition_problem *problem = &request->problem;
    const int32_t count = read_numbers(call, list, &request->share, err);
    if (count < 0) return -1;
    if (call_has(call, "clusters") && count != problem->parts)
        return error_usage(err, "leave out -k", "--target-sizes lists %d sizes, but -k is %d",
                           count, problem->parts);
    long double total = 0;
    for (int32_t p = 0; p < count; p++) total += request->share[p];
    for (int32_t p = 0; p < count; p++) request->share[p] = (double)(request->share[p] / total);
    problem->parts = count;
    problem->share = request->share;
    return 0;
}

static int read_machine(const struct call *call, struct cluster_request *request,
                        struct error *err) {
    struct partition_problem *problem = &request->problem;
    if (call_machine(call, false, &request->machine.machine, err) < 0) return -1;
    problem->tree = &request->machine.machine.tree;
    const int32_t cores = problem->tree->leaves;
    if (problem->share && problem->parts != cores)
        return error_usage(err, "give a size for each core",
                           "--target-sizes lists %d sizes, but the machine has %d cores",
                           problem->parts, cores);
    if (call_has(call, "clusters") && problem->parts != cores)
        return error_usage(err, "leave out -k: each core gets one cluster",
                           "-k is %d, but the machine has %d cores", problem->parts, cores);
    problem->parts = cores;
    return 0;
}

/* The first of the machine's options that the call has, or NULL. */
static const char *machine_option(const struct call *call) {
    for (const struct option *option = machine_options; option->name; option++)
        if (call_has(call, option->name)) return option->name;
    return NULL;
}

/* Refuses any of the `options`, some of which may be NULL, beside `other`. */
static int refuse_beside(const struct call *call, const char *other, const char *const *options,
                         size_t count, struct error *err) {
    for (size_t i = 0; i < count; i++)
        if (options[i] && call_has(call, options[i]))
            return error_usage(err, "leave out one of them", "--%s does not go with --%s%s%s",
                               options[i], other, call_text(call, other) ? " " : "",
                               call_text(call, other) ? call_text(call, other) : "");
    return 0;
}

static int refuse_conflicts(const struct call *call, const struct cluster_request *request,
                            struct error *err) {
    const struct method *method = request->method;
    const char *machine = machine_option(call);
    const char *const of_kway[] = {"from", "fixed", machine};
    const char *const of_cuts[] = {"objective", "vertex-weights"};
    if (method->clusters_rows && request->problem.connected)
        return error_usage(err, "use --method kway", "--method %s cannot keep clusters connected",
                           method->name);
    if (method != method_at(0) &&
        refuse_beside(call, "method", of_kway, COUNT_OF(of_kway), err) < 0)
        return -1;
    if (method->clusters_rows && refuse_beside(call, "method", of_cuts, COUNT_OF(of_cuts), err) < 0)
        return -1;
    if (request->problem.objective == PARTITION_VOLUME &&
        refuse_beside(call, "objective", &machine, 1, err) < 0)
        return -1;
    if (call_has(call, "vertex-weights") && call_has(call, "ignore-vertex-weights"))
        return error_usage(err, "leave out one of them",
                           "--ignore-vertex-weights does not go with --vertex-weights");
    if (call_has(call, "move-cost") && !call_has(call, "from"))
        return error_usage(err, "add --from PARTS", "--move-cost needs a partition to start from");
    return 0;
}

int cluster_request_begin(const struct call *call, struct cluster_request *request,
                          struct error *err) {
    request->method = method_at(call_choice(call, "method"));
    const bool sized = call_has(call, "target-sizes");
    request->problem = (struct partition_problem){
        .parts = (int32_t)call_integer(call, "clusters", DEFAULT_CLUSTERS),
        .imbalance = request->method->clusters_rows && !sized ? INFINITY : DEFAULT_IMBALANCE,
        .connected = call_has(call, "connected"),
        .objective = (enum partition_objective)call_choice(call, "objective"),
        .move_cost = call_real(call, "move-cost", DEFAULT_MOVE_COST)};
    if (refuse_conflicts(call, request, err) < 0) return -1;
    if (call_has(call, "imbalance") && read_imbalances(call, request, err) < 0) return -1;
    if (sized && read_shares(call, request, err) < 0) return -1;
    return machine_option(call) ? read_machine(call, request, err) : 0;
}

/* Sets *parts to one above the highest cluster in the file. */
static int read_clusters(const char *path, int32_t n, bool may_be_free, int32_t **part,
                         int32_t *parts, struct error *err) {
    struct lines in;
    *part = array_new(n, sizeof **part);
    if (!*part) return error_memory(err);
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = (may_be_free ? fixed_parts_read : parts_read)(&in, n, *part, parts, err);
    lines_close(&in);
    return rc;
}

int cluster_request_finish(const struct call *call, const struct graph *graph,
                           struct cluster_request *request, struct error *err) {
    struct partition_problem *problem = &request->problem;
    const char *from = call_text(call, "from"), *fixed = call_text(call, "fixed");
    if (problem->imbalances && request->imbalance_count != load_kinds(graph))
        return error_set(err, "give one for each weight, or one for all, with a decimal point",
                         "--imbalance lists %d numbers, but a vertex has %d weight%s",
                         request->imbalance_count, load_kinds(graph),
                         load_kinds(graph) == 1 ? "" : "s");
    int32_t parts;
    if (fixed && read_clusters(fixed, graph->n, true, &request->fixed, &parts, err) < 0) return -1;
    if (from && read_clusters(from, graph->n, false, &request->from, &parts, err) < 0) return -1;
    if (from && !call_has(call, "clusters") && !problem->share && !problem->tree)
        problem->parts = parts;
    problem->graph = graph;
    problem->from = request->from;
    problem->fixed = request->fixed;
    return 0;
}

#include <ctype.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/options/job.h"
#include "cli/options/machine.h"
#include "cli/options/plan.h"
#include "cli/options/search.h"
#include "core/base/memory.h"
#include "formats/array/npy.h"
#include "formats/launcher/mapping.h"
#include "formats/partition/parts.h"
#include "formats/partition/summary.h"
#include "formats/report/report.h"

enum { FORMAT_TEXT, FORMAT_JSON };

static const char *format_name(size_t index) {
    static const char *const names[] = {[FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", NULL};
    return names[index];
}

static const struct option eval_options[] = {
    {"mapping", OPTION_FILE, "FILE", "a mapping to score; give several to compare them",
     .repeats = true},
    {"mapping-format", OPTION_CHOICE, .help = "of those files", .choices = mapping_format_name},
    {"parts", OPTION_FILE, "FILE", .help = "a partition to score: one cluster on each line"},
    {"format", OPTION_CHOICE, .help = "of the output", .choices = format_name},
    {"report", OPTION_FILE, "FILE.html", "also write a page with pictures", .use = WRITES_FILE},
    {"threads", OPTION_INTEGER, "N", THREADS_HELP, .min = 1, .max = MAX_THREADS},
    {0},
};

/* Either `scores`, or `part` with `metrics`, holds the result. */
struct evaluation {
    const struct call *call;
    mapctl_graph graph;
    mapctl_machine machine;
    mapctl_scores *scores;
    int32_t *part;
    struct partition_metrics metrics;
};

static bool is_standard_stream(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

static const char *graph_path(const struct call *call) {
    return call->operand_count ? call->operands[0] : NULL;
}

/* The first of a table's options that the call has, or NULL. */
static const char *any_of(const struct call *call, const struct option *table) {
    while (table->name && !call_has(call, table->name)) table++;
    return table->name;
}

static int check_call(const struct call *call, struct error *err) {
    const bool parts = call_has(call, "parts");
    if (parts == call_has(call, "mapping"))
        return error_usage(
            err, "`mapctl map` writes mappings, `mapctl partition --format parts` partitions",
            "eval needs either --mapping FILE or --parts FILE");
    const char *idle = any_of(call, machine_options);
    if (!idle) idle = any_of(call, plan_options);
    if (parts && idle)
        return error_usage(err, "leave it out, or score a --mapping",
                           "--%s has no effect on the score of --parts", idle);
    const char *scored = parts ? "parts" : "mapping";
    int readers = is_standard_stream(graph_path(call));
    for (int i = 0; call_nth(call, scored, i); i++)
        readers += is_standard_stream(call_nth(call, scored, i));
    if (readers > 1)
        return error_usage(err, "name a file for the other", "only one input can come from stdin");
    const char *report = call_text(call, "report"), *output = call_text(call, "output");
    if (report && is_standard_stream(report) && is_standard_stream(output))
        return error_usage(err, "give the page a file of its own",
                           "--report and the scores would both go to '%s'", report);
    return 0;
}

static int score_parts(struct evaluation *eval, struct error *err) {
    const struct graph *graph = &eval->graph.input.graph;
    eval->part = array_new(graph->n, sizeof *eval->part);
    if (!eval->part) return error_memory(err);
    struct lines in;
    if (lines_open(&in, call_text(eval->call, "parts"), err) < 0) return -1;
    int32_t parts = 0;
    const int rc = parts_read(&in, graph->n, eval->part, &parts, err);
    lines_close(&in);
    return rc < 0 ? rc : partition_measure(graph, eval->part, parts, NULL, &eval->metrics, err);
}

static const char *mapping_name(const struct call *call, int index) {
    const char *path = call_nth(call, "mapping", index);
    return is_standard_stream(path) ? "stdin" : path;
}

static int read_mapping(const struct call *call, struct lines *in, const struct plan *plan,
                        int32_t *core, struct error *err) {
    int rc = mapping_read(in, call_choice(call, "mapping-format"), plan, core, err);
    const char *name = in->path;
    for (const char *c = name; *c && rc == 0; c++)
        if (iscntrl((unsigned char)*c))
            rc = error_at(err, name, 0, "rename the file",
                          "a name with control characters cannot be printed");
    return rc;
}

/* Reads the mappings one after another into *cores, which is for free() either way. */
static int read_mappings(const struct evaluation *eval, const struct constraints *constraints,
                         struct lines *files, int given, int32_t **cores, struct error *err) {
    const int32_t ranks = eval->graph.input.graph.n;
    struct plan plan = {0};
    *cores = array_new((size_t)given * ranks, sizeof **cores);
    int rc = *cores ? plan_build(&eval->machine.machine, constraints, ranks, NULL, &plan, err)
                    : error_memory(err);
    for (int i = 0; i < given && rc == 0; i++)
        rc = read_mapping(eval->call, &files[i], &plan, *cores + (size_t)i * ranks, err);
    plan_free(&plan);
    return rc;
}

static int score_mappings(struct evaluation *eval, struct error *err) {
    const struct call *call = eval->call;
    mapctl_options options = options_default();
    options.search.threads = call_threads(call);
    options.notes = call->notes;
    int given = 0;
    while (call_nth(call, "mapping", given)) given++;
    int32_t *cores = NULL;
    struct lines *files = array_new(given, sizeof *files);
    int rc = files ? 0 : error_memory(err);
    for (int i = 0; i < given && rc == 0; i++) {
        rc = lines_open(&files[i], call_nth(call, "mapping", i), err);
        if (rc == 0) rc = npy_as_lines(&files[i], eval->graph.input.graph.n, err);
    }
    if (rc == 0)
        rc = call_recall(call, files, given, &eval->machine.machine, &options.constraints, err);
    if (rc == 0)
        rc = call_fit_job(call, eval->graph.input.graph.n, &options.constraints,
                          &eval->machine.machine, err);
    if (rc == 0) rc = read_mappings(eval, &options.constraints, files, given, &cores, err);
    for (int i = 0; files && i < given; i++) lines_close(&files[i]);
    free(files);
    if (rc == 0) {
        mapctl_error error;
        eval->scores = mapctl_score(&eval->graph, &eval->machine, cores, given, &options, &error);
        if (!eval->scores) rc = error_import(&error, err);
    }
    for (int i = 0; i < given && rc == 0; i++)
        eval->scores->comparison.scores[i].name = mapping_name(call, i);
    free(cores);
    needs_free(&options.constraints.needs);
    return rc;
}

static int write_scores(FILE *out, const void *context, struct error *err) {
    const struct evaluation *eval = context;
    if (call_choice(eval->call, "format") == FORMAT_JSON)
        return eval->part ? partition_write_json(out, &eval->metrics, err)
                          : comparison_write_json(out, &eval->scores->comparison, err);
    if (eval->part)
        metrics_write_text(out, &eval->metrics);
    else
        comparison_write_text(out, &eval->scores->comparison);
    return 0;
}

static int write_page(FILE *out, const struct evaluation *eval, struct error *err) {
    const char *path = graph_path(eval->call);
    const struct subject subject = {is_standard_stream(path) ? "stdin" : basename(path),
                                    eval->graph.input.labels};
    return eval->part ? partition_write_page(out, &subject, &eval->graph.input.graph, eval->part,
                                             &eval->metrics, err)
                      : comparison_write_page(out, &subject, &eval->scores->comparison, err);
}

static int output_scores(const struct evaluation *eval, struct error *err) {
    return output_write(call_text(eval->call, "output"), write_scores, eval, err);
}

/* The scores go out when the page is written but not yet in place, so that neither appears if the
 * other fails. */
static int write_page_and_scores(FILE *out, const void *context, struct error *err) {
    if (write_page(out, context, err) < 0) return -1;
    if (fflush(out) != 0 || ferror(out)) return 0; /* output_write() names the cause */
    return output_scores(context, err);
}

static int run_eval(const struct call *call, struct error *err) {
    struct evaluation eval = {.call = call};
    const char *report = call_text(call, "report");
    int rc = check_call(call, err);
    if (rc == 0) rc = input_read(call, graph_path(call), INPUT_TRAFFIC, &eval.graph.input, err);
    if (rc == 0)
        rc = call_has(call, "parts") ? score_parts(&eval, err) : score_mappings(&eval, err);
    if (rc == 0 && eval.graph.input.estimated)
        note(&call->notes, "these figures are estimates, as the stream lacks the edges between "
                           "clusters; give eval the graph itself");
    if (rc == 0)
        rc = report ? output_write(report, write_page_and_scores, &eval, err)
                    : output_scores(&eval, err);
    free(eval.part);
    partition_metrics_free(&eval.metrics);
    mapctl_scores_free(eval.scores);
    machine_free(&eval.machine.machine);
    graph_input_free(&eval.graph.input);
    return rc;
}

const struct command eval_command = {
    .name = "eval",
    .operands = "[GRAPH]",
    .summary = "Score mappings or a partition, and show where the traffic goes",
    .example = "mapctl eval traffic.graph --mapping job.map --hierarchy 4:2:8 --report job.html",
    .options = {eval_options, output_options, input_options, machine_options, plan_options},
    .max_operands = 1,
    .run = run_eval,
};

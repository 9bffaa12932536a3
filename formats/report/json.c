/* Scores as one JSON object. mapctl-eval(1) lists the keys. */
#include <stdlib.h>
#include <string.h>

#include "formats/partition/summary.h"
#include "formats/report/report.h"
#include "formats/report/seconds.h"
#include "formats/text/json.h"

static const char *const verdict_names[] = {
    [VERDICT_FASTER] = "gain",         [VERDICT_SLOWER] = "worse",
    [VERDICT_GAIN] = "gain",           [VERDICT_GAIN_OVER_CYCLIC] = "gain",
    [VERDICT_LESS_BUSY] = "less-busy", [VERDICT_NO_GAIN] = "no-gain",
    [VERDICT_WORSE] = "worse",         [VERDICT_NEAR_BOUND] = "near-bound",
    [VERDICT_UNIFORM] = "uniform",     [VERDICT_NO_TRAFFIC] = "no-traffic",
};

/* A whole cost can exceed jansson's 64 bits. It goes in as a string that starts with a control
 * byte, as no other string does, and write_unquoted() makes a number of it. */
#define WIDE_MARK "\001"
#define WIDE_MARK_DUMPED "\"\\u0001"

static json_t *amount_json(struct amount amount) {
    if (amount.real != 0) return json_real((double)amount_value(amount));
    if (amount.whole <= INT64_MAX) return json_integer((json_int_t)amount.whole);
    return json_sprintf(WIDE_MARK "%s", amount_text(amount).text);
}

static void write_unquoted(FILE *out, const char *text) {
    for (const char *mark; (mark = strstr(text, WIDE_MARK_DUMPED));) {
        const char *digits = mark + strlen(WIDE_MARK_DUMPED), *end = digits + strcspn(digits, "\"");
        fprintf(out, "%.*s%.*s", (int)(mark - text), text, (int)(end - digits), digits);
        text = end + 1;
    }
    fprintf(out, "%s\n", text);
}

/* Takes both, and returns the object, or NULL if either is. */
static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

static json_t *with_prediction(json_t *object, const struct machine *machine,
                               const struct prediction *prediction) {
    if (!machine_goes_by_time(machine)) return object;
    const char *key = machine_has_bandwidth(machine) ? "seconds" : "link_load";
    object = with(object, key, json_real(prediction->seconds));
    if (prediction->limit < 0) return with(object, "limiting_link", json_null());
    return with(object, "limiting_link", json_string(limit_name(machine, prediction).text));
}

static json_t *with_seconds(json_t *object, const struct comparison *comparison) {
    if (!machine_has_bandwidth(comparison->machine)) return object;
    const double first = comparison->scores[0].prediction.seconds;
    const double usual = comparison_default(comparison)->prediction.seconds;
    const struct job_time job = comparison->job;
    object = with(object, "seconds", json_real(first));
    object = with(object, "default_seconds", json_real(usual));
    if (job.wall == 0 || job.in_mpi == 0) return object;
    object = with(object, "wall_seconds", json_real(job.wall));
    object = with(object, "mpi_seconds", json_real(job.in_mpi));
    return with(object, "saved_seconds", json_real(seconds_saved(job, usual, first)));
}

static json_t *score_json(const struct comparison *comparison, const struct score *score) {
    const struct machine *machine = comparison->machine;
    json_t *levels = json_array();
    for (int l = 0; l < machine->tree.depth; l++) {
        const struct amount crossing = score_crossing(score, l);
        levels = json_appended(
            levels, json_pack("{ss sf so so sf}", "name", machine->tree.level[l].name, "distance",
                              machine->tree.level[l].distance, "traffic",
                              amount_json(score->traffic[l]), "crossing", amount_json(crossing),
                              "crossing_share", amount_share(crossing, comparison->total)));
    }
    json_t *object =
        json_pack("{ss so ss so so}", "name", score->name, "cost", amount_json(score->cost),
                  "busiest_host", machine->hosts[score->busiest_host].name, "busiest_host_traffic",
                  amount_json(score_busiest(score)), "levels", levels);
    return with_prediction(object, machine, &score->prediction);
}

static json_t *comparison_json(const struct comparison *comparison) {
    const struct score *baselines = &comparison->scores[comparison->given];
    json_t *mappings = json_array();
    for (int i = 0; i < comparison->given; i++)
        mappings = json_appended(mappings, score_json(comparison, &comparison->scores[i]));
    /* clang-format off */
    return json_pack("{si so so so so ss ss so so so so}",
                     "ranks", comparison->graph->n,
                     "total_weight", amount_json(comparison->total),
                     "cost", amount_json(comparison->scores[0].cost),
                     "default_cost", amount_json(baselines[BASELINE_DEFAULT].cost),
                     "lower_bound", amount_json(comparison->bound),
                     "verdict", verdict_names[comparison->verdict],
                     "summary", verdict_sentence(comparison).text,
                     "mappings", mappings,
                     "default", score_json(comparison, &baselines[BASELINE_DEFAULT]),
                     "round_robin", score_json(comparison, &baselines[BASELINE_ROUND_ROBIN]),
                     "cyclic", score_json(comparison, &baselines[BASELINE_CYCLIC]));
    /* clang-format on */
}

/* Takes the object. */
static int write_object(FILE *out, json_t *object, struct error *err) {
    char *text = json_text(object, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    if (!text)
        return error_set(err, "rename the mapping files, or use --format text",
                         "cannot write JSON: out of memory, or a name is not UTF-8");
    write_unquoted(out, text);
    free(text);
    return 0;
}

int comparison_write_json(FILE *out, const struct comparison *comparison, struct error *err) {
    return write_object(out, with_seconds(comparison_json(comparison), comparison), err);
}

int partition_write_json(FILE *out, const struct partition_metrics *metrics, struct error *err) {
    return write_object(out, metrics_json(metrics), err);
}

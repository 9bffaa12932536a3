/* The comparison as a table for the terminal: one row for each mapping. */
#include <string.h>

#include "formats/report/report.h"
#include "formats/report/seconds.h"

enum { SHARE_WIDTH = 6 };

struct widths {
    int name, cost, busiest;
};

static int widest(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void write_row(FILE *out, const struct comparison *comparison, const struct score *score,
                      struct widths widths) {
    const struct machine *machine = comparison->machine;
    fprintf(out, "%-*s  %*s  %10s", widths.name, score->name, widths.cost,
            amount_text(score->cost).text,
            change_text(comparison_default(comparison)->cost, score->cost).text);
    for (int l = 0; l < levels_shown(comparison); l++)
        fprintf(out, "  %*s", widest(SHARE_WIDTH, machine->tree.level[l].name),
                share_text(score_crossing(score, l), comparison->total).text);
    if (machine->host_count > 1)
        fprintf(out, "  %*s %s", widths.busiest, amount_text(score_busiest(score)).text,
                machine->hosts[score->busiest_host].name);
    fputc('\n', out);
}

static void write_times(FILE *out, const struct comparison *comparison, int name_width) {
    const struct machine *machine = comparison->machine;
    const struct score *scores = comparison->scores;
    fprintf(out, "\n%-*s  %14s  vs default  limited by\n", name_width, "mapping",
            machine_has_bandwidth(machine) ? "predicted time" : "link load");
    for (const struct score *score = scores; score < scores + comparison->shown; score++)
        fprintf(out, "%-*s  %14s  %10s  %s\n", name_width, score->name,
                predicted_text(machine, score->prediction.seconds).text,
                change_text(time_of(comparison_default(comparison)), time_of(score)).text,
                limit_name(machine, &score->prediction).text);
}

static void write_verdict(FILE *out, const struct comparison *comparison) {
    const struct sentence saving = comparison_saving(comparison);
    fprintf(out, "\n%s\n", verdict_sentence(comparison).text);
    if (saving.text[0]) fprintf(out, "%s\n", saving.text);
    fprintf(out, "%s\n", bound_sentence(comparison).text);
}

void comparison_write_text(FILE *out, const struct comparison *comparison) {
    const struct machine *machine = comparison->machine;
    const int rows = comparison->shown;
    struct widths widths = {.cost = widest(0, "cost")};
    for (int i = 0; i < rows; i++) {
        const struct score *score = &comparison->scores[i];
        widths.name = widest(widths.name, score->name);
        widths.cost = widest(widths.cost, amount_text(score->cost).text);
        widths.busiest = widest(widths.busiest, amount_text(score_busiest(score)).text);
    }
    if (levels_shown(comparison))
        fprintf(out, "%*straffic that leaves its\n", widths.name + widths.cost + 16, "");
    fprintf(out, "%-*s  %*s  vs default", widths.name, "mapping", widths.cost, "cost");
    for (int l = 0; l < levels_shown(comparison); l++)
        fprintf(out, "  %*s", SHARE_WIDTH, machine->tree.level[l].name);
    if (machine->host_count > 1)
        fputs(comparison->in_bytes && machine_has_bandwidth(machine) ? "  busiest host (bytes)"
                                                                     : "  busiest host",
              out);
    fputc('\n', out);
    for (int i = 0; i < rows; i++) write_row(out, comparison, &comparison->scores[i], widths);
    if (machine_goes_by_time(machine)) write_times(out, comparison, widths.name);
    write_verdict(out, comparison);
}

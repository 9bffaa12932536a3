/* The page about mappings. Its tables hold all of them, and its pictures the best. */
#include "core/base/memory.h"
#include "formats/report/heatmap.h"
#include "formats/report/hosts.h"
#include "formats/report/html.h"
#include "formats/report/links.h"
#include "formats/report/seconds.h"

enum { HEAVIEST_PAIRS = 10 };

/* How the page writes one kind of figure. */
typedef struct amount_text figure_text(const struct comparison *comparison, long double value);

static struct amount_text cost_text(const struct comparison *comparison, long double cost) {
    (void)comparison;
    return rounded_text(cost, "");
}

static struct amount_text time_text(const struct comparison *comparison, long double time) {
    return predicted_text(comparison->machine, (double)time);
}

static const char *time_title(const struct machine *machine) {
    return machine_has_bandwidth(machine) ? "Predicted time" : "Busiest link";
}

static void write_change(FILE *out, const struct comparison *comparison, const char *title,
                         figure_text *text, struct amount before, struct amount after) {
    char remark[128];
    snprintf(remark, sizeof remark, "from %s to %s", text(comparison, amount_value(before)).text,
             text(comparison, amount_value(after)).text);
    html_tile(out, title, change_text(before, after).text, remark);
}

static void write_headline(FILE *out, const struct comparison *comparison) {
    const struct machine *machine = comparison->machine;
    const struct score *before = comparison_default(comparison);
    const struct score *after = &comparison->scores[comparison->best];
    html(out, "<p>Ranks: %d &middot; hosts: %d &middot; cores: %d &middot; traffic: %s</p>\n",
         comparison->graph->n, machine->host_count, machine->tree.leaves,
         traffic_text(comparison, amount_value(comparison->total)).text);
    html(out, "<p class=verdict>%s %s</p>\n<div class=tiles>\n", verdict_sentence(comparison).text,
         comparison_saving(comparison).text);
    if (machine_goes_by_time(machine))
        write_change(out, comparison, time_title(machine), time_text, time_of(before),
                     time_of(after));
    write_change(out, comparison, "Cost", cost_text, before->cost, after->cost);
    if (machine->host_level >= 0) {
        write_change(out, comparison, "Between hosts", traffic_text,
                     score_crossing(before, machine->host_level),
                     score_crossing(after, machine->host_level));
        write_change(out, comparison, "Busiest host", traffic_text, score_busiest(before),
                     score_busiest(after));
    }
    html_tile(out, "Cost's lower bound", rounded_text(amount_value(comparison->bound), "").text,
              "may be out of reach");
    html(out, "</div>\n");
}

static bool is_host_level(const struct machine *machine, const struct level *level) {
    return machine->host_level >= 0 && level == &machine->tree.level[machine->host_level];
}

/* `on_core` is for the default order and then for the best mapping. */
static int write_matrices(FILE *out, const struct comparison *comparison,
                          const struct members on_core[2], struct error *err) {
    const struct level *level = border_level(comparison);
    const int32_t blocks = level ? level->count : 1;
    int32_t *first = array_new(2 * ((size_t)blocks + 1), sizeof *first);
    if (!first) return error_memory(err);
    char after[PATH_MAX + 16];
    snprintf(after, sizeof after, "After: %s", comparison->scores[comparison->best].name);
    const char *block = level ? level->name : "host";
    const char *blocks_name = is_host_level(comparison->machine, level) ? "hosts" : "groups";
    struct heatmap maps[] = {{"Before: the default order", on_core[0].vertex, first, blocks},
                             {after, on_core[1].vertex, first + blocks + 1, blocks}};
    for (int i = 0; i < 2; i++)
        for (int32_t b = 0; b <= blocks; b++)
            first[i * (blocks + 1) + b] = on_core[i].first[level ? level->first[b] : b];
    html(out,
         "<h2>Who talks to whom</h2>\n<p>Rows and columns are ranks in the order of their cores. "
         "Traffic in an orange square stays in one %s; the rest has to leave it.</p>\n",
         block);
    const int rc =
        heatmaps_write(out, comparison->graph, maps,
                       (struct heatmap_nouns){"ranks", blocks_name, traffic_unit(comparison)}, err);
    free(first);
    return rc;
}

static struct amount cost_of(const struct score *score) {
    return score->cost;
}

/* A row whose bars are in proportion to its largest figure. */
static void write_amounts(FILE *out, const struct comparison *comparison, const char *title,
                          struct amount (*figure)(const struct score *), figure_text *text) {
    const struct score *scores = comparison->scores, *end = scores + comparison->shown;
    struct amount most = {0};
    for (const struct score *score = scores; score < end; score++)
        if (amount_compare(figure(score), most) > 0) most = figure(score);
    html(out, "<tr><th>%s</th>", title);
    for (const struct score *score = scores; score < end; score++)
        html_bar_cell(out, amount_share(figure(score), most),
                      text(comparison, amount_value(figure(score))).text);
    html(out, "</tr>\n");
}

static void write_levels(FILE *out, const struct comparison *comparison) {
    const struct tree *tree = &comparison->machine->tree;
    const int columns = comparison->shown;
    html(out,
         "<h2>Traffic per level</h2>\n<p>The share of all traffic that crosses each level; "
         "less is better. The cost counts a pair's traffic times the distance of the highest "
         "level that it crosses%s.</p>\n<div class=table><table>\n<tr><td class=corner></td>",
         shape_is_lattice(&comparison->machine->wiring.shape) ? ", times the hops between hosts"
                                                              : "");
    for (int i = 0; i < columns; i++) html(out, "<th>%s</th>", comparison->scores[i].name);
    html(out, "</tr>\n");
    for (int l = 0; l < levels_shown(comparison); l++) {
        html(out, "<tr><th>Leaves its %s <small>distance %s</small></th>", tree->level[l].name,
             rounded_text(tree->level[l].distance, "").text);
        for (int i = 0; i < columns; i++) {
            const struct amount crossing = score_crossing(&comparison->scores[i], l);
            html_bar_cell(out, amount_share(crossing, comparison->total),
                          share_text(crossing, comparison->total).text);
        }
        html(out, "</tr>\n");
    }
    if (comparison->machine->host_count > 1)
        write_amounts(out, comparison, "Busiest host", score_busiest, traffic_text);
    write_amounts(out, comparison, "Cost", cost_of, cost_text);
    if (machine_goes_by_time(comparison->machine))
        write_amounts(out, comparison, time_title(comparison->machine), time_of, time_text);
    html(out, "</table></div>\n<p><small>%s</small></p>\n", bound_sentence(comparison).text);
}

struct pair {
    int32_t rank[2];
    double weight;
};

/* Fills `top` by falling weight, and returns how many pairs it holds. */
static int heaviest_crossing(const struct graph *graph, const int32_t *core,
                             const struct level *level, struct pair top[HEAVIEST_PAIRS + 1]) {
    int count = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const struct pair pair = {{v, graph->to[e]}, graph_weight(graph, e)};
            if (pair.rank[1] < v || level->group[core[v]] == level->group[core[pair.rank[1]]])
                continue;
            int at = count;
            for (; at > 0 && top[at - 1].weight < pair.weight; at--) top[at] = top[at - 1];
            top[at] = pair;
            count += count < HEAVIEST_PAIRS;
        }
    return count;
}

static void write_pairs(FILE *out, const struct subject *subject,
                        const struct comparison *comparison) {
    const struct machine *machine = comparison->machine;
    const struct level *level = border_level(comparison);
    const int32_t *core = comparison->scores[comparison->best].core;
    struct pair top[HEAVIEST_PAIRS + 1];
    const int count = level ? heaviest_crossing(comparison->graph, core, level, top) : 0;
    if (count == 0) return;
    if (!is_host_level(machine, level))
        html(out, "<h2>The heaviest pairs that still leave their %s</h2>\n", level->name);
    else
        html(out, "<h2>The heaviest pairs that still cross the network</h2>\n");
    html(out, "<div class=table><table class=pairs>\n<tr><th>Rank<th>Runs on<th>Partner<th>Runs on"
              "<th>Leaves its<th>Traffic</tr>\n");
    for (const struct pair *pair = top; pair < top + count; pair++) {
        html(out, "<tr>");
        for (int end = 0; end < 2; end++) {
            const int32_t v = pair->rank[end];
            const struct host *host = &machine->hosts[machine_host_of(machine, core[v])];
            html(out, "<td>%d <small>%s</small><td>%s <small>core %d</small>", v,
                 subject->labels ? subject->labels[v] : "", host->name, core[v] - host->first_core);
        }
        const int parting = tree_parting(&machine->tree, core[pair->rank[0]], core[pair->rank[1]]);
        html(out, "<td>%s</td>", machine->tree.level[parting].name);
        html_bar_cell(out, pair->weight / top->weight, traffic_text(comparison, pair->weight).text);
        html(out, "</tr>\n");
    }
    html(out, "</table></div>\n");
}

int comparison_write_page(FILE *out, const struct subject *subject,
                          const struct comparison *comparison, struct error *err) {
    const struct score *shown[] = {comparison_default(comparison),
                                   &comparison->scores[comparison->best]};
    struct members on_core[2] = {0};
    int rc = 0;
    for (int i = 0; i < 2 && rc == 0; i++)
        rc = members_build(shown[i]->core, comparison->graph->n, comparison->machine->tree.leaves,
                           &on_core[i], err);
    if (rc < 0) goto done;
    html_begin(out, "Placement", subject);
    write_headline(out, comparison);
    rc = write_matrices(out, comparison, on_core, err);
    if (rc == 0) rc = links_write(out, comparison, err);
    if (rc < 0) goto done;
    write_levels(out, comparison);
    write_pairs(out, subject, comparison);
    rc = hosts_write(out, comparison, &on_core[1], err);
    html_end(out);
done:
    members_free(&on_core[0]);
    members_free(&on_core[1]);
    return rc;
}

#include "formats/report/hosts.h"

#include <math.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "formats/report/html.h"
#include "formats/report/wording.h"

enum { MOST_HOSTS = 36, MOST_RANKS = 1536 };

struct drawing {
    const struct comparison *comparison;
    const struct score *score;
    const struct members *on_core;
    const struct level *border, *frames;
    double most; /* of any rank's traffic_out() */
};

const struct level *border_level(const struct comparison *comparison) {
    const struct machine *machine = comparison->machine;
    const struct score *best = &comparison->scores[comparison->best];
    int l = machine->host_level < 0 ? 0 : machine->host_level;
    while (l + 2 < machine->tree.depth && amount_value(score_crossing(best, l)) == 0) l++;
    return machine->tree.depth ? &machine->tree.level[l] : NULL;
}

/* The level that divides a host into frames; NULL where that would frame single cores. */
static const struct level *frame_level(const struct comparison *comparison) {
    const struct tree *tree = &comparison->machine->tree;
    int l = comparison->machine->host_level + 1;
    while (l + 1 < tree->depth && &tree->level[l] < border_level(comparison)) l++;
    return l + 1 < tree->depth ? &tree->level[l] : NULL;
}

/* Where a host's ranks begin in the list by core; for host_count, where they end. */
static int32_t first_rank(const struct drawing *drawing, int32_t host) {
    const struct machine *machine = drawing->comparison->machine;
    return host < machine->host_count ? drawing->on_core->first[machine->hosts[host].first_core]
                                      : drawing->comparison->graph->n;
}

static int32_t ranks_on(const struct drawing *drawing, int32_t host) {
    return first_rank(drawing, host + 1) - first_rank(drawing, host);
}

static double traffic_out(const struct drawing *drawing, int32_t v) {
    const struct graph *graph = drawing->comparison->graph;
    const struct level *level = drawing->border;
    const int32_t *core = drawing->score->core;
    double sum = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1] && level; e++)
        if (level->group[core[graph->to[e]]] != level->group[core[v]])
            sum += graph_weight(graph, e);
    return sum;
}

static void write_host(FILE *out, const struct drawing *drawing, int32_t h) {
    const struct machine *machine = drawing->comparison->machine;
    const struct level *frames = drawing->frames;
    const int32_t count = ranks_on(drawing, h), *core = drawing->score->core;
    const int32_t *rank = &drawing->on_core->vertex[first_rank(drawing, h)];
    html(out, "<section class=host><header><b title='%s'>%s</b><small>%d rank%s",
         machine->hosts[h].name, machine->hosts[h].name, count, count == 1 ? "" : "s");
    if (count > MOST_RANKS) html(out, " (%d shown)", MOST_RANKS);
    if (machine->host_count > 1)
        html(out, ", traffic %s",
             traffic_text(drawing->comparison, amount_value(drawing->score->host_traffic[h])).text);
    html(out, "</small></header>\n<div>");
    for (int32_t i = 0; i < count && i < MOST_RANKS; i++) {
        const int32_t v = rank[i];
        const double traffic = traffic_out(drawing, v);
        if (i && frames && frames->group[core[v]] != frames->group[core[rank[i - 1]]])
            html(out, "</div>\n<div>");
        html(out, "<i title='core %d'", core[v] - machine->hosts[h].first_core);
        if (traffic > 0) html(out, " class=s%d", shade_of(traffic, drawing->most));
        html(out, ">%d</i>", v);
    }
    html(out, "</div></section>\n");
}

/* Lists the hosts that have ranks, and returns how many of them to show. */
static int32_t choose_hosts(const struct drawing *drawing, struct keyed *hosts, int32_t *used) {
    for (int32_t h = 0; h < drawing->comparison->machine->host_count; h++)
        if (ranks_on(drawing, h))
            hosts[(*used)++] =
                (struct keyed){(double)amount_value(drawing->score->host_traffic[h]), h};
    if (*used <= MOST_HOSTS && drawing->comparison->graph->n <= MOST_RANKS) return *used;
    keyed_sort(hosts, *used);
    int32_t shown = 1;
    for (int32_t ranks = ranks_on(drawing, hosts[0].id); shown < *used && shown < MOST_HOSTS;
         shown++)
        if ((ranks += ranks_on(drawing, hosts[shown].id)) > MOST_RANKS) break;
    return shown;
}

int hosts_write(FILE *out, const struct comparison *comparison, const struct members *on_core,
                struct error *err) {
    const struct machine *machine = comparison->machine;
    struct drawing drawing = {comparison,
                              &comparison->scores[comparison->best],
                              on_core,
                              border_level(comparison),
                              frame_level(comparison),
                              0};
    struct keyed *hosts = array_new(machine->host_count, sizeof *hosts);
    if (!hosts) return error_memory(err);
    int32_t used = 0;
    const int32_t shown = choose_hosts(&drawing, hosts, &used);
    for (int32_t v = 0; v < comparison->graph->n; v++)
        drawing.most = fmax(drawing.most, traffic_out(&drawing, v));

    html(out, "<h2>The machine</h2>\n<p>The ranks of <code>%s</code> in the order of their cores",
         drawing.score->name);
    if (drawing.frames) html(out, ", with a frame around each %s", drawing.frames->name);
    if (shown < used) html(out, ". The page has room for the busiest %d of %d hosts", shown, used);
    html(out, ".</p>\n");
    if (drawing.border) {
        char meaning[128];
        snprintf(meaning, sizeof meaning, "A rank's traffic that leaves its %s",
                 drawing.border->name);
        html_legend(out, drawing.most, traffic_unit(comparison), meaning);
    }
    const int digits = snprintf(NULL, 0, "%d", comparison->graph->n - 1);
    html(out, "<div class=hosts style='--digits:%d'>\n", digits);
    for (int32_t i = 0; i < shown; i++) write_host(out, &drawing, hosts[i].id);
    html(out, "</div>\n");
    free(hosts);
    return 0;
}

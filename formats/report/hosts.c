#include "formats/report/hosts.h"

#include "core/heap.h"
#include "core/memory.h"
#include "formats/report/html.h"
#include "formats/report/wording.h"

enum { MOST_HOSTS = 36, MOST_RANKS = 1536 };

struct drawing {
    const struct comparison *comparison;
    const struct score *score;
    const struct members *on_core;
    struct scale scale;
};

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
    const struct level *level = border_level(drawing->comparison->machine);
    const int32_t *core = drawing->score->core;
    double sum = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1] && level; e++)
        if (level->group[core[graph->to[e]]] != level->group[core[v]])
            sum += graph_weight(graph, e);
    return sum;
}

/* The level that divides a host into frames, unless that would frame single cores. */
static const struct level *frame_level(const struct machine *machine) {
    const int below = machine->host_level + 1;
    return below + 1 < machine->tree.depth ? &machine->tree.level[below] : NULL;
}

static void write_host(FILE *out, const struct drawing *drawing, int32_t h) {
    const struct machine *machine = drawing->comparison->machine;
    const struct level *frames = frame_level(machine);
    const int32_t count = ranks_on(drawing, h), *core = drawing->score->core;
    const int32_t *rank = &drawing->on_core->vertex[first_rank(drawing, h)];
    html(out, "<section class=host><header><b>%s</b><small>%d rank%s", machine->hosts[h].name,
         count, count == 1 ? "" : "s");
    if (count > MOST_RANKS) html(out, " (%d shown)", MOST_RANKS);
    if (machine->host_count > 1)
        html(out, ", traffic %s", rounded_text(amount_value(drawing->score->host_traffic[h])).text);
    html(out, "</small></header>\n<div>");
    for (int32_t i = 0; i < count && i < MOST_RANKS; i++) {
        const int32_t v = rank[i];
        const double traffic = traffic_out(drawing, v);
        if (i && frames && frames->group[core[v]] != frames->group[core[rank[i - 1]]])
            html(out, "</div>\n<div>");
        html(out, "<i title='core %d'", core[v] - machine->hosts[h].first_core);
        if (traffic > 0) html(out, " class=s%d", scale_shade(drawing->scale, traffic));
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
    struct drawing drawing = {comparison, &comparison->scores[comparison->best], on_core, {0, 0}};
    struct keyed *hosts = array_new(machine->host_count, sizeof *hosts);
    if (!hosts) return error_memory(err);
    int32_t used = 0;
    const int32_t shown = choose_hosts(&drawing, hosts, &used);
    for (int32_t v = 0; v < comparison->graph->n; v++)
        scale_offer(&drawing.scale, traffic_out(&drawing, v));

    html(out, "<h2>The machine</h2>\n<p>The ranks of <code>%s</code> in the order of their cores",
         drawing.score->name);
    if (frame_level(machine))
        html(out, ", with a frame around each %s", frame_level(machine)->name);
    if (shown < used) html(out, ". These are the %d busiest of %d hosts in use", shown, used);
    html(out, ".</p>\n");
    if (border_level(machine)) {
        char meaning[128];
        snprintf(meaning, sizeof meaning, "A rank's traffic that leaves its %s",
                 border_level(machine)->name);
        html_legend(out, drawing.scale, meaning);
    }
    const int digits = snprintf(NULL, 0, "%d", comparison->graph->n - 1);
    html(out, "<div class=hosts style='--digits:%d'>\n", digits);
    for (int32_t i = 0; i < shown; i++) write_host(out, &drawing, hosts[i].id);
    html(out, "</div>\n");
    free(hosts);
    return 0;
}

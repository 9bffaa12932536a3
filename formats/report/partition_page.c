/* The page about a partition. */
#include "core/base/members.h"
#include "formats/report/heatmap.h"
#include "formats/report/html.h"
#include "formats/report/wording.h"

enum { MOST_COLUMNS = 128, CHART_WIDTH = 1000, CHART_HEIGHT = 160 };

static void write_headline(FILE *out, const struct graph *graph,
                           const struct partition_metrics *metrics) {
    html(out, "<p>Vertices: %d &middot; clusters: %d &middot; traffic: %s</p>\n<div class=tiles>\n",
         graph->n, metrics->parts, rounded_text(amount_value(metrics->total), "").text);
    char figure[32], remark[96];
    snprintf(remark, sizeof remark, "%s of all traffic",
             share_text(metrics->cut, metrics->total).text);
    html_tile(out, "Cut", rounded_text(amount_value(metrics->cut), "").text, remark);
    html_tile(out, "Volume", rounded_text(metrics->volume, "").text, "vertex copies to send");
    snprintf(figure, sizeof figure, "%.3f", metrics->balance);
    html_tile(out, "Balance", figure, "1 is perfect");
    snprintf(figure, sizeof figure, "%d", metrics->most_neighbours);
    html_tile(out, "Most neighbours", figure, "of any one cluster");
    snprintf(figure, sizeof figure, "%d", metrics->disconnected);
    html_tile(out, "Disconnected", figure, "clusters in pieces");
    html(out, "</div>\n");
}

static void write_column(FILE *out, const struct partition_metrics *metrics, const char *style,
                         double left, double width, int32_t size) {
    const double height = (double)CHART_HEIGHT * size / metrics->largest;
    html(out, "<rect class=%s x='%g' y='%g' width='%g' height='%g'><title>%d</title></rect>\n",
         style, left + 0.1 * width, CHART_HEIGHT - height, 0.8 * width, height, size);
}

static void write_sizes(FILE *out, const struct partition_metrics *metrics) {
    const int32_t span = (metrics->parts + MOST_COLUMNS - 1) / MOST_COLUMNS;
    const int32_t columns = (metrics->parts + span - 1) / span;
    html(out, "<h2>Cluster sizes</h2>\n<p>The smallest cluster has %d vertices and the largest %d.",
         metrics->smallest, metrics->largest);
    if (span > 1)
        html(out,
             " A column stands for %d clusters: solid up to the smallest of them, and faint up "
             "to the largest.",
             span);
    html(out,
         "</p>\n<small>%d vertices</small>\n"
         "<svg role=img aria-label='Sizes of the clusters' viewBox='0 0 %d %d'>\n",
         metrics->largest, CHART_WIDTH, CHART_HEIGHT);
    const double width = (double)CHART_WIDTH / columns;
    for (int32_t c = 0; c < columns; c++) {
        int32_t least = metrics->largest, most = 0;
        for (int32_t p = c * span; p < (c + 1) * span && p < metrics->parts; p++) {
            if (metrics->size[p] < least) least = metrics->size[p];
            if (metrics->size[p] > most) most = metrics->size[p];
        }
        if (most > least) write_column(out, metrics, "range", c * width, width, most);
        write_column(out, metrics, "size", c * width, width, least);
    }
    html(out, "</svg>\n<small class=axis><span>cluster 0</span><span>cluster %d</span></small>\n",
         metrics->parts - 1);
}

int partition_write_page(FILE *out, const struct subject *subject, const struct graph *graph,
                         const int32_t *part, const struct partition_metrics *metrics,
                         struct error *err) {
    struct members members;
    if (members_build(part, graph->n, metrics->parts, &members, err) < 0) return -1;
    html_begin(out, "Partition", subject);
    write_headline(out, graph, metrics);
    html(out, "<h2>Who talks to whom</h2>\n<p>Rows and columns are vertices. "
              "Traffic in an orange square stays in one cluster; the rest is the cut.</p>\n");
    const struct heatmap maps[] = {
        {.caption = "In the order of the input"},
        {"In cluster order", members.vertex, members.first, metrics->parts}};
    const int rc =
        heatmaps_write(out, graph, maps, (struct heatmap_nouns){"vertices", "clusters", ""}, err);
    members_free(&members);
    write_sizes(out, metrics);
    html_end(out);
    return rc;
}

#include "formats/report/links.h"

#include <math.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "formats/report/html.h"
#include "formats/report/seconds.h"

enum { MOST_BARS = 96 };

/* One mapping's links that carry traffic, the busiest first. */
struct loads {
    const struct score *score;
    struct keyed *link;
    int32_t used;
};

static bool sort_loads(const struct score *score, struct loads *out) {
    const struct prediction *prediction = &score->prediction;
    *out = (struct loads){score, array_new(prediction->links, sizeof *out->link), 0};
    if (!out->link) return false;
    for (int32_t link = 0; link < prediction->links; link++)
        if (prediction->busy[link] > 0)
            out->link[out->used++] = (struct keyed){prediction->busy[link], link};
    keyed_sort(out->link, out->used);
    return true;
}

static double peak_of(const struct loads *loads) {
    return loads->used ? loads->link[0].key : 0;
}

static struct amount_text load_text(const struct comparison *comparison, double load) {
    return machine_has_bandwidth(comparison->machine) ? seconds_text(load)
                                                      : traffic_text(comparison, load);
}

/* Both charts have `width` links from side to side and `most` at the top. */
static void write_chart(FILE *out, const struct comparison *comparison, const struct loads *loads,
                        int32_t width, double most) {
    const struct machine *machine = comparison->machine;
    if (loads->score == comparison_default(comparison))
        html(out, "<figure><figcaption>Before: the default order</figcaption>\n");
    else
        html(out, "<figure><figcaption>After: %s</figcaption>\n", loads->score->name);
    html(out, "<div class=links>");
    const int32_t bars = width < MOST_BARS ? width : MOST_BARS;
    for (int32_t bar = 0; bar < bars; bar++) {
        const int64_t first = (int64_t)bar * width / bars;
        if (first >= loads->used) {
            html(out, "<i></i>");
            continue;
        }
        const struct keyed link = loads->link[first];
        html(out, "<i style='height:%g%%' title='%s: %s'></i>", 100 * link.key / most,
             link_name(machine, link.id).text, load_text(comparison, link.key).text);
    }
    html(out, "</div>\n<small>%d links carry traffic", loads->used);
    if (loads->used)
        html(out, "; the busiest, at %s, is %s", load_text(comparison, peak_of(loads)).text,
             link_name(machine, loads->link[0].id).text);
    html(out, "</small></figure>\n");
}

static void write_charts(FILE *out, const struct comparison *comparison,
                         const struct loads loads[2]) {
    const int32_t width = loads[0].used > loads[1].used ? loads[0].used : loads[1].used;
    const double most = fmax(peak_of(&loads[0]), peak_of(&loads[1]));
    if (width == 0) return;
    html(out,
         "<h2>Load on the links</h2>\n<p>%s, the busiest first, with %s at the top of both "
         "charts. Each direction is a link of its own. A job waits for the highest bar.",
         machine_has_bandwidth(comparison->machine) ? "How long each link is busy"
                                                    : "The traffic on each link",
         load_text(comparison, most).text);
    if (width > MOST_BARS) html(out, " A bar shows the busiest of several links.");
    html(out, "</p>\n<div class=maps>\n");
    for (int i = 0; i < 2; i++) write_chart(out, comparison, &loads[i], width, most);
    html(out, "</div>\n");
}

int links_write(FILE *out, const struct comparison *comparison, struct error *err) {
    struct loads loads[2] = {0};
    const bool sorted = sort_loads(comparison_default(comparison), &loads[0]) &&
                        sort_loads(&comparison->scores[comparison->best], &loads[1]);
    if (sorted) write_charts(out, comparison, loads);
    free(loads[0].link);
    free(loads[1].link);
    return sorted ? 0 : error_memory(err);
}

/* One factor for all weights would round the others to 1 beside an edge that is 10^12 times as
 * heavy. But beyond some ratio, a heavier edge changes no decision. So where light edges would lose
 * their digits, the wide gaps between the octaves in use are narrowed. */
#include "core/cut/rounding.h"

#include <math.h>

enum {
    OCTAVE_OF_ONE = 1023,
    WIDEST_GAP = 32,    /* in octaves; across a wider one, the lighter side rounds to 1 anyway */
    NARROWEST_GAP = 6,  /* a heavy edge still outweighs dozens of light ones */
    LIGHT_SHARE = 8,    /* the edge at this fraction from the lightest... */
    LIGHT_ROUNDED = 16, /* ...should round to at least this, which is within 6% */
};

/* Of each octave, with its weights shifted into [1, 2), so that no sum overflows. */
struct census {
    double sum[OCTAVES];
    size_t count[OCTAVES];
    int lowest, highest, light;
};

static void take_census(const struct graph *graph, struct census *census) {
    const size_t arcs = graph->start[graph->n];
    *census = (struct census){.highest = OCTAVES - 1};
    for (size_t e = 0; e < arcs; e++) {
        const double weight = graph_weight(graph, e);
        const int octave = octave_of(weight);
        census->sum[octave] += octave_shifted(weight, OCTAVE_OF_ONE - octave);
        census->count[octave]++;
    }
    while (!census->count[census->lowest]) census->lowest++;
    while (!census->count[census->highest]) census->highest--;
    size_t lighter = 0;
    for (census->light = census->lowest;; census->light++)
        if ((lighter += census->count[census->light]) > arcs / LIGHT_SHARE) break;
}

/* Shifts the highest octave to that of 1, and the others to at most `gap` below the next in use.
 * Returns the sum over the arcs. */
static double shift_octaves(const struct census *census, int gap, struct rounding *out) {
    double twice = 0;
    for (int octave = census->highest, above = octave, place = OCTAVE_OF_ONE;
         octave >= census->lowest; octave--) {
        if (!census->count[octave]) continue;
        place -= above - octave < gap ? above - octave : gap;
        if (place < 1) place = 1;
        above = octave;
        out->shift[octave] = (int16_t)(place - octave);
        twice += ldexp(census->sum[octave], place - OCTAVE_OF_ONE);
    }
    return twice;
}

void rounding_choose(const struct graph *graph, struct rounding *out) {
    if (graph_pairs(graph) == 0) return;
    struct census census;
    take_census(graph, &census);
    for (int gap = WIDEST_GAP; gap >= NARROWEST_GAP; gap--) {
        out->scale = 2.0 * WEIGHT_TOTAL / shift_octaves(&census, gap, out);
        const int light = census.light + out->shift[census.light] - OCTAVE_OF_ONE;
        if (ldexp(out->scale, light) >= LIGHT_ROUNDED) break;
    }
    /* A whole factor where there is room for one, so that equal sums stay equal. */
    const int shift = out->shift[census.lowest];
    const double factor = ldexp(out->scale, shift);
    if (factor > 1 && isfinite(factor)) out->scale = ldexp(floor(factor), -shift);
}

/* The figures and sentences that the text, the JSON and the page share. */
#ifndef MAPCTL_FORMATS_REPORT_WORDING_H
#define MAPCTL_FORMATS_REPORT_WORDING_H

#include <limits.h>

#include "core/score/comparison.h"

/* Three digits and an SI prefix: "12.3 M", or with a unit "12.3 MB". */
struct amount_text rounded_text(long double value, const char *unit);

/* "B" where the weights are known to be bytes, else "". */
const char *traffic_unit(const struct comparison *comparison);
struct amount_text traffic_text(const struct comparison *comparison, long double traffic);

static inline struct amount time_of(const struct score *score) {
    return (struct amount){.real = score->prediction.seconds};
}

/* "12.3%"; what is neither nothing nor all never reads as 0% or 100%. */
struct amount_text share_text(struct amount part, struct amount whole);

/* "+4.0%", "-12.3%", "about same" or "same". */
struct amount_text change_text(struct amount before, struct amount after);

/* The levels worth a figure: all, but not the lowest if all traffic crosses it in every score. */
int levels_shown(const struct comparison *comparison);

struct sentence {
    char text[PATH_MAX + 256]; /* may name a file */
};
struct sentence sentence(const char *format, ...) PRINTF_LIKE(1, 2);
struct sentence verdict_sentence(const struct comparison *comparison);
struct sentence bound_sentence(const struct comparison *comparison);

#endif

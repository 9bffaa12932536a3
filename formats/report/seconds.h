/* What `map` and `eval` say about time. */
#ifndef MAPCTL_FORMATS_REPORT_SECONDS_H
#define MAPCTL_FORMATS_REPORT_SECONDS_H

#include "formats/report/wording.h"

/* Three digits and a unit: "41.2 s", "69 us". */
struct amount_text seconds_text(double seconds);

/* A prediction's time; or, where no bandwidth is known, the load that stands in for it. */
struct amount_text predicted_text(const struct machine *machine, double predicted);

/* "none" if no traffic takes any link. */
struct link_name limit_name(const struct machine *machine, const struct prediction *prediction);

/* What the predictions mean for the job; empty if neither a bandwidth nor its time is known. */
struct sentence saving_sentence(const struct machine *machine, struct job_time job,
                                const struct prediction *before, const struct prediction *after);

static inline struct sentence comparison_saving(const struct comparison *comparison) {
    return saving_sentence(comparison->machine, comparison->job,
                           &comparison_default(comparison)->prediction,
                           &comparison->scores[comparison->best].prediction);
}

#endif

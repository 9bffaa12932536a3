#include "formats/report/wording.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/base/memory.h"

struct amount_text rounded_text(long double value, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t prefix = 0;
    for (; value >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++) value /= 1000;
    struct amount_text out;
    snprintf(out.text, sizeof out.text, "%.3Lg%s%s%s", value, prefix || *unit ? " " : "",
             prefixes[prefix], unit);
    return out;
}

const char *traffic_unit(const struct comparison *comparison) {
    return comparison->in_bytes ? "B" : "";
}

struct amount_text traffic_text(const struct comparison *comparison, long double traffic) {
    return rounded_text(traffic, traffic_unit(comparison));
}

struct amount_text share_text(struct amount part, struct amount whole) {
    const double percent = 100 * amount_share(part, whole);
    if (percent > 0 && percent < 0.05) return (struct amount_text){"<0.1%"};
    if (percent >= 99.95 && percent < 100 - 1e-9) return (struct amount_text){">99.9%"};
    struct amount_text out;
    snprintf(out.text, sizeof out.text, "%.1f%%", percent);
    return out;
}

/* Short of 100 while anything is left. */
static double percent_less(struct amount before, struct amount after) {
    return fmin(100 * (1 - amount_share(after, before)), amount_value(after) > 0 ? 99.9 : 100);
}

struct amount_text change_text(struct amount before, struct amount after) {
    if (amount_compare(before, after) == 0) return (struct amount_text){"same"};
    if (amount_value(before) == 0) return (struct amount_text){"more"};
    if (fabs(percent_less(before, after)) < 0.05) return (struct amount_text){"about same"};
    struct amount_text out;
    snprintf(out.text, sizeof out.text, "%+.1f%%", -percent_less(before, after));
    return out;
}

int levels_shown(const struct comparison *comparison) {
    const int depth = comparison->machine->tree.depth;
    for (int i = 0; i < comparison->shown; i++)
        if (amount_value(comparison->scores[i].traffic[depth]) > 0) return depth;
    return depth ? depth - 1 : 0;
}

struct sentence sentence(const char *format, ...) {
    struct sentence out;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out.text, sizeof out.text, format, arguments);
    va_end(arguments);
    return out;
}

static struct sentence cheaper_still(const char *name, const struct score *order,
                                     const struct score *best) {
    if (!clearly_below(amount_value(order->cost), amount_value(best->cost)))
        return (struct sentence){""};
    return sentence(" %s costs %.1f%% less still.", name, percent_less(best->cost, order->cost));
}

struct sentence verdict_sentence(const struct comparison *comparison) {
    const struct score *best = &comparison->scores[comparison->best];
    const struct score *usual = comparison_default(comparison);
    const struct score *cyclic = comparison_cyclic(comparison);
    const char *waited_for = machine_has_bandwidth(comparison->machine)
                                 ? "predicted communication time"
                                 : "load on the busiest link";
    switch (comparison->verdict) {
    case VERDICT_FASTER:
        return sentence("%s takes %.1f%% off the default order's %s.", best->name,
                        percent_less(time_of(usual), time_of(best)), waited_for);
    case VERDICT_SLOWER:
        return sentence("%s will not help: the default order has %.1f%% less %s.", best->name,
                        percent_less(time_of(best), time_of(usual)), waited_for);
    case VERDICT_GAIN:
        return sentence("%s costs %.1f%% less than the default order.%s", best->name,
                        percent_less(usual->cost, best->cost),
                        cheaper_still("The cyclic order", cyclic, best).text);
    case VERDICT_GAIN_OVER_CYCLIC:
        return sentence("%s costs %.1f%% less than the cyclic order that srun and Open MPI 4 use "
                        "unasked, but no less than the default order.%s",
                        best->name, percent_less(cyclic->cost, best->cost),
                        cheaper_still("That", usual, best).text);
    case VERDICT_LESS_BUSY:
        return sentence("%s takes %.1f%% off the busiest host's traffic, but does not lower "
                        "the default order's cost.",
                        best->name, percent_less(score_busiest(usual), score_busiest(best)));
    case VERDICT_NO_GAIN:
        return sentence("%s will not help: the default order is already as good.", best->name);
    case VERDICT_WORSE:
        return sentence("%s will not help: the default order costs %.1f%% less.", best->name,
                        percent_less(best->cost, usual->cost));
    case VERDICT_NEAR_BOUND:
        return sentence("Mapping will not help: the default order is already within %g%% of the "
                        "lowest possible cost.",
                        100 * NEGLIGIBLE);
    case VERDICT_UNIFORM:
        return sentence("Mapping will not help: the traffic is uniform all-to-all, so every order "
                        "of the ranks costs the same.");
    case VERDICT_NO_TRAFFIC:
        break;
    }
    return sentence("Mapping will not help: there is no traffic between ranks.");
}

struct sentence bound_sentence(const struct comparison *comparison) {
    const struct score *best = &comparison->scores[comparison->best];
    const double room = percent_less(best->cost, comparison->bound);
    if (amount_value(best->cost) == 0 || room < 1e-9)
        return sentence("No mapping costs less than %s.", best->name);
    return sentence("No mapping costs less than %s, so at most %.0f%% could still come off %s.%s",
                    amount_text(comparison->bound).text, ceil(room), best->name,
                    room > 10 ? " The real room may be much smaller." : "");
}

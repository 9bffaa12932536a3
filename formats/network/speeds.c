#include "formats/network/speeds.h"

#include <math.h>

#include "core/base/memory.h"
#include "formats/machine/syntax.h"

struct unit {
    const char *name;
    double factor;
};

/* Longer names come first, as the first that fits is taken. */
static const struct unit prefixes[] = {{"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30},
                                       {"Ti", 0x1p40}, {"k", 1e3},     {"M", 1e6},
                                       {"G", 1e9},     {"T", 1e12}};

static const struct unit times[] = {{"ns", 1e9},        {"us", 1e6}, {"\xc2\xb5s", 1e6},
                                    {"\xce\xbcs", 1e6}, {"ms", 1e3}, {"s", 1}};

/* Values past these are slips, such as a missing unit. */
static const double LEAST_BANDWIDTH = 1e3, MOST_BANDWIDTH = 1e18, MOST_BARE_LATENCY = 0.1;
static const double MOST_LATENCY = 1e3;

static const struct {
    const char *name, *hint;
} kinds[] = {
    [SPEED_BANDWIDTH] = {"bandwidth", "write bytes a second as 12.5G or 12.5GB/s, bits as 100Gb/s, "
                                      "or by level: host=12.5G,switch=50G"},
    [SPEED_LATENCY] = {"latency", "write 1us or 500ns, or by level: host=1us,switch=100ns"},
};

/* These return NAN for what is not one. */

/* A capital B is a byte and a small one a bit, but "gb" may be either. */
static double bandwidth_of(double number, struct span unit) {
    const bool small_prefix = unit.at < unit.end && strchr("mgt", *unit.at);
    size_t p = 0;
    while (p < COUNT_OF(prefixes) && !span_starts(unit, prefixes[p].name)) p++;
    if (p < COUNT_OF(prefixes)) {
        number *= prefixes[p].factor;
        unit.at += strlen(prefixes[p].name);
    }
    if (span_starts(unit, "bit")) {
        unit.at += strlen("bit");
        number /= 8;
    } else if (take_char(&unit, 'b')) {
        number = small_prefix ? NAN : number / 8;
    } else {
        take_char(&unit, 'B');
    }
    if (span_length(unit) && !span_is(unit, "/s") && !span_is(unit, "ps")) return NAN;
    return number >= LEAST_BANDWIDTH && number <= MOST_BANDWIDTH ? number : NAN;
}

static double latency_of(double number, struct span unit) {
    if (!(number >= 0)) return NAN;
    if (span_length(unit) == 0) return number <= MOST_BARE_LATENCY ? number : NAN;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (span_is(unit, times[i].name) && number / times[i].factor <= MOST_LATENCY)
            return number / times[i].factor;
    return NAN;
}

/* Takes the number at the front, or returns NAN. No unit begins with an 'e'. */
static double take_value(struct span *rest) {
    struct span digits = {rest->at, rest->at};
    struct number number;
    while (digits.end < rest->end && strchr("0123456789.eE+-", *digits.end)) digits.end++;
    *rest = span_trim((struct span){digits.end, rest->end});
    return span_number(digits, &number) ? weight_value(number.value, number.real) : NAN;
}

int speeds_add(struct speeds *speeds, enum speed what, const char *level, const char *value,
               struct error *err) {
    struct span unit = span_trim(span_of(value));
    const double number = take_value(&unit);
    const double speed = (what == SPEED_BANDWIDTH ? bandwidth_of : latency_of)(number, unit);
    if (isnan(speed))
        return error_set(err, kinds[what].hint, "'%.60s' is not a link's %s", value,
                         kinds[what].name);
    const int id = level ? level_find(level) : 0;
    if (id < 0) {
        error_fill(err, false, NULL, 0, NULL, "unknown level '%.60s'", level);
        error_hint(err, "did you mean '%s'? 'mapctl topology' prints the levels",
                   level_nearest(level));
        return -1;
    }
    if (level) speeds->named[id] = true;
    *(level ? &speeds->level[id] : &speeds->all) = speed;
    return 0;
}

int speeds_parse(const char *text, enum speed what, struct speeds *speeds, struct error *err) {
    struct speeds list = {0};
    bool for_all = false;
    struct span rest = span_of(text);
    for (bool more = true; more;) {
        struct span item, first;
        char level[64], value[64];
        more = take_until(&rest, ",:", &item);
        const bool named = take_until(&item, "=", &first);
        snprintf(level, sizeof level, "%.*s", SHOWN(first));
        snprintf(value, sizeof value, "%.*s", SHOWN(named ? item : first));
        if (named ? level_find(level) >= 0 && list.named[level_find(level)] : for_all)
            return error_set(err, kinds[what].hint, "'%.60s' gives the same links two values",
                             text);
        if (speeds_add(&list, what, named ? level : NULL, value, err) < 0) return -1;
        for_all |= !named;
    }
    if (for_all) *speeds = list;
    for (int id = 0; id < LEVEL_IDS; id++) {
        speeds->named[id] |= list.named[id];
        if (list.named[id]) speeds->level[id] = list.level[id];
    }
    return 0;
}

bool speeds_given(const struct speeds *speeds) {
    return speeds->all > 0 || memchr(speeds->named, true, sizeof speeds->named);
}

struct speed_text speed_text(double value, enum speed what) {
    static const char *const units[][5] = {[SPEED_BANDWIDTH] = {"kB/s", "MB/s", "GB/s", "TB/s"},
                                           [SPEED_LATENCY] = {"ns", "us", "ms", "s"}};
    const char *const *unit = units[what];
    value *= what == SPEED_BANDWIDTH ? 1e-3 : 1e9;
    for (; value >= 1000 && unit[1]; unit++) value /= 1000;
    struct speed_text out;
    snprintf(out.text, sizeof out.text, "%.4g %s", value, *unit);
    return out;
}

static void write_value(FILE *out, double value, enum speed what, bool exact) {
    if (!exact) {
        fputs(speed_text(value, what).text, out);
        return;
    }
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    struct span digits = span_of(text);
    fprintf(out, "%.*g%s", take_value(&digits) == value ? 15 : 17, value,
            what == SPEED_LATENCY ? "s" : "");
}

void speeds_write(FILE *out, const struct speeds *speeds, enum speed what, bool exact) {
    bool first = speeds->all == 0;
    if (!first) write_value(out, speeds->all, what, exact);
    for (int id = 0; id < LEVEL_IDS; id++) {
        if (!speeds->named[id]) continue;
        fprintf(out, "%s%s=", first ? "" : ", ", level_name(id).text);
        write_value(out, speeds->level[id], what, exact);
        first = false;
    }
}

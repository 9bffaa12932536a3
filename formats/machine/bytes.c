#include "formats/machine/bytes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool bytes_parse(struct span text, int64_t *bytes) {
    static const char prefixes[] = "KMGTP";
    struct span unit = text;
    while (unit.at < unit.end && (is_digit(*unit.at) || *unit.at == '.')) unit.at++;
    struct number number;
    if (!span_number((struct span){text.at, unit.at}, &number)) return false;
    unit = span_trim(unit);
    double value = weight_value(number.value, number.real);
    if (span_length(unit) && !span_is(unit, "B")) {
        const char *prefix =
            memchr(prefixes, toupper((unsigned char)*unit.at++), sizeof prefixes - 1);
        const bool decimal = span_is(unit, "B");
        if (!prefix || (span_length(unit) && !decimal && !span_is(unit, "iB"))) return false;
        for (const char *p = prefixes; p <= prefix; p++) value *= decimal ? 1000 : 1024;
    }
    if (value > 0x1p60) return false;
    *bytes = llround(value);
    return true;
}

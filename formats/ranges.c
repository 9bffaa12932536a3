#include "formats/ranges.h"

static bool take_digits(struct span *rest, int64_t *value) {
    struct span digits = {rest->at, rest->at};
    while (digits.end < rest->end && is_digit(*digits.end)) digits.end++;
    rest->at = digits.end;
    return span_integer(digits, value) && *value <= INT32_MAX;
}

static bool take(struct span *rest, char sign) {
    if (rest->at == rest->end || *rest->at != sign) return false;
    rest->at++;
    return true;
}

int span_interval(struct span *rest, struct interval *interval) {
    *rest = span_trim(*rest);
    if (rest->at == rest->end) return 0;
    if (!take_digits(rest, &interval->low)) return -1;
    interval->high = interval->low;
    if (take(rest, '-') && (!take_digits(rest, &interval->high) || interval->high < interval->low))
        return -1;
    *rest = span_trim(*rest);
    return take(rest, ',') || rest->at == rest->end ? 1 : -1;
}

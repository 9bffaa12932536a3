#include "core/base/amount.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void amount_add_scaled(struct amount *sum, struct amount term, double factor) {
    if (factor == floor(factor) && factor < 0x1p53 && (double)term.whole * factor < 0x1p110)
        sum->whole += term.whole * (int64_t)factor;
    else
        sum->real += (long double)term.whole * factor;
    sum->real += term.real * factor;
}

int amount_compare(struct amount a, struct amount b) {
    const long double difference = (long double)(a.whole - b.whole) + (a.real - b.real);
    return (difference > 0) - (difference < 0);
}

struct amount_text amount_text(struct amount amount) {
    const int64_t eighteen_digits = 1000000000000000000;
    const int64_t high = (int64_t)(amount.whole / eighteen_digits);
    const int64_t low = (int64_t)(amount.whole % eighteen_digits);
    struct amount_text out;
    if (amount.real != 0)
        snprintf(out.text, sizeof out.text, "%.12Lg", amount_value(amount));
    else if (high)
        snprintf(out.text, sizeof out.text, "%" PRId64 "%018" PRId64, high, low);
    else
        snprintf(out.text, sizeof out.text, "%" PRId64, low);
    return out;
}

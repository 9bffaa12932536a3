/* Weights as the input gave them, and sums of them for reports. */
#ifndef MAPCTL_CORE_BASE_AMOUNT_H
#define MAPCTL_CORE_BASE_AMOUNT_H

#include <stdbool.h>
#include <stdint.h>

/* Whoever holds weights says which member counts, with one `real` flag for all of them. */
union weight {
    int64_t whole;
    double real;
};

static inline double weight_value(union weight weight, bool real) {
    return real ? weight.real : (double)weight.whole;
}

/* A sum of weights >= 0: exact while only whole numbers went in. {0} is zero. */
struct amount {
    __extension__ __int128 whole;
    long double real;
};

static inline void amount_add(struct amount *sum, union weight weight, bool real) {
    if (real)
        sum->real += weight.real;
    else
        sum->whole += weight.whole;
}

static inline long double amount_value(struct amount amount) {
    return (long double)amount.whole + amount.real;
}

/* sum += term x factor, for a factor >= 0. */
void amount_add_scaled(struct amount *sum, struct amount term, double factor);

/* Below, at or above 0 as a is below, equal to or above b. */
int amount_compare(struct amount a, struct amount b);

/* All digits of an exact amount, else 12. Use as printf("%s", amount_text(cost).text). */
struct amount_text {
    char text[48];
};
struct amount_text amount_text(struct amount amount);

#endif

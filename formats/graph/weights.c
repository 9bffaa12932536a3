#include "formats/graph/weights.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

int weight_admit(const struct lines *in, const struct graph_request *request, struct number *weight,
                 struct error *err) {
    const double value = weight_value(weight->value, weight->real);
    if (!isfinite(value))
        return lines_error(in, err, "replace it with a number; 0 means no traffic",
                           "a weight is %s", isnan(value) ? "NaN" : "infinite");
    if (request->unweighted)
        *weight = (struct number){{.whole = value != 0}, false};
    else if (value < 0 && !request->any_matrix)
        return lines_error(in, err,
                           "traffic cannot be negative; --unweighted takes the structure alone",
                           "negative weight %.12g", value);
    return 0;
}

int weight_take(struct lines *in, const struct graph_request *request, struct number *weight,
                struct error *err) {
    if (lines_number(in, "a weight", weight, err) < 0) return -1;
    return weight_admit(in, request, weight, err);
}

int size_take(struct lines *in, const char *what, int64_t least, int64_t most, int64_t *size,
              struct error *err) {
    struct span rest = in->rest, word;
    struct number number;
    if (span_word(&rest, &word) && span_number(word, &number) &&
        weight_value(number.value, number.real) > (double)most)
        return lines_error(in, err, PAST_LIMITS_HINT, "%s is %.*s, past the limit of %" PRId64,
                           what, SHOWN(word), most);
    return lines_integer(in, what, least, most, size, err);
}

int refuse_shape(const struct lines *in, int64_t rows, int64_t columns, struct error *err) {
    return lines_error(
        in, err, "is the file truncated? Only partition --method kmeans takes any shape",
        "the matrix is not square: %" PRId64 " rows, %" PRId64 " columns", rows, columns);
}

/* Several times as fast as fprintf(), which would dominate the writing of a large graph. */
void put_integer(FILE *out, char before, int64_t value) {
    char digits[20];
    int count = 0;
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do digits[count++] = (char)('0' + size % 10);
    while (size /= 10);
    if (before) putc_unlocked(before, out);
    if (value < 0) putc_unlocked('-', out);
    while (count) putc_unlocked(digits[--count], out);
}

void put_weight(FILE *out, char before, union weight weight, bool real) {
    if (!real) {
        put_integer(out, before, weight.whole);
        return;
    }
    char text[32];
    snprintf(text, sizeof text, "%.*g", DBL_DIG, weight.real);
    if (strtod(text, NULL) != weight.real)
        snprintf(text, sizeof text, "%.*g", DBL_DECIMAL_DIG, weight.real);
    if (before) fputc(before, out);
    fputs(text, out);
}

struct row_totals row_totals(const struct graph_rows *rows) {
    struct row_totals totals = {0};
    for (int32_t v = 0; v < rows->n; v++) {
        const struct graph_row row = rows->row(rows->context, v);

        for (size_t i = 0; i < row.count && row.to[i] < v; i++) {
            const double weight = weight_value(row.weight[i], rows->real);
            totals.pairs++;
            totals.sum += weight;
            if (weight > totals.heaviest) totals.heaviest = weight;
        }
    }
    return totals;
}

static long double product(union weight weight, bool real, long double scale) {
    return scale * (real ? (long double)weight.real : (long double)weight.whole);
}

static bool scales_exactly(const struct graph_rows *rows, long double scale) {
    for (int32_t v = 0; v < rows->n; v++) {
        const struct graph_row row = rows->row(rows->context, v);
        for (size_t i = 0; i < row.count; i++) {
            const long double scaled = product(row.weight[i], rows->real, scale);
            if (fabsl(scaled - roundl(scaled)) > 4 * DBL_EPSILON * scaled) return false;
        }
    }
    return true;
}

long double weight_scale(const struct graph_rows *rows, struct row_totals totals, bool too_large) {
    if (totals.pairs == 0 || (!rows->real && !too_large)) return 1;
    /* Rounding adds at most 1 to each of at most 2^29 arcs. */
    int exponent = (int)floorl(log10l(0x1p29L / totals.sum));
    const bool exact = scales_exactly(rows, powl(10, exponent));
    while (exact && exponent > 0 && scales_exactly(rows, powl(10, exponent - 1))) exponent--;
    if (exponent != 0 || !exact)
        note(rows->notes, "scaled the weights by 1e%d to 32-bit integers, %s", exponent,
             exact ? "without loss" : "rounding each to at least 1");
    return powl(10, exponent);
}

int64_t weight_scaled(union weight weight, bool real, long double scale) {
    if (!real && scale == 1) return weight.whole;
    const int64_t scaled = llroundl(product(weight, real, scale));
    return scaled > 1 ? scaled : 1;
}

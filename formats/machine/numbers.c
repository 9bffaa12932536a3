#include "formats/machine/numbers.h"

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/machine/syntax.h"

struct run {
    int64_t first, step, count;
};

static bool parse_run(struct span text, struct run *run) {
    *run = (struct run){.count = 1};
    if (!take_digits(&text, MAX_CORES, &run->first)) return false;
    if (take_char(&text, '-')) {
        int64_t last;
        run->step = 1;
        if (!take_digits(&text, MAX_CORES, &last) || last < run->first) return false;
        if (take_char(&text, ':') && !(take_digits(&text, MAX_CORES, &run->step) && run->step))
            return false;
        run->count = (last - run->first) / run->step + 1;
    } else if (take_char(&text, '(') &&
               !(take_char(&text, 'x') && take_digits(&text, INT32_MAX, &run->count) &&
                 take_char(&text, ')'))) {
        return false;
    }
    return text.at == text.end && run->count > 0;
}

int numbers_parse(struct span text, int32_t max_count, struct numbers *out, struct error *err) {
    const struct span whole = text;
    out->count = 0;
    for (bool more = true; more;) {
        struct span piece;
        struct run run;
        more = take_until(&text, ",", &piece);
        if (!parse_run(piece, &run))
            return error_set(err, "write numbers and rising ranges, as in 0-3,8",
                             "'%.*s' is not a list of numbers up to %d", SHOWN(whole), MAX_CORES);
        if (run.count > max_count - out->count)
            return error_set(err, "shorten the list", "'%.*s' lists more than %d numbers",
                             SHOWN(whole), max_count);
        if (!array_reserve(&out->items, &out->capacity, out->count + run.count, sizeof *out->items))
            return error_memory(err);
        for (int64_t i = 0; i < run.count; i++)
            out->items[out->count++] = (int32_t)(run.first + i * run.step);
    }
    return 0;
}

void numbers_sort(struct numbers *numbers) {
    int32_t *items = numbers->items, kept = 0;
    qsort(items, numbers->count, sizeof *items, compare_ids);
    for (int32_t i = 0; i < numbers->count; i++)
        if (kept == 0 || items[i] != items[kept - 1]) items[kept++] = items[i];
    numbers->count = kept;
}

bool numbers_hold(const struct numbers *sorted, int32_t number) {
    return bsearch(&number, sorted->items, sorted->count, sizeof number, compare_ids);
}

static void write_runs(FILE *out, const int32_t *items, int32_t count, bool any_step) {
    for (int32_t i = 0, end; i < count; i = end) {
        const int32_t step = i + 1 < count ? items[i + 1] - items[i] : 1;
        end = i + 1;
        if (step == 1 || (any_step && step >= 0))
            while (end < count && items[end] - items[end - 1] == step) end++;
        if (step > 1 && end - i < 3) end = i + 1;
        fprintf(out, i ? ",%d" : "%d", items[i]);
        if (end - i == 1) continue;
        if (step == 0)
            fprintf(out, "(x%d)", end - i);
        else
            fprintf(out, step > 1 ? "-%d:%d" : "-%d", items[end - 1], step);
    }
}

void numbers_write(FILE *out, const int32_t *items, int32_t count) {
    write_runs(out, items, count, false);
}

void numbers_write_short(FILE *out, const int32_t *items, int32_t count) {
    write_runs(out, items, count, true);
}

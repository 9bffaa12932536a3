#include "cli/launch/parts.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/text/text.h"

static const char example[] = "write, for example: -- -n 16 ./ocean : -n 48 ./air";

static bool is_count(const char *word) {
    return word && (!strcmp(word, "-n") || !strcmp(word, "-np") || !strcmp(word, "--np"));
}

static int read_part(char **words, struct job_part *part, struct error *err) {
    int64_t ranks = 0;
    if (is_count(words[0])) {
        if (!words[1] || !span_integer(span_of(words[1]), &ranks) || ranks < 1 ||
            ranks > MAX_VERTICES)
            return error_usage(err, example, "%s needs a number of ranks", words[0]);
        words += 2;
    }
    if (!words[0]) return error_usage(err, example, "a part of the job has no program");
    if (words[0][0] == '-')
        return error_usage(err, "give the launcher's options before '--', with --launcher-option",
                           "'%s' is no program", words[0]);
    *part = (struct job_part){.ranks = (int32_t)ranks, .words = words};
    return 0;
}

int job_parts_parse(char *const *words, const char *separator, struct job_parts *out,
                    struct error *err) {
    size_t count = 0;
    while (words[count]) count++;
    *out = (struct job_parts){.items = array_new(count + 1, sizeof *out->items),
                              .words = array_new(count + 1, sizeof *out->words)};
    if (!out->items || !out->words) return error_memory(err);
    int uncounted = 0;
    for (size_t begin = 0, end = 0; begin <= count; begin = ++end) {
        for (; end < count && strcmp(words[end], separator) != 0; end++)
            out->words[end] = words[end];
        if (read_part(out->words + begin, &out->items[out->count], err) < 0) return -1;
        uncounted += !out->items[out->count++].ranks;
    }
    if (uncounted <= 1) return 0;
    return error_usage(err, example, "%d programs do not say how many ranks they have", uncounted);
}

int job_parts_fit(struct job_parts *parts, int64_t ranks, struct error *err) {
    int64_t counted = 0, open = 0;
    for (int32_t p = 0; p < parts->count; p++) {
        counted += parts->items[p].ranks;
        open += !parts->items[p].ranks;
    }
    if (open ? counted >= ranks : counted != ranks)
        return error_set(err, "is the graph of this job? Its ranks are the programs', in order",
                         "the programs have %s%" PRId64 " ranks, but %" PRId64 " are mapped",
                         open ? "more than " : "", counted, ranks);
    for (int32_t p = 0, first = 0; p < parts->count; first += parts->items[p++].ranks) {
        parts->items[p].first = first;
        if (!parts->items[p].ranks) parts->items[p].ranks = (int32_t)(ranks - counted);
    }
    return 0;
}

void job_parts_free(struct job_parts *parts) {
    free(parts->items);
    free(parts->words);
}

#include "formats/launcher/need_text.h"

#include <inttypes.h>

#include "core/base/suggest.h"
#include "formats/machine/bytes.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"

enum {
    MAX_NEEDS = 1 << 22, /* ranges of ranks, times their keys */
    /* A bare number below this is more likely to be in Slurm's megabytes than in bytes. */
    LEAST_BARE_BYTES = 1 << 24,
};

static const char example[] = "write RANKS:KEY=VALUE,... as in 0-15,32:cores=4,memory=8G";

static int parse_count(struct span text, int64_t least, int64_t most, struct need *need,
                       struct error *err) {
    if (span_integer(text, &need->value) && need->value >= least && need->value <= most) return 0;
    error_fill(err, false, NULL, 0, NULL, "%s cannot be '%.*s'", need_key_names[need->key],
               SHOWN(text));
    error_hint(err, "give a whole number from %" PRId64 " to %" PRId64, least, most);
    return -1;
}

static int parse_memory(struct span text, struct need *need, struct error *err) {
    if (bytes_parse(text, &need->value) && need->value > 0 &&
        (!is_digit(text.end[-1]) || need->value >= LEAST_BARE_BYTES))
        return 0;
    return error_set(err, "give an amount with its unit, such as 500M, 1.5G or 200GB",
                     "memory cannot be '%.*s'", SHOWN(text));
}

static int parse_host(struct span text, struct needs *needs, struct need *need, struct error *err) {
    if (memchr(text.at, '[', span_length(text)))
        return error_set(err, "give each host's ranks a need of their own",
                         "'%.*s' is not the name of one host", SHOWN(text));
    if (hostlist_count(text, err) < 0) return -1;
    char name[MAX_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)span_length(text), text.at);
    return (need->value = names_add(&needs->hosts, name, err)) < 0 ? -1 : 0;
}

static int parse_key(struct span text, struct need *need, struct error *err) {
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", SHOWN(text));
    struct nearest nearest = {.typed = typed};
    for (need->key = 0; need->key < NEED_KEYS; need->key++) {
        if (span_is(text, need_key_names[need->key])) return 0;
        nearest_offer(&nearest, need_key_names[need->key]);
    }
    error_fill(err, false, NULL, 0, NULL, "unknown key '%s'", typed);
    error_hint(err, "did you mean '%s'? Choose from cores, gpus, memory, host, alone",
               nearest.name);
    return -1;
}

/* Fills the need's key and value. */
static int parse_pair(struct span pair, struct needs *needs, struct need *need, struct error *err) {
    struct span key;
    const bool has_value = take_until(&pair, "=", &key);
    const struct span value = span_trim(pair);
    if (parse_key(key, need, err) < 0) return -1;
    if (need->key == NEED_ALONE) {
        need->value = 1;
        return has_value ? error_set(err, "leave the value out", "alone takes no value") : 0;
    }
    if (!span_length(value))
        return error_set(err, example, "%s needs a value", need_key_names[need->key]);
    if (need->key == NEED_CORES) return parse_count(value, 1, MAX_CORES, need, err);
    if (need->key == NEED_GPUS) return parse_count(value, 0, MAX_GPUS, need, err);
    if (need->key == NEED_MEMORY) return parse_memory(value, need, err);
    return parse_host(value, needs, need, err);
}

/* "7", "0-15", or with a step "0-63:8". */
static int add_range(struct span text, struct need need, struct needs *needs, struct error *err) {
    struct span rest = text;
    int64_t first = 0, step = 1;
    bool valid = take_digits(&rest, MAX_VERTICES - 1, &first);
    int64_t last = first;
    if (valid && take_char(&rest, '-')) valid = take_digits(&rest, MAX_VERTICES - 1, &last);
    if (valid && last > first && take_char(&rest, ':'))
        valid = take_digits(&rest, MAX_VERTICES, &step);
    if (!valid || span_length(rest) || last < first || step == 0)
        return error_set(err, example, "'%.*s' is no rank and no rising range of ranks",
                         SHOWN(text));
    const int64_t length = step == 1 ? last - first + 1 : 1;
    for (; first <= last; first += step * length) {
        need.first = (int32_t)first;
        need.last = (int32_t)(first + length - 1);
        if (needs->count == MAX_NEEDS)
            return error_set(err, "join ranks into ranges", "more needs than the limit of %d",
                             MAX_NEEDS);
        if (needs_add(needs, need, err) < 0) return -1;
    }
    return 0;
}

int needs_parse(struct span text, struct needs *needs, struct error *err) {
    const char *colon = memrchr(text.at, ':', span_length(text));
    if (!colon) return error_set(err, example, "'%.*s' has no ':' after its ranks", SHOWN(text));
    struct span pairs = {colon + 1, text.end}, pair, range;
    for (bool more_pairs = true; more_pairs;) {
        struct need need = {0};
        more_pairs = take_until(&pairs, ",", &pair);
        if (parse_pair(pair, needs, &need, err) < 0) return -1;
        struct span ranges = {text.at, colon};
        for (bool more = true; more;) {
            more = take_until(&ranges, ",", &range);
            if (add_range(range, need, needs, err) < 0) return -1;
        }
    }
    return 0;
}

static void write_pair(FILE *out, const struct needs *needs, const struct need *need) {
    fprintf(out, ":%s", need_key_names[need->key]);
    if (need->key == NEED_HOST)
        fprintf(out, "=%s", needs->hosts.text[need->value]);
    else if (need->key != NEED_ALONE)
        fprintf(out, "=%" PRId64 "%s", need->value, need->key == NEED_MEMORY ? "B" : "");
    fputc('\n', out);
}

void needs_write(FILE *out, const char *prefix, const struct needs *needs) {
    bool open = false;
    for (size_t i = 0; i < needs->count; i++) {
        const struct need *need = &needs->items[i];
        fprintf(out, "%s%d", open ? "," : prefix, need->first);
        if (need->last > need->first) fprintf(out, "-%d", need->last);
        open = i + 1 < needs->count && need[1].key == need->key && need[1].value == need->value;
        if (!open) write_pair(out, needs, need);
    }
}

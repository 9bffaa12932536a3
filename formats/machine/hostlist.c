#include "formats/machine/hostlist.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/limits.h"
#include "formats/machine/syntax.h"

enum { MAX_DIGITS = 18 }; /* they fit 64 bits */

struct range {
    int64_t low, high;
    int width; /* of the low bound, which sets the padding */
};

/* Takes the next pattern: what lies between commas or blanks outside brackets. */
static bool take_pattern(struct span *rest, struct span *pattern) {
    while (rest->at < rest->end && (*rest->at == ',' || isspace((unsigned char)*rest->at)))
        rest->at++;
    pattern->at = rest->at;
    for (bool inside = false; rest->at < rest->end; rest->at++) {
        if (*rest->at == '[' || *rest->at == ']') inside = *rest->at == '[';
        if (!inside && (*rest->at == ',' || isspace((unsigned char)*rest->at))) break;
    }
    pattern->end = rest->at;
    return pattern->at < pattern->end;
}

/* Takes a range and the comma or bracket after it. 1: more follow; 0: the last; -1: malformed. */
static int take_range(struct span *rest, struct range *range) {
    const char *start = rest->at;
    if (!take_digits(rest, INT64_MAX - 1, &range->low) || rest->at - start > MAX_DIGITS) return -1;
    range->width = (int)(rest->at - start);
    range->high = range->low;
    if (take_char(rest, '-') && !take_digits(rest, INT64_MAX - 1, &range->high)) return -1;
    if (range->high < range->low) return -1;
    if (!take_char(rest, ',')) return take_char(rest, ']') ? 0 : -1;
    while (take_char(rest, ' ')) continue;
    return 1;
}

/* Takes what follows a '['. Returns the count of its numbers, capped just past the limit, or -1;
 * adds the length of the longest to *length. */
static int64_t measure_bracket(struct span *rest, size_t *length) {
    int64_t count = 0;
    int widest = 0;
    for (int more = 1; more;) {
        struct range range;
        if ((more = take_range(rest, &range)) < 0) return -1;
        const int width = snprintf(NULL, 0, "%0*" PRId64, range.width, range.high);
        if (width > widest) widest = width;
        const int64_t added = range.high - range.low + 1;
        count = added > MAX_HOSTS - count ? MAX_HOSTS + 1 : count + added;
    }
    *length += widest;
    return count;
}

/* The count of a pattern's names, capped just past the limit, or -1. */
static int64_t check_pattern(struct span pattern, struct error *err) {
    struct span rest = pattern;
    int64_t count = 1;
    size_t length = span_starts(rest, "+n") && take_char(&rest, '+');
    while (rest.at < rest.end) {
        const unsigned char c = *rest.at++;
        if (c == '[') {
            count *= measure_bracket(&rest, &length);
            if (count > MAX_HOSTS) count = MAX_HOSTS + 1;
            if (count >= 0) continue;
            return error_set(err, "brackets hold numbers and rising ranges, as in n[01-04,09]",
                             "'%.*s' is not a hostlist", SHOWN(pattern));
        }
        if (!isalnum(c) && c != '_' && !(length && (c == '.' || c == '-')))
            return error_set(err, "a name has letters, digits and '_', and after those '.' or '-'",
                             "'%.*s' cannot be a host name", SHOWN(pattern));
        length++;
    }
    if (length <= MAX_NAME_BYTES) return count;
    return error_set(err, "separate names with commas",
                     "the name '%.*s' is longer than the limit of %d bytes", SHOWN(pattern),
                     MAX_NAME_BYTES);
}

struct expansion {
    char name[MAX_NAME_BYTES + 1];
    hostlist_visitor *visit;
    void *context;
};

/* Visits all ways to continue the first `length` bytes of the name by a checked pattern. */
static int expand(struct expansion *to, size_t length, struct span rest, struct error *err) {
    while (rest.at < rest.end && *rest.at != '[') to->name[length++] = *rest.at++;
    to->name[length] = '\0';
    if (!take_char(&rest, '[')) return to->visit(to->context, to->name, err);
    struct span tail = rest, bracket;
    take_until(&tail, "]", &bracket);
    for (int more = 1; more > 0;) {
        struct range range = {0};
        more = take_range(&rest, &range);
        for (int64_t n = range.low; n <= range.high; n++) {
            const int width =
                snprintf(to->name + length, sizeof to->name - length, "%0*" PRId64, range.width, n);
            if (expand(to, length + width, tail, err) < 0) return -1;
        }
    }
    return 0;
}

int32_t hostlist_count(struct span list, struct error *err) {
    struct span pattern;
    int64_t total = 0;
    for (struct span rest = list; take_pattern(&rest, &pattern);) {
        const int64_t count = check_pattern(pattern, err);
        if (count < 0) return -1;
        if ((total += count) > MAX_HOSTS)
            return error_set(err, "name only the hosts that the job uses",
                             "'%.*s' has more names than the limit of %d", SHOWN(list), MAX_HOSTS);
    }
    if (total == 0) return error_set(err, "write names such as n[01-04]", "the hostlist is empty");
    return (int32_t)total;
}

int hostlist_visit(struct span list, hostlist_visitor *visit, void *context, struct error *err) {
    if (hostlist_count(list, err) < 0) return -1;
    struct span pattern;
    struct expansion expansion = {.visit = visit, .context = context};
    while (take_pattern(&list, &pattern))
        if (expand(&expansion, 0, pattern, err) < 0) return -1;
    return 0;
}

static int add_new(void *context, const char *name, struct error *err) {
    struct names *names = context;
    if (names_find(names, name) < 0) return names_add(names, name, err) < 0 ? -1 : 0;
    return error_set(err, "name each host once", "host '%s' is listed twice", name);
}

int hostlist_parse(struct span list, struct names *names, struct error *err) {
    return hostlist_visit(list, add_new, names, err);
}

/* The length of a name without its final number. */
static int stem_length(const char *name) {
    const int length = (int)strlen(name);
    int stem = length;
    while (stem > 0 && length - stem < MAX_DIGITS && is_digit(name[stem - 1])) stem--;
    return stem;
}

static bool same_stem(const char *a, const char *b, int stem) {
    return stem_length(b) == stem && strncmp(a, b, stem) == 0 && a[stem] && b[stem];
}

/* Whether `digits` is what a range that starts at `low` holds at this offset. */
static bool continues(const char *low, int32_t offset, const char *digits) {
    char expected[24];
    int64_t value = 0;
    span_integer(span_of(low), &value);
    snprintf(expected, sizeof expected, "%0*" PRId64, (int)strlen(low), value + offset);
    return strcmp(expected, digits) == 0;
}

static void write_bracket(FILE *out, const char *const *names, int32_t count, int stem) {
    fprintf(out, "%.*s[", stem, names[0]);
    for (int32_t i = 0, end; i < count; i = end) {
        end = i + 1;
        while (end < count && continues(names[i] + stem, end - i, names[end] + stem)) end++;
        fputs(names[i] + stem, out);
        if (end - i > 1) fprintf(out, "-%s", names[end - 1] + stem);
        fputc(end < count ? ',' : ']', out);
    }
}

void hostlist_write(FILE *out, const char *const *names, int32_t count) {
    for (int32_t i = 0, end; i < count; i = end) {
        const int stem = stem_length(names[i]);
        end = i + 1;
        while (end < count && same_stem(names[i], names[end], stem)) end++;
        if (i) fputc(',', out);
        if (end - i > 1)
            write_bracket(out, names + i, end - i, stem);
        else
            fputs(names[i], out);
    }
}

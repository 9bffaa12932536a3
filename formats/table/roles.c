#include "formats/table/roles.h"

#include <ctype.h>
#include <string.h>

#include "core/base/memory.h"

/* clang-format off */
static const char *const role_names[] = {
    [FROM] = "from src source sender origin",
    [TO] = "to dst dest destination target tgt receiver recv",
    [WEIGHT] = "weight bytes",
    [ROW_NUMBER] = "edgeid linkid eid fid index unnamed0",
    [NO_AMOUNT] = "id key osmid time timestamp ts date year type label sign",
};
static const char *const prefixes[] = {"node", "edge", "total"};
static const char endings[] = "s rank id nid node nodeid index vertex sent";

/* These name the ends only together, and not if a third name shows them to be of a series. */
static const struct { const char *from, *to, *third; } pairs[] = {
    {"row", "col column", ""}, {"u", "v", "q x"}, {"i", "j", "h"}, {"node1", "node2", "node3"},
};
/* clang-format on */

enum { KEY_BYTES = 64 };

/* Names are compared without their punctuation. */
static struct span key_of(struct span name, char key[KEY_BYTES]) {
    char *end = key;
    for (; name.at < name.end && end < key + KEY_BYTES - 1; name.at++)
        if (*name.at != ' ' && !ispunct((unsigned char)*name.at)) *end++ = *name.at;
    *end = '\0';
    return (struct span){key, end};
}

/* Takes the word off the front of *key, if it stands there. */
static bool take_word(struct span *key, struct span word) {
    const size_t length = span_length(word);
    if (span_length(*key) < length ||
        tolower((unsigned char)*key->at) != tolower((unsigned char)*word.at) ||
        strncasecmp(key->at, word.at, length) != 0)
        return false;
    key->at += length;
    return true;
}

static bool has_word_and_ending(struct span key, const char *list) {
    for (struct span words = span_of(list), word; span_word(&words, &word);) {
        struct span rest = key;
        if (take_word(&rest, word) && (rest.at == rest.end || span_is_listed(rest, endings)))
            return true;
    }
    return false;
}

/* "src" fits "Src", "src rank", "SrcNId" and "node_src", but neither "src_0" nor "src_host". */
static bool fits(struct span name, const char *list) {
    char text[KEY_BYTES];
    struct span key = key_of(name, text);
    if (has_word_and_ending(key, list)) return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (take_word(&key, span_of(prefixes[i]))) return has_word_and_ending(key, list);
    return false;
}

static bool is_listed(struct span name, const char *list) {
    char text[KEY_BYTES];
    return span_is_listed(key_of(name, text), list);
}

/* "from_station" starts with "from". */
static bool starts(struct span name, const char *list) {
    const char *end = name.at;
    while (end < name.end && isalpha((unsigned char)*end)) end++;
    return span_is_listed((struct span){name.at, end}, list);
}

bool name_ends_in_id(struct span name) {
    if (span_length(name) < 3 || !span_is((struct span){name.end - 2, name.end}, "id"))
        return false;
    const unsigned char before = (unsigned char)name.end[-3];
    return !isalpha(before) || (islower(before) && name.end[-2] == 'I');
}

static bool is_name(struct span cell) {
    return cell.at < cell.end && !is_digit(*cell.at);
}

static enum column_role role_of(struct span name) {
    for (enum column_role role = FROM; role < NO_ROLE && is_name(name); role++)
        if (role < ROW_NUMBER ? fits(name, role_names[role]) : is_listed(name, role_names[role]))
            return role;
    return NO_ROLE;
}

static size_t find(const struct heading *heading, bool (*test)(struct span, const char *),
                   const char *list) {
    for (size_t column = 0; column < heading->count; column++)
        if (is_name(heading->name[column]) && test(heading->name[column], list)) return column;
    return NO_COLUMN;
}

size_t heading_find(const struct heading *heading, enum column_role role) {
    for (size_t column = 0; column < heading->count; column++)
        if (heading->role[column] == role) return column;
    return NO_COLUMN;
}

size_t heading_lookup(const struct heading *heading, size_t width, struct span wanted) {
    int64_t number;
    char key[KEY_BYTES];
    wanted = span_trim(wanted);
    if (span_integer(wanted, &number))
        return number >= 1 && (size_t)number <= width ? (size_t)number - 1 : NO_COLUMN;
    for (size_t column = 0; column < heading->count && span_length(wanted); column++)
        if (span_equal(heading->name[column], wanted)) return column;
    key_of(wanted, key);
    const size_t exact = find(heading, is_listed, key);
    return exact != NO_COLUMN ? exact : find(heading, fits, key);
}

static bool set_ends(struct heading *heading, size_t from, size_t to) {
    if (from == NO_COLUMN || to == NO_COLUMN || from == to) return false;
    heading->from = from;
    heading->to = to;
    return true;
}

/* While the header is sought the table has no width yet, so that only names can be asked for. */
static bool set_asked_ends(struct heading *heading, const struct table *table) {
    const char *text = table->request->columns, *comma = strchrnul(text, ',');
    return set_ends(heading, heading_lookup(heading, table->width, (struct span){text, comma}),
                    heading_lookup(heading, table->width, span_of(comma + (*comma != '\0'))));
}

static void set_named_ends(struct heading *heading) {
    heading->certain = set_ends(heading, heading_find(heading, FROM), heading_find(heading, TO));
    for (size_t i = 0; i < COUNT_OF(pairs) && !heading_has_ends(heading); i++) {
        const size_t from = find(heading, fits, pairs[i].from);
        if (from != NO_COLUMN && find(heading, is_listed, pairs[i].third) == NO_COLUMN)
            set_ends(heading, from, find(heading, fits, pairs[i].to));
    }
    /* Further right, "src_host" and "dst_host" describe ends that stand in the first columns. */
    const size_t from = find(heading, starts, role_names[FROM]),
                 to = find(heading, starts, role_names[TO]);
    const bool numbered = from != NO_COLUMN && is_digit(heading->name[from].end[-1]);
    if (!heading_has_ends(heading) && (from < 2 || to < 2) && !numbered)
        set_ends(heading, from, to);
}

struct heading heading_of(const struct table *table, struct span row) {
    struct heading heading = {.from = NO_COLUMN, .to = NO_COLUMN};
    if (row.at) {
        struct cells cells = table_cells(table, row);
        while (heading.count < MAX_NAMED_COLUMNS &&
               cells_next(&cells, &heading.name[heading.count])) {
            heading.role[heading.count] = role_of(heading.name[heading.count]);
            heading.count++;
        }
    }
    if (table->request->columns) heading.certain = set_asked_ends(&heading, table);
    if (!heading.certain && !(table->request->columns && table->width)) set_named_ends(&heading);
    return heading;
}

struct heading table_heading(const struct table *table) {
    const struct span row = table->header.at ? table->header : table->comment, none = {0};
    const bool parted = table->header.at && (table->separator != ' ' || !table->first.at);
    if (!row.at || (!parted && table_filled(table, row) != table->width))
        return heading_of(table, none);
    const struct heading heading = heading_of(table, row);
    /* Any other comment may be a sentence that has as many words by chance. */
    const size_t weight = heading_find(&heading, WEIGHT);
    const bool tells = heading_has_ends(&heading) || table->request->weight ||
                       (weight != NO_COLUMN && weight >= 2);
    return table->header.at || tells ? heading : heading_of(table, none);
}

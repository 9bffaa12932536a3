#include "formats/table/columns.h"

#include <ctype.h>
#include <string.h>

#include "core/base/memory.h"

/* Wider tables are matrices, whose labels would only cost time here. */
enum { MAX_NAMED_COLUMNS = 256 };

enum role { FROM, TO, WEIGHT, ROW_NUMBER, NO_AMOUNT, NO_ROLE };

/* clang-format off */
static const char *const role_names[] = {
    [FROM] = "from src source sender origin",
    [TO] = "to dst dest destination target tgt receiver recv",
    [WEIGHT] = "weight bytes",
    [ROW_NUMBER] = "edgeid linkid eid fid index unnamed0",
    [NO_AMOUNT] = "id key osmid time timestamp ts date year type label sign",
};

/* These name the ends only together, and not if a third name shows them to be of a series. */
static const struct { const char *from, *to, *third; } pairs[] = {
    {"row", "col column", ""}, {"u", "v", "q x"}, {"i", "j", "h"},
    {"node1", "node2", "node3"}, {"id1", "id2", "id3"}, {"head", "tail", ""},
};
/* clang-format on */

/* Takes `word` off the front of *name, in any letter case and with any punctuation. */
static bool take_word(struct span *name, struct span word) {
    for (const char *at = name->at;; at++, word.at++) {
        while (at < name->end && (*at == ' ' || ispunct((unsigned char)*at))) at++;
        if (word.at == word.end) name->at = at;
        if (word.at == word.end) return true;
        if (at == name->end || tolower((unsigned char)*at) != tolower((unsigned char)*word.at))
            return false;
    }
}

static bool is_listed(struct span name, const char *list) {
    for (struct span words = span_of(list), word; span_word(&words, &word);) {
        struct span rest = name;
        if (take_word(&rest, word) && rest.at == rest.end) return true;
    }
    return false;
}

/* "src" fits "Src", "src rank", "SrcNId" and "node_src", but neither "src_0" nor "src_host". */
static bool fits(struct span name, const char *list) {
    const char *endings = "s rank id nid node nodeid index vertex sent";
    if (is_listed(name, list)) return true;
    (void)(take_word(&name, span_of("node")) || take_word(&name, span_of("edge")) ||
           take_word(&name, span_of("total")));
    for (struct span words = span_of(list), word; span_word(&words, &word);) {
        struct span rest = name;
        if (take_word(&rest, word) && (rest.at == rest.end || is_listed(rest, endings)))
            return true;
    }
    return false;
}

/* "from_station" starts with "from". */
static bool starts(struct span name, const char *list) {
    const char *end = name.at;
    while (end < name.end && isalpha((unsigned char)*end)) end++;
    return end < name.end && is_listed((struct span){name.at, end}, list);
}

/* As "post_id" and "PostID" do, but not "paid". */
static bool ends_in_id(struct span name) {
    if (span_length(name) < 3 || !span_is((struct span){name.end - 2, name.end}, "id"))
        return false;
    return !isalpha((unsigned char)name.end[-3]) ||
           (islower((unsigned char)name.end[-3]) && name.end[-2] == 'I');
}

static enum role role_of(struct span name) {
    for (enum role role = FROM; role < NO_ROLE; role++)
        if (role < ROW_NUMBER ? fits(name, role_names[role]) : is_listed(name, role_names[role]))
            return role;
    return NO_ROLE;
}

typedef bool name_test(struct span name, const char *list);

struct found {
    size_t first;
    int count;
};

static struct found find(const struct table *table, struct span names, name_test *test,
                         const char *list) {
    struct found found = {NO_COLUMN, 0};
    if (!names.at) return found;
    struct cells cells = table_cells(table, names);
    struct span name;
    for (size_t column = 0; column < MAX_NAMED_COLUMNS && cells_next(&cells, &name); column++)
        if (span_length(name) && !is_digit(*name.at) && test(name, list) && found.count++ == 0)
            found.first = column;
    return found;
}

static struct ends find_ends(const struct table *table, struct span names, name_test *test,
                             const char *from, const char *to) {
    struct ends ends = {.from = find(table, names, test, from).first, .to = NO_COLUMN};
    if (ends.from != NO_COLUMN) ends.to = find(table, names, test, to).first;
    ends.found = ends.to != NO_COLUMN;
    return ends;
}

/* The column that the user names: exactly, or else as "src" names "src rank". */
static size_t column_called(const struct table *table, struct span names, struct span wanted) {
    struct cells cells = table_cells(table, names);
    struct span name;
    for (size_t column = 0; cells_next(&cells, &name); column++)
        if (span_length(name) == span_length(wanted) &&
            strncasecmp(name.at, wanted.at, span_length(name)) == 0)
            return column;
    char word[64];
    snprintf(word, sizeof word, "%.*s", SHOWN(wanted));
    return strchr(word, ' ') ? NO_COLUMN : find(table, names, fits, word).first;
}

static size_t column_asked(const struct table *table, struct span names, struct span wanted) {
    int64_t number;
    wanted = span_trim(wanted);
    if (span_integer(wanted, &number))
        return number >= 1 && (size_t)number <= table->width ? (size_t)number - 1 : NO_COLUMN;
    return names.at && span_length(wanted) ? column_called(table, names, wanted) : NO_COLUMN;
}

static struct ends ends_asked(const struct table *table, struct span names) {
    const char *text = table->request->columns, *comma = strchrnul(text, ',');
    struct ends ends = {.from = column_asked(table, names, (struct span){text, comma}),
                        .to = column_asked(table, names, span_of(comma + (*comma != '\0')))};
    ends.found = ends.from != NO_COLUMN && ends.to != NO_COLUMN && ends.from != ends.to;
    return ends;
}

/* While the header is sought the table has no width yet, so that only names can be asked for. */
struct ends columns_ends(const struct table *table, struct span names) {
    struct ends ends = {0};
    if (table->request->columns) ends = ends_asked(table, names);
    if (!ends.found) ends = find_ends(table, names, fits, role_names[FROM], role_names[TO]);
    ends.certain = ends.found;
    for (size_t i = 0; i < COUNT_OF(pairs) && !ends.found; i++) {
        ends = find_ends(table, names, fits, pairs[i].from, pairs[i].to);
        if (ends.found && find(table, names, is_listed, pairs[i].third).count) ends.found = false;
    }
    return ends;
}

bool columns_have_roles(const struct table *table, size_t first) {
    if (!table->header.at) return false;
    struct cells cells = table_cells(table, table->header);
    struct span name;
    for (size_t column = 0; column < MAX_NAMED_COLUMNS && cells_next(&cells, &name); column++)
        if (column >= first && (role_of(name) != NO_ROLE || starts(name, role_names[TO])))
            return true;
    return false;
}

struct span columns_names(const struct table *table) {
    const struct span row = table->header.at ? table->header : table->comment, none = {0};
    if (!row.at || !table->first.at || (table->header.at && table->separator != ' ')) return row;
    if (table_filled(table, row) != table->width) return none;
    if (table->header.at || table->request->weight || columns_ends(table, row).found) return row;
    /* Any other comment may be a sentence that has as many words by chance. */
    const struct found weight = find(table, row, fits, role_names[WEIGHT]);
    return weight.count && weight.first >= 2 ? row : none;
}

/* A table and the names of its columns, which may be absent. */
struct heading {
    const struct table *table;
    struct span names;
    size_t filled; /* columns up to the last with a name or a first value */
};

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static struct heading heading_of(const struct table *table) {
    const struct span names = columns_names(table);
    const size_t named = table->header.at && names.at ? table_filled(table, names) : 0;
    return (struct heading){table, names, larger(named, table_filled(table, table->first))};
}

static struct span name_at(struct heading heading, size_t column) {
    return heading.names.at ? table_cell(heading.table, heading.names, column) : span_of("");
}

/* Lists are cut short by "...". */
struct column_list {
    char text[240];
};

static void list_add(struct column_list *list, struct heading heading, size_t column) {
    const size_t used = strlen(list->text), room = sizeof list->text - used;
    const struct span name = name_at(heading, column);
    const char *comma = used ? ", " : "";
    if (room < 72)
        snprintf(list->text + used, room, "%s", list->text[used - 1] == '.' ? "" : ", ...");
    else if (cell_kind(name) == WORD)
        snprintf(list->text + used, room, "%s%.*s", comma, SHOWN(name));
    else
        snprintf(list->text + used, room, "%scolumn %zu", comma, column + 1);
}

static struct column_list list_except(struct heading heading, struct columns used) {
    struct column_list list = {""};
    for (size_t column = 0; column < heading.filled && column < MAX_NAMED_COLUMNS; column++)
        if (column != used.from && column != used.to && column != used.weight)
            list_add(&list, heading, column);
    return list;
}

static struct column_list list_all(struct heading heading) {
    return list_except(heading, (struct columns){NO_COLUMN, NO_COLUMN, .weight = NO_COLUMN});
}

/* The first two columns, after those that number the rows and a spreadsheet's empty ones. */
static struct ends ends_by_position(struct heading heading) {
    const struct table *table = heading.table;
    const struct span top = table->header.at && heading.names.at ? heading.names : table->first;
    struct cells cells = table_cells(table, top);
    struct span cell;
    size_t from = 0;
    while (cells_next(&cells, &cell) && cell.at == cell.end) from++;
    while (from + 2 < heading.filled && role_of(name_at(heading, from)) == ROW_NUMBER) from++;
    /* Names such as "from_station" count where position alone would part the two. */
    const struct ends started =
        find_ends(table, heading.names, starts, role_names[FROM], role_names[TO]);
    if (started.found && (started.from <= from + 1 || started.to <= from + 1)) return started;
    return (struct ends){.from = from, .to = from + 1};
}

/* Whether the column after two ends that only their position chose could as well be one. */
static bool has_rival(struct heading heading, struct ends ends) {
    const struct table *table = heading.table;
    const struct span from = name_at(heading, ends.from), next = name_at(heading, ends.to + 1);
    const enum role first = role_of(from), second = role_of(name_at(heading, ends.to));
    if (ends.to + 1 >= heading.filled) return false;
    if (first == WEIGHT || second == WEIGHT) return true;
    if (role_of(next) == WEIGHT) return false;
    if (first == NO_AMOUNT || second == NO_AMOUNT || second == ROW_NUMBER) return true;
    if (role_of(next) <= TO || is_listed(next, "node3 vertex3 n3")) return true;
    if (role_of(next) != NO_ROLE) return false;
    if (ends_in_id(from) && ends_in_id(next)) return true;
    const bool named = table_holds_text(table, ends.from);
    if (named != table_holds_text(table, ends.to)) return !table->request->relabel;
    return named && table_holds_text(table, ends.to + 1) && !table->request->weight &&
           !cell_is_dictionary(table_cell(table, table->first, ends.to + 1));
}

static int choose_ends(struct heading heading, const char *path, struct ends *ends,
                       struct error *err) {
    const struct table *table = heading.table;
    const char *hint = "name them with --columns FROM,TO: by the header, or by numbers from 1";
    if (table->request->columns) {
        *ends = ends_asked(table, heading.names);
        if (ends->found) return 0;
        return error_at(err, path, 0, hint, "'%s' are not two of the columns: %s",
                        table->request->columns, list_all(heading).text);
    }
    *ends = columns_ends(table, heading.names);
    bool in_doubt = ends->certain && find(table, heading.names, fits, role_names[FROM]).count !=
                                         find(table, heading.names, fits, role_names[TO]).count;
    if (!ends->found) *ends = ends_by_position(heading);
    if (!ends->found) in_doubt = has_rival(heading, *ends);
    if (!in_doubt) return 0;
    return error_at(err, path, table->lines_above, hint,
                    "it is not clear which two columns are the ends of an edge: %s",
                    list_all(heading).text);
}

/* "5 kB" and "$1,200" are weights in a wrong form, which the user must hear of. */
static bool holds_amounts(const struct table *table, size_t column) {
    const struct span cell = table_cell(table, table->first, column);
    if (!table_holds_text(table, column) || cell_is_dictionary(cell)) return true;
    const char *at = cell.at;
    while (at < cell.end && !isalnum((unsigned char)*at) && !strchr("[(<#", *at)) at++;
    return at < cell.end && is_digit(*at);
}

/* By its name, else the column after the ends, unless its name or its text rules that out. */
static size_t usual_weight(struct heading heading, size_t next) {
    const struct found named = find(heading.table, heading.names, fits, role_names[WEIGHT]);
    if (named.count || next >= heading.filled) return named.first;
    const struct span name = name_at(heading, next);
    const bool possible = role_of(name) == NO_ROLE && !ends_in_id(name);
    return possible && holds_amounts(heading.table, next) ? next : NO_COLUMN;
}

static int choose_weight(struct heading heading, const char *path, struct columns *columns,
                         struct error *err) {
    const struct table *table = heading.table;
    const char *asked = table->request->weight;
    const char *hint = "give --weight a name from the header, a number from 1, or none";
    const size_t usual = usual_weight(heading, larger(columns->from, columns->to) + 1);
    columns->weight = asked ? column_asked(table, heading.names, span_of(asked)) : usual;
    if (columns->weight == NO_COLUMN && (!asked || span_is(span_of(asked), "none"))) return 0;
    const size_t column = columns->weight == NO_COLUMN ? usual : columns->weight;
    if (column != NO_COLUMN && cell_is_dictionary(table_cell(table, table->first, column))) {
        columns->attribute = columns->weight == NO_COLUMN ? asked : "weight";
        columns->weight = column;
    }
    if (columns->weight == NO_COLUMN)
        return error_at(err, path, 0, hint, "there is no column '%s' among: %s", asked,
                        list_all(heading).text);
    if (columns->weight != columns->from && columns->weight != columns->to) return 0;
    return error_at(err, path, 0, hint, "column %zu holds ids, not weights", columns->weight + 1);
}

int columns_choose(const struct table *table, const char *path, struct columns *columns,
                   struct error *err) {
    const struct heading heading = heading_of(table);
    struct ends ends;
    if (choose_ends(heading, path, &ends, err) < 0) return -1;
    *columns = (struct columns){ends.from, ends.to, .needed = larger(ends.from, ends.to) + 1,
                                .allowed = larger(heading.filled, table->width)};
    if (choose_weight(heading, path, columns, err) < 0) return -1;
    if (columns->weight != NO_COLUMN)
        columns->needed = larger(columns->needed, columns->weight + 1);
    /* More fields than names: an index without a name, or a comma in a number. */
    if (table->header.at && (heading.filled > 3 || ends.found))
        columns->allowed = table_filled(table, table->header);
    return 0;
}

void columns_describe(const struct table *table, const struct columns *columns,
                      struct graph_input *input) {
    const struct heading heading = heading_of(table);
    struct column_list from = {""}, to = {""}, weight = {""};
    const struct column_list ignored = list_except(heading, *columns);
    if (!heading.names.at && heading.filled <= 3 && !ignored.text[0] && !columns->attribute) return;
    list_add(&from, heading, columns->from);
    list_add(&to, heading, columns->to);
    input_describe(input, "columns: ends %s and %s; ", from.text, to.text);
    if (columns->weight != NO_COLUMN) list_add(&weight, heading, columns->weight);
    if (columns->attribute)
        input_describe(input, "weight '%s' in %s, else 1", columns->attribute, weight.text);
    else
        input_describe(input, "weight %s", weight.text[0] ? weight.text : "1 for each row");
    if (ignored.text[0]) input_describe(input, "; ignored %s", ignored.text);
}

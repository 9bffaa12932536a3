/* table_shape(): finds a table's separator, its header and where its data starts. */
#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "formats/graph/weights.h"
#include "formats/table/roles.h"

enum { HEAD_BYTES = 1 << 16, SAMPLE_ROWS = 40 };

struct sample_row {
    struct span text, comment_above;
    long line;
};

/* Counts the rows that hold something, and keeps the first of them. */
static size_t take_sample(struct span head, struct sample_row sample[SAMPLE_ROWS]) {
    struct sample_row row = {0};
    size_t count = 0;
    while (span_line(&head, &row.text)) {
        row.line++;
        const struct span text = span_trim(row.text);
        if (row_is_empty(text)) continue;
        if (*text.at == '#') row.comment_above = (struct span){text.at + 1, text.end};
        if (row_is_comment(text)) continue;
        struct span more;
        for (int lines = 0;
             lines < MAX_ROW_LINES && row_is_open(row.text) && span_line(&head, &more); lines++) {
            row.text.end = more.end;
            row.line++;
        }
        if (count < SAMPLE_ROWS) sample[count] = row;
        count++;
    }
    return count;
}

static size_t width_of(const struct table *table, struct span row) {
    struct cells cells = table_cells(table, row);
    struct span cell;
    size_t width = 0;
    while (cells_next(&cells, &cell)) width++;
    return width;
}

/* Whether the byte stands outside groups, and after no numbers that blanks have parted already. */
static bool parts_cells(struct span row, char separator) {
    bool after_number = false;
    if (!memchr(row.at, separator, span_length(row))) return false;
    for (const char *at = row.at; at < row.end; at++) {
        if (*at == separator) return true;
        const bool after_blank = at > row.at && is_blank(at[-1]);
        if (after_blank && (*at == '#' || (after_number && is_digit(*at)))) break;
        const char *closing = may_open_group(*at) ? group_end(at, row.end) : NULL;
        if (closing) at = closing;
        if (!is_blank(*at)) after_number = is_digit(*at);
    }
    return false;
}

/* The one that parts most rows. Blanks get the rows that no other parts. */
static char choose_separator(const struct sample_row *sample, size_t count) {
    static const char separators[] = ";\t|, ";
    size_t votes[sizeof separators - 1] = {0}, best = 0;
    for (size_t i = 0; i < count; i++) {
        bool parted = false;
        for (size_t s = 0; s < COUNT_OF(votes); s++) {
            if ((separators[s] == ' ' && parted) || !parts_cells(sample[i].text, separators[s]))
                continue;
            votes[s]++;
            parted = true;
        }
    }
    for (size_t s = 0; s < COUNT_OF(votes); s++)
        if (votes[s] > votes[best]) best = s;
    return (char)(votes[best] ? separators[best] : ' ');
}

/* The last row that is as wide as the one before it, and so neither a title nor a footer. */
static struct span model_row(const struct table *table, const struct sample_row *sample,
                             size_t count) {
    for (size_t i = count - 1; i > 0; i--) {
        const size_t width = width_of(table, sample[i].text);
        if (width > 1 && width == width_of(table, sample[i - 1].text)) return sample[i].text;
    }
    return sample[count - 1].text;
}

static void sample_columns(struct table *table, const struct sample_row *sample, size_t count) {
    bool diagonal[2] = {table_has_index(table), false}; /* without a column of labels, and with */
    memset(table->words, 0, sizeof table->words);
    table->has_gaps = false;
    for (size_t row = 0; row < count; row++) {
        struct cells cells = table_cells(table, sample[row].text);
        struct span cell;
        struct number number;
        for (size_t column = 0; column < SAMPLED_COLUMNS && cells_next(&cells, &cell); column++) {
            table->words[column] += cell_kind(cell);
            table->has_gaps |= cell.at == cell.end;
            if (column >= row && column <= row + 1 && cell_number(cell, &number))
                diagonal[column - row] |= !number_is_zero(number);
        }
    }
    table->has_diagonal = diagonal[0] && diagonal[1];
}

enum role { DATA, TEXT, NUMBERED_HEADER, UNCLEAR };

static uint64_t hash_of(int64_t number) {
    return rng_next(&(struct rng){(uint64_t)number});
}

/* A matrix's header is a corner and then the numbers of its columns, which ascend or are 0, 1, 2...
 * in any order. But an empty first cell may as well be a diagonal or a zero that was left out. */
static enum role role_of_numbers(const struct table *table, struct span row) {
    struct cells cells = table_cells(table, row);
    struct span corner, cell;
    cells_next(&cells, &corner);
    const int64_t count = (int64_t)table_filled(table, row) - 1;
    int64_t first = 0, last = -1;
    uint64_t unmatched = 0; /* the hashes of the numbers, less those of their places */
    bool ascends = true;
    for (int64_t i = 0; i < count && cells_next(&cells, &cell); i++) {
        struct number label;
        if (!cell_number(cell, &label) || label.real) return DATA;
        if (i == 0) first = label.value.whole;
        ascends &= label.value.whole > last;
        last = label.value.whole;
        unmatched += hash_of(last) - hash_of(i);
    }
    if (count < 2 || (!ascends && unmatched)) return DATA;
    const bool usual = !unmatched || first == 0 || last == count || corner.at < corner.end;
    return usual ? NUMBERED_HEADER : UNCLEAR;
}

static bool has_named_ends(const struct table *table) {
    return heading_of(table, table->header).from != NO_COLUMN;
}

/* A title or header has words where the data has numbers. Data with a mistake in it has numbers
 * there too, or, below a header, no more than one word. */
static enum role role_of(const struct table *table, struct span row, struct span model) {
    const size_t filled = table_filled(table, row), width = width_of(table, model);
    const struct span lead = table_cell(table, row, 0);
    if (filled == 1 && width > 1 && (cell_kind(lead) == WORD || width_of(table, row) == 1))
        return TEXT;
    if (heading_of(table, row).certain) return TEXT;
    if (span_length(lead) && cell_kind(lead) != WORD) return DATA;
    struct cells cells = table_cells(table, row);
    struct span cell;
    size_t words = 0, numbers = 0;
    for (size_t column = 0; cells_next(&cells, &cell); column++) {
        words += !table_holds_text(table, column) && cell_kind(cell) == WORD;
        numbers += !table_holds_text(table, column) && cell_kind(cell) == NUMBER;
    }
    const bool above_index = !span_length(lead) && table->words[0] < 0;
    if (numbers == 0) return words + above_index > (table->header.at != NULL) ? TEXT : DATA;
    if (has_named_ends(table)) return DATA;
    if (words && filled != table_filled(table, model) && filled != width) return TEXT;
    return table_holds_text(table, 0) && span_length(lead) ? DATA : role_of_numbers(table, row);
}

static bool equal_but_for_number(struct span a, struct span b) {
    while (a.at < a.end && is_digit(a.end[-1])) a.end--;
    while (b.at < b.end && is_digit(b.end[-1])) b.end--;
    return span_equal(a, b);
}

/* "u v" and "node1 node2" are a header above names, unless those are of their kind. */
static bool is_header_above_names(const struct table *table, const struct sample_row *sample,
                                  size_t count) {
    const struct heading ends = heading_of(table, sample[0].text);
    if (!heading_has_ends(&ends) || (count < 2 && table_filled(table, sample[0].text) == 2) ||
        cell_kind(heading_name(&ends, ends.to + 1)) == NUMBER)
        return false;
    const struct span names[] = {ends.name[ends.from], ends.name[ends.to]};
    for (size_t row = 1; row < count; row++)
        for (size_t i = 0; i < 4; i++)
            if (equal_but_for_number(
                    names[i / 2], table_cell(table, sample[row].text, i % 2 ? ends.to : ends.from)))
                return false;
    return true;
}

/* Finds the titles and the header, and returns the index of the first row of data. */
static size_t skip_text(struct table *table, const struct sample_row *sample, size_t count) {
    const struct span model = model_row(table, sample, count);
    const size_t width = table_filled(table, model);
    size_t first = 0, header = count;
    for (enum role role = TEXT; first < count && role == TEXT; first++) {
        const struct span row = sample[first].text;
        role = role_of(table, row, model);
        if (role == DATA && header == count &&
            is_header_above_names(table, sample + first, count - first))
            role = TEXT;
        table->unclear_line = role == UNCLEAR ? sample[first].line : 0;
        if (role == DATA) break;
        const size_t filled = table_filled(table, row);
        if (filled > 1 && filled + 1 >= width && !has_named_ends(table)) {
            header = first;
            table->header = row;
        }
        table->lines_above = sample[first].line;
    }
    if (first > (header < count)) table->title_line = sample[header == 0].line;
    return first;
}

struct table table_shape(struct span head, const struct graph_request *request) {
    struct sample_row sample[SAMPLE_ROWS];
    struct table table = {request, ' ', .rows = take_sample(head, sample)};
    const size_t count = table.rows < SAMPLE_ROWS ? table.rows : SAMPLE_ROWS;
    if (count == 0) return table;
    table.separator = choose_separator(sample, count);
    sample_columns(&table, sample + count / 2, count - count / 2); /* surely below the header */
    const size_t first = skip_text(&table, sample, count);
    table.rows -= first;
    if (first == count) return table;
    sample_columns(&table, sample + first, count - first);
    table.first = sample[first].text;
    table.comment = sample[first].comment_above;
    table.width = width_of(&table, table.first);
    for (size_t i = first; i < count; i++)
        table.ragged |= width_of(&table, sample[i].text) != table.width;
    return table;
}

int table_open(struct lines *in, const struct graph_request *request, struct table *table,
               struct error *err) {
    /* Long comments and wide rows need a longer head. */
    for (size_t size = HEAD_BYTES;; size *= 4) {
        struct span head;
        if (lines_peek_whole(in, size, &head, err) < 0) return -1;
        if (memchr(head.at, '\0', span_length(head))) {
            while (lines_next(in, err) > 0) continue; /* to the line that it refuses */
            return -1;
        }
        *table = table_shape(head, request);
        if (table->rows >= 4 || span_length(head) <= size || size > 1 << 22) return 0;
    }
}

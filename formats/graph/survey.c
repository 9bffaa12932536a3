/* table_survey(): finds a table's separator, its header and where its data starts. */
#include "formats/graph/columns.h"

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
        if (table_is_empty(text)) continue;
        if (*text.at == '#') row.comment_above = (struct span){text.at + 1, text.end};
        if (table_is_comment(text)) continue;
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

/* Whether the byte stands outside quotes, and after no numbers that blanks have parted already. */
static bool parts_cells(struct span row, char separator) {
    bool quoted = false, after_number = false;
    for (const char *at = row.at; at < row.end; at++) {
        quoted ^= *at == '"';
        if (quoted) continue;
        if (*at == separator) return true;
        const bool after_blank = at > row.at && is_blank(at[-1]);
        if (after_blank && (*at == '#' || (after_number && is_digit(*at)))) break;
        if (!is_blank(*at)) after_number = is_digit(*at);
    }
    return false;
}

static char separator_of(struct span row) {
    for (const char *separator = ";\t|,"; *separator; separator++)
        if (parts_cells(row, *separator)) return *separator;
    return ' ';
}

/* pandas' header for a matrix: an empty corner, then whole numbers with one 0, or 1, 2, 3... A row
 * of data that leaves its diagonal or its zeros empty is hardly ever like that. */
static bool numbers_columns(const struct table *table, struct span row) {
    struct cells cells = table_cells(table, row);
    struct span cell;
    if (!cells_next(&cells, &cell) || cell.at < cell.end) return false;
    int64_t label, count = 0, zeros = 0;
    bool counts = true;
    while (cells_next(&cells, &cell) && span_integer(cell, &label)) {
        counts &= label == ++count;
        zeros += label == 0;
    }
    return count + 1 == (int64_t)table_filled(table, row) && (zeros == 1 || (counts && count > 1));
}

/* Whether a row above the data is a title or a header, rather than data with a mistake in it. */
static bool is_text(const struct table *table, struct span row, struct span model) {
    const size_t filled = table_filled(table, row), width = width_of(table, model);
    if (table->separator == ' ' && filled == 1) return width > 1;
    if (numbers_columns(table, row)) return true;
    struct cells cells = table_cells(table, row), model_cells = table_cells(table, model);
    struct span cell, model_cell;
    size_t words = 0, misplaced = 0;
    for (size_t i = 0; cells_next(&cells, &cell); i++) {
        const bool word = cell_is_word(cell);
        if (i == 0 && !word && cell.at < cell.end) return false;
        const bool modelled = cells_next(&model_cells, &model_cell);
        words += word;
        misplaced += word && (!modelled || !cell_is_word(model_cell));
    }
    return misplaced || (words && filled == 1 && width > 1) ||
           (words && columns_name_ends(table, row));
}

struct table table_survey(struct span head) {
    struct sample_row sample[SAMPLE_ROWS];
    struct table table = {.separator = ' ', .rows = take_sample(head, sample)};
    const size_t count = table.rows < SAMPLE_ROWS ? table.rows : SAMPLE_ROWS;
    if (count == 0) return table;
    const struct span model = sample[count - 1].text;
    table.separator = separator_of(model);
    size_t first = 0;
    for (; first < count && !(first && numbers_columns(&table, sample[first - 1].text)); first++)
        if (!is_text(&table, sample[first].text, model)) break;
    table.rows -= first;
    if (first < count) {
        table.first = sample[first].text;
        table.comment = sample[first].comment_above;
        table.width = width_of(&table, table.first);
    }
    for (size_t i = first; i < count; i++)
        table.ragged |= width_of(&table, sample[i].text) != table.width;
    if (first == 0) return table;
    const struct sample_row above = sample[first - 1];
    const size_t names = table_filled(&table, above.text);
    table.lines_above = above.line;
    if (names > 1 && (first == count || names + 1 >= table_filled(&table, table.first)))
        table.header = above.text;
    if (first > 1 || !table.header.at) table.title_line = sample[0].line;
    return table;
}

int table_open(struct lines *in, struct table *table, struct error *err) {
    /* Long comments and wide rows need a longer head. */
    for (size_t size = HEAD_BYTES;; size *= 4) {
        struct span head;
        if (lines_peek_whole(in, size, &head, err) < 0) return -1;
        *table = table_survey(head);
        if (table->rows >= 4 || span_length(head) <= size || size > 1 << 22) return 0;
    }
}

/* table_shape(): finds a table's separator, its header and where its data starts. */
#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "formats/table/columns.h"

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

enum role { DATA, TEXT, NUMBERED_HEADER, UNCLEAR };

/* A matrix's header is a corner and then the numbers of its columns. But an empty first cell may as
 * well be a diagonal or a zero that was left out. */
static enum role role_of_numbers(const struct table *table, struct span row) {
    struct cells cells = table_cells(table, row);
    struct span corner, cell;
    if (!cells_next(&cells, &corner) || (corner.at < corner.end && !cell_is_word(corner)))
        return DATA;
    const int64_t count = (int64_t)table_filled(table, row) - 1;
    int64_t first = 0, last = -1;
    uint64_t unmatched = 0; /* 0 if the numbers are 0 to count - 1 in any order */
    bool ascends = true;
    for (int64_t i = 0; i < count && cells_next(&cells, &cell); i++) {
        struct number label;
        if (!cell_number(cell, &label) || label.real) return DATA;
        if (i == 0) first = label.value.whole;
        ascends &= label.value.whole > last;
        last = label.value.whole;
        unmatched += rng_next(&(struct rng){(uint64_t)last}) - rng_next(&(struct rng){(uint64_t)i});
    }
    if (count < 2 || (!ascends && unmatched)) return DATA;
    const bool usual = !unmatched || first == 0 || last == count || corner.at < corner.end;
    return usual ? NUMBERED_HEADER : UNCLEAR;
}

/* Tells a title or a header from data, also from data with a mistake in it, by the columns in which
 * the model has numbers. Below a header, one word there is not enough. */
static enum role role_of(const struct table *table, struct span row, struct span model,
                         bool below_header) {
    const size_t filled = table_filled(table, row), width = width_of(table, model);
    const struct span lead = table_cell(table, row, 0);
    if (filled == 1 && width > 1 && (cell_is_word(lead) || width_of(table, row) == 1)) return TEXT;
    if (columns_name_ends(table, row)) return TEXT;
    if (lead.at < lead.end && !cell_is_word(lead)) return DATA;
    struct cells cells = table_cells(table, row), model_cells = table_cells(table, model);
    struct span cell, model_cell;
    size_t words = 0, numbers = 0;
    while (cells_next(&cells, &cell)) {
        if (cells_next(&model_cells, &model_cell) && cell_is_word(model_cell)) continue;
        words += cell_is_word(cell);
        numbers += cell.at < cell.end && !cell_is_word(cell);
    }
    if (numbers == 0) return words > below_header ? TEXT : DATA;
    if (words && filled != table_filled(table, model) && filled != width) return TEXT;
    return table->named_rows && lead.at < lead.end ? DATA : role_of_numbers(table, row);
}

/* Finds the titles and the header, and returns the index of the first row of data. */
static size_t skip_text(struct table *table, const struct sample_row *sample, size_t count,
                        struct span model) {
    const size_t width = table_filled(table, model);
    size_t first = 0, header = count;
    for (enum role role = TEXT; first < count && role == TEXT; first++) {
        const struct span row = sample[first].text;
        role = role_of(table, row, model, header < count);
        table->unclear_line = role == UNCLEAR ? sample[first].line : 0;
        if (role == DATA) break;
        const size_t filled = table_filled(table, row);
        if (filled > 1 && filled + 1 >= width && !columns_name_ends(table, table->header)) {
            header = first;
            table->header = row;
        }
        table->lines_above = sample[first].line;
    }
    if (first > (header < count)) table->title_line = sample[header == 0].line;
    return first;
}

struct table table_shape(struct span head) {
    struct sample_row sample[SAMPLE_ROWS];
    struct table table = {.separator = ' ', .rows = take_sample(head, sample)};
    const size_t count = table.rows < SAMPLE_ROWS ? table.rows : SAMPLE_ROWS;
    if (count == 0) return table;
    table.separator = choose_separator(sample, count);
    const struct span model = model_row(&table, sample, count);
    table.named_rows = cell_is_word(table_cell(&table, model, 0));
    const size_t first = skip_text(&table, sample, count, model);
    table.rows -= first;
    if (first == count) return table;
    table.first = sample[first].text;
    table.comment = sample[first].comment_above;
    table.width = width_of(&table, table.first);
    for (size_t i = first; i < count; i++)
        table.ragged |= width_of(&table, sample[i].text) != table.width;
    return table;
}

int table_open(struct lines *in, struct table *table, struct error *err) {
    /* Long comments and wide rows need a longer head. */
    for (size_t size = HEAD_BYTES;; size *= 4) {
        struct span head;
        if (lines_peek_whole(in, size, &head, err) < 0) return -1;
        if (memchr(head.at, '\0', span_length(head))) {
            while (lines_next(in, err) > 0) continue; /* to the line that it refuses */
            return -1;
        }
        *table = table_shape(head);
        if (table->rows >= 4 || span_length(head) <= size || size > 1 << 22) return 0;
    }
}

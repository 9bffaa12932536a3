#include "formats/table/axes.h"

#include "core/base/memory.h"
#include "formats/table/ids.h"
#include "formats/table/table.h"

int axis_add(struct axis *axis, struct span label, struct error *err) {
    struct number number;
    if (cell_number(label, &number)) counter_see(&axis->counter, axis->count, number);
    axis->count++;
    return labels_add(&axis->labels, label, err) < 0 ? -1 : 0;
}

static struct span axis_label(const struct axis *axis, int32_t index) {
    return span_of(axis->labels.text[index]);
}

/* Whether each of `count` rows or columns has a label of its own. */
static bool labels_all(const struct axis *axis, int32_t count) {
    return count > 0 && axis->count == count && axis->labels.count == count;
}

static bool ends_in_total(const struct axis *axis) {
    if (axis->count == 0) return false;
    const struct span last = axis_label(axis, axis->labels.count - 1);
    return span_is_listed(last, "total sum all") || span_is(last, "grand total");
}

/* `vertex` has room for the rows and then the columns. */
static int apply_ids(const struct axis *rows, const struct axis *columns, const char *path,
                     const struct graph_request *request, int32_t *vertex,
                     struct graph_input *input, struct error *err) {
    struct entries *entries = &input->entries;
    struct ids ids = ids_for(request);
    int rc = 0;
    entries->rows = entries->columns = 0;
    for (int32_t i = 0; i < rows->count + columns->count && rc == 0; i++) {
        const struct span label =
            i < rows->count ? axis_label(rows, i) : axis_label(columns, i - rows->count);
        rc = ids_take(&ids, &(struct lines){.path = path}, label, &vertex[i], err);
        if (rc == 0 && vertex[i] >= entries->rows) entries->rows = vertex[i] + 1;
    }
    for (size_t i = 0; i < entries->count && rc == 0; i++) {
        entries->items[i].from = vertex[entries->items[i].from];
        entries->items[i].to = vertex[rows->count + entries->items[i].to];
    }
    if (rc == 0) rc = ids_finish(&ids, path, input, err);
    names_free(&ids.labels);
    return rc;
}

static int match_names(const struct axis *rows, const struct axis *columns, const char *path,
                       int32_t *vertex, struct entries *entries, struct error *err) {
    const char *hint = "give rows and columns the same labels, or use an edge list";
    int32_t matched = 0, stray = 0;
    for (int32_t i = 0; i < columns->count; i++) {
        vertex[i] = names_find(&rows->labels, columns->labels.text[i]);
        if (vertex[i] < 0) stray = i;
        matched += vertex[i] >= 0;
    }
    if (matched == 0) return 0;
    if (matched < columns->count)
        return error_at(err, path, 0, hint, "the column '%.*s' has no row",
                        SHOWN(axis_label(columns, stray)));
    for (int32_t i = 0; i < rows->count; i++)
        if (names_find(&columns->labels, rows->labels.text[i]) < 0)
            return error_at(err, path, 0, hint, "the row '%.*s' has no column",
                            SHOWN(axis_label(rows, i)));
    for (size_t i = 0; i < entries->count; i++) entries->items[i].to = vertex[entries->items[i].to];
    return 0;
}

static bool holds_numbers(const struct axis *axis) {
    int64_t words = 0;
    for (int32_t i = 0; i < axis->count; i++) words += cell_kind(axis_label(axis, i));
    return words < 0;
}

int axes_apply(const struct axis *rows, const struct axis *columns, const char *path,
               const struct graph_request *request, struct graph_input *input, struct error *err) {
    struct entries *entries = &input->entries;
    if (ends_in_total(rows) || ends_in_total(columns))
        return error_at(err, path, 0, "remove the totals", "the last row or column holds totals");
    const bool square = entries->rows == entries->columns;
    const bool both = labels_all(rows, entries->rows) && labels_all(columns, entries->columns);
    const bool count_alike = counter_counts(rows->counter, rows->count) &&
                             counter_counts(columns->counter, columns->count) &&
                             rows->counter.first == columns->counter.first;
    if (both && !count_alike && (square || !request->any_matrix)) {
        const bool numbered = holds_numbers(rows) && holds_numbers(columns);
        int32_t *vertex = array_new((size_t)rows->count + columns->count, sizeof *vertex);
        if (!vertex) return error_memory(err);
        const int rc = numbered ? apply_ids(rows, columns, path, request, vertex, input, err)
                                : match_names(rows, columns, path, vertex, entries, err);
        free(vertex);
        if (rc < 0 || numbered) return rc;
    }
    const struct axis *named = rows->count || !square ? rows : columns;
    if (!labels_all(named, entries->rows)) return 0;
    if (counter_counts(named->counter, named->count) && named->counter.first == 0) return 0;
    input->labels = labels_pack(named->labels.text, named->count, named->count);
    return input->labels ? 0 : error_memory(err);
}

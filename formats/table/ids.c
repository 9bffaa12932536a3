#include "formats/table/ids.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"
#include "formats/table/cells.h"

static int take_label(struct ids *ids, struct span label, int32_t *vertex, struct error *err) {
    *vertex = labels_add(&ids->labels, label, err);
    return *vertex < 0 ? -1 : 0;
}

/* So that 7, 07 and 7.0 are one vertex. */
static struct span decimal(char digits[static 24], int64_t id) {
    return (struct span){digits, digits + sprintf(digits, "%" PRId64, id)};
}

/* Ranks count from 0, so a list that has the id 0 holds ranks, and one of them is wrong. */
static int check_large(const struct ids *ids, const struct lines *in, struct error *err) {
    if (!ids->labels.count || (ids->may_be_labels && !ids->has_zero)) return 0;
    return error_at(
        err, in->path, ids->large_line, "--relabel numbers the ids that occur; " PAST_LIMITS_HINT,
        "the id %s is past the limit of %d vertices", ids->labels.text[0], MAX_VERTICES);
}

/* Until the end shows whether it is a label, it is entered above all ranks. */
static int take_large(struct ids *ids, const struct lines *in, struct span digits, int32_t *vertex,
                      struct error *err) {
    if (take_label(ids, digits, vertex, err) < 0) return -1;
    if (*vertex == 0) ids->large_line = in->line;
    *vertex += MAX_VERTICES;
    return check_large(ids, in, err);
}

int ids_take_number(struct ids *ids, const struct lines *in, struct number id, int32_t *vertex,
                    struct error *err) {
    char digits[24];
    if (id.real)
        return lines_error(in, err,
                           "ids are whole numbers; is it an edge list, and are these its ends?",
                           "an id cannot be '%g'", id.value.real);
    if (ids->relabel) return take_label(ids, decimal(digits, id.value.whole), vertex, err);
    if (id.value.whole < 0)
        return lines_error(in, err, "ids count from 0; --relabel takes any numbers",
                           "an id cannot be '%" PRId64 "'", id.value.whole);
    if (id.value.whole >= MAX_VERTICES)
        return take_large(ids, in, decimal(digits, id.value.whole), vertex, err);
    *vertex = (int32_t)id.value.whole;
    if (*vertex) return 0;
    ids->has_zero = true;
    return check_large(ids, in, err);
}

static bool is_digits(struct span cell) {
    while (cell.at < cell.end && is_digit(*cell.at)) cell.at++;
    return cell.at == cell.end;
}

int ids_take(struct ids *ids, const struct lines *in, struct span cell, int32_t *vertex,
             struct error *err) {
    if (cell.at == cell.end) return lines_error(in, err, "give both ends", "an id is empty");
    struct number id = {0};
    const bool numeric =
        !ids->named && (span_integer(cell, &id.value.whole) || cell_number(cell, &id));
    if (numeric && !id.real) return ids_take_number(ids, in, id, vertex, err);
    if (ids->named || ids->relabel) {
        ids->has_names = true;
        return take_label(ids, cell, vertex, err);
    }
    if (is_digits(cell)) return take_large(ids, in, cell, vertex, err);
    if (numeric && isfinite(id.value.real)) return ids_take_number(ids, in, id, vertex, err);
    return lines_error(
        in, err,
        "correct or remove the line; if names and numbers are both vertices, give --relabel",
        "'%.*s' is a name, but most ids are numbers", SHOWN(cell));
}

/* Ids such as OpenStreetMap's are no ranks: they exceed any machine, and leave most numbers out. */
static bool are_labels(const struct ids *ids, const struct entries *entries) {
    if (!ids->may_be_labels || ids->has_zero || ids->named || ids->relabel) return false;
    return ids->labels.count ||
           (entries->rows > MAX_CORES && (size_t)entries->rows > 4 * entries->count);
}

static int make_label(struct ids *ids, int32_t *vertex, struct error *err) {
    char digits[24];
    if (*vertex < MAX_VERTICES) return take_label(ids, decimal(digits, *vertex), vertex, err);
    *vertex -= MAX_VERTICES;
    return 0;
}

static int warn_of_gaps(const struct entries *entries, const char *path, const struct notes *notes,
                        struct error *err) {
    bool *used = array_new(entries->rows, sizeof *used);
    if (!used) return error_memory(err);
    int32_t unused = entries->rows;
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count;
         entry++) {
        unused -= !used[entry->from];
        used[entry->from] = true;
        unused -= !used[entry->to];
        used[entry->to] = true;
    }
    const char *advice = "--relabel numbers only the ids that occur";
    if (unused > 1 && unused > entries->rows / 10)
        note(notes, "%s: %d of the ids up to %d never occur and are silent ranks; %s", path, unused,
             entries->rows - 1, advice);
    else if (!used[0])
        note(notes, "%s: the id 0 never occurs and is a silent rank; %s", path, advice);
    free(used);
    return 0;
}

int ids_finish(struct ids *ids, const char *path, struct graph_input *input, struct error *err) {
    struct entries *entries = &input->entries;
    const struct notes *notes = ids->request->notes;
    if (entries->columns > entries->rows) entries->rows = entries->columns;
    entries->columns = entries->rows;
    if (are_labels(ids, entries)) {
        for (size_t i = 0; i < entries->count; i++)
            if (make_label(ids, &entries->items[i].from, err) < 0 ||
                make_label(ids, &entries->items[i].to, err) < 0)
                return -1;
        note(notes,
             "%s: the ids are too large for ranks, so the %d that occur are numbered in "
             "their order, as by --relabel",
             path, ids->labels.count);
    }
    if (ids->labels.count) return labels_sort_into(&ids->labels, !ids->has_names, input, err);
    return entries->count && notes ? warn_of_gaps(entries, path, notes, err) : 0;
}

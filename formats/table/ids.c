#include "formats/table/ids.h"

#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/table/table.h"

int ids_take(struct ids *ids, const struct lines *in, struct span cell, int32_t *vertex,
             struct error *err) {
    if (cell.at == cell.end) return lines_error(in, err, "give both ends", "an id is empty");
    const bool relabel = ids->request->relabel;
    struct number number;
    const bool numeric = cell_number(cell, &number), whole = numeric && !number.real;
    const int64_t id = whole ? number.value.whole : 0;
    if (!relabel && numeric && (!whole || id < 0))
        return lines_error(in, err, "ids are whole numbers from 0; --relabel takes any as names",
                           "an id cannot be '%.*s'", SHOWN(cell));
    if (!relabel && (whole ? ids->names : ids->numbers))
        return lines_error(in, err, "correct or remove the line; --relabel takes all ids as names",
                           "'%.*s' is a %s, but earlier ids are not", SHOWN(cell),
                           whole ? "number" : "name");
    *(whole ? &ids->numbers : &ids->names) = true;
    if (whole && !relabel) {
        *vertex = (int32_t)id;
        if (id < MAX_VERTICES) return 0;
        return lines_error(in, err, "--relabel numbers the ids that occur",
                           "the id %" PRId64 " is past the limit of %d vertices", id, MAX_VERTICES);
    }
    char digits[24]; /* so that 7, 07 and 7.0 are one vertex */
    if (whole) cell = (struct span){digits, digits + sprintf(digits, "%" PRId64, id)};
    *vertex = labels_add(&ids->labels, cell, err);
    return *vertex < 0 ? -1 : 0;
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

int ids_finish(const struct ids *ids, const char *path, struct graph_input *input,
               struct error *err) {
    struct entries *entries = &input->entries;
    if (ids->labels.count) return labels_sort_into(&ids->labels, !ids->names, input, err);
    if (entries->columns > entries->rows) entries->rows = entries->columns;
    entries->columns = entries->rows;
    const struct notes *notes = ids->request->notes;
    return entries->count && notes ? warn_of_gaps(entries, path, notes, err) : 0;
}

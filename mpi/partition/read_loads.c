/* Vertex weights from a file of their own: a line for each vertex, or a .npy array. */
#include <inttypes.h>

#include "core/base/memory.h"
#include "mpi/partition/read.h"

static const char layout[] = "give one whole number for each vertex, in order";

struct vertex_load {
    int64_t id, load;
};

static int refuse_count(const char *path, int64_t count, int64_t n, struct error *err) {
    return error_at(err, path, 0, layout, "%" PRId64 " weights for %" PRId64 " vertices", count, n);
}

/* A line of words above the data is a title. Sets *line to its number, or to 0. */
static int find_title(struct lines *head, long *line, struct error *err) {
    const int found = lines_next_data(head, "%#", err);
    struct span word;
    struct number number;
    const bool title = found > 0 && span_word(&head->rest, &word) && !is_digit(*word.at) &&
                       !span_number(word, &number);
    *line = title ? head->line : 0;
    return found < 0 ? -1 : 0;
}

/* NumPy's savetxt writes whole numbers as 1.000e+00. */
static int parse_loads(const char *path, struct own_lines own, struct parcel *loads,
                       struct error *err) {
    struct lines in = {.path = path};
    struct number number;
    while (own_lines_next(&own, &in)) {
        if (span_length(in.rest) == 0) continue;
        if (!span_number(in.rest, &number) || number.real || number.value.whole < 0)
            return lines_error(&in, err, layout, "a vertex cannot weigh '%.*s'", SHOWN(in.rest));
        if (!parcel_add(loads, &(struct vertex_load){(int64_t)loads->count, number.value.whole}))
            return error_memory(err);
    }
    return 0;
}

static int deliver_loads(const char *path, struct parcel *leaving, struct slice *slice,
                         struct error *err) {
    const int64_t count = (int64_t)leaving->count;
    const int64_t before = world_sum_before(count), all = world_sum(count);
    if (all != slice->n) return refuse_count(path, all, slice->n, err);
    struct parcel arrived = {.size = leaving->size};
    struct vertex_load *item = leaving->items;
    for (int64_t i = 0; i < count; i++) item[i].id += before;
    const int rc = parcel_deliver(leaving, slice->first, &arrived, err);
    item = arrived.items;
    for (size_t v = 0; v < arrived.count; v++) slice->load[v] = item[v].load;
    parcel_free(&arrived);
    return rc;
}

static int read_list(struct shared_file *file, struct slice *slice, struct error *err) {
    struct parcel loads = {.size = sizeof(struct vertex_load)};
    struct own_lines own = {0};
    long title;
    int rc = world_agree(find_title(&file->head, &title, err), err);
    if (rc == 0) rc = file_read_lines(file, title, &own, err);
    if (rc == 0) rc = world_agree(parse_loads(file->path, own, &loads, err), err);
    if (rc == 0) rc = deliver_loads(file->path, &loads, slice, err);
    free(own.bytes);
    parcel_free(&loads);
    return rc;
}

int read_loads(struct shared_file *file, struct slice *slice, struct error *err) {
    slice->load = array_new(slice->count, sizeof *slice->load);
    if (world_allocated(slice->load, err) < 0) return -1;
    if (!file->is_array) return read_list(file, slice, err);
    if (file->array.count != slice->n)
        return refuse_count(file->path, file->array.count, slice->n, err);
    const int64_t first = slice->first[world_rank()];
    return world_agree(file_read_items(file, first, slice->count, "a weight", slice->load, err),
                       err);
}

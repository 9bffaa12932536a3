#include "formats/network/scotch_target.h"

#include "core/base/memory.h"
#include "formats/machine/syntax.h"
#include "formats/network/shape.h"

static const struct lattice {
    const char *keyword;
    enum wiring_kind kind;
    int axes; /* 0 if their number comes first */
    int side; /* 0 if the sides follow */
} lattices[] = {
    {"torus2D", WIRING_TORUS, 2, 0}, {"torus3D", WIRING_TORUS, 3, 0},
    {"torusXD", WIRING_TORUS, 0, 0}, {"mesh2D", WIRING_MESH, 2, 0},
    {"mesh3D", WIRING_MESH, 3, 0},   {"meshXD", WIRING_MESH, 0, 0},
    {"hcub", WIRING_MESH, 0, 2},
};

bool target_begins(struct span word) {
    for (size_t i = 0; i < COUNT_OF(lattices); i++)
        if (span_is(word, lattices[i].keyword)) return true;
    return span_is(word, "tleaf") || span_is(word, "sub");
}

static int find_word(struct lines *in, const char *what, struct error *err) {
    return span_length(span_trim(in->rest)) ? 0 : lines_need(in, "#", what, err);
}

int target_integer(struct lines *in, const char *what, int64_t min, int64_t max, int64_t *value,
                   struct error *err) {
    return find_word(in, what, err) < 0 ? -1 : lines_integer(in, what, min, max, value, err);
}

int target_keyword(struct lines *in, const char *keyword, struct error *err) {
    if (find_word(in, keyword, err) < 0) return -1;
    struct span rest = in->rest, word;
    if (!span_word(&rest, &word) || !span_is(word, keyword)) return 0;
    in->rest = rest;
    return 1;
}

int target_end(struct lines *in, struct error *err) {
    if (lines_end(in, err) < 0) return -1;
    const int more = lines_next_data(in, "#", err);
    return more > 0 ? lines_end(in, err) : more;
}

int target_read_sub(struct lines *in, struct numbers *leaves, struct error *err) {
    if (lines_need(in, "#", "tleaf", err) < 0) return -1;
    const int found = target_keyword(in, "sub", err);
    if (found <= 0) return found;
    int64_t count, leaf;
    if (target_integer(in, "the number of leaves", 1, MAX_CORES, &count, err) < 0) return -1;
    while (leaves->count < count) {
        if (target_integer(in, "a leaf", 0, MAX_CORES - 1, &leaf, err) < 0) return -1;
        if (!array_reserve(&leaves->items, &leaves->capacity, (size_t)leaves->count + 1,
                           sizeof *leaves->items))
            return error_memory(err);
        leaves->items[leaves->count++] = (int32_t)leaf;
    }
    return 0;
}

static int read_sides(struct lines *in, const struct lattice *lattice, struct shape *shape,
                      struct error *err) {
    int64_t axes = lattice->axes, side = lattice->side;
    if (!axes && target_integer(in, "the number of dimensions", 1, MAX_DIMENSIONS, &axes, err) < 0)
        return -1;
    shape->kind = lattice->kind;
    while (shape->axes < axes) {
        if (!lattice->side && target_integer(in, "a side", 1, MAX_HOSTS, &side, err) < 0) return -1;
        if (shape_add_axis(shape, side, err) < 0) return blame(err, in->path, in->line);
    }
    return target_end(in, err);
}

int target_read_lattice(struct lines *in, const struct numbers *leaves, struct network *out,
                        struct error *err) {
    int found = 0;
    size_t i = 0;
    while (!found && i < COUNT_OF(lattices)) found = target_keyword(in, lattices[i++].keyword, err);
    if (found == 0)
        return lines_error(in, err,
                           "give a tleaf as --topology; of Scotch's other targets, mapctl reads "
                           "tori, meshes and hcub, and sub of them",
                           "expected 'tleaf', or a torus or mesh");
    if (found < 0 || read_sides(in, &lattices[i - 1], &out->wiring.shape, err) < 0) return -1;
    for (int32_t h = 0; h < leaves->count; h++) {
        char name[16];
        snprintf(name, sizeof name, "+n%d", h);
        if (leaves->items[h] >= shape_points(&out->wiring.shape))
            return error_at(err, in->path, 0, "count the points from 0", "%s has no point %d",
                            shape_name(&out->wiring.shape).text, leaves->items[h]);
        if (wired_add(&out->hosts, name, -1, err) < 0) return -1;
        out->hosts.place[h] = leaves->items[h];
    }
    return 0;
}

int target_read_network(struct lines *in, struct network *out, struct error *err) {
    struct numbers leaves = {0};
    int rc = target_read_sub(in, &leaves, err);
    if (rc == 0) rc = target_read_lattice(in, &leaves, out, err);
    free(leaves.items);
    return rc;
}

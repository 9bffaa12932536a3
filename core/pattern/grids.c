/* Patterns whose ranks form a grid: halo exchanges and FFT transposes. */
#include <inttypes.h>

#include "core/pattern/kinds.h"

int grid_count_ranks(struct pattern *pattern, struct error *err) {
    int64_t ranks = 1;
    for (int d = 0; d < pattern->dims.count; d++)
        ranks = capped_product(ranks, pattern->dims.size[d]);
    if (ranks > MAX_VERTICES)
        return error_usage(err, "use a smaller grid", "more than %d ranks", MAX_VERTICES);
    pattern->ranks = (int32_t)ranks;
    return 0;
}

int64_t grid_neighbour_pairs(const struct pattern *pattern) {
    int64_t across_faces = 0,
            touching = 1; /* the latter in both orders, and ranks with themselves */
    for (int d = 0; d < pattern->dims.count; d++) {
        const int64_t size = pattern->dims.size[d];
        const int64_t links = size - 1 + (pattern->periodic[d] && size > 2);
        across_faces += pattern->ranks / size * links;
        touching = capped_product(touching, size + 2 * links);
    }
    return pattern->corners ? (touching - pattern->ranks) / 2 : across_faces;
}

int stencil_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    (void)notes;
    const struct shape *dims = &pattern->dims;
    struct shape *domain = &pattern->domain;
    if (grid_count_ranks(pattern, err) < 0) return -1;
    if (domain->count == 0) *domain = *dims;
    if (domain->count != dims->count)
        return error_usage(err, "give the cells along each dimension of the grid",
                           "the domain has %d dimensions, but the grid of ranks has %d",
                           domain->count, dims->count);
    for (int d = 0; d < dims->count; d++)
        if (dims->size[d] > 1 && domain->size[d] / dims->size[d] < pattern->halo)
            return error_usage(err, "give a larger domain: it counts the cells of all ranks",
                               "%" PRId64 " cells on %" PRId64
                               " ranks leave a rank thinner than the halo of %" PRId64,
                               domain->size[d], dims->size[d], pattern->halo);
    return pattern_check_pairs(pattern, grid_neighbour_pairs(pattern), err);
}

/* Chooses a step of -1, 0 or 1 along each dimension up to `d`, the last first, and adds the cells
 * that go to the rank at the end of those steps. `stride` ranks make one step along `d`. */
static void add_halos(const struct pattern *pattern, struct pattern_row *row, int d, int64_t stride,
                      int64_t to, int64_t cells) {
    if (d < 0) {
        row_add(pattern, row, to, cells);
        return;
    }
    const int64_t size = pattern->dims.size[d], at = row->rank / stride % size;
    const int64_t own = chunk_size(pattern->domain.size[d], size, at), halo = pattern->halo;
    /* With corners, a lone rank's halos across a periodic border come from its own layer. */
    const bool wraps_onto_itself = size == 1 && pattern->periodic[d] && pattern->corners;
    add_halos(pattern, row, d - 1, stride * size, to,
              capped_product(cells, own + (wraps_onto_itself ? 2 * halo : 0)));
    if (size == 1 || (to != row->rank && !pattern->corners)) return;
    for (int64_t next = at - 1; next <= at + 1; next += 2)
        if (pattern->periodic[d] || (next >= 0 && next < size))
            add_halos(pattern, row, d - 1, stride * size, to + ((next + size) % size - at) * stride,
                      capped_product(cells, halo));
}

void stencil_traffic(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t both_ways = 2; /* neighbours share a border, so as much comes back */
    add_halos(pattern, row, pattern->dims.count - 1, 1, row->rank, both_ways);
}

int pencil_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    (void)notes;
    struct shape *dims = &pattern->dims;
    if (grid_count_ranks(pattern, err) < 0) return -1;
    if (dims->count > 2)
        return error_usage(err, "give a grid of PxQ for pencils, or of P for slabs",
                           "a pencil grid cannot have %d dimensions", dims->count);
    if (dims->count == 1) dims->size[dims->count++] = 1;
    const int64_t p = dims->size[0], q = dims->size[1];
    if (pattern->domain.count == 0) pattern->domain = (struct shape){3, {p, p * q, q}};
    if (pattern->domain.count != 3)
        return error_usage(err, "write it as in 512x512x256",
                           "a pencil's domain has 3 dimensions, not %d", pattern->domain.count);
    return pattern_check_pairs(pattern, p * q * (p + q - 2) / 2, err);
}

/* A transpose among `members` ranks, `stride` apart, makes the dimension of `joined` cells whole
 * and divides that of `split` cells. All of them hold `depth` cells of the third. */
static void add_transpose(const struct pattern *pattern, struct pattern_row *row, int64_t members,
                          int64_t stride, int64_t joined, int64_t split, int64_t depth) {
    const int64_t at = row->rank / stride % members;
    const int64_t before = capped_product(chunk_size(joined, members, at), depth);
    const int64_t after = capped_product(chunk_size(split, members, at), depth);
    for (int64_t k = 0; k < members; k++) {
        const int64_t peer = row->rank + (k - at) * stride;
        row_add(pattern, row, peer, capped_product(before, chunk_size(split, members, k)));
        row_add(pattern, row, peer, capped_product(after, chunk_size(joined, members, k)));
    }
}

/* Rank (i, j) first holds all of x, chunk i of y and chunk j of z; then chunk i of x and all of y;
 * and last chunk i of x, chunk j of y and all of z. */
void pencil_traffic(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t p = pattern->dims.size[0], q = pattern->dims.size[1];
    const int64_t *cells = pattern->domain.size, x = cells[0], y = cells[1], z = cells[2];
    add_transpose(pattern, row, p, q, y, x, chunk_size(z, q, row->rank % q));
    add_transpose(pattern, row, q, 1, z, y, chunk_size(x, p, row->rank / q));
}

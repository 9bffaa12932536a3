#include "core/network/search/board.h"

#include <string.h>

#include "core/base/memory.h"

/* The neighbour of a point along an axis, or -1 past the edge of a mesh. Odd ways go down. */
static int32_t step(const struct shape *shape, const int32_t *stride, int32_t point, int way) {
    const int32_t side = shape->side[way / 2], unit = way % 2 ? -stride[way / 2] : stride[way / 2];
    if (point / stride[way / 2] % side != (way % 2 ? 0 : side - 1)) return point + unit;
    return shape->kind == WIRING_TORUS ? point - unit * (side - 1) : -1;
}

/* Gives every point to the nearest site, breadth first. */
static void claim_points(const struct shape *shape, const int32_t *stride,
                         const struct sites *sites, int32_t *owner, int32_t *queue) {
    const int32_t points = shape_points(shape);
    int32_t queued = 0;
    for (int32_t p = 0; p < points; p++) owner[p] = -1;
    for (int32_t s = 0; s < sites->count; s++) {
        if (owner[sites->point[s]] < 0) queue[queued++] = sites->point[s];
        owner[sites->point[s]] = s;
    }
    for (int32_t i = 0; queued < points; i++)
        for (int way = 0; way < sites->ways; way++) {
            const int32_t next = step(shape, stride, queue[i], way);
            if (next < 0 || owner[next] >= 0) continue;
            owner[next] = owner[queue[i]];
            queue[queued++] = next;
        }
}

bool sites_on_lattice(const struct shape *shape, const int32_t *point, int32_t count,
                      struct sites *out) {
    const int32_t ways = 2 * shape->axes, points = shape_points(shape);
    *out = (struct sites){count, ways, array_new((size_t)count * ways, sizeof *out->near),
                          array_new(count, sizeof *out->point)};
    int32_t *owner = array_new(2 * (size_t)points, sizeof *owner), stride[MAX_DIMENSIONS] = {1};
    const bool ok = out->near && out->point && owner;
    for (int a = 1; a < MAX_DIMENSIONS; a++)
        stride[a] = a < shape->axes ? stride[a - 1] * shape->side[a - 1] : 1;
    if (ok) {
        memcpy(out->point, point, count * sizeof *point);
        claim_points(shape, stride, out, owner, owner + points);
    }
    for (int32_t s = 0; ok && s < count; s++)
        for (int way = 0; way < ways; way++) {
            int32_t at = point[s];
            for (int32_t i = 0; i < shape->side[way / 2] && at >= 0 && owner[at] == s; i++)
                at = step(shape, stride, at, way);
            out->near[(size_t)s * ways + way] = at < 0 ? s : owner[at];
        }
    free(owner);
    return ok;
}

bool sites_corner(const struct shape *shape, const struct sites *sites, int32_t *corner) {
    for (int32_t a = 0, stride = 1; a < shape->axes; stride *= shape->side[a++]) {
        const int32_t side = shape->side[a];
        bool *used = array_new(side, sizeof *used);
        if (!used) return false;
        for (int32_t s = 0; s < sites->count; s++) used[sites->point[s] / stride % side] = true;
        corner[a] = (int32_t)((const bool *)memchr(used, true, side) - used);
        for (int32_t c = 0, gap = 0, widest = 0; shape->kind == WIRING_TORUS && c < 2 * side; c++) {
            gap = used[c % side] ? 0 : gap + 1;
            if (gap <= widest) continue;
            widest = gap;
            corner[a] = (c + 1) % side;
        }
        free(used);
    }
    return true;
}

bool sites_in_a_row(int32_t count, struct sites *out) {
    static const int32_t offsets[] = {-1, 1, -2, 2, -3, 3, -5, 5};
    const int32_t ways = COUNT_OF(offsets);
    *out = (struct sites){count, ways, array_new((size_t)count * ways, sizeof *out->near), NULL};
    for (int32_t s = 0; out->near && s < count; s++)
        for (int way = 0; way < ways; way++)
            out->near[(size_t)s * ways + way] = (s + offsets[way] % count + count) % count;
    return out->near;
}

void sites_free(struct sites *sites) {
    free(sites->near);
    free(sites->point);
    *sites = (struct sites){0};
}

bool board_fill(struct board *board) {
    const int32_t sites = board->sites->count;
    const int32_t slots = board->first_slot ? board->first_slot[sites] : sites;
    int32_t *taken = array_new(sites, sizeof *taken);
    board->slot = array_new(board->traffic->items, sizeof *board->slot);
    board->occupant = array_new(slots, sizeof *board->occupant);
    const bool ok = taken && board->slot && board->occupant;
    for (int32_t slot = 0; ok && slot < slots; slot++) board->occupant[slot] = -1;
    for (int32_t item = 0; ok && item < board->traffic->items; item++) {
        const int32_t site = board->site[item];
        board->slot[item] = board->first_slot ? board->first_slot[site] + taken[site]++ : site;
        board->occupant[board->slot[item]] = item;
    }
    free(taken);
    return ok;
}

void board_free(struct board *board) {
    free(board->slot);
    free(board->occupant);
    board->slot = board->occupant = NULL;
}

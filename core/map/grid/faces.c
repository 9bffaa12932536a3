/* Where ranks also talk across edges and corners, two ranks' neighbourhoods overlap by a product of
 * one factor per axis on which they differ. So a diagonal's ends are less alike than either is
 * with some rank in between, and the ends of a face are not. */
#include "core/map/grid/faces.h"

#include <string.h>

enum {
    BIN_SHIFT = 50,            /* leaves a double's exponent and two bits: four bins to an octave */
    BINS = 1 << 13,            /* for all positive doubles */
    MAX_DIAGONAL_DEGREE = 256, /* a stencil of five dimensions with all corners has 242 */
};

int face_floors(const struct graph *graph, double floors[MAX_FLOORS]) {
    bool used[BINS] = {false};
    for (size_t e = 0; e < graph->start[graph->n]; e++) {
        const double weight = graph_weight(graph, e);
        uint64_t bits;
        memcpy(&bits, &weight, sizeof bits);
        used[bits >> BIN_SHIFT] = true;
    }
    int count = 0;
    for (uint64_t bin = BINS - 1; bin > 0 && count < MAX_FLOORS; bin--) {
        const uint64_t bits = bin << BIN_SHIFT;
        if (used[bin] && !used[bin - 1]) memcpy(&floors[count++], &bits, sizeof bits);
    }
    if (count) floors[count - 1] = 0;
    return count;
}

static bool is_heavy(const struct faces *faces, size_t arc) {
    return graph_weight(faces->graph, arc) >= faces->floor;
}

/* Whether a heavy arc leads from u to v, and which. */
static bool find_arc(const struct faces *faces, int32_t u, int32_t v, size_t *arc) {
    const struct graph *graph = faces->graph;
    size_t first = graph->start[u], count = graph->start[u + 1] - first;
    if (count == 0) return false;
    for (; count > 1; count -= count / 2)
        first += graph->to[first + count / 2] <= v ? count / 2 : 0;
    *arc = first;
    return graph->to[first] == v && is_heavy(faces, first);
}

/* Lists v's heavy neighbours; more than `most` count as none. */
static int heavy_neighbours(const struct faces *faces, int32_t v, int most, int32_t *out) {
    const struct graph *graph = faces->graph;
    int count = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (!is_heavy(faces, e)) continue;
        if (count == most) return 0;
        out[count++] = graph->to[e];
    }
    return count;
}

/* The squared cosine between the neighbourhoods of an arc's ends, which both belong to. */
static float likeness(const struct faces *faces, int32_t u, size_t arc) {
    if (faces->likeness[arc] != 0) return faces->likeness[arc];
    int32_t a[MAX_DIAGONAL_DEGREE], b[MAX_DIAGONAL_DEGREE];
    const int32_t v = faces->graph->to[arc];
    const int as = heavy_neighbours(faces, u, MAX_DIAGONAL_DEGREE, a);
    const int bs = heavy_neighbours(faces, v, MAX_DIAGONAL_DEGREE, b);
    int shared = 2;
    for (int i = 0, j = 0; i < as && j < bs;) {
        const int32_t x = a[i], y = b[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    const float value = as && bs ? (float)(shared * shared) / (float)((as + 1) * (bs + 1)) : -1;
    size_t back;
    if (find_arc(faces, v, u, &back)) faces->likeness[back] = value;
    return faces->likeness[arc] = value;
}

/* Along an axis of two cells, or a ring of three, all ranks have the same neighbours. Any order of
 * such twins is as good as another, so each is taken to face those with the same number. */
static int twin_number(const struct faces *faces, int32_t v) {
    const struct graph *graph = faces->graph;
    int number = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++)
        number += is_heavy(faces, e) && likeness(faces, v, e) == 1;
    return number;
}

static bool is_diagonal(const struct faces *faces, int32_t u, size_t arc) {
    const struct graph *graph = faces->graph;
    const int32_t v = graph->to[arc];
    const float direct = likeness(faces, u, arc);
    if (direct == 1 || direct < 0) return direct < 0;
    for (size_t e = graph->start[u], onward; e < graph->start[u + 1]; e++)
        if (is_heavy(faces, e) && likeness(faces, u, e) > direct &&
            find_arc(faces, v, graph->to[e], &onward) && likeness(faces, v, onward) > direct)
            return true;
    return twin_number(faces, u) != twin_number(faces, v);
}

bool share_face(const struct faces *faces, int32_t u, int32_t v) {
    size_t arc;
    return find_arc(faces, u, v, &arc) && !(faces->likeness && is_diagonal(faces, u, arc));
}

int faces_of(const struct faces *faces, int32_t v, int32_t out[MAX_FACES]) {
    if (!faces->likeness) return heavy_neighbours(faces, v, MAX_FACES, out);
    const int heavy = heavy_neighbours(faces, v, MAX_DIAGONAL_DEGREE, out);
    int count = 0;
    for (int i = 0; i < heavy; i++)
        if (share_face(faces, v, out[i])) out[count++] = out[i];
    return count;
}

#include "core/cut/pieces.h"

#include "core/base/memory.h"

/* The vertices that a search for a detour may reach. Around a cell of a mesh it takes dozens. */
enum { DETOUR_LIMIT = 256, UNSEEN = -1 };

int32_t pieces_find(const struct cut_graph *graph, const int32_t *part, int32_t *piece,
                    int32_t *queue) {
    const int32_t n = graph->n - graph->anchors;
    int32_t pieces = 0;
    for (int32_t v = 0; v < n; v++) piece[v] = UNSEEN;
    for (int32_t root = 0; root < n; root++) {
        if (piece[root] != UNSEEN) continue;
        queue[0] = root;
        piece[root] = pieces++;
        for (int32_t i = 0, count = 1; i < count; i++)
            for (int32_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
                const int32_t u = graph->to[e];
                if (u >= n || piece[u] != UNSEEN || (part && part[u] != part[root])) continue;
                piece[u] = piece[root];
                queue[count++] = u;
            }
    }
    return pieces;
}

/* The vertices in `queue` keep their parts, and those whose piece is UNSEEN take that of the first
 * to reach them. */
static void flood(const struct cut_graph *graph, int32_t *part, int32_t *piece, int32_t *queue,
                  int32_t count) {
    for (int32_t i = 0; i < count; i++)
        for (int32_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            if (u >= graph->n - graph->anchors || piece[u] != UNSEEN) continue;
            piece[u] = piece[queue[i]];
            part[u] = part[queue[i]];
            queue[count++] = u;
        }
}

/* Marks the pieces that do not stay as UNSEEN, and floods them. */
static bool dissolve_minor_pieces(const struct cut_graph *graph, int32_t parts, int32_t pieces,
                                  int32_t *part, int32_t *piece, int32_t *queue) {
    const int32_t n = graph->n - graph->anchors;
    int64_t *size = array_new(pieces, sizeof *size); /* INT64_MAX with a fixed vertex */
    int32_t *largest = array_new(parts, sizeof *largest), count = 0;
    const bool ok = size && largest;
    for (int32_t v = 0; ok && v < n; v++) {
        size[piece[v]] += graph->size[v] + 1;
        largest[part[v]] = piece[v];
    }
    for (int32_t v = 0; ok && v < n; v++)
        if (vertex_is_fixed(graph, v)) size[piece[v]] = INT64_MAX;
    for (int32_t v = 0; ok && v < n; v++)
        if (size[piece[v]] > size[largest[part[v]]]) largest[part[v]] = piece[v];
    for (int32_t v = 0; ok && v < n; v++)
        if (piece[v] == largest[part[v]] || size[piece[v]] == INT64_MAX)
            queue[count++] = v;
        else
            piece[v] = UNSEEN;
    flood(graph, part, piece, queue, count);
    free(size);
    free(largest);
    return ok;
}

bool pieces_join(const struct cut_graph *graph, int32_t parts, int32_t *part, int32_t *strays) {
    int32_t *piece = array_new(graph->n, sizeof *piece),
            *queue = array_new(graph->n, sizeof *queue);
    bool *used = array_new(parts, sizeof *used), ok = piece && queue && used;
    int32_t in_use = 0;
    for (int32_t v = 0; ok && v < graph->n - graph->anchors; v++) {
        in_use += !used[part[v]];
        used[part[v]] = true;
    }
    *strays = ok ? pieces_find(graph, part, piece, queue) - in_use : 0;
    if (*strays > 0) {
        ok = dissolve_minor_pieces(graph, parts, in_use + *strays, part, piece, queue);
        *strays = pieces_find(graph, part, piece, queue) - in_use;
    }
    free(piece);
    free(queue);
    free(used);
    return ok;
}

bool vertex_touches(const struct cut_graph *graph, const int32_t *part, int32_t v, int32_t p) {
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (part[graph->to[e]] == p && graph->to[e] < graph->n - graph->anchors) return true;
    return false;
}

/* Searches from one of v's neighbours in its part for all the others. */
bool vertex_has_detour(const struct cut_graph *graph, const int32_t *part, int32_t v,
                       struct detours *detours) {
    const int32_t n = graph->n - graph->anchors, own = part[v];
    const int64_t wanted = ++detours->stamp, seen = ++detours->stamp;
    int64_t *mark = detours->mark;
    int32_t queue[DETOUR_LIMIT], missing = -1, count = 1;
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (part[graph->to[e]] != own || graph->to[e] >= n) continue;
        queue[0] = graph->to[e];
        mark[queue[0]] = wanted;
        missing++;
    }
    if (missing <= 0) return missing == 0;
    mark[v] = mark[queue[0]] = seen;
    for (int32_t i = 0; i < count; i++)
        for (int32_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            detours->arcs++;
            if (part[u] != own || mark[u] == seen || u >= n) continue;
            if (mark[u] == wanted && --missing == 0) return true;
            if (count == DETOUR_LIMIT) return false;
            mark[u] = seen;
            queue[count++] = u;
        }
    return false;
}

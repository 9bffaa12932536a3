/* Keeps each part in one piece. Anchors, and the edges to them, hold nothing together. */
#ifndef MAPCTL_CORE_CUT_PIECES_H
#define MAPCTL_CORE_CUT_PIECES_H

#include "core/cut/bounds.h"

/* Numbers the pieces from 0 in piece[]: without `part`, the graph's components. `queue` has room
 * for all vertices. Returns how many pieces there are. */
int32_t pieces_find(const struct cut_graph *graph, const int32_t *part, int32_t *piece,
                    int32_t *queue);

/* Leaves each part its largest piece and those with a fixed vertex, and shares out the others among
 * their neighbours. Sets *strays to the pieces too many that remain. */
bool pieces_join(const struct cut_graph *graph, int32_t parts, int32_t *part, int32_t *strays);

/* Whether v has a neighbour in part p. */
bool vertex_touches(const struct cut_graph *graph, const int32_t *part, int32_t v, int32_t p);

/* Scratch space: `mark` has an entry for each vertex, and all starts as zeros. */
struct detours {
    int64_t *mark, stamp;
    int64_t arcs; /* looked at so far */
};

/* Whether v's piece is, without v, neither empty nor in several pieces. It says no where it would
 * have to look far to be sure. */
bool vertex_has_detour(const struct cut_graph *graph, const int32_t *part, int32_t v,
                       struct detours *detours);

#endif

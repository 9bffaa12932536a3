/* Finds a product of paths, rings and cliques. Two faces of a rank belong to different axes exactly
 * if they span a square. That gives the lines through one rank, the origin, and every other cell
 * then completes a square. A ring of four comes out as two axes of two cells. */
#include "core/base/memory.h"
#include "core/map/grid/faces.h"
#include "core/map/grid/grid.h"

/* An axis as it was walked: the origin is step 0, and from step `turn` on the walk goes the other
 * way from the origin. */
struct line {
    int32_t start; /* where its steps begin in `placed`, less one */
    int32_t turn;
};

struct recovery {
    struct faces faces;
    struct grid *grid;
    struct line line[MAX_AXES];
    bool *seen;      /* by rank */
    int32_t *placed; /* the ranks seen, the origin first */
    int32_t count;
};

static void place(struct recovery *r, int32_t v) {
    r->seen[v] = true;
    r->placed[r->count++] = v;
}

/* Whether the path a, middle, b is two sides of a square without a diagonal. */
static bool spans_square(const struct faces *faces, int32_t a, int32_t middle, int32_t b) {
    if (share_face(faces, a, b)) return false;
    int32_t near[MAX_FACES];
    const int count = faces_of(faces, a, near);
    for (int i = 0; i < count; i++)
        if (near[i] != middle && share_face(faces, b, near[i])) return true;
    return false;
}

/* Places `next` and the ranks straight on from it. Fails where the way forks. */
static bool walk(struct recovery *r, int32_t next) {
    for (int32_t before = r->placed[0]; next >= 0 && !r->seen[next];) {
        const int32_t here = next;
        place(r, here);
        int32_t near[MAX_FACES];
        const int count = faces_of(&r->faces, here, near);
        next = -1;
        for (int i = 0; i < count; i++) {
            if (near[i] == before || spans_square(&r->faces, before, here, near[i])) continue;
            if (next >= 0) return false;
            next = near[i];
        }
        before = here;
    }
    return true;
}

/* Places the line that leaves the origin through `ways`, which span no square with the first. */
static bool add_line(struct recovery *r, const int32_t *ways, int count, struct line *line) {
    line->start = r->count - 1;
    const bool clique = count > 1 && share_face(&r->faces, ways[0], ways[1]);
    for (int i = 0; clique && i < count; i++) {
        if (i > 0 && !share_face(&r->faces, ways[0], ways[i])) return false;
        place(r, ways[i]);
    }
    if (!clique && (count > 2 || !walk(r, ways[0]))) return false;
    line->turn = r->count - line->start;
    return clique || count == 1 || walk(r, ways[1]);
}

static bool find_axes(struct recovery *r) {
    struct grid *grid = r->grid;
    const int32_t origin = r->placed[0];
    int32_t near[MAX_FACES], ways[MAX_FACES];
    const int count = faces_of(&r->faces, origin, near);
    int64_t cells = 1;
    grid->axes = 0;
    for (int i = 0; i < count; i++) {
        if (r->seen[near[i]]) continue;
        int found = 0;
        for (int j = i; j < count; j++)
            if (!r->seen[near[j]] && (j == i || !spans_square(&r->faces, near[i], origin, near[j])))
                ways[found++] = near[j];
        struct line *line = &r->line[grid->axes];
        if (found > 2 && found == grid->cells - 1) return false; /* all talk to all */
        if (!add_line(r, ways, found, line)) return false;
        const int32_t side = r->count - line->start;
        grid->axis[grid->axes++] = (struct axis){.side = side, .stride = (int32_t)cells};
        cells *= side;
        if (grid->cells % cells != 0) return false;
    }
    return cells == grid->cells;
}

/* The one unseen rank that faces both a and b, or -1. */
static int32_t fourth_corner(const struct recovery *r, int32_t a, int32_t b) {
    int32_t near[MAX_FACES], corner = -1;
    const int count = faces_of(&r->faces, a, near);
    for (int i = 0; i < count; i++) {
        if (r->seen[near[i]] || !share_face(&r->faces, b, near[i])) continue;
        if (corner >= 0) return -1;
        corner = near[i];
    }
    return corner;
}

/* How far the cell at a step of a line lies from the line's lower end, in cell numbers. */
static int32_t offset(const struct recovery *r, int a, int32_t step) {
    const struct axis *axis = &r->grid->axis[a];
    const int32_t turn = r->line[a].turn;
    return axis->stride * (step < turn ? axis->side - turn + step : axis->side - 1 - step);
}

/* The rank at these steps from the origin, given those at fewer; -1 if there is none. */
static int32_t rank_at(struct recovery *r, const int32_t *step, int32_t cell) {
    int32_t before[2], on_line = r->placed[0];
    int found = 0;
    for (int a = 0; a < r->grid->axes && found < 2; a++) {
        if (step[a] == 0) continue;
        const int32_t back = step[a] == r->line[a].turn ? 0 : step[a] - 1;
        before[found++] = r->grid->rank[cell - offset(r, a, step[a]) + offset(r, a, back)];
        on_line = r->placed[r->line[a].start + step[a]];
    }
    if (found < 2) return on_line;
    const int32_t v = fourth_corner(r, before[0], before[1]);
    if (v >= 0) place(r, v);
    return v;
}

static bool fill_cells(struct recovery *r) {
    struct grid *grid = r->grid;
    int32_t step[MAX_AXES] = {0};
    for (int32_t i = 0; i < grid->cells; i++) {
        int32_t cell = 0;
        for (int a = 0; a < grid->axes; a++) cell += offset(r, a, step[a]);
        grid->rank[cell] = rank_at(r, step, cell);
        if (grid->rank[cell] < 0) return false;
        for (int a = 0; a < grid->axes && ++step[a] == grid->axis[a].side; a++) step[a] = 0;
    }
    return true;
}

/* Returns 1 if these faces make a grid, else 0, or -1 if memory runs out. */
static int try_faces(struct recovery *r, double floor, bool diagonals) {
    const struct graph *graph = r->faces.graph;
    r->faces.floor = floor;
    r->faces.likeness = diagonals ? array_new(graph->start[graph->n], sizeof(float)) : NULL;
    if (diagonals && !r->faces.likeness) return -1;
    while (r->count > 0) r->seen[r->placed[--r->count]] = false;
    place(r, graph->n - 1); /* rank 0 is the likeliest to have other duties */
    const bool found = find_axes(r) && fill_cells(r);
    free(r->faces.likeness);
    return found;
}

int grid_recover(const struct graph *graph, struct grid *grid, struct error *err) {
    *grid = (struct grid){.cells = graph->n, .rank = array_new(graph->n, sizeof *grid->rank)};
    struct recovery r = {.faces.graph = graph,
                         .grid = grid,
                         .seen = array_new(graph->n, sizeof *r.seen),
                         .placed = array_new(graph->n, sizeof *r.placed)};
    double floors[MAX_FLOORS];
    const int count = face_floors(graph, floors);
    int found = grid->rank && r.seen && r.placed ? 0 : -1;
    for (int i = 0; i < count && found == 0; i++) found = try_faces(&r, floors[i], false);
    for (int i = 0; i < count && found == 0; i++) found = try_faces(&r, floors[i], true);
    free(r.seen);
    free(r.placed);
    return found < 0 ? error_memory(err) : found;
}

#include "formats/report/heatmap.h"

#include <math.h>

#include "core/base/memory.h"
#include "formats/report/html.h"

enum {
    MOST_CELLS = 128,  /* along a side; this bounds the size of the page */
    MOST_BORDERS = 64, /* more would hide the cells */
    CLOSE_UP_BLOCKS = 12,
};

/* The matrix's first `rows` rows and columns, `span` of each to a cell. */
struct view {
    int32_t rows, span, side;
};

struct drawing {
    const struct graph *graph;
    struct heatmap_nouns nouns;
    int32_t *cell_of; /* by vertex */
    double cells[2][MOST_CELLS][MOST_CELLS];
};

static void sum_cells(const struct drawing *drawing, const struct heatmap *map, struct view view,
                      double cells[][MOST_CELLS]) {
    const struct graph *graph = drawing->graph;
    int32_t *cell_of = drawing->cell_of;
    for (int32_t i = 0; i < graph->n; i++)
        cell_of[map->vertex ? map->vertex[i] : i] = i < view.rows ? i / view.span : -1;
    for (int32_t y = 0; y < view.side; y++)
        for (int32_t x = 0; x < view.side; x++) cells[y][x] = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && cell_of[v] >= 0; e++) {
            const int32_t y = cell_of[v], x = cell_of[graph->to[e]];
            /* A cell on the diagonal meets its pairs from both ends. */
            if (x >= 0) cells[y][x] += graph_weight(graph, e) / (x == y ? 2 : 1);
        }
}

/* One path for each shade, with a stroke for each run of cells in a row. */
static void write_cells(FILE *out, double cells[][MOST_CELLS], int32_t side, double most) {
    for (int shade = 0; shade < SHADES; shade++) {
        html(out, "<path class=s%d d='", shade);
        for (int32_t y = 0; y < side; y++)
            for (int32_t x = 0; x < side; x++) {
                const int32_t from = x;
                while (x < side && cells[y][x] > 0 && shade_of(cells[y][x], most) == shade) x++;
                if (x > from) html(out, "M%d %d.5h%d", from, y, x - from);
            }
        html(out, "'/>\n");
    }
}

static int32_t blocks_in(const struct heatmap *map, int32_t rows) {
    int32_t count = 0;
    for (int32_t b = 0; b < map->blocks && map->first[b] < rows; b++)
        count += map->first[b + 1] > map->first[b];
    return count;
}

static void write_borders(FILE *out, const struct heatmap *map, struct view view) {
    for (int32_t b = 0; b < map->blocks && map->first[b] < view.rows; b++) {
        const double at = (double)map->first[b] / view.span;
        const double size = (double)map->first[b + 1] / view.span - at;
        if (size > 0)
            html(out,
                 "<path class=grid d='M%g 0v%dM0 %gh%d'/>"
                 "<path class=blocks d='M%g %gh%gv%gh-%gz'/>\n",
                 at, view.side, at, view.side, at, at, size, size, size);
    }
}

static void write_figure(FILE *out, struct drawing *drawing, const struct heatmap *map, int index,
                         struct view view, double most) {
    const double extent = (double)view.rows / view.span;
    const int32_t blocks = blocks_in(map, view.rows);
    html(out,
         "<figure><figcaption>%s</figcaption>\n"
         "<svg role=img aria-label='Heat map of the traffic matrix' viewBox='0 0 %g %g'>\n",
         map->caption, extent, extent);
    write_cells(out, drawing->cells[index], view.side, most);
    if (blocks <= MOST_BORDERS) write_borders(out, map, view);
    html(out, "</svg>\n<small class=axis><span>0</span><span>%s", drawing->nouns.vertices);
    if (blocks > 1) html(out, ", in %d %s", blocks, drawing->nouns.blocks);
    if (blocks > MOST_BORDERS) html(out, " (too many to outline)");
    html(out, "</span><span>%d</span></small></figure>\n", view.rows);
}

static void write_view(FILE *out, struct drawing *drawing, const struct heatmap maps[2],
                       int32_t rows) {
    struct view view = {.rows = rows, .span = rows > MOST_CELLS ? (rows - 1) / MOST_CELLS + 1 : 1};
    view.side = (rows + view.span - 1) / view.span;
    double most = 0;
    for (int i = 0; i < 2; i++) {
        sum_cells(drawing, &maps[i], view, drawing->cells[i]);
        for (int32_t y = 0; y < view.side; y++)
            for (int32_t x = 0; x < view.side; x++) most = fmax(most, drawing->cells[i][y][x]);
    }
    html(out, "<div class=maps>\n");
    for (int i = 0; i < 2; i++) write_figure(out, drawing, &maps[i], i, view, most);
    html(out, "</div>\n");
    char meaning[128];
    snprintf(meaning, sizeof meaning, "Traffic in a cell of %d \u00d7 %d %s", view.span, view.span,
             drawing->nouns.vertices);
    html_legend(out, most, drawing->nouns.unit, view.span > 1 ? meaning : "Traffic of a pair");
}

/* The rows of the first few blocks that are not empty. */
static int32_t close_up_rows(const struct heatmap *map) {
    int32_t b = 0;
    for (int32_t seen = 0; b < map->blocks && seen < CLOSE_UP_BLOCKS; b++)
        seen += map->first[b + 1] > map->first[b];
    return map->first[b];
}

int heatmaps_write(FILE *out, const struct graph *graph, const struct heatmap maps[2],
                   struct heatmap_nouns nouns, struct error *err) {
    struct drawing *drawing = array_new(1, sizeof *drawing);
    int32_t *cell_of = array_new(graph->n, sizeof *cell_of);
    const int rc = drawing && cell_of ? 0 : error_memory(err);
    if (rc == 0) {
        drawing->graph = graph;
        drawing->nouns = nouns;
        drawing->cell_of = cell_of;
        write_view(out, drawing, maps, graph->n);
        if (blocks_in(&maps[1], graph->n) > MOST_BORDERS) {
            html(out, "<p>A close-up of the top left corner:</p>\n");
            write_view(out, drawing, maps, close_up_rows(&maps[1]));
        }
    }
    free(drawing);
    free(cell_of);
    return rc;
}

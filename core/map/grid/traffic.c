/* The tilings' model of the traffic: per axis, the mean weight between cells so many steps apart.
 * That one table serves paths, rings, cliques and wide stencils. A diagonal counts for each axis
 * that it crosses. */
#include "core/base/memory.h"
#include "core/map/grid/grid.h"

/* Sums the weights into kept[steps + 1], and those of single steps into `surplus` too. */
static void sum_by_steps(const struct grid *grid, const struct graph *graph, int32_t *position,
                         const struct axis *axis) {
    for (int32_t cell = 0; cell < grid->cells; cell++)
        position[grid->rank[cell]] = axis_position(axis, cell);
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++) {
            const int32_t p = position[v], q = position[graph->to[e]], steps = abs(p - q);
            if (steps) axis->kept[steps + 1] += graph_weight(graph, e);
            if (steps == 1) axis->surplus[p > q ? p : q] += graph_weight(graph, e);
        }
}

static void finish_tables(const struct grid *grid, const struct axis *axis) {
    for (int32_t p = 1; p < axis->side; p++) axis->surplus[p] -= axis->kept[2] / (axis->side - 1);
    const double lines = (double)grid->cells / axis->side;
    double to_last = 0; /* between a stretch's last cell and the others */
    for (int32_t length = 2; length <= axis->side; length++) {
        to_last += axis->kept[length] / (lines * (axis->side - length + 1));
        axis->kept[length] = axis->kept[length - 1] + to_last;
    }
    axis->kept[axis->side + 1] = axis->kept[axis->side];
}

int grid_measure(struct grid *grid, const struct graph *graph, struct error *err) {
    int32_t *position = array_new(graph->n, sizeof *position);
    bool ok = position != NULL;
    for (int a = 0; a < grid->axes && ok; a++) {
        struct axis *axis = &grid->axis[a];
        axis->kept = array_new((size_t)axis->side + 2, sizeof *axis->kept);
        axis->surplus = array_new(axis->side, sizeof *axis->surplus);
        ok = axis->kept && axis->surplus;
        if (!ok) break;
        sum_by_steps(grid, graph, position, axis);
        finish_tables(grid, axis);
    }
    free(position);
    return ok ? 0 : error_memory(err);
}

double axis_kept(const struct axis *axis, double length) {
    const int32_t whole = (int32_t)length;
    return axis->kept[whole] + (length - whole) * (axis->kept[whole + 1] - axis->kept[whole]);
}

double grid_kept(const struct grid *grid, const double *extent) {
    double volume = 1, per_cell = 0;
    for (int a = 0; a < grid->axes; a++) {
        volume *= extent[a];
        per_cell += axis_kept(&grid->axis[a], extent[a]) / extent[a];
    }
    return volume * per_cell;
}

#include "core/kmeans/means.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"

struct pass {
    const struct sparse_lines *columns;
    const int32_t *part;
    size_t lanes;
    double *divisor; /* by lane */
    double *scratch; /* by worker: two arrays by lane, and a cache line to keep workers apart */
    void (*visit)(void *context, struct column_means column);
    void *context;
};

static size_t scratch_size(size_t lanes) {
    return 2 * lanes + LANES;
}

/* `sum` is zero before and after. */
static void sum_column(const struct pass *pass, int32_t c, double *restrict sum,
                       double *restrict total) {
    const struct sparse_lines *columns = pass->columns;
    for (size_t p = 0; p < pass->lanes; p++) total[p] = 0;
    for (size_t e = columns->start[c]; e < columns->start[c + 1];) {
        for (const size_t end = segment_end(e, columns->start[c + 1]); e < end; e++) {
            __builtin_prefetch(&pass->part[columns->index[e + LOOKAHEAD]]);
            sum[pass->part[columns->index[e]]] += columns->value[e];
        }
        for (size_t p = 0; p < pass->lanes; p++) {
            total[p] += sum[p];
            sum[p] = 0;
        }
    }
}

static bool visit_chunk(void *context, size_t chunk, int worker) {
    const struct pass *pass = context;
    double *sum = pass->scratch + worker * scratch_size(pass->lanes), *mean = sum + pass->lanes;
    for (int32_t c = pass->columns->chunk[chunk]; c < pass->columns->chunk[chunk + 1]; c++) {
        sum_column(pass, c, sum, mean);
        for (size_t p = 0; p < pass->lanes; p++) mean[p] /= pass->divisor[p];
        pass->visit(pass->context, (struct column_means){c, mean, sum});
    }
    return true;
}

bool means_visit(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                 int threads, void (*visit)(void *context, struct column_means column),
                 void *context) {
    const size_t lanes = ((size_t)parts + LANES - 1) / LANES * LANES;
    const int chunks = matrix->columns.chunks,
              workers = chunks && chunks < threads ? chunks : threads;
    struct pass pass = {.columns = &matrix->columns,
                        .part = labels.part,
                        .lanes = lanes,
                        .divisor = array_new(lanes, sizeof *pass.divisor),
                        .scratch = array_new(workers * scratch_size(lanes), sizeof *pass.scratch),
                        .visit = visit,
                        .context = context};
    const bool ok = pass.divisor && pass.scratch;
    for (size_t p = 0; ok && p < lanes; p++)
        pass.divisor[p] = p < (size_t)parts ? labels.size[p] : 1;
    if (ok) parallel_for(workers, chunks, visit_chunk, &pass);
    free(pass.divisor);
    free(pass.scratch);
    return ok;
}

struct visitor {
    const struct sparse_matrix *matrix;
    struct labels labels;
    int32_t parts;
    double *result;
};

/* Sums squares of differences, since a difference of sums of squares may cancel to nothing. */
static void measure_column(void *context, struct column_means column) {
    const struct visitor *visitor = context;
    const struct sparse_lines *columns = &visitor->matrix->columns;
    double *present = column.scratch, inertia = 0;
    for (size_t e = columns->start[column.index]; e < columns->start[column.index + 1]; e++) {
        const int32_t p = visitor->labels.part[columns->index[e]];
        const double difference = columns->value[e] - column.mean[p];
        inertia += difference * difference;
        present[p]++;
    }
    for (int32_t p = 0; p < visitor->parts; p++) {
        const double zeros = visitor->labels.size[p] - present[p];
        inertia += zeros * column.mean[p] * column.mean[p];
        present[p] = 0;
    }
    visitor->result[column.index] = inertia;
}

bool means_inertia(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                   int threads, double *inertia) {
    double *by_column = array_new(matrix->columns.count, sizeof *by_column);
    struct visitor visitor = {matrix, labels, parts, by_column};
    const bool ok =
        by_column && means_visit(matrix, labels, parts, threads, measure_column, &visitor);
    *inertia = 0;
    for (int32_t c = 0; ok && c < matrix->columns.count; c++) *inertia += by_column[c];
    free(by_column);
    return ok;
}

static void tabulate_column(void *context, struct column_means column) {
    const struct visitor *visitor = context;
    double *first = visitor->result + column_in_input(visitor->matrix, column.index);
    for (int32_t p = 0; p < visitor->parts; p++)
        first[(size_t)p * visitor->matrix->columns.count] = column.mean[p];
}

bool means_table(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                 int threads, double *table) {
    struct visitor visitor = {matrix, labels, parts, table};
    return means_visit(matrix, labels, parts, threads, tabulate_column, &visitor);
}

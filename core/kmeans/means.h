/* The means of the clusters' rows. They are taken column by column, which reads the matrix in order
 * and lets threads share it at any number of clusters. All return false when memory runs out. */
#ifndef MAPCTL_CORE_KMEANS_MEANS_H
#define MAPCTL_CORE_KMEANS_MEANS_H

#include "core/kmeans/centres.h"

struct column_means {
    int32_t index;
    const double *mean; /* by cluster, and then zeros up to a whole block */
    double *scratch;    /* as many zeros, to be left so */
};

/* Calls `visit` for each column, from any thread. */
bool means_visit(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                 int threads, void (*visit)(void *context, struct column_means column),
                 void *context);

/* The sum of the rows' squared distances to the means of their clusters. */
bool means_inertia(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                   int threads, double *inertia);

/* Fills `table`, which holds parts x columns zeros, by cluster and by the input's column. */
bool means_table(const struct sparse_matrix *matrix, struct labels labels, int32_t parts,
                 int threads, double *table);

#endif

/* Divides a graph's vertices, or a matrix's rows, into clusters that keep their constraints. */
#ifndef MAPCTL_CORE_PARTITION_PARTITION_H
#define MAPCTL_CORE_PARTITION_PARTITION_H

#include "core/base/search.h"
#include "core/machine/tree.h"

enum partition_objective {
    PARTITION_CUT,    /* the weight of the pairs between clusters */
    PARTITION_VOLUME, /* over all vertices, the other clusters that each has an edge to */
};

enum { NOT_FIXED = -1 };

/* Borrows its arrays. Every pointer but `graph` may be NULL. */
struct partition_problem {
    const struct graph *graph;
    const struct entries *rows; /* for a method that clusters rows: one for each vertex */
    int32_t parts;
    const double *share; /* each cluster's fraction of the whole, all > 0; NULL for equal ones */
    /* With t as its share of a kind of load, a cluster holds at most max(ceil(t), floor(t + this
     * many percent)), and at 0 no less than floor(t). Infinite for free sizes. */
    double imbalance;
    bool connected; /* each cluster is to be in one piece */
    struct search search;

    const double *imbalances;    /* one for each kind of load, in place of `imbalance` */
    const int64_t *least, *most; /* by kind, then by cluster: in place of shares and imbalance */
    enum partition_objective objective;
    const int32_t *fixed; /* each vertex's cluster, or NOT_FIXED */
    /* The search starts from these clusters and from no others. Moving 1% of the vertices has to
     * save `move_cost` percent of their cut, or to be needed for a constraint. */
    const int32_t *from;
    double move_cost;
    /* With a leaf for each cluster. An edge then costs its weight times the distance. */
    const struct tree *tree;
    const int32_t *first_cut; /* made elsewhere: it is only repaired and refined */

    const struct kmeans_device *device; /* on which k-means runs; NULL for the CPU */
};

static inline double cluster_share(const struct partition_problem *problem, int32_t p) {
    return problem->share ? problem->share[p] : 1.0 / problem->parts;
}

static inline double kind_imbalance(const struct partition_problem *problem, int32_t kind) {
    return problem->imbalances ? problem->imbalances[kind] : problem->imbalance;
}

/* Owns its arrays; {0} may be freed. */
struct partition {
    int32_t *part; /* of each vertex */
    /* The rest is set by methods that cluster rows. */
    double *centre; /* parts x columns, by cluster */
    double inertia; /* the sum of the rows' squared distances to their centres */
    int steps;
    bool converged;
};

struct method {
    const char *name;
    bool clusters_rows;
    bool takes_first_cut; /* a recursive bisection, if the caller has one */
    /* Fills out->part, which is allocated. */
    int (*run)(const struct partition_problem *problem, struct partition *out, struct error *err);
};

/* The index-th row of the table, the default first; NULL past the last. */
const struct method *method_at(size_t index);

/* No cluster is empty and every constraint holds, or the error names the one that does not, with
 * the best that was reached. Clusters that nothing tells apart are numbered by their lowest vertex.
 */
int partition_run(const struct method *method, const struct partition_problem *problem,
                  struct partition *out, struct error *err);
void partition_free(struct partition *partition);

/* The vertices that are not where problem->from has them; 0 without that. */
int32_t partition_moved(const struct partition_problem *problem, const int32_t *part);

#endif

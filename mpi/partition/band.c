/* What a cluster has outside the band becomes one fixed vertex, its anchor, so that each move gains
 * just what it gains in the whole graph. Edges to other groups are cut wherever a vertex goes, and
 * are left out. On a machine their distance does change, so those clusters get an anchor too, and
 * no room for anything else. */
#include "mpi/partition/band.h"

#include "core/base/memory.h"
#include "core/partition/metrics.h"

struct anchored {
    const struct spread_problem *problem;
    const int32_t *group;
    struct tally tally;
    int32_t *part;         /* by cluster: its number here, or NOWHERE */
    int32_t parts;         /* the arrays below have room for all clusters */
    int32_t *cluster;      /* by part */
    int32_t *anchor;       /* by part: its vertex, or NOWHERE if all of it is in the band */
    int64_t *least, *most; /* by part */
    struct graph graph;    /* the band's vertices, and then the anchors */
    int32_t *from, *fixed; /* by vertex */
};

static bool is_own(const struct anchored *anchored, int32_t cluster) {
    return anchored->group[cluster] == world_rank();
}

/* The parts are the clusters that the band lies in or leads to, in order. */
static void number_parts(struct anchored *anchored, const struct piece *band) {
    int32_t *used = anchored->part;
    for (int32_t v = 0; v < band->graph.n; v++) used[band->cluster[v]] = true;
    for (size_t e = 0; e < band->graph.start[band->graph.n]; e++)
        if (band->graph.to[e] < 0) used[-1 - band->graph.to[e]] = true;
    for (int32_t c = 0; c < anchored->problem->parts; c++) {
        const bool own = is_own(anchored, c), counts = used[c] && (own || anchored->problem->tree);
        anchored->part[c] = counts ? anchored->parts++ : NOWHERE;
        if (!counts) continue;
        const int32_t p = anchored->part[c];
        const int64_t load = anchored->tally.load[c], aim = anchored->problem->aim;
        anchored->cluster[p] = c;
        anchored->least[p] = own && aim < load ? aim : load;
        anchored->most[p] = own ? anchored->problem->most : load;
    }
}

/* Takes the band out of the tally, and makes what is left into anchors. Returns how many vertices
 * there are then. */
static int32_t add_anchors(struct anchored *anchored, const struct piece *band, int64_t *load) {
    int32_t n = band->graph.n;
    for (int32_t v = 0; v < n; v++) {
        load[v] = vertex_load(&band->graph, v, 0);
        anchored->from[v] = anchored->part[band->cluster[v]];
        anchored->fixed[v] = NOT_FIXED;
        anchored->tally.load[band->cluster[v]] -= load[v];
        anchored->tally.size[band->cluster[v]]--;
    }
    for (int32_t p = 0; p < anchored->parts; p++) {
        const int32_t c = anchored->cluster[p];
        anchored->anchor[p] = anchored->tally.size[c] ? n : NOWHERE;
        if (!anchored->tally.size[c]) continue;
        load[n] = anchored->tally.load[c];
        anchored->from[n] = anchored->fixed[n] = p;
        n++;
    }
    return n;
}

static int list_edges(const struct anchored *anchored, const struct graph *rows,
                      struct entries *edges, struct error *err) {
    for (int32_t v = 0; v < rows->n; v++)
        for (size_t e = rows->start[v]; e < rows->start[v + 1]; e++) {
            int32_t to = rows->to[e];
            if (to < 0) {
                const int32_t p = anchored->part[-1 - to];
                to = p == NOWHERE ? NOWHERE : anchored->anchor[p];
            }
            if (to > v && entries_add(edges, v, to, rows->weight[e], false, err) < 0) return -1;
        }
    return 0;
}

static int build_graph(struct anchored *anchored, struct piece *band, struct error *err) {
    const size_t room = (size_t)band->graph.n + (size_t)anchored->parts;
    int64_t *load = array_new(room, sizeof *load);
    anchored->from = array_new(room, sizeof *anchored->from);
    anchored->fixed = array_new(room, sizeof *anchored->fixed);
    struct entries edges = {0};
    int rc = load && anchored->from && anchored->fixed ? 0 : error_memory(err);
    if (rc == 0) {
        edges.rows = edges.columns = add_anchors(anchored, band, load);
        rc = list_edges(anchored, &band->graph, &edges, err);
    }
    graph_free(&band->graph);
    if (rc == 0) rc = graph_build(&edges, &anchored->graph, err);
    entries_free(&edges);
    anchored->graph.load = load;
    anchored->graph.load_count = 1;
    return rc;
}

static int improve(const struct anchored *anchored, int32_t n, int32_t *cluster,
                   struct error *err) {
    const struct spread_problem *problem = anchored->problem;
    struct tree tree = {0};
    if (problem->tree &&
        tree_select(problem->tree, anchored->cluster, anchored->parts, &tree, err) < 0)
        return -1;
    const struct partition_problem refinement = {.graph = &anchored->graph,
                                                 .parts = anchored->parts,
                                                 .imbalance = problem->imbalance,
                                                 .least = anchored->least,
                                                 .most = anchored->most,
                                                 .fixed = anchored->fixed,
                                                 .from = anchored->from,
                                                 .tree = problem->tree ? &tree : NULL,
                                                 .search = problem->search};
    struct partition result = {0};
    const int rc = partition_run(method_at(0), &refinement, &result, err);
    for (int32_t v = 0; rc == 0 && v < n; v++) cluster[v] = anchored->cluster[result.part[v]];
    partition_free(&result);
    tree_free(&tree);
    return rc;
}

int band_refine(const struct spread_problem *problem, const int32_t *group, struct tally tally,
                struct piece *band, struct error *err) {
    const int32_t n = band->graph.n;
    if (n == 0) return 0;
    struct anchored anchored = {.problem = problem,
                                .group = group,
                                .tally = tally,
                                .part = array_new(problem->parts, sizeof *anchored.part),
                                .cluster = array_new(problem->parts, sizeof *anchored.cluster),
                                .anchor = array_new(problem->parts, sizeof *anchored.anchor),
                                .least = array_new(problem->parts, sizeof *anchored.least),
                                .most = array_new(problem->parts, sizeof *anchored.most)};
    const bool ok =
        anchored.part && anchored.cluster && anchored.anchor && anchored.least && anchored.most;
    if (ok) number_parts(&anchored, band);
    int rc = ok ? build_graph(&anchored, band, err) : error_memory(err);
    if (rc == 0) rc = improve(&anchored, n, band->cluster, err);
    graph_free(&anchored.graph);
    void *const arrays[] = {anchored.part, anchored.cluster, anchored.anchor, anchored.least,
                            anchored.most, anchored.from,    anchored.fixed};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return rc;
}

/* Annealing many groups from a random start freezes into patches that do not fit together. So the
 * groups are halved again and again into clusters, and the hosts likewise into boxes. A few
 * clusters are easily arranged on as many boxes; each finer arrangement starts from the one before,
 * and is heated only enough to settle locally. */
#include "core/network/search/layout.h"

#include <math.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/cut/multilevel.h"
#include "core/network/search/anneal.h"

/* The range of a cluster in the order of the groups, or of a box in that of the sites. */
struct range {
    int32_t first, count;
};

struct layout {
    const struct traffic *groups;
    const struct shape *shape;
    const struct sites *sites;
    struct rng *rng;
    int32_t corner[MAX_DIMENSIONS]; /* of the box round all sites */
    int32_t *at;                    /* by site and axis: its coordinate, counted from there */
    int32_t *group_order;           /* any cluster's groups are a range of it */
    struct keyed *site_order;
    int32_t boxes;
    struct range *cluster; /* by box */
    int32_t *first_site;   /* by box, and one more */
};

static bool bisect(const struct cut_graph *graph, const struct search *search, struct rng *rng,
                   int32_t *side) {
    const int64_t sizes[] = {graph->n / 2, graph->n - graph->n / 2};
    const struct bounds bounds = {2, sizes, sizes, .search = search};
    struct candidate halves = {.part = side};
    return multilevel(graph, &bounds, &(struct recipe){0}, rng_next(rng), 1, &halves);
}

/* Sorts the groups so that each half, and each half of a half, has little traffic with the rest. */
static bool order_groups(const struct cut_graph *graph, const struct search *search,
                         struct rng *rng, int32_t *group) {
    const int32_t n = graph->n;
    if (n <= 2) return true;
    int32_t *side = array_new(2 * (size_t)n, sizeof *side);
    struct members halves = {0};
    bool ok = side && bisect(graph, search, rng, side) && members_sort(side, n, 2, &halves);
    if (ok) {
        const int32_t *before = memcpy(side + n, group, n * sizeof *group);
        for (int32_t i = 0; i < n; i++) group[i] = before[halves.vertex[i]];
    }
    for (int32_t which = 0; ok && which < 2; which++) {
        struct cut_graph half = {0};
        ok = cut_graph_extract(graph, side, &halves, which, &half) &&
             order_groups(&half, search, rng, group + halves.first[which]);
        cut_graph_free(&half);
    }
    members_free(&halves);
    free(side);
    return ok;
}

static bool shift_sites(struct layout *job) {
    if (!sites_corner(job->shape, job->sites, job->corner)) return false;
    for (int32_t s = 0; s < job->sites->count; s++) {
        int32_t *at = job->at + (size_t)s * job->shape->axes;
        shape_coordinates(job->shape, job->sites->point[s], at);
        for (int a = 0; a < job->shape->axes; a++)
            at[a] = (at[a] - job->corner[a] + job->shape->side[a]) % job->shape->side[a];
    }
    return true;
}

static const int32_t *coordinates(const struct layout *job, const struct keyed *site) {
    return job->at + (size_t)site->id * job->shape->axes;
}

static void find_centre(const struct layout *job, const struct keyed *sites, int32_t count,
                        double *centre) {
    for (int a = 0; a < job->shape->axes; a++) {
        centre[a] = 0;
        for (int32_t i = 0; i < count; i++) centre[a] += coordinates(job, sites + i)[a];
        centre[a] /= count;
    }
}

/* Where hosts are to spare, the groups take those in the middle. */
static void choose_sites(struct layout *job) {
    const int32_t count = job->sites->count;
    double centre[MAX_DIMENSIONS];
    for (int32_t s = 0; s < count; s++) job->site_order[s] = (struct keyed){0, s};
    find_centre(job, job->site_order, count, centre);
    for (struct keyed *site = job->site_order; site < job->site_order + count; site++)
        for (int a = 0; a < job->shape->axes; a++)
            site->key -= pow(coordinates(job, site)[a] - centre[a], 4);
    keyed_sort(job->site_order, count);
}

/* Sorts the sites along the axis on which they spread the most. */
static void sort_along_longest(const struct layout *job, struct keyed *sites, int32_t count) {
    double centre[MAX_DIMENSIONS], widest = -1;
    int longest = 0;
    find_centre(job, sites, count, centre);
    for (int a = 0; a < job->shape->axes; a++) {
        double spread = 0;
        for (int32_t i = 0; i < count; i++)
            spread += fabs(coordinates(job, sites + i)[a] - centre[a]);
        if (spread <= widest) continue;
        widest = spread;
        longest = a;
    }
    for (int32_t i = 0; i < count; i++) sites[i].key = -coordinates(job, sites + i)[longest];
    keyed_sort(sites, count);
}

/* Cuts the sites into the boxes from `first` to before `end`, each as large as its cluster.
 * Clusters differ by a group, so the boxes shift a little whenever they have been rearranged. */
static void cut_boxes(struct layout *job, int32_t first, int32_t end) {
    if (end - first < 2) return;
    sort_along_longest(job, job->site_order + job->first_site[first],
                       job->first_site[end] - job->first_site[first]);
    cut_boxes(job, first, (first + end) / 2);
    cut_boxes(job, (first + end) / 2, end);
}

static void fit_boxes(struct layout *job) {
    for (int32_t b = 0; b < job->boxes; b++)
        job->first_site[b + 1] = job->first_site[b] + job->cluster[b].count;
    cut_boxes(job, 0, job->boxes);
}

static void halve_clusters(struct layout *job) {
    for (int32_t b = job->boxes - 1; b >= 0; b--) {
        const struct range whole = job->cluster[b];
        const int32_t half = whole.count / 2;
        job->cluster[2 * (size_t)b] = (struct range){whole.first, half};
        job->cluster[2 * (size_t)b + 1] = (struct range){whole.first + half, whole.count - half};
    }
    job->boxes *= 2;
}

static int32_t middle_of_box(const struct layout *job, int32_t box) {
    double centre[MAX_DIMENSIONS];
    int32_t at[MAX_DIMENSIONS];
    find_centre(job, job->site_order + job->first_site[box], job->cluster[box].count, centre);
    for (int a = 0; a < job->shape->axes; a++)
        at[a] = ((int32_t)(centre[a] + 0.49) + job->corner[a]) % job->shape->side[a];
    return shape_point(job->shape, at);
}

static bool rearrange(struct layout *job, struct schedule schedule, const struct search *search) {
    const int32_t boxes = job->boxes;
    int32_t *label = array_new(job->groups->items, sizeof *label);
    int32_t *box = array_new(boxes, sizeof *box);
    struct range *before = array_new(boxes, sizeof *before);
    struct traffic traffic = {0};
    struct sites sites = {0};
    bool ok = label && box && before;
    for (int32_t b = 0; ok && b < boxes; b++) {
        before[b] = job->cluster[b];
        for (int32_t i = 0; i < before[b].count; i++)
            label[job->group_order[before[b].first + i]] = b;
        box[b] = middle_of_box(job, b);
    }
    ok = ok && traffic_contract(job->groups, label, boxes, &traffic) &&
         sites_on_lattice(job->shape, box, boxes, &sites);
    for (int32_t b = 0; ok && b < boxes; b++) box[b] = b;
    ok = ok && anneal_hops((struct board){&traffic, &sites, .site = box}, job->shape, schedule,
                           search, job->rng);
    for (int32_t b = 0; ok && b < boxes; b++) job->cluster[box[b]] = before[b];
    traffic_free(&traffic);
    sites_free(&sites);
    free(label);
    free(box);
    free(before);
    return ok;
}

/* So many clusters can still be annealed from a random start. The work for each finer size grows as
 * the root of the number of boxes, as the coarse sizes decide the most. */
static bool refine(struct layout *job, struct schedule schedule, const struct search *search) {
    enum { FIRST_BOXES = 64 };
    const int32_t groups = job->groups->items;
    job->boxes = 1;
    job->cluster[0] = (struct range){0, groups};
    bool ok = true;
    while (ok && 2 * job->boxes < groups) {
        halve_clusters(job);
        if (job->boxes < FIRST_BOXES) continue;
        fit_boxes(job);
        struct schedule own = schedule;
        own.work *= sqrt((double)job->boxes / groups) / 2;
        if (job->boxes == FIRST_BOXES) own.hot *= 2;
        ok = rearrange(job, own, search);
    }
    halve_clusters(job);
    fit_boxes(job);
    return ok;
}

bool lay_out(const struct graph *graph, const struct traffic *groups, const struct shape *shape,
             const struct sites *sites, struct schedule schedule, const struct search *search,
             struct rng *rng, int32_t *site) {
    const size_t n = (size_t)groups->items;
    struct layout job = {groups,
                         shape,
                         sites,
                         rng,
                         .at = array_new((size_t)sites->count * shape->axes, sizeof *job.at),
                         .group_order = array_new(n, sizeof *job.group_order),
                         .site_order = array_new(sites->count, sizeof *job.site_order),
                         .cluster = array_new(2 * n, sizeof *job.cluster),
                         .first_site = array_new(2 * n + 1, sizeof *job.first_site)};
    struct cut_graph whole = {0};
    bool ok = job.at && job.group_order && job.site_order && job.cluster && job.first_site &&
              cut_graph_import(graph, false, 1, job.group_order, &whole) &&
              order_groups(&whole, search, rng, job.group_order) && shift_sites(&job);
    if (ok) choose_sites(&job);
    ok = ok && refine(&job, schedule, search);
    for (int32_t b = 0; ok && b < job.boxes; b++)
        for (int32_t i = 0; i < job.cluster[b].count; i++)
            site[job.group_order[job.cluster[b].first + i]] =
                job.site_order[job.first_site[b] + i].id;
    cut_graph_free(&whole);
    free(job.at);
    free(job.group_order);
    free(job.site_order);
    free(job.cluster);
    free(job.first_site);
    return ok;
}

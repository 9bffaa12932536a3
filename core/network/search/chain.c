#include "core/network/search/chain.h"

#include <math.h>

#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/network/search/layout.h"

/* The ranks that share a host. */
struct groups {
    int32_t count;
    int32_t *of_rank;
    int32_t *site, *size;
    struct traffic traffic;
};

static bool find_groups(const struct network_problem *problem, const int32_t *site,
                        struct groups *out) {
    const int32_t sites = problem->sites.count, ranks = problem->ranks.items;
    int32_t *group_at = array_new(sites, sizeof *group_at);
    *out = (struct groups){.of_rank = array_new(ranks, sizeof *out->of_rank),
                           .site = array_new(sites, sizeof *out->site),
                           .size = array_new(sites, sizeof *out->size)};
    bool ok = group_at && out->of_rank && out->site && out->size;
    for (int32_t v = 0; ok && v < ranks; v++) group_at[site[v]]++;
    for (int32_t s = 0; ok && s < sites; s++) {
        if (!group_at[s]) continue;
        out->site[out->count] = s;
        out->size[out->count] = problem->whole_groups ? problem->room[s] : group_at[s];
        group_at[s] = out->count++;
    }
    for (int32_t v = 0; ok && v < ranks; v++) out->of_rank[v] = group_at[site[v]];
    free(group_at);
    struct traffic traffic = {0};
    ok = ok && traffic_contract(&problem->ranks, out->of_rank, out->count, &traffic);
    out->traffic = traffic;
    return ok;
}

static void groups_free(struct groups *groups) {
    free(groups->of_rank);
    free(groups->site);
    free(groups->size);
    traffic_free(&groups->traffic);
}

/* Moves the groups to the sites that they wish for, as far as they fit. Each move swaps two groups
 * and keeps both where they fit, so the whole stays valid. */
static bool grant_wishes(const int32_t *wish, struct board board) {
    const bool ok = board_fill(&board);
    for (int32_t g = 0; ok && g < board.traffic->items; g++) {
        const struct swap swap = {g, board.occupant[wish[g]], board.site[g], wish[g], wish[g]};
        if (board_admits(&board, &swap)) board_swap(&board, &swap);
    }
    board_free(&board);
    return ok;
}

static bool lay_out_groups(const struct network_problem *problem, const struct groups *groups,
                           struct board board, struct schedule schedule, struct rng *rng) {
    struct graph quotient = {0};
    struct error err;
    int32_t *wish = array_new(groups->count, sizeof *wish);
    const bool ok =
        wish &&
        graph_quotient(problem->graph, groups->of_rank, groups->count, &quotient, &err) == 0 &&
        lay_out(&quotient, &groups->traffic, problem->shape, &problem->sites, schedule,
                problem->search, rng, wish) &&
        grant_wishes(wish, board);
    graph_free(&quotient);
    free(wish);
    return ok;
}

static bool anneal(const struct network_problem *problem, enum measure measure, struct board board,
                   struct schedule schedule, struct rng *rng) {
    if (measure == BY_HOPS)
        return anneal_hops(board, problem->shape, schedule, problem->search, rng);
    return anneal_links(board, &problem->table, schedule, problem->search, rng);
}

/* So few groups find their arrangement from any start, and need little of the first layout. */
enum { FEW_GROUPS = 200 };

static bool move_groups(const struct network_problem *problem, struct chain chain,
                        struct schedule schedule, struct rng *rng, int32_t *site) {
    struct groups groups;
    bool ok = find_groups(problem, site, &groups);
    const struct board board = {&groups.traffic,
                                &problem->sites,
                                .size = groups.size,
                                .room = problem->room,
                                .exact = problem->whole_groups,
                                .site = groups.site};
    if (ok && chain.afresh && chain.measure == BY_HOPS) {
        struct schedule first = schedule;
        first.work *= groups.count > FEW_GROUPS ? 0.5 : 0.05;
        schedule.work -= first.work;
        ok = lay_out_groups(problem, &groups, board, first, rng);
    }
    ok = ok && anneal(problem, chain.measure, board, schedule, rng);
    for (int32_t v = 0; ok && v < problem->ranks.items; v++)
        site[v] = groups.site[groups.of_rank[v]];
    groups_free(&groups);
    return ok;
}

/* The ranks are numbered anew, site by site, so that those who trade places lie close in memory. */
static bool move_ranks(const struct network_problem *problem, enum measure measure,
                       struct schedule schedule, struct rng *rng, int32_t *site) {
    const int32_t ranks = problem->ranks.items;
    struct members on = {0};
    struct traffic traffic = {0};
    int32_t *number = array_new(2 * (size_t)ranks, sizeof *number);
    bool ok = number && members_sort(site, ranks, problem->sites.count, &on);
    for (int32_t i = 0; ok && i < ranks; i++) {
        number[on.vertex[i]] = i;
        number[ranks + i] = site[on.vertex[i]];
    }
    ok = ok && traffic_contract(&problem->ranks, number, ranks, &traffic) &&
         anneal(
             problem, measure,
             (struct board){&traffic, &problem->sites, problem->first_slot, .site = number + ranks},
             schedule, rng);
    for (int32_t i = 0; ok && i < ranks; i++) site[on.vertex[i]] = number[ranks + i];
    traffic_free(&traffic);
    members_free(&on);
    free(number);
    return ok;
}

/* Each has its share of the chain's work. Found by trials on meshes, stencils and recorded traffic:
 * afresh, as hot as leaves the coarse arrangement standing; otherwise just warm enough to leave a
 * local minimum. A swap changes the loads of many links, so fewer of them may climb. */
static const struct {
    struct schedule groups, ranks;
} schedules[2][2] = {
    [BY_HOPS][true] = {{0.15, 0.1, 0.006}, {0.85, 0.12, 0.006}},
    [BY_HOPS][false] = {{0.15, 0.01, 0.003}, {0.85, 0.03, 0.003}},
    [BY_LINKS][true] = {{0.25, 0.1, 0.003}, {0.75, 0.01, 0.001}},
    [BY_LINKS][false] = {{0.2, 0.01, 0.003}, {0.8, 0.02, 0.002}},
};

/* In hosts larger than this, most ranks lie inside and take part in no good swap. The same
 * temperature then shows as a smaller share of climbs. */
static const double FEW_SLOTS = 8;

bool chain_run(const struct network_problem *problem, struct chain chain, struct rng *rng,
               int32_t *site) {
    struct schedule groups = schedules[chain.measure][chain.afresh].groups;
    struct schedule ranks = schedules[chain.measure][chain.afresh].ranks;
    const double slots = (double)problem->first_slot[problem->sites.count] / problem->sites.count;
    const bool only_groups = problem->whole_groups || slots == 1;
    groups.work = only_groups ? chain.work : groups.work * chain.work;
    if (!move_groups(problem, chain, groups, rng, site)) return false;
    if (only_groups) return true;
    const double crowding = fmax(1, slots / FEW_SLOTS);
    ranks =
        (struct schedule){ranks.work * chain.work, ranks.hot / crowding, ranks.frozen / crowding};
    return move_ranks(problem, chain.measure, ranks, rng, site);
}

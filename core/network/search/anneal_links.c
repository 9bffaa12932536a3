/* The busiest link alone is a poor guide: most swaps leave it as it is. The sum of a power of all
 * links' loads has a slope everywhere, and is ruled by the busiest ones. The fourth power first
 * lets the whole network settle; the eighth then works on the peaks. */
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/network/search/anneal.h"

/* What a swap changes between the site `from` and one other site. It is the opposite for `to`. */
struct shift {
    float out, in;
    bool listed;
};

/* Of traffic from one site to another, and back. */
struct price {
    float out, in;
};

struct loads {
    struct board board;
    const struct route_table *table;
    struct route route;
    double *load;  /* by link */
    double energy; /* the sum of their powers */
    bool eighth;
    struct price *price; /* by pair of sites, if the routes are in a table */

    /* Of the swap at hand; zero in between. */
    struct shift *shift; /* by site */
    float *change;       /* by link */
    bool *changed;
    int32_t *shifted_sites, *changed_links;
    int32_t shifted_count, changed_count;
    int64_t steps; /* of all routes so far, a step that had to be found counting for more */
};

/* The steps in a unit of a schedule's work, and what finding a step costs in steps. */
enum { STEPS_IN_UNIT = 6, STEPS_OF_A_SEARCH = 3 };

static double power(const struct loads *job, double load) {
    const double square = load * load, fourth = square * square;
    return job->eighth ? fourth * fourth : fourth;
}

static inline void send(struct loads *job, int32_t from, int32_t to, float amount) {
    if (from == to) return;
    const struct route_table *table = job->table;
    const struct step *step, *end;
    if (table->start) {
        const uint32_t *start = table->start + (size_t)from * table->count + to;
        step = table->steps + start[0];
        end = table->steps + start[1];
    } else {
        route_table_find(table, from, to, &job->route);
        step = job->route.steps;
        end = step + job->route.count;
        job->steps += STEPS_OF_A_SEARCH * (end - step);
    }
    job->steps += 2 + (end - step);
    int32_t count = job->changed_count;
    for (; step < end; step++) {
        job->changed_links[count] = step->link;
        count += !job->changed[step->link];
        job->changed[step->link] = true;
        job->change[step->link] += amount * step->share;
    }
    job->changed_count = count;
}

/* Sums the flows of an item by its partners' sites. Returns its flows with `except`, which are left
 * out. */
static struct partner gather(struct loads *job, int32_t item, int32_t except, float sign) {
    const struct traffic *traffic = job->board.traffic;
    struct partner between = {0};
    for (size_t e = traffic->start[item]; e < traffic->start[item + 1]; e++) {
        const struct partner *partner = &traffic->partners[e];
        if (partner->item == except) {
            between = *partner;
            continue;
        }
        const int32_t site = job->board.site[partner->item];
        struct shift *shift = &job->shift[site];
        if (!shift->listed) job->shifted_sites[job->shifted_count++] = site;
        *shift =
            (struct shift){shift->out + sign * partner->out, shift->in + sign * partner->in, true};
    }
    job->steps += (int64_t)(traffic->start[item + 1] - traffic->start[item]);
    return between;
}

/* Less than this share of the changed links' energy is no change. */
static const double ROUNDING = 1e-5;

/* Fills the changes of the links, and returns that of the energy. */
static double judge(struct loads *job, const struct swap *swap) {
    const struct partner between = gather(job, swap->item, swap->other, 1);
    if (swap->other >= 0) gather(job, swap->other, swap->item, -1);
    if (between.out != between.in) {
        send(job, swap->from, swap->to, between.in - between.out);
        send(job, swap->to, swap->from, between.out - between.in);
    }
    while (job->shifted_count) {
        const int32_t site = job->shifted_sites[--job->shifted_count];
        const struct shift shift = job->shift[site];
        job->shift[site] = (struct shift){0};
        send(job, swap->from, site, -shift.out);
        send(job, site, swap->from, -shift.in);
        send(job, swap->to, site, shift.out);
        send(job, site, swap->to, shift.in);
    }
    double before = 0, after = 0;
    for (int32_t i = 0; i < job->changed_count; i++) {
        const int32_t link = job->changed_links[i];
        before += power(job, job->load[link]);
        after += power(job, job->load[link] + job->change[link]);
    }
    job->steps += job->changed_count;
    return fabs(after - before) > ROUNDING * before ? after - before : 0;
}

static void settle(struct loads *job, bool taken) {
    while (job->changed_count) {
        const int32_t link = job->changed_links[--job->changed_count];
        if (taken) job->load[link] += job->change[link];
        job->change[link] = 0;
        job->changed[link] = false;
    }
}

/* Counts the loads anew, which also clears the rounding errors of many swaps. */
static void recount(struct loads *job) {
    const struct traffic *traffic = job->board.traffic;
    const int32_t links = job->table->routes->links, *site = job->board.site;
    memset(job->load, 0, links * sizeof *job->load);
    for (int32_t item = 0; item < traffic->items; item++) {
        gather(job, item, -1, 1);
        while (job->shifted_count) {
            const int32_t other = job->shifted_sites[--job->shifted_count];
            send(job, site[item], other, job->shift[other].out);
            job->shift[other] = (struct shift){0};
        }
        settle(job, true);
    }
    job->energy = 0;
    for (int32_t link = 0; link < links; link++) job->energy += power(job, job->load[link]);
}

/* Sets each route's price to what one more unit of traffic on it would add to the energy. */
static void set_prices(struct loads *job) {
    const struct route_table *table = job->table;
    for (int32_t link = 0; link < table->routes->links; link++) {
        const double load = job->load[link];
        job->change[link] = load > 0 ? (float)((job->eighth ? 8 : 4) * power(job, load) / load) : 0;
    }
    for (int32_t from = 0, pair = 0; from < table->count; from++)
        for (int32_t to = 0; to < table->count; to++, pair++) {
            float price = 0;
            for (uint32_t i = table->start[pair]; i < table->start[pair + 1]; i++)
                price += table->steps[i].share * job->change[table->steps[i].link];
            job->price[pair].out = job->price[to * table->count + from].in = price;
        }
    memset(job->change, 0, table->routes->links * sizeof *job->change);
    job->steps += (table->start[(size_t)table->count * table->count] + table->routes->links) / 2;
}

static float price_of_move(struct loads *job, int32_t item, int32_t from, int32_t to,
                           int32_t except) {
    const struct traffic *traffic = job->board.traffic;
    const struct price *old = job->price + (size_t)from * job->table->count;
    const struct price *new = job->price + (size_t)to * job->table->count;
    float rise = 0;
    for (size_t e = traffic->start[item]; e < traffic->start[item + 1]; e++) {
        const struct partner *partner = &traffic->partners[e];
        const int32_t site = job->board.site[partner->item];
        if (partner->item == except) continue;
        rise += partner->out * (new[site].out - old[site].out) +
                partner->in * (new[site].in - old[site].in);
    }
    job->steps += (int64_t)(traffic->start[item + 1] - traffic->start[item]) / 2;
    return rise;
}

/* The energy is convex, so a swap raises it by at least the prices of the traffic that it moves.
 * That rules out most swaps without a look at any route. The prices may be a little old. */
static double least_rise(struct loads *job, const struct swap *swap) {
    if (!job->price) return -INFINITY;
    const float own = price_of_move(job, swap->item, swap->from, swap->to, swap->other);
    if (swap->other < 0) return own;
    return own + price_of_move(job, swap->other, swap->to, swap->from, swap->item);
}

static void try_swap(struct loads *job, const struct swap *swap, struct cooling *cooling,
                     uint64_t bits) {
    const double allowed = cooling_allowance(cooling, bits);
    if (!cooling->probing && least_rise(job, swap) > allowed) return;
    const double rise = judge(job, swap);
    const bool uphill = rise > 0;
    settle(job, rise <= allowed);
    if (rise <= allowed) {
        board_swap(&job->board, swap);
        job->energy += rise;
        cooling->climbed += uphill;
    } else if (cooling->probing && uphill) {
        cooling_probe(cooling, rise);
    }
}

static void run(struct loads *job, struct schedule schedule, const struct search *search,
                struct rng *rng) {
    enum { WORK_BETWEEN_PRICES = 4 }; /* times that of setting them */
    struct cooling cooling;
    recount(job);
    job->steps = 0;
    cooling_start(&cooling, schedule, search);
    int64_t next_prices = 0;
    for (struct sweep sweep = {0}; job->energy > 0 && cooling_goes_on(&cooling);) {
        if (job->price && cooling.work >= next_prices) {
            set_prices(job);
            next_prices = cooling.work + WORK_BETWEEN_PRICES * job->steps / STEPS_IN_UNIT;
        }
        const uint64_t bits = rng_next(rng);
        struct swap swap;
        if (board_draw(&job->board, sweep.item, bits, &swap)) try_swap(job, &swap, &cooling, bits);
        cooling.work += job->steps / STEPS_IN_UNIT;
        job->steps %= STEPS_IN_UNIT;
        sweep_on(&sweep, job->board.traffic->items);
    }
}

bool anneal_links(struct board board, const struct route_table *table, struct schedule schedule,
                  const struct search *search, struct rng *rng) {
    const size_t links = (size_t)table->routes->links;
    struct loads job = {board,
                        table,
                        .load = array_new(links, sizeof *job.load),
                        .shift = array_new(table->count, sizeof *job.shift),
                        .change = array_new(links, sizeof *job.change),
                        .changed = array_new(links, sizeof *job.changed),
                        .shifted_sites = array_new(table->count, sizeof *job.shifted_sites),
                        .changed_links = array_new(links + 1, sizeof *job.changed_links)};
    if (table->start) job.price = array_new((size_t)table->count * table->count, sizeof *job.price);
    const bool ok = route_new(table->routes, &job.route) && (job.price || !table->start) &&
                    job.load && job.shift && job.change && job.changed && job.shifted_sites &&
                    job.changed_links && board_fill(&job.board);
    if (ok) {
        const double half = schedule.work / 2;
        run(&job, (struct schedule){half, schedule.hot, schedule.frozen}, search, rng);
        job.eighth = true;
        run(&job, (struct schedule){half, 2 * schedule.frozen, schedule.frozen / 2}, search, rng);
    }
    board_free(&job.board);
    route_free(&job.route);
    free(job.price);
    free(job.load);
    free(job.shift);
    free(job.change);
    free(job.changed);
    free(job.shifted_sites);
    free(job.changed_links);
    return ok;
}

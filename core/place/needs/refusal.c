#include "core/place/needs/refusal.h"

#include <stdio.h>
#include <string.h>

enum resource { CORES, GPUS, MEMORY, RANKS, RESOURCES };

/* Sums that may pass 64 bits. */
struct amounts {
    long double of[RESOURCES];
};

struct phrase {
    char text[128];
};

static const char ask_for_less[] = "ask for less, or add hosts";

static struct amounts amounts_of_room(const struct room *room) {
    return (struct amounts){{room->cores, room->gpus, room->memory, room->ranks}};
}

static struct amounts amounts_of_rank(const struct demand *demand) {
    return (struct amounts){{demand->cores, demand->gpus, demand->memory, 1}};
}

/* The least that hardest[begin, end) take together: all that share may be on one core or GPU. */
static struct amounts sum_ranks(const struct packing *packing, int32_t begin, int32_t end,
                                bool with_alone) {
    struct amounts sum = {0}, shared = {0};
    for (int32_t i = begin; i < end; i++) {
        const struct demand *demand = &packing->demands[packing->hardest[i]];
        const struct amounts own = amounts_of_rank(demand);
        for (enum resource r = 0; r < RESOURCES && (with_alone || !demand->alone); r++)
            if ((r == CORES && demand->shares_cores) || (r == GPUS && demand->shares_gpu))
                shared.of[r] = own.of[r];
            else
                sum.of[r] += own.of[r];
    }
    for (enum resource r = 0; r < RESOURCES; r++) sum.of[r] += shared.of[r];
    return sum;
}

/* "4 cores", "200 GB of memory". */
static struct phrase amount_phrase(const struct packing *packing, enum resource resource,
                                   long double amount) {
    const char *const names[] = {[CORES] =
                                     packing->constraints->per_thread ? "hardware thread" : "core",
                                 [GPUS] = "GPU",
                                 [RANKS] = "rank"};
    struct phrase phrase;
    if (resource == MEMORY)
        snprintf(phrase.text, sizeof phrase.text, "%s of memory", bytes_text(amount).text);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.0Lf %s%s", amount, names[resource],
                 amount == 1 ? "" : "s");
    return phrase;
}

/* "4 cores and 1 GPU": the resources of which `named` has some. */
static struct phrase amounts_phrase(const struct packing *packing, struct amounts amounts,
                                    struct amounts named) {
    struct phrase phrase = {""};
    for (enum resource r = 0; r < RANKS; r++) {
        const size_t used = strlen(phrase.text);
        if (named.of[r] == 0) continue;
        snprintf(phrase.text + used, sizeof phrase.text - used, "%s%.40s", used ? " and " : "",
                 amount_phrase(packing, r, amounts.of[r]).text);
    }
    return phrase;
}

static int refuse_unknown_memory(int32_t rank, long double memory, struct error *err) {
    return error_set(err, "describe the hosts by hwloc XML, or give their kind a 'memory' in YAML",
                     "rank %d needs %s of memory, but the machine's description tells of none",
                     rank, bytes_text(memory).text);
}

/* For the ranks hardest[begin, end), which name one host. */
static int check_pinned(const struct packing *packing, int32_t begin, int32_t end,
                        struct error *err) {
    const int32_t rank = packing->hardest[begin], host = packing->demands[rank].host;
    const char *name = packing->machine->hosts[host].name;
    const struct amounts needed = sum_ranks(packing, begin, end, true);
    const struct amounts room = amounts_of_room(&packing->rooms[host]);
    for (int32_t i = begin; i < end && end - begin > 1; i++)
        if (packing->demands[packing->hardest[i]].alone)
            return error_set(err, "keep one of them",
                             "rank %d needs to be alone on host '%s', but %d ranks need that host",
                             packing->hardest[i], name, end - begin);
    char who[48];
    if (end - begin == 1)
        snprintf(who, sizeof who, "rank %d needs", rank);
    else
        snprintf(who, sizeof who, "%d ranks need", end - begin);
    for (enum resource r = 0; r < RESOURCES; r++) {
        if (needed.of[r] <= room.of[r]) continue;
        if (r == MEMORY && room.of[r] == 0) return refuse_unknown_memory(rank, needed.of[r], err);
        if (r == RANKS)
            return error_set(err, "name another host for some", "%s host '%s', which takes only %s",
                             who, name, amount_phrase(packing, r, room.of[r]).text);
        return error_set(err, "ask for less, or name another host",
                         "%s %s on host '%s', which has %s", who,
                         amount_phrase(packing, r, needed.of[r]).text, name,
                         amount_phrase(packing, r, room.of[r]).text);
    }
    return 0;
}

/* The sum over the hosts, and the least and the most that one has. */
struct supply {
    struct amounts total, least, most;
};

static struct supply count_supply(const struct packing *packing) {
    struct supply supply = {.least = amounts_of_room(packing->rooms)};
    for (int32_t h = 0; h < packing->hosts; h++) {
        const struct amounts room = amounts_of_room(&packing->rooms[h]);
        for (enum resource r = 0; r < RESOURCES; r++) {
            supply.total.of[r] += room.of[r];
            if (room.of[r] < supply.least.of[r]) supply.least.of[r] = room.of[r];
            if (room.of[r] > supply.most.of[r]) supply.most.of[r] = room.of[r];
        }
    }
    return supply;
}

static int check_rank(const struct packing *packing, int32_t rank, const struct supply *supply,
                      struct error *err) {
    const struct amounts needed = amounts_of_rank(&packing->demands[rank]);
    for (int32_t h = 0; h < packing->hosts; h++)
        if (packing_admits(packing, h, &packing->demands[rank])) return 0;
    for (enum resource r = 0; r < RANKS; r++) {
        const long double most = supply->most.of[r];
        if (needed.of[r] <= most) continue;
        if (r == MEMORY && most == 0) return refuse_unknown_memory(rank, needed.of[r], err);
        return error_set(err, "ask for less, or for larger hosts",
                         "rank %d needs %s, but no host has more than %s", rank,
                         amount_phrase(packing, r, needed.of[r]).text,
                         amount_phrase(packing, r, most).text);
    }
    return error_set(err, "ask for less, or for larger hosts",
                     "rank %d needs %s, but none of the %d hosts has all of that", rank,
                     amounts_phrase(packing, needed, needed).text, packing->hosts);
}

/* Each rank that is alone takes away at least the smallest host. */
static int check_totals(const struct packing *packing, const struct supply *supply,
                        struct error *err) {
    int32_t alone = 0;
    for (int32_t v = 0; v < packing->ranks; v++) alone += packing->demands[v].alone;
    const int32_t others = packing->ranks - alone;
    if (alone + (others > 0) > packing->hosts)
        return error_set(err, "add hosts",
                         "%d rank(s) need a host alone%s, but the machine has %d host(s)", alone,
                         others ? " and the others at least 1 more" : "", packing->hosts);
    const struct amounts needed = sum_ranks(packing, 0, packing->ranks, false);
    char beside[64] = "";
    if (alone) snprintf(beside, sizeof beside, "beside the %d alone on a host, ", alone);
    for (enum resource r = 0; r < RESOURCES; r++) {
        const long double left = supply->total.of[r] - alone * supply->least.of[r];
        if (needed.of[r] <= left) continue;
        if (r == RANKS)
            return error_set(err, "allow more ranks per host, or ask the scheduler for more tasks",
                             "%s%d ranks do not fit: the %d host(s) take only %.0Lf", beside,
                             others, packing->hosts - alone, left);
        return error_set(err, ask_for_less, "%s%d ranks need %s, but the %d host(s) have %s",
                         beside, others, amount_phrase(packing, r, needed.of[r]).text,
                         packing->hosts - alone, amount_phrase(packing, r, left).text);
    }
    return 0;
}

/* For the like ranks hardest[begin, end), as if they had the machine to themselves. */
static int check_run(const struct packing *packing, int32_t begin, int32_t end, struct error *err) {
    const int32_t rank = packing->hardest[begin], count = end - begin;
    const struct demand *demand = &packing->demands[rank];
    int32_t held = 0;
    for (int32_t h = 0; h < packing->hosts && held < count; h++)
        for (struct usage usage = {0}; held < count && packing_fits(packing, h, &usage, demand);
             held++)
            usage_add(&usage, demand, 1);
    if (held == count) return 0;
    const struct amounts each = amounts_of_rank(demand);
    return error_set(err, ask_for_less,
                     "%d ranks, from rank %d on, need %s each%s; the %d host(s) hold only %d such "
                     "ranks, as none may span hosts",
                     count, rank, amounts_phrase(packing, each, each).text,
                     demand->alone ? " and a host alone" : "", packing->hosts, held);
}

int refuse_by_counting(const struct packing *packing, struct error *err) {
    const struct demand *demands = packing->demands;
    const int32_t *hardest = packing->hardest, ranks = packing->ranks;
    const struct supply supply = count_supply(packing);
    int32_t first_free = 0;
    for (int32_t end = 0; first_free < ranks && demands[hardest[end]].host != NO_HOST;) {
        while (end < ranks && demands[hardest[end]].host == demands[hardest[first_free]].host)
            end++;
        if (check_pinned(packing, first_free, end, err) < 0) return -1;
        first_free = end;
    }
    for (int32_t i = first_free; i < ranks; i = packing_run_end(packing, i))
        if (check_rank(packing, hardest[i], &supply, err) < 0) return -1;
    if (check_totals(packing, &supply, err) < 0) return -1;
    for (int32_t i = first_free; i < ranks; i = packing_run_end(packing, i))
        if (check_run(packing, i, packing_run_end(packing, i), err) < 0) return -1;
    return 0;
}

void refuse_packing(const struct packing *packing, bool proven, struct error *err) {
    const struct amounts needed = sum_ranks(packing, 0, packing->ranks, true);
    error_fill(err, false, NULL, 0, ask_for_less,
               "%d ranks need %s, and the %d host(s) have %s, but %s", packing->ranks,
               amounts_phrase(packing, needed, needed).text, packing->hosts,
               amounts_phrase(packing, count_supply(packing).total, needed).text,
               proven ? "however they are dealt out, some host has too little"
                      : "no way was found to deal them out so that each host has enough");
}

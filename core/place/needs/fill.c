#include "core/place/needs/fill.h"

#include <string.h>

/* The places for a run of like ranks: packing->certain[h] on each host, and `spare` more wherever
 * the crowding rises by no more than `level`. */
struct places {
    const struct demand *demand;
    struct crowding level;
    int32_t spare;
};

static bool is_open(const struct packing *packing, int32_t host, const struct usage *usage,
                    const struct places *places) {
    return packing_fits(packing, host, usage, places->demand) &&
           crowding_compare(packing_rise(packing, host, usage, places->demand, 1), places->level) <=
               0;
}

/* The least by which one more rank raises the crowding in the trial; false if none fits. */
static bool find_level(const struct packing *packing, struct places *places) {
    bool found = false;
    for (int32_t h = 0; h < packing->hosts; h++) {
        if (!packing_fits(packing, h, &packing->trial[h], places->demand)) continue;
        const struct crowding rise =
            packing_rise(packing, h, &packing->trial[h], places->demand, 1);
        if (!found || crowding_compare(rise, places->level) < 0) places->level = rise;
        found = true;
    }
    return found;
}

/* Pours the ranks over the hosts on trial, a level of crowding at a time. The levels that they fill
 * are certain. Only the last leaves a choice, and any choice within it is as even as can be. */
static bool find_places(struct packing *packing, int32_t count, struct places *places) {
    places->spare = count;
    if (!packing_minds_crowding(packing)) return true;
    memcpy(packing->trial, packing->usages, packing->hosts * sizeof *packing->trial);
    while (find_level(packing, places)) {
        int32_t poured = 0;
        for (int32_t h = 0; h < packing->hosts; h++) {
            struct usage *trial = &packing->trial[h];
            packing->certain[h] = trial->ranks - packing->usages[h].ranks;
            for (; poured < places->spare && is_open(packing, h, trial, places); poured++)
                usage_add(trial, places->demand, 1);
        }
        if (poured == places->spare) return true;
        places->spare -= poured;
    }
    return false;
}

static bool take_place(struct packing *packing, struct places *places, int32_t rank, int32_t host) {
    if (packing->certain[host] > 0)
        packing->certain[host]--;
    else if (places->spare > 0 && is_open(packing, host, &packing->usages[host], places))
        places->spare--;
    else
        return false;
    packing_put(packing, rank, host);
    return true;
}

/* Puts the like ranks of one run. */
typedef bool run_filler(struct packing *packing, const int32_t *ranks, int32_t count,
                        struct places *places, const int32_t *hosts);

static bool fill(struct packing *packing, run_filler *fill_run, const int32_t *hosts) {
    packing_put_all(packing, NULL);
    memset(packing->certain, 0, packing->hosts * sizeof *packing->certain);
    for (int32_t begin = 0, end; begin < packing->ranks; begin = end) {
        end = packing_run_end(packing, begin);
        const int32_t *ranks = packing->hardest + begin, count = end - begin;
        struct places places = {.demand = &packing->demands[*ranks]};
        const int32_t pinned = places.demand->host;
        for (int32_t i = 0; i < count && pinned != NO_HOST; i++) {
            if (!packing_fits(packing, pinned, &packing->usages[pinned], places.demand))
                return false;
            packing_put(packing, ranks[i], pinned);
        }
        if (pinned != NO_HOST) continue;
        if (!find_places(packing, count, &places) ||
            !fill_run(packing, ranks, count, &places, hosts))
            return false;
    }
    return true;
}

static bool run_in_order(struct packing *packing, const int32_t *ranks, int32_t count,
                         struct places *places, const int32_t *hosts) {
    int32_t done = 0;
    for (int32_t i = 0; i < packing->hosts && done < count; i++)
        while (done < count && take_place(packing, places, ranks[done], hosts[i])) done++;
    return done == count;
}

bool fill_in_order(struct packing *packing, const int32_t *hosts) {
    return fill(packing, run_in_order, hosts);
}

/* Hosts only fill up, so a search from the same host as the last goes on where that one ended. */
static bool run_as_wanted(struct packing *packing, const int32_t *ranks, int32_t count,
                          struct places *places, const int32_t *wanted) {
    for (int32_t i = 0; i < count; i++) take_place(packing, places, ranks[i], wanted[ranks[i]]);
    for (int32_t i = 0, from = NO_HOST, away = 0; i < count; i++) {
        const int32_t rank = ranks[i];
        if (packing->host[rank] != NO_HOST) continue;
        if (wanted[rank] != from) away = 1;
        for (from = wanted[rank];; away++) {
            const int32_t before = from - away, after = from + away;
            if (before < 0 && after >= packing->hosts) return false;
            if ((before >= 0 && take_place(packing, places, rank, before)) ||
                (after < packing->hosts && take_place(packing, places, rank, after)))
                break;
        }
    }
    return true;
}

bool fill_as_wanted(struct packing *packing, const int32_t *wanted) {
    return fill(packing, run_as_wanted, wanted);
}

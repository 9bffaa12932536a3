#include "core/cut/contest.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"

struct round {
    struct contest *contest;
    entrant *make;
    void *context;
};

bool contest_open(struct contest *contest) {
    _Static_assert(sizeof(float) == sizeof(int32_t), "parts and prices share one allocation");
    const size_t count = (size_t)contest->entrants, each = contest->vertices + contest->prices;
    contest->entry = array_new(count, sizeof *contest->entry);
    contest->memory = array_new(count * each, sizeof *contest->memory);
    if (!contest->entry || !contest->memory) return false;
    for (size_t i = 0; i < count; i++) {
        int32_t *part = contest->memory + i * each;
        void *price = contest->prices ? part + contest->vertices : NULL;
        contest->entry[i] = (struct candidate){part, INFINITY, INFINITY, price};
    }
    return true;
}

void contest_close(struct contest *contest) {
    free(contest->entry);
    free(contest->memory);
}

static bool make_entry(void *context, size_t index, int worker) {
    (void)worker;
    const struct round *round = context;
    struct candidate *entry = &round->contest->entry[index];
    entry->fault = entry->score = INFINITY;
    return round->make(round->context, (int)index, entry);
}

bool contest_run(struct contest *contest, entrant *make, void *context) {
    return parallel_for(contest->threads, contest->entrants, make_entry,
                        &(struct round){contest, make, context});
}

/* The entries' arrays lie in the order in which they were listed. */
static int by_rank(const void *a, const void *b) {
    const struct candidate *x = a, *y = b;
    const int order = candidate_beats(y, x) - candidate_beats(x, y);
    return order ? order : (x->part > y->part) - (x->part < y->part);
}

void contest_rank(struct contest *contest) {
    qsort(contest->entry, contest->entrants, sizeof *contest->entry, by_rank);
}

void contest_copy(const struct contest *contest, const struct candidate *from,
                  struct candidate *to) {
    memcpy(to->part, from->part, contest->vertices * sizeof *to->part);
    if (contest->prices) memcpy(to->price, from->price, contest->prices * sizeof *to->price);
    to->fault = from->fault;
    to->score = from->score;
}

bool contest_hold(struct contest contest, entrant *make, void *context, struct candidate *best) {
    const bool ok = contest_open(&contest) && contest_run(&contest, make, context);
    if (ok) contest_rank(&contest);
    if (ok && candidate_beats(contest.entry, best)) contest_copy(&contest, contest.entry, best);
    contest_close(&contest);
    return ok;
}

/* Several tries side by side on threads, of which the best is kept. Ties go to the try that was
 * listed first, so the number of threads changes nothing. */
#ifndef MAPCTL_CORE_CUT_CONTEST_H
#define MAPCTL_CORE_CUT_CONTEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct candidate {
    int32_t *part;
    /* The lower fault wins, and then the lower score. A fault of 0 means that all constraints hold,
     * and one of INFINITY that there is no partition. */
    double fault, score;
    float *price; /* as annealing left them, where the contest has any */
};

static inline bool candidate_beats(const struct candidate *a, const struct candidate *b) {
    return a->fault < b->fault || (a->fault == b->fault && a->score < b->score);
}

/* The caller sets the first four members. Functions that return false have run out of memory. */
struct contest {
    int entrants, threads;
    size_t vertices, prices; /* the lengths of a candidate's arrays */
    struct candidate *entry;
    int32_t *memory;
};

/* Makes the index-th try in the arrays of *out. It withdraws by leaving the fault at INFINITY. */
typedef bool entrant(void *context, int index, struct candidate *out);

/* Holds a whole contest. Its winner is copied into *best if it beats that. */
bool contest_hold(struct contest contest, entrant *make, void *context, struct candidate *best);

/* The same in steps, for a contest of several rounds. Close it also if opening fails. */
bool contest_open(struct contest *contest);
/* Makes all entries anew. */
bool contest_run(struct contest *contest, entrant *make, void *context);
/* Sorts the entries, the best first. */
void contest_rank(struct contest *contest);
void contest_copy(const struct contest *contest, const struct candidate *from,
                  struct candidate *to);
void contest_close(struct contest *contest);

#endif

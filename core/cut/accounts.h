/* How annealing holds the loads to their bounds: by an augmented Lagrangian. A load outside them
 * pays a penalty, stiffness x distance^2. That alone would leave a part that pulls vertices in a
 * little too full, so its bounds are shifted by a price, which learns the strength of the pull. */
#ifndef MAPCTL_CORE_CUT_ACCOUNTS_H
#define MAPCTL_CORE_CUT_ACCOUNTS_H

#include <math.h>

#include "core/cut/bounds.h"

/* Of one part. */
struct account {
    int64_t load;
    float above, below; /* the load less the shifted upper and lower bound */
    float squared;      /* its distance from those bounds, squared */
    float enter, leave; /* what a vertex of the mean size pays to do so, per unit */
};

/* Of one kind of size. */
struct accounts {
    int32_t parts;
    const int64_t *size, *least, *most;
    float *price;
    struct account *of;
    float stiffness, mean_size;
    int32_t cheapest; /* the part that is cheapest to enter */
};

static inline float account_excess_squared(const struct account *account, float change) {
    const float above = account->above + change, below = account->below + change;
    /* max(above, 0) + min(below, 0), without branches that could not be predicted */
    const float excess = ((above + fabsf(above)) + (below - fabsf(below))) / 2;
    return excess * excess;
}

/* The rise of the penalty if p's load changes. */
static inline float accounts_penalty(const struct accounts *accounts, int32_t p, float change) {
    const struct account *account = &accounts->of[p];
    return accounts->stiffness * (account_excess_squared(account, change) - account->squared);
}

/* To be called after a change of p's load, its price or the stiffness. */
static inline void accounts_update(struct accounts *accounts, int32_t p) {
    struct account *account = &accounts->of[p];
    const float shift = accounts->price[p] / (2 * accounts->stiffness), mean = accounts->mean_size;
    account->above = (float)(account->load - accounts->most[p]) + shift;
    account->below = (float)(account->load - accounts->least[p]) + shift;
    account->squared = account_excess_squared(account, 0);
    account->enter = accounts_penalty(accounts, p, mean) / mean;
    account->leave = accounts_penalty(accounts, p, -mean) / mean;
}

static inline void accounts_move(struct accounts *accounts, int32_t v, int32_t from, int32_t to) {
    accounts->of[from].load -= accounts->size[v];
    accounts->of[to].load += accounts->size[v];
    accounts_update(accounts, from);
    accounts_update(accounts, to);
}

/* Each price moves by `rate` of the way to the force that now holds its part. */
static inline void accounts_reprice(struct accounts *accounts, float rate) {
    for (int32_t p = 0; p < accounts->parts; p++) {
        accounts_update(accounts, p);
        const struct account *account = &accounts->of[p];
        const float excess =
            (account->above > 0 ? account->above : 0) + (account->below < 0 ? account->below : 0);
        accounts->price[p] += rate * (2 * accounts->stiffness * excess - accounts->price[p]);
        accounts_update(accounts, p);
        if (p == 0 || account->enter < accounts->of[accounts->cheapest].enter)
            accounts->cheapest = p;
    }
}

#endif

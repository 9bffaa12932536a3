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
    float shift;        /* of the bounds, by the price */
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
    float stiffness, mean_size, stiffness_per_unit;
    int32_t cheapest; /* the part that is cheapest to enter */
};

/* max(above, 0) + min(below, 0), without branches that could not be predicted. */
static inline float excess_of(float above, float below) {
    return ((above + fabsf(above)) + (below - fabsf(below))) / 2;
}

static inline float account_excess_squared(const struct account *account, float change) {
    const float excess = excess_of(account->above + change, account->below + change);
    return excess * excess;
}

/* The rise of the penalty if p's load changes. */
static inline float accounts_penalty(const struct accounts *accounts, int32_t p, float change) {
    const struct account *account = &accounts->of[p];
    return accounts->stiffness * (account_excess_squared(account, change) - account->squared);
}

/* To be called after a change of p's load or shift. The loop becomes a few vector instructions. */
static inline void accounts_update(struct accounts *accounts, int32_t p) {
    struct account *account = &accounts->of[p];
    account->above = (float)(account->load - accounts->most[p]) + account->shift;
    account->below = (float)(account->load - accounts->least[p]) + account->shift;
    const float change[4] = {0, accounts->mean_size, -accounts->mean_size, 0};
    float squared[4];
    for (int i = 0; i < 4; i++) squared[i] = account_excess_squared(account, change[i]);
    account->squared = squared[0];
    account->enter = accounts->stiffness_per_unit * (squared[1] - squared[0]);
    account->leave = accounts->stiffness_per_unit * (squared[2] - squared[0]);
}

static inline void accounts_move(struct accounts *accounts, int32_t v, int32_t from, int32_t to) {
    accounts->of[from].load -= accounts->size[v];
    accounts->of[to].load += accounts->size[v];
    accounts_update(accounts, from);
    accounts_update(accounts, to);
}

/* Sets the stiffness, and moves each price by `rate` of the way to the force on its part. */
static inline void accounts_reprice(struct accounts *accounts, float stiffness, float rate) {
    accounts->stiffness = stiffness;
    accounts->stiffness_per_unit = stiffness / accounts->mean_size;
    const float shift_per_price = 1 / (2 * stiffness);
    for (int32_t p = 0; p < accounts->parts; p++) {
        struct account *account = &accounts->of[p];
        const float shift = accounts->price[p] * shift_per_price;
        const float excess = excess_of((float)(account->load - accounts->most[p]) + shift,
                                       (float)(account->load - accounts->least[p]) + shift);
        accounts->price[p] += rate * (2 * stiffness * excess - accounts->price[p]);
        account->shift = accounts->price[p] * shift_per_price;
        accounts_update(accounts, p);
        if (p == 0 || account->enter < accounts->of[accounts->cheapest].enter)
            accounts->cheapest = p;
    }
}

#endif

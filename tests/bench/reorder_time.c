/* Times what rank 0 does for `mapctl reorder` at 32,768 ranks, 128 to a host of two packages. */
#include <stdio.h>
#include <time.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "mpi/preload/arrange.h"

enum { SIDE = 32, RANKS = SIDE * SIDE * SIDE, HOST_RANKS = 128, MOST_EDGES = 26 * RANKS };

struct job {
    struct location locations[RANKS];
    struct edge edges[MOST_EDGES];
    size_t count;
    int new_rank[RANKS];
};

static int shifted(int rank, int x, int y, int z) {
    return (rank + x + SIDE) % SIDE + (rank / SIDE + y + SIDE) % SIDE * SIDE +
           (rank / SIDE / SIDE + z + SIDE) % SIDE * SIDE * SIDE;
}

/* Of the 26 neighbours in a periodic cube, the faces or all; each is left out by some chance. */
static void make_edges(struct job *job, bool corners, double dropped) {
    struct rng rng = {1};
    job->count = 0;
    for (int rank = 0; rank < RANKS; rank++)
        for (int way = 0; way < 13; way++) {
            const int x = way % 3 - 1, y = way / 3 % 3 - 1, z = way / 9 - 1;
            const int steps = abs(x) + abs(y) + abs(z), peer = shifted(rank, x, y, z);
            if ((steps > 1 && !corners) || rng_unit(&rng) < dropped) continue;
            const int weight = dropped > 0 ? 1 + rng_below(&rng, 1000) : 1000 >> (3 * steps);
            job->edges[job->count++] = (struct edge){rank, peer, corners ? weight : 1};
            if (corners) job->edges[job->count++] = (struct edge){peer, rank, weight};
        }
}

int main(void) {
    static const struct {
        const char *name;
        bool corners;
        double dropped;
    } cases[] = {{"32x32x32 grid", false, 0},
                 {"the same with 26 weighted neighbours", true, 0},
                 {"irregular: 13 of those 26 on average, with random weights", true, 0.5}};
    struct job *job = array_new(1, sizeof *job);
    if (!job) return 1;
    for (int p = 0; p < RANKS; p++) {
        job->locations[p].key[AT_HOST] = p / HOST_RANKS;
        job->locations[p].key[AT_PACKAGE] = p % HOST_RANKS / (HOST_RANKS / 2);
    }
    puts(
        "| topology | seconds | weight between hosts, of that in the given order |\n|---|---|---|");
    int rc = 0;
    for (size_t i = 0; i < COUNT_OF(cases) && rc == 0; i++) {
        make_edges(job, cases[i].corners, cases[i].dropped);
        struct arrangement result;
        struct error err;
        const clock_t start = clock();
        rc = arrange(RANKS, job->locations, job->edges, job->count, job->new_rank, &result, &err);
        printf("| %s | %.2f | %.0Lf%% |\n", cases[i].name,
               (double)(clock() - start) / CLOCKS_PER_SEC,
               100 * amount_value(result.chosen) / amount_value(result.given));
    }
    free(job);
    return rc < 0;
}

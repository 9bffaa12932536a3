/* Collectives in which every rank gets a result, as Open MPI routes them, and the plain ring. */
#include "core/pattern/kinds.h"

/* The largest that is not above the rank count. */
static int64_t power_of_two(const struct pattern *pattern) {
    int64_t power = 1;
    while (2 * power <= pattern->ranks) power *= 2;
    return power;
}

/* At least so many pairs talk in an algorithm that may have more pairs than ranks. */
static int64_t least_pairs(const struct pattern *pattern) {
    const int64_t power = power_of_two(pattern), rounds = __builtin_ctzll(power);
    const int64_t ranks = pattern->ranks;
    if (pattern->kind->traffic[pattern->algorithm] == alltoall_direct)
        return ranks * (ranks - 1) / 2;
    if (pattern->algorithm == ALGORITHM_BRUCK) return ranks * (2 * rounds - (ranks == power)) / 2;
    const bool hypercube = pattern->algorithm == ALGORITHM_RECURSIVE_DOUBLING ||
                           pattern->algorithm == ALGORITHM_RABENSEIFNER;
    return hypercube ? power * rounds / 2 : 0;
}

int collective_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    (void)notes;
    return pattern_check_pairs(pattern, least_pairs(pattern), err);
}

static void fall_back(struct pattern *pattern, enum algorithm other, const char *need,
                      const struct notes *notes) {
    note(notes, "the %s %s needs %s: using %s, as Open MPI does",
         algorithm_name(pattern->algorithm), pattern->kind->name, need, algorithm_name(other));
    pattern->algorithm = other;
}

/* Every rank sends `items` to the one that is `step` further on. */
static void add_shift(const struct pattern *pattern, struct pattern_row *row, int64_t step,
                      int64_t items) {
    row_add(pattern, row, row->rank + step, items);
    row_add(pattern, row, row->rank - step, items);
}

void ring_traffic(const struct pattern *pattern, struct pattern_row *row) {
    add_shift(pattern, row, 1, 1);
}

/* A barrier's empty messages are counted as one item each. */
void barrier_binomial(const struct pattern *pattern, struct pattern_row *row) {
    reduce_binomial(pattern, row); /* up the tree */
    reduce_binomial(pattern, row); /* and down */
}

void barrier_ring(const struct pattern *pattern, struct pattern_row *row) {
    add_shift(pattern, row, 1, 2);
}

void barrier_doubling(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t power = power_of_two(pattern);
    if ((row->rank ^ power) < pattern->ranks) row_add(pattern, row, row->rank ^ power, 2);
    if (row->rank >= power) return;
    for (int64_t step = 1; step < power; step *= 2) row_add(pattern, row, row->rank ^ step, 2);
}

void barrier_bruck(const struct pattern *pattern, struct pattern_row *row) {
    for (int64_t step = 1; step < pattern->ranks; step *= 2) add_shift(pattern, row, step, 1);
}

int allgather_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    if (collective_prepare(pattern, notes, err) < 0) return -1;
    if (pattern->algorithm == ALGORITHM_RECURSIVE_DOUBLING &&
        power_of_two(pattern) != pattern->ranks)
        fall_back(pattern, ALGORITHM_BRUCK, "a power of two of ranks", notes);
    return pattern_check_pairs(pattern, least_pairs(pattern), err);
}

static void broadcast_gathered(const struct pattern *pattern, struct pattern_row *row,
                               pattern_traffic *broadcast) {
    struct pattern whole = *pattern;
    whole.items = pattern_offset(pattern, pattern->ranks);
    broadcast(&whole, row);
}

void allgather_linear(const struct pattern *pattern, struct pattern_row *row) {
    scatter_linear(pattern, row);
    broadcast_gathered(pattern, row, broadcast_linear);
}

void allgather_binomial(const struct pattern *pattern, struct pattern_row *row) {
    scatter_binomial(pattern, row);
    broadcast_gathered(pattern, row, broadcast_binomial);
}

/* A rank gets all blocks but its own from the one before it. */
void allgather_ring(const struct pattern *pattern, struct pattern_row *row) {
    row_add(pattern, row, row->rank - 1, held_items(pattern, row->rank + 1, pattern->ranks - 1));
    row_add(pattern, row, row->rank + 1, held_items(pattern, row->rank + 2, pattern->ranks - 1));
}

void allgather_doubling(const struct pattern *pattern, struct pattern_row *row) {
    for (int64_t step = 1; step < pattern->ranks; step *= 2)
        row_add(pattern, row, row->rank ^ step,
                held_items(pattern, row->rank & (-2 * step), 2 * step));
}

void allgather_bruck(const struct pattern *pattern, struct pattern_row *row) {
    for (int64_t step = 1; step < pattern->ranks; step *= 2) {
        const int64_t missing = pattern->ranks - step, blocks = step < missing ? step : missing;
        row_add(pattern, row, row->rank - step, held_items(pattern, row->rank, blocks));
        row_add(pattern, row, row->rank + step, held_items(pattern, row->rank + step, blocks));
    }
}

void alltoall_direct(const struct pattern *pattern, struct pattern_row *row) {
    for (int32_t peer = 0; peer < pattern->ranks; peer++)
        row_add(pattern, row, peer, 2 * vector_items(pattern));
}

/* Each round passes on the blocks whose distance to travel has that round's bit set. */
void alltoall_bruck(const struct pattern *pattern, struct pattern_row *row) {
    for (int64_t step = 1; step < pattern->ranks; step *= 2) {
        const int64_t rest = pattern->ranks % (2 * step);
        const int64_t blocks = pattern->ranks / (2 * step) * step + (rest > step ? rest - step : 0);
        add_shift(pattern, row, step, capped_product(blocks, vector_items(pattern)));
    }
}

int allreduce_prepare(struct pattern *pattern, const struct notes *notes, struct error *err) {
    if (collective_prepare(pattern, notes, err) < 0) return -1;
    const bool ring = pattern->algorithm == ALGORITHM_RING;
    if (!ring && pattern->algorithm != ALGORITHM_RABENSEIFNER) return 0;
    if (pattern->items < 0) { /* these two split the vector: without items, between any bytes */
        pattern->items = pattern->bytes > 1 ? pattern->bytes : pattern->ranks;
        pattern->bytes = pattern->bytes > 0;
    }
    if (pattern->items < (ring ? pattern->ranks : power_of_two(pattern)))
        fall_back(pattern, ring ? ALGORITHM_RECURSIVE_DOUBLING : ALGORITHM_LINEAR,
                  "an item for each rank", notes);
    return 0;
}

void allreduce_linear(const struct pattern *pattern, struct pattern_row *row) {
    broadcast_linear(pattern, row); /* to the root */
    broadcast_linear(pattern, row); /* and back */
}

void allreduce_binomial(const struct pattern *pattern, struct pattern_row *row) {
    reduce_binomial(pattern, row);
    broadcast_binomial(pattern, row);
}

/* Each of the two turns round the ring passes on all chunks but one. */
int64_t ring_allreduce_items(int64_t items, int64_t members, int64_t index) {
    return 2 * items - chunk_size(items, members, (index + 1) % members) -
           chunk_size(items, members, (index + 2) % members);
}

void allreduce_ring(const struct pattern *pattern, struct pattern_row *row) {
    const int64_t items = pattern->items, ranks = pattern->ranks;
    row_add(pattern, row, row->rank + 1, ring_allreduce_items(items, ranks, row->rank));
    row_add(pattern, row, row->rank - 1, ring_allreduce_items(items, ranks, row->rank - 1));
}

/* To get down to a power of two, the first ranks pair up, and one of each pair sits out. */
struct fold {
    int64_t power, pairs;
    int active;    /* 0 if the even rank of a pair goes on, 1 if the odd one does */
    bool paired;   /* this rank is in a pair */
    int64_t index; /* among those who go on; -1 if it sits out */
};

static struct fold fold_ranks(const struct pattern *pattern, int64_t rank, int active) {
    struct fold fold = {.power = power_of_two(pattern), .active = active};
    fold.pairs = pattern->ranks - fold.power;
    fold.paired = rank < 2 * fold.pairs;
    fold.index = fold.paired ? rank / 2 : rank - fold.pairs;
    if (fold.paired && rank % 2 != active) fold.index = -1;
    return fold;
}

static int64_t fold_partner(const struct fold *fold, int64_t step) {
    const int64_t index = fold->index ^ step;
    return index < fold->pairs ? 2 * index + fold->active : index + fold->pairs;
}

void allreduce_doubling(const struct pattern *pattern, struct pattern_row *row) {
    const struct fold fold = fold_ranks(pattern, row->rank, 1);
    const int64_t both_ways = 2 * vector_items(pattern);
    if (fold.paired) row_add(pattern, row, row->rank ^ 1, both_ways);
    for (int64_t step = 1; step < fold.power && fold.index >= 0; step *= 2)
        row_add(pattern, row, fold_partner(&fold, step), both_ways);
}

/* Partners halve a window of the vector between them and later join it again, so each sends the
 * whole window once. The lower rank keeps the smaller half. A folded pair first swaps halves. */
void allreduce_rabenseifner(const struct pattern *pattern, struct pattern_row *row) {
    const struct fold fold = fold_ranks(pattern, row->rank, 0);
    int64_t window = pattern->items;
    if (fold.paired) row_add(pattern, row, row->rank ^ 1, 2 * window + (window + 1) / 2);
    for (int64_t step = 1; step < fold.power && fold.index >= 0; step *= 2) {
        row_add(pattern, row, fold_partner(&fold, step), 2 * window);
        window = fold.index & step ? (window + 1) / 2 : window / 2;
    }
}

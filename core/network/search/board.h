/* What the annealers share: items in the slots of sites, random swaps among them, and cooling. A
 * site is a host or, early on, a box of hosts. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_BOARD_H
#define MAPCTL_CORE_NETWORK_SEARCH_BOARD_H

#include "core/base/rng.h"
#include "core/network/search/traffic.h"
#include "core/network/wiring.h"

/* Owns its arrays; {0} may be freed. */
struct sites {
    int32_t count, ways;
    int32_t *near;  /* by site: `ways` sites beside it, which may repeat or be itself */
    int32_t *point; /* by site, on a torus or mesh */
};

/* Copies the points. Beside a site are the next ones along each axis. */
bool sites_on_lattice(const struct shape *shape, const int32_t *point, int32_t count,
                      struct sites *out);

/* The coordinates at which the smallest box round the sites begins. On a torus it may wrap. */
bool sites_corner(const struct shape *shape, const struct sites *sites, int32_t *corner);

/* Beside a site are those next to it in number, as hosts of one switch are. */
bool sites_in_a_row(int32_t count, struct sites *out);
void sites_free(struct sites *sites);

/* Owns the last two arrays, and borrows the rest; {0} may be freed. */
struct board {
    const struct traffic *traffic;
    const struct sites *sites;
    const int32_t *first_slot;  /* by site, and one more; NULL if each has one slot */
    const int32_t *size, *room; /* by item and by site: what may sit where; NULL for anything */
    bool exact;                 /* sizes must equal the room, not just fit it */
    int32_t *site;              /* by item: where it starts, and then the result */
    int32_t *slot, *occupant;   /* by item, and by slot: an item or -1 */
};

/* Gives the items slots at their sites. */
bool board_fill(struct board *board);
void board_free(struct board *board);

/* `item` goes to `slot`, and whichever item is there goes to its place. */
struct swap {
    int32_t item, other; /* the other is -1 if the slot is empty */
    int32_t from, to;    /* sites */
    int32_t slot;
};

static inline bool board_fits(const struct board *board, int32_t item, int32_t site) {
    if (item < 0) return true;
    return board->exact ? board->size[item] == board->room[site]
                        : board->size[item] <= board->room[site];
}

static inline bool board_admits(const struct board *board, const struct swap *swap) {
    return !board->size ||
           (board_fits(board, swap->item, swap->to) && board_fits(board, swap->other, swap->from));
}

/* The order in which items are tried: in turn, but where they are many, each block of them several
 * times over while it is in the processor's cache. Starts as {0}. */
struct sweep {
    int32_t item, first, pass;
};

static inline void sweep_on(struct sweep *sweep, int32_t items) {
    enum { CACHED = 8192, BLOCK = 128, PASSES = 32 };
    if (++sweep->item < items && (items <= CACHED || sweep->item % BLOCK)) return;
    if (items > CACHED && ++sweep->pass % PASSES == 0) sweep->first = sweep->item % items;
    sweep->item = sweep->first;
}

/* Takes a number below `bound` out of the highest bits that are left. */
static inline int32_t draw(uint64_t *bits, int32_t bound) {
    __extension__ const unsigned __int128 product = (unsigned __int128)*bits * (uint32_t)bound;
    *bits = (uint64_t)product;
    return (int32_t)(product >> 64);
}

/* b if `choose` is 1, a if it is 0. The choices below are random, so branches would be
 * mispredicted. */
static inline int32_t pick(int32_t a, int32_t b, int32_t choose) {
    return a ^ ((a ^ b) & -choose);
}

/* Good places for an item are at or beside its partners' sites, or beside its own. A few draws go
 * anywhere. Returns false if the swap would change nothing, or does not fit. */
static inline bool board_draw(const struct board *board, int32_t item, uint64_t bits,
                              struct swap *swap) {
    enum { KINDS = 16, ANYWHERE = 0, LAST_BESIDE_OWN = 6, FIRST_AT_PARTNER = 11 };
    const struct traffic *traffic = board->traffic;
    const struct sites *sites = board->sites;
    const int32_t from = board->site[item], kind = draw(&bits, KINDS);
    const int32_t partners = (int32_t)(traffic->start[item + 1] - traffic->start[item]);
    const int32_t partner =
        partners ? traffic->partners[traffic->start[item] + draw(&bits, partners)].item : item;
    const int32_t anchor = pick(from, board->site[partner], kind > LAST_BESIDE_OWN);
    const int32_t beside = sites->near[(size_t)anchor * sites->ways + draw(&bits, sites->ways)];
    int32_t to = pick(beside, anchor, (kind >= FIRST_AT_PARTNER) & (anchor != from));
    to = pick(to, draw(&bits, sites->count), kind == ANYWHERE);
    const int32_t *first = board->first_slot;
    const int32_t slot = first ? first[to] + draw(&bits, first[to + 1] - first[to]) : to;
    *swap = (struct swap){item, board->occupant[slot], from, to, slot};
    return to != from && board_admits(board, swap);
}

static inline void board_swap(struct board *board, const struct swap *swap) {
    const int32_t left = board->slot[swap->item];
    board->occupant[left] = swap->other;
    if (swap->other >= 0) {
        board->slot[swap->other] = left;
        board->site[swap->other] = swap->from;
    }
    board->occupant[swap->slot] = swap->item;
    board->slot[swap->item] = swap->slot;
    board->site[swap->item] = swap->to;
}

#endif

/* A hash table with open addressing, from 64-bit keys to small values. */
#ifndef MAPCTL_MPI_PRELOAD_TABLE_H
#define MAPCTL_MPI_PRELOAD_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tally {
    int64_t bytes, messages;
};

struct cell {
    uint64_t key;
    bool used;
    union {
        struct tally tally;
        void *pointer;
        int number;
    };
};

/* {0} is empty. Adding or removing a key may move every cell. */
struct table {
    struct cell *cells;
    size_t count, capacity; /* the latter is 0 or a power of two */
};

struct cell *table_find(const struct table *table, uint64_t key); /* NULL if it is absent */

/* The cell of the key, zeroed if it is new. NULL when memory runs out. */
struct cell *table_add(struct table *table, uint64_t key);
void table_remove(struct table *table, struct cell *cell);
void table_free(struct table *table);

#endif

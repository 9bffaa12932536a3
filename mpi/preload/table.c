#include "mpi/preload/table.h"

#include "core/base/memory.h"

enum { FIRST_CAPACITY = 8 };

/* Fibonacci hashing: the product's top bits depend on all bits of the key. */
static size_t home(const struct table *table, uint64_t key) {
    return (key * 0x9e3779b97f4a7c15U) >> (64 - __builtin_ctzll(table->capacity));
}

/* The cell that holds the key, or the free one in which it belongs. */
static struct cell *probe(const struct table *table, uint64_t key) {
    size_t at = home(table, key);
    while (table->cells[at].used && table->cells[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->cells[at];
}

struct cell *table_find(const struct table *table, uint64_t key) {
    struct cell *cell = table->count ? probe(table, key) : NULL;
    return cell && cell->used ? cell : NULL;
}

static bool grow(struct table *table) {
    struct table larger = {.count = table->count,
                           .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.cells = array_new(larger.capacity, sizeof *larger.cells);
    if (!larger.cells) return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->cells[i].used) *probe(&larger, table->cells[i].key) = table->cells[i];
    free(table->cells);
    *table = larger;
    return true;
}

struct cell *table_add(struct table *table, uint64_t key) {
    struct cell *cell = table_find(table, key);
    if (cell) return cell;
    if (2 * table->count >= table->capacity && !grow(table)) return NULL;
    table->count++;
    cell = probe(table, key);
    *cell = (struct cell){.key = key, .used = true};
    return cell;
}

/* A gap would hide the cells that follow it, so they are put in again. */
void table_remove(struct table *table, struct cell *cell) {
    const size_t mask = table->capacity - 1;
    cell->used = false;
    table->count--;
    for (size_t at = (cell - table->cells + 1) & mask; table->cells[at].used;
         at = (at + 1) & mask) {
        const struct cell moved = table->cells[at];
        table->cells[at].used = false;
        *probe(table, moved.key) = moved;
    }
}

void table_free(struct table *table) {
    free(table->cells);
    *table = (struct table){0};
}

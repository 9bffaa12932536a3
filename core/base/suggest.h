/* Lists of names, and what to tell a user who typed one that is not in the list. */
#ifndef MAPCTL_CORE_BASE_SUGGEST_H
#define MAPCTL_CORE_BASE_SUGGEST_H

#include <stddef.h>

/* The edits that turn one word into the other, ignoring letter case. Swapping two neighbouring
 * letters is one edit. Only the first 63 letters of each count. */
int edit_distance(const char *a, const char *b);

/* Keeps the nearest of the names it is offered. Start with {.typed = text}. */
struct nearest {
    const char *typed, *name;
    int distance;
};
void nearest_offer(struct nearest *nearest, const char *name);

#endif

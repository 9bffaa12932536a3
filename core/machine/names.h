/* Distinct names, numbered in the order in which they came. */
#ifndef MAPCTL_CORE_MACHINE_NAMES_H
#define MAPCTL_CORE_MACHINE_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

/* Owns its texts, which never move. {0} is empty. */
struct names {
    int32_t count;
    char **text;
    int32_t *table; /* open addressing: a name's number + 1, or 0 */
    size_t table_size;
};

/* The name's number, which is the old count if it is new; or -1. */
int32_t names_add(struct names *names, const char *text, struct error *err);

/* The name's number, or -1. */
int32_t names_find(const struct names *names, const char *text);

/* The same for a host, whose name also matches with or without its domain. */
int32_t names_match(const struct names *names, const char *host);

void names_free(struct names *names);

#endif

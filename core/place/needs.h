/* What some ranks ask for themselves, beyond the constraints that hold for all. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_H
#define MAPCTL_CORE_PLACE_NEEDS_H

#include "core/machine/names.h"

enum need_key { NEED_CORES, NEED_GPUS, NEED_MEMORY, NEED_HOST, NEED_ALONE, NEED_KEYS };
extern const char *const need_key_names[NEED_KEYS];

/* One thing that each of the ranks from `first` to `last` needs. */
struct need {
    int32_t first, last;
    enum need_key key;
    int64_t value; /* a count; bytes; a number among the `hosts` below; 1 for NEED_ALONE */
};

/* Owns its arrays; {0} is empty. */
struct needs {
    struct need *items;
    size_t count, capacity;
    struct names hosts;
};

int needs_add(struct needs *needs, struct need need, struct error *err);
void needs_free(struct needs *needs);

/* For messages: "200 GB", "187.5 GiB". */
struct bytes_text {
    char text[32];
};
struct bytes_text bytes_text(long double bytes);

#endif

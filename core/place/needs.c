#include "core/place/needs.h"

#include <math.h>
#include <stdio.h>

#include "core/base/memory.h"
#include "core/place/constraints.h"

const char *const need_key_names[] = {"cores", "gpus", "memory", "host", "alone"};

int needs_add(struct needs *needs, struct need need, struct error *err) {
    if (!array_reserve(&needs->items, &needs->capacity, needs->count + 1, sizeof need))
        return error_memory(err);
    needs->items[needs->count++] = need;
    return 0;
}

void needs_free(struct needs *needs) {
    free(needs->items);
    names_free(&needs->hosts);
    *needs = (struct needs){0};
}

struct bytes_text bytes_text(long double bytes) {
    static const char prefixes[] = "MGTPE";
    /* What was given in powers of 1000 is shown so. */
    const bool decimal = fmodl(bytes, 1e6L) == 0 && fmodl(bytes, 0x1p20L) != 0;
    const long double step = decimal ? 1000 : 1024;
    const char *prefix = prefixes;
    for (bytes /= step * step; bytes >= step && prefix[1]; prefix++) bytes /= step;
    struct bytes_text out;
    snprintf(out.text, sizeof out.text, "%.5Lg %c%s", bytes, *prefix, decimal ? "B" : "iB");
    return out;
}

int64_t constraints_cores(const struct constraints *constraints, int32_t ranks) {
    const struct needs *needs = &constraints->needs;
    int64_t cores = (int64_t)ranks * constraints->cores_per_rank;
    for (size_t i = 0; i < needs->count; i++) {
        const struct need *need = &needs->items[i];
        if (need->key != NEED_CORES || need->last >= ranks || cores > INT64_MAX / 2) continue;
        cores += (need->value - constraints->cores_per_rank) * (need->last - need->first + 1);
    }
    return cores;
}

bool constraints_want_gpus(const struct constraints *constraints) {
    bool wanted = constraints->gpus;
    for (size_t i = 0; i < constraints->needs.count; i++) {
        const struct need *need = &constraints->needs.items[i];
        wanted |= need->key == NEED_GPUS && need->value > 0;
    }
    return wanted;
}

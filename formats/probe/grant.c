#include "formats/probe/grant.h"

#include <string.h>

#include "core/base/memory.h"

static bool takes_ranks(const struct host_kind *kind, const struct core *core,
                        const struct numbers *keep_free) {
    for (int32_t t = 0; t < core->cpu_count && keep_free->count; t++)
        if (numbers_hold(keep_free, kind->cpus[core->first_cpu + t])) return false;
    return !core->barred;
}

struct size {
    int32_t cores, threads;
};

static struct size usable_size(const struct host_kind *kind, const struct numbers *keep_free) {
    struct size size = {0};
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
        if (!takes_ranks(kind, core, keep_free)) continue;
        size.cores++;
        size.threads += core->cpu_count;
    }
    return size;
}

enum cpu_unit grant_unit(const struct host_kind *kind, struct grant grant,
                         const struct numbers *keep_free) {
    if (!grant.cpus) return UNIT_UNCLEAR;
    const struct size whole = usable_size(kind, &(struct numbers){0});
    if (whole.cores == whole.threads) return UNIT_UNCLEAR;
    if (grant.cpus > whole.cores) return UNIT_THREADS;
    const bool all_cores =
        grant.cpus == whole.cores || grant.cpus == usable_size(kind, keep_free).cores;
    return all_cores ? UNIT_CORES : UNIT_UNCLEAR;
}

/* Adds the allowed part of a kind, with the cores to keep free barred and the job's memory. */
static int32_t add_kind(struct machine *machine, const struct host_kind *kind, const bool *allowed,
                        struct grant grant, const struct numbers *keep_free, struct error *err) {
    struct host_kind view = *kind;
    if (grant.memory && (!view.memory || grant.memory < view.memory)) view.memory = grant.memory;
    view.cores = array_new(kind->core_count, sizeof *view.cores);
    if (!view.cores) return error_memory(err);
    for (int32_t c = 0; c < kind->core_count; c++) {
        view.cores[c] = kind->cores[c];
        view.cores[c].barred = !takes_ranks(kind, &kind->cores[c], keep_free);
    }
    const int32_t index = machine_add_kind(machine, &view, allowed, err);
    free(view.cores);
    return index;
}

/* Returns whether a core was left out. */
static bool allow_first(const struct host_kind *kind, int32_t cpus, enum cpu_unit unit,
                        const struct numbers *keep_free, bool *allowed) {
    bool cut = false;
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
        const bool paid_for = takes_ranks(kind, core, keep_free), kept = cpus > 0 || !paid_for;
        memset(allowed + core->first_cpu, kept, core->cpu_count);
        cut |= !kept;
        if (paid_for) cpus -= unit == UNIT_CORES ? 1 : core->cpu_count;
    }
    return cut;
}

int32_t grant_add_guessed(struct machine *machine, const struct host_kind *kind, struct grant grant,
                          enum cpu_unit unit, const struct numbers *keep_free, enum guess *guess,
                          struct error *err) {
    const struct size whole = usable_size(kind, &(struct numbers){0});
    if (!grant.cpus || grant.cpus >= whole.threads) {
        const bool few_slots =
            !grant.cpus && grant.tasks && grant.tasks < usable_size(kind, keep_free).cores;
        *guess = few_slots ? GUESS_ANY_CORE : GUESS_NONE;
        return add_kind(machine, kind, NULL, grant, keep_free, err);
    }
    bool *allowed = array_new(kind->cpu_count, sizeof *allowed);
    if (!allowed) return error_memory(err);
    const bool cut = allow_first(kind, grant.cpus, unit, keep_free, allowed);
    *guess = cut ? GUESS_FIRST_CORES : GUESS_ALL_CORES;
    const int32_t index = add_kind(machine, kind, allowed, grant, keep_free, err);
    free(allowed);
    return index;
}

/* CPUs that the real host does not even see lie outside the job's cgroup. They must go, and not
 * just be barred, as a launcher does not count them when it numbers the cores. */
static int allow_seen(const struct host_kind *kind, const struct host_kind *real, bool *allowed,
                      struct error *err) {
    struct numbers seen = {array_new(real->cpu_count, sizeof *seen.items), real->cpu_count, 0};
    if (!seen.items) return error_memory(err);
    memcpy(seen.items, real->cpus, real->cpu_count * sizeof *seen.items);
    numbers_sort(&seen);
    bool any = false;
    for (int32_t i = 0; i < kind->cpu_count; i++)
        any |= allowed[i] = numbers_hold(&seen, kind->cpus[i]);
    free(seen.items);
    if (any) return 0;
    return error_set(err, "is it of other hosts? Leave it out, and mapctl asks the hosts",
                     "the description of the machine has none of the job's CPUs");
}

int32_t grant_add_real(struct machine *machine, const struct host_kind *described,
                       const struct host_kind *real, struct grant grant,
                       const struct numbers *keep_free, struct error *err) {
    if (!described) return add_kind(machine, real, NULL, grant, keep_free, err);
    struct host_kind narrowed;
    if (host_kind_narrow(described, real, &narrowed, err) < 0) return -1;
    bool *allowed = array_new(narrowed.cpu_count, sizeof *allowed);
    int32_t rc = allowed ? allow_seen(&narrowed, real, allowed, err) : error_memory(err);
    if (rc == 0) rc = add_kind(machine, &narrowed, allowed, grant, keep_free, err);
    free(allowed);
    host_kind_free(&narrowed);
    return rc;
}

static bool has_cpu(const struct machine *machine, int32_t cpu) {
    for (int32_t k = 0; k < machine->kind_count; k++)
        for (int32_t i = 0; i < machine->kinds[k].cpu_count; i++)
            if (machine->kinds[k].cpus[i] == cpu) return true;
    return false;
}

int32_t cpus_present(const struct machine *machine, const struct numbers *cpus) {
    int32_t found = 0;
    for (int32_t i = 0; i < cpus->count; i++) found += has_cpu(machine, cpus->items[i]);
    return found;
}

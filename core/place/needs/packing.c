#include "core/place/needs/packing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/place/plan.h"

/* Low enough for the sum of two hosts' ranks to fit 64 bits. */
static const int64_t most_memory = INT64_C(1) << 60;

static int32_t find_host(const struct machine *machine, const int32_t *by_order, const char *name) {
    int32_t order = names_match(&machine->names, name);
    if (order < 0 && strncmp(name, "+n", 2) == 0) {
        const long number = strtol(name + 2, NULL, 10);
        if (number >= 0 && number < machine->host_count) order = (int32_t)number;
    }
    if (order < 0 && machine->host_count == 1 && strcmp(name, "localhost") == 0) order = 0;
    return order < 0 ? NO_HOST : by_order[order];
}

/* The need, with a host's number replaced by its index in the machine. */
static int resolve(const struct packing *packing, const int32_t *by_order, struct need *need,
                   struct error *err) {
    const struct machine *machine = packing->machine;
    if (need->last >= packing->ranks)
        return error_set(err, "ranks count from 0", "rank %d has needs, but the graph has %d ranks",
                         need->last, packing->ranks);
    if (need->key == NEED_CORES && need->value > 1 && packing->constraints->per_thread)
        return error_usage(err, "keep one of them",
                           "every rank is to get 1 hardware thread, but rank %d needs %" PRId64
                           " cores",
                           need->first, need->value);
    if (need->key != NEED_HOST) return 0;
    const char *name = packing->constraints->needs.hosts.text[need->value];
    need->value = find_host(machine, by_order, name);
    if (need->value != NO_HOST) return 0;
    return error_set(err, "name a host of the job",
                     "rank %d needs host '%s', which is not among the machine's %d host(s), of "
                     "which the first is '%s'",
                     need->first, name, machine->host_count, machine->names.text[0]);
}

static int64_t demand_value(const struct demand *demand, enum need_key key) {
    const int64_t values[NEED_KEYS] = {demand->cores, demand->gpus, demand->memory, demand->host,
                                       demand->alone};
    return values[key];
}

static void demand_set(struct demand *demand, const struct need *need) {
    if (need->key == NEED_MEMORY) demand->memory = need->value;
    if (need->key == NEED_HOST) demand->host = (int32_t)need->value;
    if (need->key == NEED_ALONE) demand->alone = true;
    if (need->key == NEED_CORES) {
        demand->cores = (int32_t)need->value;
        demand->shares_cores = false;
    }
    if (need->key == NEED_GPUS) {
        demand->gpus = (int32_t)need->value;
        demand->shares_gpu = false;
    }
}

static int refuse_clash(const struct packing *packing, int32_t rank, const struct need *need,
                        struct error *err) {
    const int64_t values[] = {demand_value(&packing->demands[rank], need->key), need->value};
    char texts[2][MAX_NAME_BYTES + 1];
    for (int i = 0; i < 2; i++)
        if (need->key == NEED_HOST)
            snprintf(texts[i], sizeof texts[i], "%s", packing->machine->hosts[values[i]].name);
        else if (need->key == NEED_MEMORY)
            snprintf(texts[i], sizeof texts[i], "%s", bytes_text(values[i]).text);
        else
            snprintf(texts[i], sizeof texts[i], "%" PRId64, values[i]);
    const char *key = need_key_names[need->key];
    return error_set(err, "keep one of them", "rank %d needs both %s=%s and %s=%s", rank, key,
                     texts[0], key, texts[1]);
}

static int apply_needs(struct packing *packing, struct error *err) {
    const struct needs *needs = &packing->constraints->needs;
    uint8_t *stated = array_new(packing->ranks, sizeof *stated); /* a bit for each key */
    int32_t *by_order = hosts_by_order(packing->machine);
    int rc = stated && by_order ? 0 : error_memory(err);
    for (size_t i = 0; i < needs->count && rc == 0; i++) {
        struct need need = needs->items[i];
        rc = resolve(packing, by_order, &need, err);
        for (int32_t v = need.first; v <= need.last && rc == 0; v++) {
            const bool again = stated[v] & 1U << need.key;
            if (again && demand_value(&packing->demands[v], need.key) != need.value)
                rc = refuse_clash(packing, v, &need, err);
            demand_set(&packing->demands[v], &need);
            stated[v] |= 1U << need.key;
        }
    }
    free(stated);
    free(by_order);
    return rc;
}

static struct room room_of(const struct packing *packing, const struct host *host,
                           bool oversubscribed) {
    const struct constraints *asked = packing->constraints;
    const struct host_kind *kind = &packing->machine->kinds[host->kind];
    struct room room = {.memory = kind->memory < most_memory ? kind->memory : most_memory,
                        .gpus = kind->gpu_count,
                        .ranks = asked->ranks_per_host ? asked->ranks_per_host : packing->ranks};
    if (!oversubscribed && host->max_ranks && host->max_ranks < room.ranks)
        room.ranks = host->max_ranks;
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++)
        if (!core->barred) room.cores += asked->per_thread ? core->cpu_count : 1;
    return room;
}

/* For sorting the ranks. */
struct hardness {
    const struct demand *demands;
    const int32_t *choices; /* by rank: how many hosts admit it */
    struct room largest;
};

/* The largest share of a host that the rank takes of any resource. */
static double bulk(const struct demand *demand, const struct room *largest) {
    const double cores = demand->cores / (largest->cores + 1.0);
    const double memory = (double)demand->memory / ((double)largest->memory + 1);
    return cores > memory ? cores : memory;
}

/* Ranks with few hosts to choose from go first, then large ones, as small ones fill the gaps that
 * those leave. Ranks that may share go after those that may not, and spread over what is left. */
static int compare_hardness(const void *a, const void *b, void *context) {
    const struct hardness *hardness = context;
    double keys[2][11];
    for (int i = 0; i < 2; i++) {
        const int32_t rank = *(const int32_t *)(i ? b : a);
        const struct demand *demand = &hardness->demands[rank];
        const double key[COUNT_OF(keys[0])] = {demand->host == NO_HOST,
                                               demand->host,
                                               hardness->choices[rank],
                                               !demand->alone,
                                               demand->shares_gpu ? -0.5 : -demand->gpus,
                                               demand->shares_cores,
                                               -bulk(demand, &hardness->largest),
                                               -demand->cores,
                                               (double)-(demand->memory >> 32),
                                               (double)-(demand->memory & UINT32_MAX),
                                               rank};
        memcpy(keys[i], key, sizeof key);
    }
    for (size_t k = 0; k < COUNT_OF(keys[0]); k++)
        if (keys[0][k] != keys[1][k]) return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

static void sort_by_hardness(struct packing *packing) {
    int32_t *choices = packing->host;
    struct hardness hardness = {packing->demands, choices, {0}};
    for (const struct room *room = packing->rooms; room < packing->rooms + packing->hosts; room++) {
        if (room->cores > hardness.largest.cores) hardness.largest.cores = room->cores;
        if (room->memory > hardness.largest.memory) hardness.largest.memory = room->memory;
    }
    /* A first sort brings like ranks together, so that their choices are counted once. */
    for (int32_t v = 0; v < packing->ranks; v++) packing->hardest[v] = v;
    qsort_r(packing->hardest, packing->ranks, sizeof *packing->hardest, compare_hardness,
            &hardness);
    for (int32_t begin = 0, end; begin < packing->ranks; begin = end) {
        const struct demand *demand = &packing->demands[packing->hardest[begin]];
        int32_t count = 0;
        for (int32_t h = 0; h < packing->hosts && demand->host == NO_HOST; h++)
            count += packing_admits(packing, h, demand);
        end = packing_run_end(packing, begin);
        for (int32_t i = begin; i < end; i++) choices[packing->hardest[i]] = count;
    }
    qsort_r(packing->hardest, packing->ranks, sizeof *packing->hardest, compare_hardness,
            &hardness);
}

int packing_new(const struct machine *machine, const struct constraints *constraints, int32_t ranks,
                bool oversubscribed, struct packing *out, struct error *err) {
    const int32_t hosts = machine->host_count;
    *out = (struct packing){.machine = machine,
                            .constraints = constraints,
                            .ranks = ranks,
                            .hosts = hosts,
                            .demands = array_new(ranks, sizeof *out->demands),
                            .hardest = array_new(ranks, sizeof *out->hardest),
                            .rooms = array_new(hosts, sizeof *out->rooms),
                            .spread = constraints->fill == FILL_SPREAD,
                            .host = array_new(ranks, sizeof *out->host),
                            .usages = array_new(hosts, sizeof *out->usages),
                            .trial = array_new(hosts, sizeof *out->trial),
                            .certain = array_new(hosts, sizeof *out->certain)};
    if (!out->demands || !out->hardest || !out->rooms || !out->host || !out->usages ||
        !out->trial || !out->certain)
        return error_memory(err);
    for (int32_t v = 0; v < ranks; v++)
        out->demands[v] = (struct demand){.cores = constraints->cores_per_rank,
                                          .gpus = constraints->gpus,
                                          .host = NO_HOST,
                                          .shares_cores = oversubscribed,
                                          .shares_gpu = constraints->gpus};
    if (apply_needs(out, err) < 0) return -1;
    for (int32_t v = 0; v < ranks; v++)
        out->sharing |= out->demands[v].shares_cores || out->demands[v].shares_gpu;
    for (int32_t h = 0; h < hosts; h++)
        out->rooms[h] = room_of(out, &machine->hosts[h], oversubscribed);
    sort_by_hardness(out);
    packing_put_all(out, NULL);
    return 0;
}

void packing_free(struct packing *packing) {
    free(packing->demands);
    free(packing->hardest);
    free(packing->rooms);
    free(packing->host);
    free(packing->usages);
    free(packing->trial);
    free(packing->certain);
    *packing = (struct packing){0};
}

bool demands_match(const struct demand *a, const struct demand *b) {
    return a->cores == b->cores && a->gpus == b->gpus && a->shares_cores == b->shares_cores &&
           a->shares_gpu == b->shares_gpu;
}

bool demands_equal(const struct demand *a, const struct demand *b) {
    return demands_match(a, b) && a->memory == b->memory && a->host == b->host &&
           a->alone == b->alone;
}

int32_t packing_run_end(const struct packing *packing, int32_t begin) {
    const struct demand *first = &packing->demands[packing->hardest[begin]];
    int32_t end = begin + 1;
    while (end < packing->ranks && demands_equal(first, &packing->demands[packing->hardest[end]]))
        end++;
    return end;
}

void usage_add(struct usage *usage, const struct demand *demand, int32_t count) {
    usage->ranks += count;
    usage->alone += demand->alone * count;
    usage->memory += demand->memory * count;
    if (demand->shares_cores)
        usage->core_sharers += count;
    else
        usage->cores += (int64_t)demand->cores * count;
    if (demand->shares_gpu)
        usage->gpu_sharers += count;
    else
        usage->gpus += (int64_t)demand->gpus * count;
}

unsigned packing_shortage(const struct packing *packing, int32_t host, const struct usage *usage) {
    const struct room *room = &packing->rooms[host];
    const int32_t shared_cores = usage->core_sharers ? packing->constraints->cores_per_rank : 0;
    unsigned shortage = 0;
    if (usage->cores + shared_cores > room->cores) shortage |= SHORT_OF_CORES;
    if (usage->gpus + (usage->gpu_sharers > 0) > room->gpus) shortage |= SHORT_OF_GPUS;
    if (usage->memory > room->memory) shortage |= SHORT_OF_MEMORY;
    if (usage->ranks > (usage->alone ? 1 : room->ranks)) shortage |= SHORT_OF_RANKS;
    return shortage;
}

bool packing_fits(const struct packing *packing, int32_t host, const struct usage *usage,
                  const struct demand *demand) {
    struct usage after = *usage;
    usage_add(&after, demand, 1);
    return (demand->host == NO_HOST || demand->host == host) &&
           !packing_shortage(packing, host, &after);
}

bool packing_admits(const struct packing *packing, int32_t host, const struct demand *demand) {
    return packing_fits(packing, host, &(struct usage){0}, demand);
}

void packing_put(struct packing *packing, int32_t rank, int32_t host) {
    const struct demand *demand = &packing->demands[rank];
    if (packing->host[rank] != NO_HOST)
        usage_add(&packing->usages[packing->host[rank]], demand, -1);
    if (host != NO_HOST) usage_add(&packing->usages[host], demand, 1);
    packing->host[rank] = host;
}

void packing_put_all(struct packing *packing, const int32_t *host) {
    memset(packing->usages, 0, packing->hosts * sizeof *packing->usages);
    for (int32_t v = 0; v < packing->ranks; v++) {
        packing->host[v] = NO_HOST;
        if (host) packing_put(packing, v, host[v]);
    }
}

int crowding_compare(struct crowding a, struct crowding b) {
    if (a.gpus != b.gpus) return a.gpus < b.gpus ? -1 : 1;
    if (a.cores != b.cores) return a.cores < b.cores ? -1 : 1;
    return (a.spread > b.spread) - (a.spread < b.spread);
}

struct crowding crowding_sum(struct crowding a, struct crowding b, int sign) {
    return (struct crowding){a.gpus + sign * b.gpus, a.cores + sign * b.cores,
                             a.spread + sign * b.spread};
}

/* Of ranks that are shared evenly among so many places. */
static int64_t pairs_together(int64_t ranks, int64_t places) {
    if (places < 1) places = 1;
    if (ranks <= places) return 0;
    const int64_t each = ranks / places;
    return places * each * (each - 1) / 2 + ranks % places * each;
}

static struct crowding crowding_of(const struct packing *packing, int32_t host,
                                   const struct usage *usage) {
    const struct room *room = &packing->rooms[host];
    const int32_t width = packing->constraints->cores_per_rank;
    const int64_t used = usage->cores + usage->core_sharers;
    return (struct crowding){
        .gpus = pairs_together(usage->gpu_sharers, room->gpus - usage->gpus),
        .cores = pairs_together(usage->core_sharers, (room->cores - usage->cores) / width),
        .spread = packing->spread ? used * used : 0};
}

struct crowding packing_crowding(const struct packing *packing) {
    struct crowding sum = {0};
    for (int32_t h = 0; h < packing->hosts; h++)
        sum = crowding_sum(sum, crowding_of(packing, h, &packing->usages[h]), 1);
    return sum;
}

struct crowding packing_rise(const struct packing *packing, int32_t host, const struct usage *usage,
                             const struct demand *demand, int32_t count) {
    if (!packing_minds_crowding(packing)) return (struct crowding){0};
    struct usage after = *usage;
    usage_add(&after, demand, count);
    return crowding_sum(crowding_of(packing, host, &after), crowding_of(packing, host, usage), -1);
}

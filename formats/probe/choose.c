#include "formats/probe/choose.h"

#include <string.h>

#include "core/base/memory.h"

struct choosing {
    const struct choice *choice;
    struct machine *out;
    struct doubts *doubts;
    char *const *names; /* of the hosts to take; NULL if they have none */
    int32_t count;
    enum cpu_unit unit;
    bool lists_hosts_only;
    /* Neighbours are mostly alike, so what the last host became is kept. */
    const struct host_kind *last_described, *last_real;
    struct grant last_grant;
    int32_t last_kind;
    enum guess last_guess;
};

static const char *name_at(const struct choosing *choosing, int32_t index) {
    const struct machine *from = &choosing->choice->from->machine;
    if (choosing->names) return choosing->names[index];
    return machine_is_named(from) ? from->hosts[index].name : NULL;
}

/* The index of the described host that the index-th one is to be like; -1 if there is none. */
static int32_t model_at(const struct choosing *choosing, int32_t index) {
    const struct machine *from = &choosing->choice->from->machine;
    if (!machine_is_named(from)) return index % from->host_count;
    return names_match(&from->names, name_at(choosing, index));
}

static int check_hosts(const struct choosing *choosing, struct error *err) {
    const struct choice *choice = choosing->choice;
    const struct machine *from = &choice->from->machine;
    const int32_t count = choosing->count;
    if (!machine_is_named(from)) {
        if (from->host_count > 1 && from->host_count != count)
            return error_usage(
                err, "ask for as many hosts as one of its levels has",
                "%d hosts are asked for, but the machine is described whole, with %d", count,
                from->host_count);
        const bool cut = choice->job->hosts.count && choice->job->grants[0].cpus;
        if (from->host_count > 1 || cut) return 0;
        return machine_check_room(choosing->out, count, from->tree.leaves, err);
    }
    if (!choosing->names && count > from->host_count)
        return error_set(err, "ask for fewer, or describe more",
                         "%d hosts are asked for, but the cluster has %d", count, from->host_count);
    for (int32_t h = 0; h < count; h++)
        if (model_at(choosing, h) < 0)
            return error_set(err, "add it to the description, or choose others with --hosts",
                             "host '%s'%s is not in the cluster description", name_at(choosing, h),
                             choice->wanted.by_default ? " of the allocation" : "");
    return 0;
}

static enum cpu_unit find_unit(const struct choosing *choosing) {
    const struct choice *choice = choosing->choice;
    const struct machine *from = &choice->from->machine;
    /* Where all hosts are alike, those of the job that are not taken tell as much as the others. */
    const bool alike = from->host_count == 1 && !machine_is_named(from);
    enum cpu_unit unit = UNIT_UNCLEAR;
    for (int32_t h = 0; h < (alike ? choice->job->hosts.count : choosing->count); h++) {
        const struct grant grant =
            alike ? choice->job->grants[h] : allocation_grant(choice->job, name_at(choosing, h));
        const enum cpu_unit own = grant_unit(&from->kinds[from->hosts[model_at(choosing, h)].kind],
                                             grant, choice->keep_free);
        if (own > unit) unit = own;
    }
    return unit;
}

/* What the host has told of itself from inside this job; NULL if nothing. A gathered file whose
 * host has more cores than the job has CPUs there is from some other job. */
static const struct host_kind *real_kind(const struct choice *choice, const char *name,
                                         const struct host_kind *described, struct grant grant) {
    const struct machine *asked = choice->answer && name ? &choice->answer->machine : NULL;
    const int32_t found = asked ? names_match(&asked->names, name) : -1;
    if (found >= 0) return &asked->kinds[asked->hosts[found].kind];
    const bool fits = !grant.cpus || host_kind_usable(described) <= grant.cpus;
    return choice->from->gathered && fits ? described : NULL;
}

static bool is_as_last(const struct choosing *choosing, const struct host_kind *described,
                       const struct host_kind *real, struct grant grant) {
    const struct grant *last = &choosing->last_grant;
    return described == choosing->last_described && real == choosing->last_real &&
           grant.cpus == last->cpus && grant.tasks == last->tasks && grant.memory == last->memory;
}

/* Leaves the index of the kind, or -1, in `last_kind`, and its guess in `last_guess`. */
static void add_kind(struct choosing *choosing, const struct host_kind *described, const char *name,
                     struct grant grant, struct error *err) {
    const struct choice *choice = choosing->choice;
    const struct host_kind *real = real_kind(choice, name, described, grant);
    if (is_as_last(choosing, described, real, grant)) return;
    choosing->last_described = described;
    choosing->last_real = real;
    choosing->last_grant = grant;
    const bool unconfined = real && grant.cpus && host_kind_usable(real) > grant.cpus;
    choosing->last_guess = unconfined ? GUESS_UNCONFINED : GUESS_NONE;
    if (choosing->lists_hosts_only) grant.tasks = 0;
    if (real)
        choosing->last_kind = grant_add_real(choosing->out, real == described ? NULL : described,
                                             real, grant, choice->keep_free, err);
    else
        choosing->last_kind = grant_add_guessed(choosing->out, described, grant, choosing->unit,
                                                choice->keep_free, &choosing->last_guess, err);
}

static int add_host(struct choosing *choosing, int32_t index, struct error *err) {
    const struct choice *choice = choosing->choice;
    struct host host = choice->from->machine.hosts[model_at(choosing, index)];
    host.name = name_at(choosing, index);
    const struct grant grant = allocation_grant(choice->job, host.name);
    if (grant.tasks) host.max_ranks = grant.tasks;
    add_kind(choosing, &choice->from->machine.kinds[host.kind], host.name, grant, err);
    if ((host.kind = choosing->last_kind) < 0) return -1;
    if (choosing->last_guess > choosing->doubts->guess) {
        choosing->doubts->guess = choosing->last_guess;
        choosing->doubts->host = index;
    }
    return host.name ? machine_add_host(choosing->out, host, err)
                     : machine_add_unnamed(choosing->out, host, choosing->count, err);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static char **sorted_names(const struct names *names) {
    char **sorted = array_new(names->count, sizeof *sorted);
    if (!sorted) return NULL;
    memcpy(sorted, names->text, names->count * sizeof *sorted);
    qsort(sorted, names->count, sizeof *sorted, compare_names);
    return sorted;
}

static bool is_only_this_host(const struct machine *machine) {
    return machine->host_count == 1 &&
           (!machine_is_named(machine) ||
            names_match(&machine->names, allocation_own_name().text) == 0);
}

int choose_hosts(const struct choice *choice, struct machine *out, struct doubts *doubts,
                 struct error *err) {
    const struct description *from = choice->from;
    const struct wanted wanted = choice->wanted;
    struct choosing choosing = {.choice = choice,
                                .out = out,
                                .doubts = doubts,
                                .names = wanted.names,
                                .count = wanted.count ? wanted.count : from->machine.host_count,
                                .lists_hosts_only = allocation_lists_hosts_only(choice->job)};
    *doubts = (struct doubts){0};
    /* Gathered hosts go by their names, so that the order of their answers changes nothing. */
    char **sorted = NULL;
    if (from->gathered && machine_is_named(&from->machine) && !wanted.names &&
        choosing.count <= from->machine.host_count) {
        choosing.names = sorted = sorted_names(&from->machine.names);
        if (!sorted) return error_memory(err);
    }
    int rc = check_hosts(&choosing, err);
    if (rc == 0) choosing.unit = find_unit(&choosing);
    for (int32_t h = 0; h < choosing.count && rc == 0; h++) rc = add_host(&choosing, h, err);
    free(sorted);
    if (rc < 0) return -1;
    doubts->copied = from->local && !is_only_this_host(out);
    /* What limits a job with few slots is the affinity mask, which this host has shown. */
    if (from->local && doubts->guess == GUESS_ANY_CORE) doubts->guess = GUESS_NONE;
    out->assumed = doubts->copied || doubts->guess != GUESS_NONE;
    return 0;
}

void doubts_tell(const struct choice *choice, const struct machine *machine, struct doubts doubts,
                 const struct notes *notes) {
    const char *cure = "to use the real ones, run 'mapctl topology --gather' once on each host "
                       "through the launcher, and give its output as --topology";
    if (doubts.copied)
        note(notes, "assuming that every host has the %d cores that mapctl sees on this one; %s",
             host_kind_usable(&choice->from->machine.kinds[0]), cure);
    const struct host *host = &machine->hosts[doubts.host];
    const struct grant grant = allocation_grant(choice->job, host->name);
    const int32_t cores = host_kind_usable(&machine->kinds[host->kind]);
    if (doubts.guess == GUESS_FIRST_CORES)
        note(notes,
             "the job has only a part of host '%s': assuming that its %d CPUs there are the first "
             "%d cores; %s",
             host->name, grant.cpus, cores, cure);
    if (doubts.guess == GUESS_ALL_CORES)
        note(notes,
             "the job has %d CPUs on host '%s', which has more hardware threads: assuming that "
             "they give it all %d usable cores; %s",
             grant.cpus, host->name, cores, cure);
    if (doubts.guess == GUESS_UNCONFINED)
        note(notes,
             "the job has %d CPUs on host '%s', which does not confine it to them: assuming that "
             "it may use any of the %d cores, as other jobs may too",
             grant.cpus, host->name, cores);
    if (doubts.guess == GUESS_ANY_CORE)
        note(notes, "the job has %d slots on host '%s': assuming that it may use all %d cores; %s",
             grant.tasks, host->name, cores, cure);
}

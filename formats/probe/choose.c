#include "formats/probe/choose.h"

#include <string.h>

#include "core/base/memory.h"

struct choosing {
    const struct machine *from;
    const struct allocation *job;
    struct machine *out;
    int32_t largest_grant;
    int32_t last_source, last_grant, last_kind; /* neighbours are mostly alike */
    const char *cut;                            /* a host that is granted only in part */
};

static int32_t granted(const struct numbers *counts, int32_t host) {
    return host >= 0 && counts->count ? counts->items[host] : 0;
}

/* Slurm tells how many CPUs a host grants, but not which, so the first cores are taken. Its CPUs
 * are hardware threads, or cores where the largest grant is just all of those. Returns whether a
 * core was left out. */
static bool allow_first(const struct host_kind *kind, int32_t grant, int32_t largest_grant,
                        bool *allowed) {
    const bool counts_cores = largest_grant == host_kind_usable(kind);
    bool cut = false;
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
        const bool kept = grant > 0 || core->barred;
        memset(allowed + core->first_cpu, kept, core->cpu_count);
        cut |= !kept;
        if (!core->barred) grant -= counts_cores ? 1 : core->cpu_count;
    }
    return cut;
}

static int32_t granted_kind(struct choosing *choosing, int32_t source, int32_t grant,
                            const char *name, struct error *err) {
    if (source == choosing->last_source && grant == choosing->last_grant)
        return choosing->last_kind;
    const struct host_kind *kind = &choosing->from->kinds[source];
    bool *allowed = NULL;
    if (grant && !(allowed = array_new(kind->cpu_count, sizeof *allowed))) return error_memory(err);
    if (grant && allow_first(kind, grant, choosing->largest_grant, allowed)) choosing->cut = name;
    choosing->last_source = source;
    choosing->last_grant = grant;
    choosing->last_kind = machine_add_kind(choosing->out, kind, allowed, err);
    free(allowed);
    return choosing->last_kind;
}

/* Adds a host like `host`, as `name` or else as one of `total` without names. */
static int add_like(struct choosing *choosing, struct host host, const char *name, int32_t total,
                    struct error *err) {
    const struct allocation *job = choosing->job;
    const int32_t in_job = name ? names_match(&job->hosts, name) : -1;
    if (granted(&job->tasks, in_job)) host.max_ranks = granted(&job->tasks, in_job);
    host.name = name;
    host.kind = granted_kind(choosing, host.kind, granted(&job->cpus, in_job), name, err);
    if (host.kind < 0) return -1;
    return name ? machine_add_host(choosing->out, host, err)
                : machine_add_unnamed(choosing->out, host, total, err);
}

static int add_unnamed(struct choosing *choosing, struct wanted wanted, struct error *err) {
    const struct machine *from = choosing->from;
    if (from->host_count > 1 && from->host_count != wanted.count)
        return error_usage(err, "ask for as many hosts as one of its levels has",
                           "%d hosts are asked for, but the machine is described whole, with %d",
                           wanted.count, from->host_count);
    const bool copies = from->host_count == 1 && !choosing->job->cpus.count;
    if (copies && machine_check_room(choosing->out, wanted.count, from->tree.leaves, err) < 0)
        return -1;
    for (int32_t h = 0; h < wanted.count; h++)
        if (add_like(choosing, from->hosts[h % from->host_count],
                     wanted.names ? wanted.names[h] : NULL, wanted.count, err) < 0)
            return -1;
    return 0;
}

static int add_named(struct choosing *choosing, struct wanted wanted, struct error *err) {
    const struct machine *from = choosing->from;
    if (!wanted.names && wanted.count > from->host_count)
        return error_set(err, "ask for fewer, or describe more",
                         "%d hosts are asked for, but the cluster has %d", wanted.count,
                         from->host_count);
    for (int32_t h = 0; h < wanted.count; h++) {
        const char *name = wanted.names ? wanted.names[h] : from->hosts[h].name;
        const int32_t source = names_match(&from->names, name);
        if (source < 0)
            return error_set(err, "add it to the description, or choose others with --hosts",
                             "host '%s'%s is not in the cluster description", name,
                             wanted.by_default ? " of the allocation" : "");
        if (add_like(choosing, from->hosts[source], name, 0, err) < 0) return -1;
    }
    return 0;
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The first hosts by name, so that the order of their answers changes nothing. */
static int add_sorted(struct choosing *choosing, struct wanted wanted, struct error *err) {
    const struct names *names = &choosing->from->names;
    char **sorted = array_new(names->count, sizeof *sorted);
    if (!sorted) return error_memory(err);
    memcpy(sorted, names->text, names->count * sizeof *sorted);
    qsort(sorted, names->count, sizeof *sorted, compare_names);
    if (wanted.count <= names->count) wanted.names = sorted;
    const int rc = add_named(choosing, wanted, err);
    free(sorted);
    return rc;
}

static void tell_guesses(const struct choosing *choosing, bool local, const struct notes *notes) {
    struct machine *out = choosing->out;
    const char *cure = "to use the real ones, run 'mapctl topology --gather' once on each host "
                       "through the launcher, and give its output as --topology";
    const bool only_here =
        out->host_count == 1 &&
        (!machine_is_named(out) || names_match(&out->names, allocation_own_name().text) == 0);
    const bool copied = local && !only_here;
    if (copied)
        note(notes, "assuming that every host has the %d cores that mapctl sees on this one; %s",
             host_kind_usable(&choosing->from->kinds[0]), cure);
    if (choosing->cut)
        note(notes, "the job has only a part of host '%s': assuming its first cores; %s",
             choosing->cut, cure);
    out->assumed = copied || choosing->cut;
}

int choose_hosts(const struct description *from, struct wanted wanted, const struct allocation *job,
                 const struct notes *notes, struct machine *out, struct error *err) {
    const int32_t described = from->machine.host_count;
    const bool unnamed = !machine_is_named(&from->machine);
    if (wanted.by_default && unnamed && described > 1 && described != wanted.count) {
        note(notes, "the machine is described with %d hosts, so the %d at hand are not used",
             described, wanted.count);
        wanted = (struct wanted){0};
    }
    if (wanted.count == 0) wanted.count = described;
    struct choosing choosing = {&from->machine, job, out, .last_source = -1};
    for (int32_t h = 0; h < job->cpus.count; h++)
        if (job->cpus.items[h] > choosing.largest_grant)
            choosing.largest_grant = job->cpus.items[h];
    const int rc = unnamed                           ? add_unnamed(&choosing, wanted, err)
                   : from->gathered && !wanted.names ? add_sorted(&choosing, wanted, err)
                                                     : add_named(&choosing, wanted, err);
    if (rc == 0) tell_guesses(&choosing, from->local, notes);
    return rc;
}

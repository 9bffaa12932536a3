#include "formats/probe/this_host.h"

#include <stdlib.h>

#include "formats/machine/hwloc.h"
#include "formats/machine/syntax.h"
#include "formats/probe/allocation.h"
#include "formats/probe/gpu_grant.h"

/* hwloc would follow these variables itself, but fall back to the real host where they are wrong.
 * HWLOC_THISSYSTEM says that the stand-in has this host's CPUs, so that the affinity mask holds. */
static int read_host(bool find_gpus, struct host_kind *out, struct error *err) {
    const char *synthetic = getenv("HWLOC_SYNTHETIC"), *xml = getenv("HWLOC_XMLFILE");
    const char *same = getenv("HWLOC_THISSYSTEM");
    if (synthetic && *synthetic) {
        if (host_from_synthetic(synthetic, out, err) < 0) return blame(err, "HWLOC_SYNTHETIC", 0);
    } else if (xml && *xml) {
        if (host_from_file(xml, out, err) < 0) return -1;
    } else {
        return host_from_system(find_gpus, out, err);
    }
    if (same && strcmp(same, "1") == 0) host_bar_unbound(out);
    return 0;
}

int this_host_describe(bool find_gpus, struct description *out, struct error *err) {
    struct host_kind kind;
    const char *source;
    if (read_host(find_gpus, &kind, err) < 0) return -1;
    out->local = true;
    int rc = find_gpus ? gpus_keep_granted(&kind, true, &source, err) : 0;
    if (rc == 0) rc = description_of_host(&kind, out, err);
    host_kind_free(&kind);
    return rc;
}

/* Returns the index of the kind with only the granted GPUs, or -1. */
static int32_t add_granted(struct machine *machine, int32_t described, const char **source,
                           struct error *err) {
    struct host_kind kind;
    if (host_kind_restrict(&machine->kinds[described], NULL, &kind, err) < 0) return -1;
    const int32_t added = gpus_keep_granted(&kind, false, source, err) < 0
                              ? -1
                              : machine_add_kind(machine, &kind, NULL, err);
    host_kind_free(&kind);
    return added;
}

int this_host_grant_gpus(const struct description *from, bool in_job, const struct notes *notes,
                         struct machine *machine, struct error *err) {
    const bool copies = !machine_is_named(&from->machine);
    const bool alone = machine->host_count == 1 && !machine_is_named(machine);
    const int32_t here = alone ? 0 : names_match(&machine->names, allocation_own_name().text);
    const char *source = NULL;
    const struct host *guessed = NULL;
    for (int32_t h = 0, last = -1, granted = -1; h < machine->host_count; h++) {
        struct host *host = &machine->hosts[h];
        const int32_t described = host->kind;
        if (!machine->kinds[described].gpu_count) continue;
        if (!from->local && (copies || h == here)) {
            if (described != last && (granted = add_granted(machine, described, &source, err)) < 0)
                return -1;
            last = described;
            /* A login node grants no GPU, which says nothing of a job to come. */
            if (machine->kinds[granted].gpu_count || in_job || h == here) host->kind = granted;
        }
        const bool known = h == here && (source || from->local || !in_job);
        if (!known && (in_job || host->kind != described)) guessed = host;
        if (h == here && !machine->kinds[host->kind].gpu_count)
            note(notes, "%s grants none of this host's GPUs", source);
    }
    if (!guessed) return 0;
    const int32_t count = machine->kinds[guessed->kind].gpu_count;
    note(notes, "assuming that the job may use %d GPU%s on host '%s'%s%s", count,
         count == 1 ? "" : "s", guessed->name, source && copies ? ", as on this one by " : "",
         source && copies ? source : "");
    machine->assumed = true;
    return 0;
}

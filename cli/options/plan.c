#include "cli/options/plan.h"

#include "cli/options/machine.h"
#include "core/base/memory.h"
#include "formats/launcher/need_text.h"
#include "formats/launcher/setting.h"
#include "formats/machine/syntax.h"

static const char *fill_name(size_t index) {
    static const char *const names[] = {[FILL_PACK] = "pack", [FILL_SPREAD] = "spread"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

const struct option plan_options[] = {
    {"fill", OPTION_CHOICE, .help = "with cores to spare: the cheapest, or even shares",
     .choices = fill_name},
    {"cores-per-rank", OPTION_INTEGER, "N", "give each rank N cores, for its threads", .min = 1,
     .max = MAX_CORES},
    {"rank-per-thread", OPTION_FLAG, .help = "give each rank one hardware thread, not a core"},
    {"ranks-per-host", OPTION_INTEGER, "N", "put at most N ranks on a host", .min = 1,
     .max = MAX_VERTICES},
    {"keep-free", OPTION_TEXT, "CPUS", .help = "leave the cores of these OS CPUs empty: 0-1,64"},
    {"oversubscribe", OPTION_FLAG, .help = "let ranks share cores when there are too few"},
    {"gpus", OPTION_FLAG, .help = "give each rank a GPU, and cores near it"},
    {"keep-hosts", OPTION_FLAG, .help = "leave ranks on the hosts of the launcher's block order"},
    {"need", OPTION_TEXT, "RANKS:KEY=VALUE,...", "cores, gpus, memory, host or alone: 0-15:cores=4",
     .repeats = true},
    {0},
};

/* Changes what the call names, and leaves the rest. */
static int amend(const struct call *call, struct constraints *constraints, struct error *err) {
    if (call_has(call, "fill")) constraints->fill = (enum fill)call_choice(call, "fill");
    constraints->cores_per_rank =
        (int32_t)call_integer(call, "cores-per-rank", constraints->cores_per_rank);
    constraints->ranks_per_host =
        (int32_t)call_integer(call, "ranks-per-host", constraints->ranks_per_host);
    constraints->per_thread |= call_has(call, "rank-per-thread");
    constraints->oversubscribe |= call_has(call, "oversubscribe");
    constraints->gpus |= call_has(call, "gpus");
    constraints->keep_hosts |= call_has(call, "keep-hosts");
    if (call_has(call, "need")) needs_free(&constraints->needs);
    for (int i = 0; call_nth(call, "need", i); i++)
        if (needs_parse(span_of(call_nth(call, "need", i)), &constraints->needs, err) < 0) {
            error_blame_call(err);
            return blame(err, "--need", 0);
        }
    if (constraints->per_thread && constraints->cores_per_rank > 1)
        return error_usage(
            err, "keep one of them",
            "--rank-per-thread gives a rank 1 hardware thread, --cores-per-rank %d cores",
            constraints->cores_per_rank);
    return 0;
}

/* `remembered`, unless NULL, is a machine as some job had it, which no other job changes. */
static int load_machine(const struct call *call, const struct constraints *constraints,
                        struct lines *remembered, struct machine *machine, struct error *err) {
    struct machine_request request =
        call_machine_request(call, !remembered && constraints_want_gpus(constraints));
    request.keep_free = call_text(call, "keep-free");
    request.cluster = remembered;
    request.outside_job = remembered;
    return machine_load(&request, &call->notes, machine, err);
}

int call_constraints(const struct call *call, struct machine *machine,
                     struct constraints *constraints, struct error *err) {
    *constraints = (struct constraints){.cores_per_rank = 1};
    if (amend(call, constraints, err) < 0) return -1;
    return load_machine(call, constraints, NULL, machine, err);
}

static bool describes_machine(const struct call *call) {
    return call_has(call, "topology") || call_has(call, "hierarchy") || call_has(call, "nodes") ||
           call_has(call, "hosts");
}

static bool same_machine(const struct setting *a, const struct setting *b) {
    struct span texts[] = {span_of(a->machine), span_of(b->machine)};
    for (int i = 0; i < 2; i++) {
        while (take_char(&texts[i], '\n')) continue;
        while (span_length(texts[i]) && texts[i].end[-1] == '\n') texts[i].end--;
    }
    return span_length(texts[0]) == span_length(texts[1]) &&
           memcmp(texts[0].at, texts[1].at, span_length(texts[0])) == 0;
}

/* Leaves *first at the first mapping that remembers a machine, if any does. */
static int find_setting(const struct call *call, struct lines *mappings, int count,
                        struct setting *setting, const struct lines **first, struct error *err) {
    int rc = 0;
    for (struct lines *in = mappings; in < mappings + count && rc == 0; in++) {
        struct setting own;
        rc = setting_read(in, &own, err);
        if (own.machine && !*first) {
            *setting = own;
            *first = in;
            continue;
        }
        if (own.machine && !same_machine(&own, setting))
            note(&call->notes, "%s was made for another machine, but is scored on that of %s",
                 in->path, (*first)->path);
        setting_free(&own);
    }
    return rc;
}

static int follow_setting(const struct call *call, struct setting *setting, const char *path,
                          struct machine *machine, struct constraints *constraints,
                          struct error *err) {
    *constraints = setting->constraints;
    setting->constraints.needs = (struct needs){0};
    struct lines yaml;
    if (amend(call, constraints, err) < 0 ||
        lines_from_memory(&yaml, path, setting->machine, setting->machine_size, err) < 0)
        return -1;
    const int rc = load_machine(call, constraints, &yaml, machine, err);
    lines_close(&yaml);
    return rc;
}

int call_recall(const struct call *call, struct lines *mappings, int count, struct machine *machine,
                struct constraints *constraints, struct error *err) {
    struct setting setting = {0};
    const struct lines *table = NULL;
    *constraints = (struct constraints){0};
    int rc =
        describes_machine(call) ? 0 : find_setting(call, mappings, count, &setting, &table, err);
    if (rc == 0)
        rc = table ? follow_setting(call, &setting, table->path, machine, constraints, err)
                   : call_constraints(call, machine, constraints, err);
    setting_free(&setting);
    return rc;
}

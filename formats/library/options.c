/* The library's options, set by name. */
#include <stddef.h>
#include <string.h>

#include "core/base/memory.h"
#include "formats/launcher/need_text.h"
#include "formats/library/handles.h"

enum { DEFAULT_IMBALANCE = 3 };

struct option_text {
    struct option_text *next;
    char text[];
};

static const struct {
    const char *name;
    enum effort effort;
} efforts[] = {{"default", EFFORT_DEFAULT}, {"fast", EFFORT_FAST}, {"strong", EFFORT_STRONG}};

const char *effort_name(size_t index) {
    return index < COUNT_OF(efforts) ? efforts[index].name : NULL;
}

enum effort effort_at(size_t index) {
    return efforts[index].effort;
}

const char *objective_name(size_t index) {
    static const char *const names[] = {[OBJECTIVE_COST] = "cost",
                                        [OBJECTIVE_BOTTLENECK] = "bottleneck",
                                        [OBJECTIVE_TIME] = "time"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

/* Each of these takes its index-th choice and returns that one's name, or NULL past the last. */
typedef const char *chooser(mapctl_options *options, size_t index);

static const char *choose_effort(mapctl_options *options, size_t index) {
    if (effort_name(index)) options->search.effort = effort_at(index);
    return effort_name(index);
}

static const char *choose_objective(mapctl_options *options, size_t index) {
    options->objective = (enum objective)index;
    options->objective_given = true;
    return objective_name(index);
}

static const char *choose_strategy(mapctl_options *options, size_t index) {
    options->strategy = strategy_at(index);
    return options->strategy ? options->strategy->name : NULL;
}

static const char *choose_fill(mapctl_options *options, size_t index) {
    static const char *const names[] = {[FILL_PACK] = "pack", [FILL_SPREAD] = "spread", NULL};
    options->constraints.fill = (enum fill)index;
    return names[index];
}

static const char *choose_input_format(mapctl_options *options, size_t index) {
    options->reading.format = graph_reader_at(index);
    return options->reading.format ? options->reading.format->name : NULL;
}

enum kind { KIND_CHOICE, KIND_SWITCH, KIND_INT32, KIND_UINT64, KIND_REAL, KIND_TEXT, KIND_NEED };

#define FIELD(name) offsetof(mapctl_options, name)

static const struct setting {
    const char *name;
    enum kind kind;
    size_t field;
    double min, max;
    chooser *choose;
} settings[] = {
    {"effort", .choose = choose_effort},
    {"seed", KIND_UINT64, FIELD(search.seed), .max = 0x1p63},
    {"threads", KIND_INT32, FIELD(search.threads), .min = 1, .max = MAX_THREADS},
    {"time-limit", KIND_REAL, FIELD(time_limit), .min = 1e-3, .max = 1e7},

    {"input-format", .choose = choose_input_format},
    {"ranks", KIND_INT32, FIELD(reading.ranks), .min = 1, .max = MAX_VERTICES},
    {"relabel", KIND_SWITCH, .field = FIELD(reading.relabel)},
    {"unweighted", KIND_SWITCH, .field = FIELD(reading.unweighted)},
    {"weight", KIND_TEXT, .field = FIELD(reading.weight)},

    {"nodes", KIND_INT32, FIELD(machine.nodes), .min = 1, .max = MAX_HOSTS},
    {"hosts", KIND_TEXT, .field = FIELD(machine.hosts)},
    {"network", KIND_TEXT, .field = FIELD(machine.network)},
    {"bandwidth", KIND_TEXT, .field = FIELD(machine.links.bandwidth)},
    {"latency", KIND_TEXT, .field = FIELD(machine.links.latency)},
    {"routing", KIND_TEXT, .field = FIELD(machine.links.routing)},
    {"routes", KIND_TEXT, .field = FIELD(machine.links.routes)},
    {"slurm-topology", KIND_TEXT, .field = FIELD(machine.links.slurm_topology)},
    {"distances", KIND_TEXT, .field = FIELD(machine.distances)},

    {"strategy", .choose = choose_strategy},
    {"objective", .choose = choose_objective},
    {"fill", .choose = choose_fill},
    {"cores-per-rank", KIND_INT32, FIELD(constraints.cores_per_rank), .min = 1, .max = MAX_CORES},
    {"ranks-per-host", KIND_INT32, FIELD(constraints.ranks_per_host), .min = 1,
     .max = MAX_VERTICES},
    {"oversubscribe", KIND_SWITCH, .field = FIELD(constraints.oversubscribe)},
    {"keep-hosts", KIND_SWITCH, .field = FIELD(constraints.keep_hosts)},
    {"need", KIND_NEED, .field = FIELD(constraints.needs)},

    {"imbalance", KIND_REAL, FIELD(partition.imbalance), .max = 1e9},
    {"connected", KIND_SWITCH, .field = FIELD(partition.connected)},
};

static const char see_manual[] = "libmapctl(3) lists the options and their values";

/* One thread, since a caller inside a parallel job has no cores to spare unless it says so. */
mapctl_options options_default(void) {
    return (mapctl_options){.search = {.effort = EFFORT_DEFAULT, .threads = 1},
                            .constraints.cores_per_rank = 1,
                            .strategy = strategy_at(0),
                            .method = method_at(0),
                            .partition.imbalance = DEFAULT_IMBALANCE};
}

mapctl_options *mapctl_options_new(void) {
    mapctl_options *options = malloc(sizeof *options);
    if (options) *options = options_default();
    return options;
}

void mapctl_options_free(mapctl_options *options) {
    while (options && options->texts) {
        struct option_text *text = options->texts;
        options->texts = text->next;
        free(text);
    }
    if (options) needs_free(&options->constraints.needs);
    free(options);
}

void mapctl_options_on_warning(mapctl_options *options,
                               void (*warn)(void *context, const char *text), void *context) {
    if (options) options->notes = (struct notes){warn, context};
}

static bool set_choice(mapctl_options *options, chooser *choose, const char *value) {
    mapctl_options tried = *options;
    for (size_t i = 0;; i++) {
        const char *name = choose(&tried, i);
        if (!name) return false;
        if (span_is(span_of(value), name)) return choose(options, i);
    }
}

static bool set_number(void *field, const struct setting *setting, const char *value) {
    struct number number;
    if (!span_number(span_of(value), &number)) return false;
    const double real = weight_value(number.value, number.real);
    if (!(real >= setting->min && real <= setting->max)) return false;
    if (setting->kind == KIND_REAL)
        *(double *)field = real;
    else if (number.real)
        return false;
    else if (setting->kind == KIND_INT32)
        *(int32_t *)field = (int32_t)number.value.whole;
    else
        *(uint64_t *)field = (uint64_t)number.value.whole;
    return true;
}

static bool set_switch(bool *field, const char *value) {
    const bool on = span_is(span_of(value), "yes");
    if (!on && !span_is(span_of(value), "no")) return false;
    *field = on;
    return true;
}

static int set_text(mapctl_options *options, const char **field, const char *value,
                    struct error *err) {
    const size_t size = strlen(value) + 1;
    struct option_text *copy = malloc(sizeof *copy + size);
    if (!copy) return error_memory(err);
    copy->next = options->texts;
    options->texts = copy;
    *field = memcpy(copy->text, value, size);
    return 0;
}

static int add_needs(struct needs *needs, const char *value, struct error *err) {
    const size_t before = needs->count;
    if (needs_parse(span_of(value), needs, err) == 0) return 0;
    needs->count = before;
    error_blame_call(err);
    return -1;
}

static int set(mapctl_options *options, const char *name, const char *value, struct error *err) {
    const struct setting *setting = settings, *end = settings + COUNT_OF(settings);
    while (setting < end && strcmp(setting->name, name) != 0) setting++;
    if (setting == end) return error_usage(err, see_manual, "unknown option '%s'", name);
    void *field = (char *)options + setting->field;
    bool valid;
    switch (setting->kind) {
    case KIND_TEXT:
        return set_text(options, field, value, err);
    case KIND_NEED:
        return add_needs(field, value, err);
    case KIND_CHOICE:
        valid = set_choice(options, setting->choose, value);
        break;
    case KIND_SWITCH:
        valid = set_switch(field, value);
        break;
    default:
        valid = set_number(field, setting, value);
    }
    return valid ? 0 : error_usage(err, see_manual, "%s cannot be '%s'", name, value);
}

int mapctl_options_set(mapctl_options *options, const char *name, const char *value,
                       mapctl_error *error) {
    struct error err = {0};
    if (!options || !name || !value)
        error_missing("the options, the name or the value", error);
    else if (set(options, name, value, &err) < 0)
        error_export(&err, error);
    else
        return 0;
    return -1;
}

const char *mapctl_version(void) {
    return MAPCTL_VERSION;
}

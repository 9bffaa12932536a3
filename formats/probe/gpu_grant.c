#include "formats/probe/gpu_grant.h"

#include "core/base/memory.h"
#include "formats/machine/syntax.h"
#include "formats/probe/gpu_driver.h"

const char *const gpu_variables[] = {[GPU_NVIDIA] = "CUDA_VISIBLE_DEVICES",
                                     [GPU_AMD] = "ROCR_VISIBLE_DEVICES",
                                     [GPU_INTEL] = "ZE_AFFINITY_MASK"};

/* A list of GPUs' numbers, as a set. */
struct number_set {
    bool holds[MAX_GPUS];
    int32_t count, highest;
};

/* Returns false unless the text is such a list. */
static bool parse_set(const char *text, struct number_set *set) {
    *set = (struct number_set){0};
    if (!text) return false;
    struct span rest = span_of(text);
    do {
        int64_t number;
        if (!take_digits(&rest, MAX_GPUS - 1, &number)) return false;
        set->count += !set->holds[number];
        set->holds[number] = true;
        if (number > set->highest) set->highest = (int32_t)number;
    } while (take_char(&rest, ','));
    return !span_length(rest);
}

static bool is_subset(const struct number_set *part, const struct number_set *whole) {
    for (int32_t n = 0; n <= part->highest; n++)
        if (part->holds[n] && !whole->holds[n]) return false;
    return true;
}

static bool same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static void add(struct gpu_grant *grant, struct gpu gpu) {
    struct granted_gpu *item = &grant->items[grant->count];
    *item = (struct granted_gpu){gpu, .index = grant->count};
    snprintf(item->name, sizeof item->name, "%d", grant->count++);
}

/* The variable in which Slurm gives this host's GPUs by their real numbers, or NULL. The job's are
 * those of its first host, and steps inherit them on any other. */
static const char *slurm_variable(const char *selection) {
    if (getenv("SLURM_STEP_GPUS")) return "SLURM_STEP_GPUS";
    const bool may_be_elsewhere =
        getenv("SLURM_STEP_NUM_TASKS") && !same_text(getenv("SLURM_JOB_NUM_NODES"), "1");
    return getenv("SLURM_JOB_GPUS") && (selection || !may_be_elsewhere) ? "SLURM_JOB_GPUS" : NULL;
}

/* Hydra copies the variables of the job's first host over those that Slurm set on this one. */
static bool is_from_other_host(const char *selection, const struct gpu_grant *grant) {
    return getenv("MPI_LOCALRANKID") && getenv("SLURM_STEP_GPUS") &&
           (grant->from_driver || same_text(selection, getenv("SLURM_JOB_GPUS")));
}

/* Finds what one word of a selection names. A UUID may be abbreviated. */
static bool find_selected(const struct gpu_grant *from, enum gpu_vendor vendor, struct span word,
                          struct granted_gpu *found) {
    int64_t index;
    const bool counts_tiles = vendor == GPU_INTEL && getenv("ZE_FLAT_DEVICE_HIERARCHY") &&
                              !same_text(getenv("ZE_FLAT_DEVICE_HIERARCHY"), "COMPOSITE");
    if (span_integer(word, &index) && !counts_tiles) {
        if (index >= 0 && index < from->count) *found = from->items[index];
        return index >= 0 && index < from->count;
    }
    char name[GPU_ID_BYTES + 1];
    snprintf(name, sizeof name, "%.*s", (int)span_length(word), word.at);
    const bool is_uuid = span_starts(word, "GPU-");
    const bool is_part = span_starts(word, "MIG-") || (vendor == GPU_INTEL && is_digit(name[0]));
    if (!gpu_id_is_valid(name) || !(is_uuid || is_part)) return false;
    *found = (struct granted_gpu){{vendor, .number = -1}, .index = -1};
    memcpy(found->gpu.id, name, GPU_ID_BYTES);
    for (int32_t i = 0; i < from->count; i++)
        if (span_starts(span_of(from->items[i].gpu.uuid), name)) *found = from->items[i];
    memcpy(found->name, name, GPU_ID_BYTES);
    return true;
}

/* As the runtimes do, stops at the first word that names no device. */
static void select_by(const char *variable, enum gpu_vendor vendor, struct gpu_grant *grant) {
    const struct gpu_grant from = *grant;
    struct span rest = span_of(getenv(variable)), word;
    grant->source = variable;
    grant->count = 0;
    for (bool more = true; more && grant->count < MAX_GPUS;) {
        struct granted_gpu *next = &grant->items[grant->count];
        more = take_until(&rest, ",", &word);
        if (!find_selected(&from, vendor, word, next)) break;
        bool repeated = false;
        for (int32_t i = 0; i < grant->count; i++)
            repeated |= strcmp(grant->items[i].name, next->name) == 0;
        grant->count += !repeated;
    }
}

/* HIP selects again among what ROCr has left. Slurm writes one list into all these variables, and
 * means it once. */
static void select_again_for_hip(struct gpu_grant *grant) {
    const char *variable =
        getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
    if (getenv(variable) && !same_text(getenv(variable), getenv(gpu_variables[GPU_AMD])))
        select_by(variable, GPU_AMD, grant);
}

static void keep_numbers(const struct number_set *set, const char *source,
                         struct gpu_grant *grant) {
    int32_t kept = 0;
    for (int32_t i = 0; i < grant->count; i++)
        if (set->holds[grant->items[i].gpu.number]) grant->items[kept++] = grant->items[i];
    grant->count = kept;
    grant->source = source;
}

/* First finds the devices that the runtime would count from 0, then applies the selection. A
 * selection that strays beyond what Slurm granted gives way to the grant. */
void gpu_grant_read(enum gpu_vendor vendor, bool ask_driver, struct gpu_grant *grant) {
    struct gpu listed[MAX_GPUS];
    const int32_t count = ask_driver ? gpu_driver_list(vendor, listed) : -1;
    *grant = (struct gpu_grant){count < 0 ? NULL : "the driver", .from_driver = count >= 0};
    for (int32_t g = 0; g < count; g++) add(grant, listed[g]);

    const char *variable = gpu_variables[vendor];
    if (vendor == GPU_AMD && !getenv(variable))
        variable = getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
    const char *selection = is_from_other_host(getenv(variable), grant) ? NULL : getenv(variable);
    const char *scheduler = slurm_variable(selection);
    struct number_set granted, selected;
    const bool by_slurm = parse_set(scheduler ? getenv(scheduler) : NULL, &granted);
    const bool strays =
        by_slurm && parse_set(selection, &selected) && !is_subset(&selected, &granted);
    /* Under a device cgroup, Slurm counts the granted GPUs from 0. */
    const bool confined =
        by_slurm &&
        (grant->from_driver ? count <= granted.count : strays && selected.highest < granted.count);
    for (int32_t n = 0; !grant->from_driver && n < MAX_GPUS; n++)
        if (!confined || granted.holds[n]) add(grant, (struct gpu){vendor, .number = n});

    if (by_slurm && !confined && (strays || !selection)) {
        keep_numbers(&granted, scheduler, grant);
    } else if (selection) {
        select_by(variable, vendor, grant);
        if (vendor == GPU_AMD && variable == gpu_variables[vendor]) select_again_for_hip(grant);
    }
}

static bool is_pci_address(const char *id) {
    return strchr(id, ':');
}

bool gpu_is_granted_as(const struct gpu *gpu, const struct granted_gpu *granted) {
    if (gpu->id[0] && !is_pci_address(gpu->id))
        return strcmp(gpu->id, granted->name) == 0 || strcmp(gpu->id, granted->gpu.uuid) == 0;
    if (granted->gpu.number < 0) return span_starts(span_of(gpu->uuid), granted->name);
    return gpu_is(gpu, granted->gpu.number, granted->gpu.id);
}

/* The kind's GPU that is the granted one, or else its card; NULL if there is neither. */
static const struct gpu *find_card(const struct host_kind *kind, const struct granted_gpu *item) {
    const struct gpu *card = NULL;
    const char *id = item->gpu.id;
    for (const struct gpu *gpu = kind->gpus; gpu < kind->gpus + kind->gpu_count; gpu++) {
        if (gpu_is_granted_as(gpu, item)) return gpu;
        const bool holds_partition =
            is_pci_address(id) && strncmp(gpu->id, id, strcspn(id, ".")) == 0;
        const bool holds_tile = !is_pci_address(id) && strchr(id, '.') && is_digit(id[0]) &&
                                strtol(id, NULL, 10) == gpu->number;
        if (holds_partition || holds_tile) card = gpu;
    }
    return card;
}

/* Whether the driver speaks of the host that a file describes, and not of a user's desk. */
static bool driver_fits(const struct host_kind *kind, const struct gpu_grant *grant) {
    struct gpu listed[MAX_GPUS];
    const int32_t count = gpu_driver_list(kind->gpus[0].vendor, listed);
    for (int32_t i = 0; i < grant->count; i++)
        if (grant->items[i].gpu.number >= 0 && !find_card(kind, &grant->items[i])) return false;
    return count >= kind->gpu_count || getenv("SLURM_JOB_ID") || getenv("PBS_JOBID");
}

/* A host whose PCI devices are hidden still has the GPUs that a driver or a variable names. */
static void read_any_grant(struct gpu_grant *grant) {
    struct gpu listed[MAX_GPUS];
    enum gpu_vendor vendor = GPU_NVIDIA;
    for (int v = GPU_VENDORS - 1; v >= 0; v--)
        if (getenv(gpu_variables[v])) vendor = v;
    for (int v = GPU_VENDORS - 1; v >= 0; v--)
        if (gpu_driver_list(v, listed) >= 0) vendor = v;
    gpu_grant_read(vendor, true, grant);
}

/* Devices that have no number get the lowest free ones. */
static void number_the_rest(struct gpu *gpus, int32_t count) {
    bool taken[MAX_GPUS] = {0};
    for (int32_t g = 0; g < count; g++)
        if (gpus[g].number >= 0) taken[gpus[g].number] = true;
    for (int32_t g = 0, next = 0; g < count; g++) {
        if (gpus[g].number >= 0) continue;
        while (taken[next]) next++;
        gpus[g].number = next++;
    }
}

/* Returns false for a number that the kind does not have, at which the runtime stops too. */
static bool locate(const struct host_kind *kind, const struct granted_gpu *item, struct gpu *gpu) {
    const struct gpu *card = find_card(kind, item);
    *gpu = item->gpu;
    gpu->first_core = card ? card->first_core : 0;
    gpu->core_count = card ? card->core_count : kind->core_count;
    if (card && !gpu->id[0]) memcpy(gpu->id, card->id, sizeof gpu->id);
    /* In a container NVIDIA's driver counts only what it shows. Only ROCm's knows partitions. */
    const bool driver_counts = gpu->vendor == GPU_AMD && gpu->number >= 0;
    if (card && gpu_is_granted_as(card, item) && !driver_counts) gpu->number = card->number;
    return card || gpu->id[0] || !kind->gpu_count;
}

int gpus_keep_granted(struct host_kind *kind, bool is_this_host, const char **source,
                      struct error *err) {
    struct gpu_grant grant;
    *source = NULL;
    if (kind->gpu_count) {
        gpu_grant_read(kind->gpus[0].vendor, true, &grant);
        if (!is_this_host && grant.from_driver && !driver_fits(kind, &grant))
            gpu_grant_read(kind->gpus[0].vendor, false, &grant);
    } else if (is_this_host) {
        read_any_grant(&grant);
    } else {
        return 0;
    }
    if (!(*source = grant.source)) return 0;
    struct gpu *gpus = array_new(grant.count, sizeof *gpus);
    if (!gpus) return error_memory(err);
    int32_t count = 0;
    while (count < grant.count && locate(kind, &grant.items[count], &gpus[count])) count++;
    number_the_rest(gpus, count);
    gpus_sort(gpus, count);
    free(kind->gpus);
    kind->gpus = gpus;
    kind->gpu_count = count;
    return 0;
}

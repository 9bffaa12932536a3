#include "cli/launch/rank_gpus.h"

#include <inttypes.h>

#include "core/base/memory.h"
#include "formats/launcher/identities.h"
#include "formats/machine/syntax.h"
#include "formats/probe/gpu_grant.h"

/* By enum gpu_vendor: what makes a number count cards in PCI order. A NULL value removes a variable
 * that would select again among those left. */
static const struct {
    const char *name, *value;
} settings[GPU_VENDORS][3] = {
    [GPU_NVIDIA] = {{"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}},
    [GPU_AMD] = {{"HIP_VISIBLE_DEVICES", NULL},
                 {"CUDA_VISIBLE_DEVICES", NULL},
                 {"GPU_DEVICE_ORDINAL", NULL}},
    [GPU_INTEL] = {{"ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE"},
                   {"ZE_ENABLE_PCI_ID_DEVICE_ORDER", "1"}},
};

static bool add_numbers(struct gpu_list *list, enum gpu_vendor vendor, struct span text) {
    do {
        int64_t number;
        if (!take_digits(&text, MAX_GPUS - 1, &number)) return false;
        int32_t at = 0;
        while (at < list->count && list->items[at].number != number) at++;
        if (at == list->count)
            list->items[list->count++] = (struct gpu){vendor, .number = (int32_t)number};
    } while (take_char(&text, ','));
    return !span_length(text);
}

int gpu_list_add(struct gpu_list *list, struct span column, struct error *err) {
    struct span numbers = column, vendor;
    if (!span_length(column)) return 0;
    take_until(&numbers, ":", &vendor);
    for (int v = 0; v < GPU_VENDORS; v++)
        if (span_is(vendor, gpu_vendor_names[v]) && add_numbers(list, v, numbers)) return 0;
    return error_set(err, "write the table again with 'mapctl map'",
                     "'%.*s' is not a GPU such as nvidia:0", SHOWN(column));
}

void rank_gpus_identify(struct rank_gpus *gpus, struct span identities, const char *host) {
    for (int32_t g = 0; g < gpus->own.count; g++)
        gpus->identified = identities_find(identities, host, &gpus->own.items[g]);
    for (int32_t g = 0; g < gpus->peers.count; g++)
        identities_find(identities, host, &gpus->peers.items[g]);
}

/* A table without identities counts the GPUs as the job sees them, or else as the host does. */
static const struct granted_gpu *find_granted(const struct gpu_grant *grant, const struct gpu *gpu,
                                              bool identified, bool any_host) {
    const struct granted_gpu *end = grant->items + grant->count;
    for (const struct granted_gpu *item = grant->items; item < end; item++)
        if (identified ? gpu_is_granted_as(gpu, item) : item->index == gpu->number) return item;
    for (const struct granted_gpu *item = grant->items; item < end; item++)
        if ((!identified || any_host) && item->gpu.number == gpu->number) return item;
    return NULL;
}

static int refuse(const struct gpu_grant *grant, const struct gpu *gpu, const struct task *task,
                  struct error *err) {
    char granted[200] = "none";
    for (int32_t i = 0, used = 0; i < grant->count && used < (int32_t)sizeof granted; i++) {
        const struct gpu *own = &grant->items[i].gpu;
        char number[16];
        snprintf(number, sizeof number, "%d", own->number);
        used += snprintf(granted + used, sizeof granted - used, "%s%s", i ? ", " : "",
                         own->id[0] ? own->id : number);
    }
    return error_set(err,
                     "map again inside this job, so that the mapping uses the GPUs it was granted",
                     "rank %" PRId64 " cannot have GPU %d%s%s: %s grants %s", task->rank,
                     gpu->number, gpu->id[0] ? " at " : "", gpu->id,
                     grant->source ? grant->source : "nothing", grant->source ? granted : "it");
}

/* Moves the rank's own GPUs to where its program looks. A script under torchrun takes device
 * LOCAL_RANK, modulo their count if ranks share them. Any other program takes device 0. */
static void arrange(const struct rank_gpus *gpus, const struct task *task, struct gpu_list *shown) {
    const int32_t own = gpus->own.count;
    if (shown->count < 2 || shown->count == own) return;
    const int64_t first = task->by_torchrun ? task->local_rank % shown->count * own : 0;
    for (int32_t g = 0; g < own; g++) {
        int32_t from = 0;
        while (shown->items[from].number != gpus->own.items[g].number) from++;
        struct gpu *place = &shown->items[(first + g) % shown->count];
        shown->items[from] = *place;
        *place = gpus->own.items[g];
    }
}

int rank_gpus_show(struct rank_gpus *gpus, const struct task *task, bool any_host,
                   struct error *err) {
    if (!gpus->own.count) return 0;
    const enum gpu_vendor vendor = gpus->own.items[0].vendor;
    struct gpu_grant grant;
    gpu_grant_read(vendor, true, &grant);
    for (const struct gpu *gpu = gpus->own.items; gpu < gpus->own.items + gpus->own.count; gpu++)
        if (!find_granted(&grant, gpu, gpus->identified, any_host))
            return refuse(&grant, gpu, task, err);

    /* A launcher that binds GPUs to tasks has hidden the peers, and they stay hidden. */
    const struct gpu_list *wanted = gpus->peers.count ? &gpus->peers : &gpus->own;
    struct gpu_list shown = {0};
    for (const struct gpu *gpu = wanted->items; gpu < wanted->items + wanted->count; gpu++)
        if (find_granted(&grant, gpu, gpus->identified, any_host))
            shown.items[shown.count++] = *gpu;
    arrange(gpus, task, &shown);
    gpus->shown = shown.count;

    char names[MAX_GPUS * GPU_ID_BYTES + 1], *end = names;
    bool counted = false;
    for (const struct gpu *gpu = shown.items; gpu < shown.items + shown.count; gpu++) {
        const struct granted_gpu *granted = find_granted(&grant, gpu, gpus->identified, any_host);
        end += sprintf(end, "%s%s", end > names ? "," : "", granted->name);
        counted |= granted->index >= 0;
    }
    int rc = setenv(gpu_variables[vendor], names, true);
    /* The numbers of tiles keep their meaning only under the settings that they came with. */
    for (size_t i = 0; i < COUNT_OF(*settings) && (counted || vendor != GPU_INTEL); i++) {
        const char *name = settings[vendor][i].name, *value = settings[vendor][i].value;
        if (name) rc |= value ? setenv(name, value, true) : unsetenv(name);
    }
    return rc ? error_memory(err) : 0;
}

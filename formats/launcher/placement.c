#include "formats/launcher/placement.h"

#include "core/base/memory.h"

enum { NUMBER_BYTES = 12 };

int placement_new(const struct plan *plan, struct placement *placement, struct error *err) {
    size_t most_cpus = 1;
    for (int32_t k = 0; k < plan->machine->kind_count; k++)
        if ((size_t)plan->machine->kinds[k].cpu_count > most_cpus)
            most_cpus = plan->machine->kinds[k].cpu_count;
    *placement = (struct placement){.plan = plan,
                                    .slot = array_new(plan->ranks, sizeof *placement->slot),
                                    .numbers = array_new(most_cpus, sizeof *placement->numbers),
                                    .text = array_new(most_cpus, NUMBER_BYTES)};
    return placement->slot && placement->numbers && placement->text ? 0 : error_memory(err);
}

void placement_free(struct placement *placement) {
    free(placement->slot);
    free(placement->numbers);
    free(placement->text);
}

struct id_list placement_cores(const struct placement *placement, int32_t rank) {
    const struct plan *plan = placement->plan;
    return (struct id_list){plan->cores + placement_binding(placement, rank)->cores,
                            plan_cores_of(plan, rank)};
}

struct id_list placement_gpus(const struct placement *placement, int32_t rank) {
    const struct tailored *tailored = placement->plan->tailored;
    if (tailored) {
        const struct id_list cores = placement_cores(placement, rank);
        return (struct id_list){cores.items + cores.count, tailored[rank].gpus};
    }
    placement->numbers[0] = placement_binding(placement, rank)->gpu;
    return (struct id_list){placement->numbers, placement->numbers[0] >= 0};
}

struct id_list placement_cpus(const struct placement *placement, int32_t rank) {
    const struct host_kind *kind = placement_kind(placement, rank);
    const struct id_list cores = placement_cores(placement, rank);
    const int32_t thread = placement_binding(placement, rank)->thread;
    int32_t count = 0;
    for (int32_t i = 0; i < cores.count; i++) {
        const struct core *core = &kind->cores[cores.items[i]];
        for (int32_t t = 0; t < core->cpu_count; t++)
            if (thread < 0 || thread == t)
                placement->numbers[count++] = kind->cpus[core->first_cpu + t];
    }
    qsort(placement->numbers, count, sizeof *placement->numbers, compare_ids);
    return (struct id_list){placement->numbers, count};
}

const char *placement_ranges(const struct placement *placement, struct id_list numbers,
                             char separator) {
    char *end = placement->text;
    for (int32_t i = 0, last = 0; i < numbers.count; i = ++last) {
        while (last + 1 < numbers.count && numbers.items[last + 1] == numbers.items[last] + 1)
            last++;
        if (i) *end++ = separator;
        end += sprintf(end, last > i ? "%d-%d" : "%d", numbers.items[i], numbers.items[last]);
    }
    return placement->text;
}

const char *gpu_vendor_name(size_t vendor) {
    static const char *const names[] = {
        [GPU_NVIDIA] = "nvidia", [GPU_AMD] = "amd", [GPU_INTEL] = "intel"};
    return vendor < COUNT_OF(names) ? names[vendor] : NULL;
}

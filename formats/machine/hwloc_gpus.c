/* Finds a host's GPUs among hwloc's PCI devices, and numbers them as their runtime does. */
#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "formats/machine/hwloc_kind.h"
#include "formats/machine/syntax.h"

static const unsigned short pci_vendors[] = {
    [GPU_NVIDIA] = 0x10de, [GPU_AMD] = 0x1002, [GPU_INTEL] = 0x8086};

/* Leaves out what only drives a screen: the Radeon ES1000 and Rage XL on server boards, and
 * Intel's built-in graphics. */
static bool is_gpu(hwloc_obj_t device, enum gpu_vendor vendor) {
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;
    const bool computes = pci->class_id == 0x0302 || pci->class_id == 0x0380 ||
                          (pci->class_id == 0x1200 && vendor == GPU_AMD);
    const bool screen_only = (vendor == GPU_INTEL && pci->bus == 0) ||
                             (vendor == GPU_AMD && pci->device_id == 0x515e) ||
                             (vendor == GPU_AMD && pci->device_id == 0x4752);
    return pci->vendor_id == pci_vendors[vendor] &&
           (computes || (pci->class_id == 0x0300 && !screen_only));
}

static int compare_addresses(const void *a, const void *b) {
    const struct hwloc_pcidev_attr_s *x = &(*(const hwloc_obj_t *)a)->attr->pcidev;
    const struct hwloc_pcidev_attr_s *y = &(*(const hwloc_obj_t *)b)->attr->pcidev;
    if (x->domain != y->domain) return x->domain < y->domain ? -1 : 1;
    return (x->bus - y->bus) * 65536 + (x->dev - y->dev) * 256 + (x->func - y->func);
}

/* The cores below the device's lowest ancestor that has some. */
static struct gpu locate_gpu(const struct host_kind *kind, hwloc_obj_t device) {
    struct gpu gpu = {0};
    for (hwloc_obj_t above = device; above && !gpu.core_count; above = above->parent)
        for (int32_t c = 0; above->cpuset && c < kind->core_count; c++)
            if (hwloc_bitmap_isset(above->cpuset, kind->cpus[kind->cores[c].first_cpu]) &&
                gpu.core_count++ == 0)
                gpu.first_core = c;
    return gpu;
}

/* ROCm's number for a device, which hwloc calls "rsmi4"; -1 for any other child of a card. */
static int32_t rocm_number(hwloc_obj_t child) {
    int64_t number;
    if (!child->name || strncmp(child->name, "rsmi", 4) != 0) return -1;
    struct span digits = span_of(child->name + 4);
    return take_digits(&digits, MAX_GPUS - 1, &number) ? (int32_t)number : -1;
}

/* A partition has its card's address, with its own index as the function: so rocm-smi shows it. */
static void add_gpu(struct host_kind *kind, hwloc_obj_t card, enum gpu_vendor vendor,
                    int32_t number, unsigned partition) {
    if (kind->gpu_count == MAX_GPUS) return;
    const struct hwloc_pcidev_attr_s *pci = &card->attr->pcidev;
    struct gpu *gpu = &kind->gpus[kind->gpu_count];
    *gpu = locate_gpu(kind, card);
    gpu->vendor = vendor;
    gpu->number = number;
    snprintf(gpu->id, sizeof gpu->id, "%04x:%02x:%02x.%x", pci->domain, pci->bus, pci->dev,
             pci->func + partition);
    for (hwloc_obj_t child = card->io_first_child; child; child = child->next_sibling) {
        const char *nvidia = hwloc_obj_get_info_by_name(child, "NVIDIAUUID");
        const char *amd = hwloc_obj_get_info_by_name(child, "AMDUUID");
        if (nvidia) snprintf(gpu->uuid, sizeof gpu->uuid, "%s", nvidia);
        if (amd && rocm_number(child) == number)
            snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%s", amd);
    }
    kind->gpu_count += gpu->core_count > 0;
}

/* ROCm counts partitions, in an order of its own. Returns false if the topology does not tell it.
 */
static bool add_rocm_devices(struct host_kind *kind, const hwloc_obj_t *cards, int32_t count) {
    bool taken[MAX_GPUS] = {0};
    for (int32_t i = 0; i < count; i++) {
        unsigned partitions = 0;
        for (hwloc_obj_t child = cards[i]->io_first_child; child; child = child->next_sibling) {
            const int32_t number = rocm_number(child);
            if (number < 0 || taken[number]) continue;
            taken[number] = true;
            add_gpu(kind, cards[i], GPU_AMD, number, partitions++);
        }
    }
    gpus_sort(kind->gpus, kind->gpu_count);
    return kind->gpu_count > 0;
}

static int32_t find_cards(hwloc_topology_t topology, enum gpu_vendor vendor, hwloc_obj_t *cards) {
    int32_t count = 0;
    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology, device));)
        if (is_gpu(device, vendor)) cards[count++] = device;
    qsort(cards, count, sizeof(hwloc_obj_t), compare_addresses);
    return count;
}

/* Each vendor numbers its own GPUs, so only those of the vendor with the most are kept. */
int gpus_from_topology(hwloc_topology_t topology, struct host_kind *kind, struct error *err) {
    hwloc_obj_t *cards =
        array_new(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PCI_DEVICE), sizeof(hwloc_obj_t));
    if (!cards) return error_memory(err);
    enum gpu_vendor vendor = GPU_NVIDIA;
    for (enum gpu_vendor other = vendor + 1; other < COUNT_OF(pci_vendors); other++)
        if (find_cards(topology, other, cards) > find_cards(topology, vendor, cards))
            vendor = other;
    const int32_t count = find_cards(topology, vendor, cards);
    kind->gpu_count = 0;
    if (vendor != GPU_AMD || !add_rocm_devices(kind, cards, count))
        for (int32_t i = 0; i < count; i++) add_gpu(kind, cards[i], vendor, i, 0);
    free(cards);
    return 0;
}

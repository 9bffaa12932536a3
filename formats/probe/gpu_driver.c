#include "formats/probe/gpu_driver.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct small_file {
    char text[4096]; /* starts with a line feed, so that every key follows one */
};

static bool read_small(const char *path, struct small_file *file) {
    FILE *in = fopen(path, "re");
    const size_t length = in ? fread(file->text + 1, 1, sizeof file->text - 2, in) : 0;
    if (in) fclose(in);
    file->text[0] = '\n';
    file->text[length + 1] = '\0';
    return length > 0;
}

/* What follows the key and its blanks; empty if the key is missing. */
static const char *value_of(const struct small_file *file, const char *key) {
    const char *found = strstr(file->text, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), " \t") : "";
}

static unsigned long long number_of(const struct small_file *file, const char *key) {
    return strtoull(value_of(file, key), NULL, 10);
}

/* access() asks the device cgroup too, and unlike open() it does not wake the GPU. */
static bool may_open(const char *prefix, unsigned long long minor) {
    char path[64];
    snprintf(path, sizeof path, "%s%llu", prefix, minor);
    return access(path, R_OK | W_OK) == 0;
}

/* The folders bear PCI addresses, so glob() sorts them as CUDA_DEVICE_ORDER=PCI_BUS_ID does. */
static int32_t list_nvidia(struct gpu *gpus) {
    static const char folder[] = "/proc/driver/nvidia/gpus/";
    glob_t found;
    /* Until a first program has made the device files, they tell nothing. */
    if (access("/dev/nvidiactl", F_OK) < 0 ||
        glob("/proc/driver/nvidia/gpus/*/information", 0, NULL, &found) != 0)
        return -1;
    int32_t count = 0;
    for (size_t i = 0; i < found.gl_pathc && i < MAX_GPUS; i++) {
        struct small_file file;
        if (!read_small(found.gl_pathv[i], &file) ||
            !may_open("/dev/nvidia", number_of(&file, "\nDevice Minor:")))
            continue;
        const char *id = found.gl_pathv[i] + sizeof folder - 1;
        const char *uuid = value_of(&file, "\nGPU UUID:");
        struct gpu *gpu = &gpus[count++];
        *gpu = (struct gpu){GPU_NVIDIA, .number = (int32_t)i};
        snprintf(gpu->id, sizeof gpu->id, "%.*s", (int)strcspn(id, "/"), id);
        snprintf(gpu->uuid, sizeof gpu->uuid, "%.*s", (int)strcspn(uuid, " \n"), uuid);
    }
    globfree(&found);
    return count;
}

/* ROCm counts the kernel's compute nodes that are no CPUs. Each partition of a card is one, whose
 * location has the partition's index as its PCI function. Older kernels give them all the card's.
 */
static int32_t list_amd(struct gpu *gpus) {
    int32_t count = 0, number = 0;
    unsigned long long last_place = ULLONG_MAX, repeats = 0;
    for (int node = 0; number < MAX_GPUS; node++) {
        char path[80];
        struct small_file file;
        snprintf(path, sizeof path, "/sys/class/kfd/kfd/topology/nodes/%d/properties", node);
        if (access(path, F_OK) < 0) break;
        /* A device cgroup also forbids reading about the GPUs that it hides. */
        const bool readable = read_small(path, &file);
        if (readable && !number_of(&file, "\nsimd_count ")) continue;
        number++;
        if (!readable || !may_open("/dev/dri/renderD", number_of(&file, "\ndrm_render_minor ")))
            continue;
        const unsigned long long domain = number_of(&file, "\ndomain ");
        const unsigned long long place = domain << 16 | number_of(&file, "\nlocation_id ");
        repeats = place == last_place ? repeats + 1 : 0;
        last_place = place;
        struct gpu *gpu = &gpus[count++];
        *gpu = (struct gpu){GPU_AMD, .number = number - 1};
        snprintf(gpu->id, sizeof gpu->id, "%04llx:%02llx:%02llx.%llx", domain, place >> 8 & 0xff,
                 place >> 3 & 0x1f, (place & 7) + repeats);
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%016llx", number_of(&file, "\nunique_id "));
    }
    return number ? count : -1;
}

/* Intel's built-in graphics, on bus 0, is left out as it is from a topology. */
static int32_t list_intel(struct gpu *gpus) {
    static const char folder[] = "/sys/bus/pci/devices/";
    glob_t found;
    if (glob("/sys/bus/pci/devices/*/drm/renderD*", 0, NULL, &found) != 0) return -1;
    int32_t count = 0, number = 0;
    for (size_t i = 0; i < found.gl_pathc && number < MAX_GPUS; i++) {
        const char *id = found.gl_pathv[i] + sizeof folder - 1;
        struct gpu gpu = {GPU_INTEL, .number = number};
        snprintf(gpu.id, sizeof gpu.id, "%.*s", (int)strcspn(id, "/"), id);
        char path[128];
        struct small_file file;
        snprintf(path, sizeof path, "%s%s/vendor", folder, gpu.id);
        if (!read_small(path, &file) || !strstr(file.text, "0x8086") ||
            strncmp(gpu.id, "0000:00:", 8) == 0)
            continue;
        number++;
        if (may_open("/dev/dri/renderD", strtoull(strrchr(id, 'D') + 1, NULL, 10)))
            gpus[count++] = gpu;
    }
    globfree(&found);
    return number ? count : -1;
}

int32_t gpu_driver_list(enum gpu_vendor vendor, struct gpu gpus[MAX_GPUS]) {
    if (vendor == GPU_NVIDIA) return list_nvidia(gpus);
    return vendor == GPU_AMD ? list_amd(gpus) : list_intel(gpus);
}

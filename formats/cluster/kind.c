#include "formats/cluster/kind.h"

#include <inttypes.h>

#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "formats/machine/bytes.h"
#include "formats/machine/syntax.h"

enum { CPUS, THREADS, LEVELS, SPEEDS, BARRED, GPUS, MEMORY, FIELDS };
static const char *const fields[] = {"cpus",   "threads", "levels", "speeds",
                                     "barred", "gpus",    "memory", NULL};

/* The keys of `gpus` are the vendors, and then these. */
enum { NUMBERS = GPU_VENDORS, IDS, GPU_FIELDS };
static const char *const gpu_fields[] = {"nvidia", "amd", "intel", "numbers", "ids", NULL};

static const char *const written = "'mapctl topology --format yaml' writes an example";

/* Whether the parts are all above 0 and add up to the total. */
static bool divides(const struct numbers *parts, int32_t total) {
    int64_t sum = 0;
    for (int32_t i = 0; i < parts->count; i++) sum += parts->items[i] ? parts->items[i] : INT32_MAX;
    return sum == total;
}

/* Lists the indices into `cpus` of every core's first thread, then of every second one, and so on:
 * the order in which Linux numbers CPUs, and so the one that is short to write. The front of the
 * result is the queue of threads whose cores may have more. */
static void order_by_thread(const struct host_kind *kind, bool *is_first, int32_t *order) {
    int32_t count = 0;
    for (int32_t c = 0; c < kind->core_count; c++) {
        order[count++] = kind->cores[c].first_cpu;
        is_first[kind->cores[c].first_cpu] = true;
    }
    for (int32_t i = 0; i < count; i++)
        if (order[i] + 1 < kind->cpu_count && !is_first[order[i] + 1])
            order[count++] = order[i] + 1;
}

static int32_t *thread_order(const struct host_kind *kind) {
    bool *is_first = array_new(kind->cpu_count, sizeof *is_first);
    int32_t *order = is_first ? array_new(kind->cpu_count, sizeof *order) : NULL;
    if (order) order_by_thread(kind, is_first, order);
    free(is_first);
    return order;
}

/* `threads` is empty when each core has one. */
static int fill_cores(struct numbers *cpus, const struct numbers *threads, int32_t gpus,
                      struct host_kind *out, struct error *err) {
    if (threads->count && !divides(threads, cpus->count))
        return error_set(err, written, "'threads' does not add up to the %d CPUs", cpus->count);
    const int32_t cores = threads->count ? threads->count : cpus->count;
    if (host_kind_new(out, cores, cpus->count, gpus, err) < 0) return -1;
    for (int32_t c = 0, first = 0; c < cores; first += out->cores[c++].cpu_count)
        out->cores[c] = (struct core){first, .cpu_count = threads->count ? threads->items[c] : 1};
    int32_t *order = thread_order(out);
    if (!order) return error_memory(err);
    for (int32_t i = 0; i < cpus->count; i++) out->cpus[order[i]] = cpus->items[i];
    free(order);
    numbers_sort(cpus);
    return cpus->count == out->cpu_count ? 0 : error_set(err, written, "a CPU is listed twice");
}

static int read_cores(struct document *document, const yaml_node_t *const *value, int32_t gpus,
                      struct numbers *list, struct host_kind *out, struct error *err) {
    struct numbers cpus = {0};
    int rc = node_numbers(document, value[CPUS], "'cpus'", MAX_KIND_CPUS, &cpus, err);
    if (rc == 0 && value[THREADS])
        rc = node_numbers(document, value[THREADS], "'threads'", cpus.count, list, err);
    if (rc == 0 && fill_cores(&cpus, list, gpus, out, err) < 0)
        rc = blame(err, document->path, node_line(value[CPUS]));
    free(cpus.items);
    return rc;
}

static int add_level(const char *name, const struct numbers *sizes, int *above, struct tree *tree,
                     struct error *err) {
    const int id = level_find(name);
    if (id < 0)
        return error_set(err, written, "unknown level '%.60s'; the nearest is '%s'", name,
                         level_nearest(name));
    if (id <= *above)
        return error_set(err, "list levels once, from the top down, as mapctl-topology(1) does",
                         "level '%s' cannot lie below '%s'", name, level_name(*above).text);
    if (!divides(sizes, tree->leaves))
        return error_set(err, written, "'%s' does not add up to the %d cores", name, tree->leaves);
    *above = id;
    int32_t *key = array_new(tree->leaves, sizeof *key);
    if (!key) return error_memory(err);
    for (int32_t g = 0, c = 0; g < sizes->count; g++)
        for (int32_t i = 0; i < sizes->items[g]; i++) key[c++] = g;
    const int rc = level_add(tree, id, key, err);
    free(key);
    return rc;
}

static int read_levels(struct document *document, const yaml_node_t *node, struct numbers *list,
                       struct tree *tree, struct error *err) {
    int above = level_id(LEVEL_HOST, 1), rc = 0;
    struct pair pair;
    for (size_t i = 0; node && (rc = node_pair(document, node, "'levels'", i, &pair, err)) > 0; i++)
        if (node_numbers(document, pair.value, "a level", tree->leaves, list, err) < 0 ||
            add_level(pair.key, list, &above, tree, err) < 0)
            return blame(err, document->path, node_line(pair.key_node));
    return rc < 0 ? -1 : level_add(tree, level_id(LEVEL_CORE, 1), NULL, err);
}

static int read_speeds(struct document *document, const yaml_node_t *node, struct numbers *list,
                       struct host_kind *kind, struct error *err) {
    if (node_numbers(document, node, "'speeds'", kind->core_count, list, err) < 0) return -1;
    if (list->count != kind->core_count)
        return node_error(document, node, err, written, "%d speeds for %d cores", list->count,
                          kind->core_count);
    for (int32_t c = 0; c < list->count; c++) kind->cores[c].speed = list->items[c];
    return 0;
}

/* A sorted list of the kind's cores. */
static int read_core_list(struct document *document, const yaml_node_t *node,
                          const struct host_kind *kind, struct numbers *list, struct error *err) {
    if (node_numbers(document, node, "a list of cores", kind->core_count, list, err) < 0) return -1;
    numbers_sort(list);
    if (list->items[list->count - 1] < kind->core_count) return 0;
    return node_error(document, node, err, "count logical cores from 0",
                      "there is no core %d of %d", list->items[list->count - 1], kind->core_count);
}

static int read_barred(struct document *document, const yaml_node_t *node, struct numbers *list,
                       struct host_kind *kind, struct error *err) {
    if (read_core_list(document, node, kind, list, err) < 0) return -1;
    for (int32_t i = 0; i < list->count; i++) kind->cores[list->items[i]].barred = true;
    return 0;
}

struct gpu_lists {
    const yaml_node_t *value[GPU_FIELDS];
    enum gpu_vendor vendor;
    int32_t count;
};

/* Finds the one vendor's list of GPUs, and counts them. */
static int find_gpus(struct document *document, const yaml_node_t *node, struct gpu_lists *gpus,
                     struct error *err) {
    if (node_fields(document, node, "'gpus'", gpu_fields, 0, gpus->value, err) < 0) return -1;
    int vendors = 0;
    for (int v = 0; v < GPU_VENDORS; v++)
        if (gpus->value[v] && ++vendors) gpus->vendor = v;
    if (vendors != 1)
        return node_error(document, node, err, written, "'gpus' needs exactly one vendor");
    while (node_item(document, gpus->value[gpus->vendor], gpus->count)) gpus->count++;
    if (gpus->count <= MAX_GPUS) return 0;
    return node_error(document, node, err, written, "more GPUs than the limit of %d", MAX_GPUS);
}

static int read_gpu_numbers(struct document *document, const yaml_node_t *node,
                            struct numbers *list, struct host_kind *kind, struct error *err) {
    if (node_numbers(document, node, "'numbers'", MAX_GPUS, list, err) < 0) return -1;
    for (int32_t g = 0; g < kind->gpu_count && g < list->count; g++)
        kind->gpus[g].number = list->items[g];
    const int32_t given = list->count;
    numbers_sort(list);
    if (given == kind->gpu_count && list->count == given && list->items[given - 1] < MAX_GPUS)
        return 0;
    return node_error(document, node, err, written,
                      "'numbers' needs %d different ones below %d, one for each GPU",
                      kind->gpu_count, MAX_GPUS);
}

static int read_gpu_ids(struct document *document, const yaml_node_t *node, struct host_kind *kind,
                        struct error *err) {
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        const yaml_node_t *item = node_item(document, node, g);
        if (!item || node_item(document, node, kind->gpu_count))
            return node_error(document, node, err, written, "'ids' needs one for each of %d GPUs",
                              kind->gpu_count);
        const char *id = node_text(document, item, "a GPU's id", err);
        if (!id) return -1;
        if (!gpu_id_is_valid(id))
            return node_error(document, item, err, written,
                              "'%.60s' is no PCI address and no UUID of a GPU", id);
        snprintf(kind->gpus[g].id, sizeof kind->gpus[g].id, "%s", id);
    }
    return 0;
}

static int read_gpus(struct document *document, const struct gpu_lists *gpus, struct numbers *list,
                     struct host_kind *kind, struct error *err) {
    const yaml_node_t *const *value = gpus->value;
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        const yaml_node_t *item = node_item(document, value[gpus->vendor], g);
        if (read_core_list(document, item, kind, list, err) < 0) return -1;
        if (list->items[list->count - 1] - list->items[0] >= list->count)
            return node_error(document, item, err, written, "a GPU's cores are not one range");
        kind->gpus[g] = (struct gpu){gpus->vendor, list->items[0], list->count, .number = g};
    }
    if ((value[NUMBERS] && read_gpu_numbers(document, value[NUMBERS], list, kind, err) < 0) ||
        (value[IDS] && read_gpu_ids(document, value[IDS], kind, err) < 0))
        return -1;
    gpus_sort(kind->gpus, kind->gpu_count);
    return 0;
}

static int read_memory(const struct document *document, const yaml_node_t *node,
                       struct host_kind *kind, struct error *err) {
    const char *text = node_text(document, node, "'memory'", err);
    if (!text) return -1;
    if (bytes_parse(span_of(text), &kind->memory) && kind->memory > 0) return 0;
    return node_error(document, node, err, "give bytes, or a size such as 256G",
                      "'%.60s' is no size of memory", text);
}

int kind_read(struct document *document, const yaml_node_t *node, struct host_kind *out,
              struct error *err) {
    const yaml_node_t *value[FIELDS];
    struct numbers list = {0};
    struct gpu_lists gpus = {0};
    const bool failed =
        node_fields(document, node, "a kind", fields, 1, value, err) < 0 ||
        (value[GPUS] && find_gpus(document, value[GPUS], &gpus, err) < 0) ||
        read_cores(document, value, gpus.count, &list, out, err) < 0 ||
        read_levels(document, value[LEVELS], &list, &out->tree, err) < 0 ||
        (value[SPEEDS] && read_speeds(document, value[SPEEDS], &list, out, err) < 0) ||
        (value[BARRED] && read_barred(document, value[BARRED], &list, out, err) < 0) ||
        (value[MEMORY] && read_memory(document, value[MEMORY], out, err) < 0) ||
        read_gpus(document, &gpus, &list, out, err) < 0;
    free(list.items);
    return failed ? -1 : 0;
}

static void write_list(FILE *out, const char *before, const char *key, const int32_t *items,
                       int32_t count) {
    fprintf(out, "%s%s: \"", before, key);
    numbers_write_short(out, items, count);
    fputc('"', out);
}

static void write_levels(FILE *out, const struct tree *tree, const char *between, int32_t *list) {
    int depth = tree->depth;
    if (depth && level_type(level_find(tree->level[depth - 1].name)) == LEVEL_CORE) depth--;
    if (depth == 0) return;
    fprintf(out, "%slevels: ", between);
    for (int l = 0; l < depth; l++) {
        const struct level *level = &tree->level[l];
        for (int32_t g = 0; g < level->count; g++) list[g] = level->first[g + 1] - level->first[g];
        write_list(out, l ? ", " : "{", level->name, list, level->count);
    }
    fputc('}', out);
}

static void write_gpus(FILE *out, const struct host_kind *kind, const char *between) {
    if (kind->gpu_count == 0) return;
    fprintf(out, "%sgpus: {%s: [", between, gpu_vendor_names[kind->gpus[0].vendor]);
    for (const struct gpu *gpu = kind->gpus; gpu < kind->gpus + kind->gpu_count; gpu++)
        fprintf(out, "%s\"%d-%d\"", gpu > kind->gpus ? ", " : "", gpu->first_core,
                gpu->first_core + gpu->core_count - 1);
    fputc(']', out);
    int32_t numbers[MAX_GPUS];
    bool renumbered = false, identified = false;
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        numbers[g] = kind->gpus[g].number;
        renumbered |= numbers[g] != g;
        identified |= kind->gpus[g].id[0] != '\0';
    }
    if (renumbered) write_list(out, ", ", gpu_fields[NUMBERS], numbers, kind->gpu_count);
    for (int32_t g = 0; identified && g < kind->gpu_count; g++)
        fprintf(out, "%s\"%s\"", g ? ", " : ", ids: [", kind->gpus[g].id);
    fputs(identified ? "]}" : "}", out);
}

int kind_write(FILE *out, const struct host_kind *kind, const char *between, struct error *err) {
    const int32_t cores = kind->core_count;
    int32_t *list = thread_order(kind), barred = 0;
    if (!list) return error_memory(err);
    for (int32_t i = 0; i < kind->cpu_count; i++) list[i] = kind->cpus[list[i]];
    write_list(out, "", fields[CPUS], list, kind->cpu_count);
    for (int32_t c = 0; c < cores; c++) list[c] = kind->cores[c].cpu_count;
    if (kind->cpu_count > cores) write_list(out, between, fields[THREADS], list, cores);
    write_levels(out, &kind->tree, between, list);
    bool hybrid = false;
    for (int32_t c = 0; c < cores; c++) hybrid |= (list[c] = kind->cores[c].speed) > 0;
    if (hybrid) write_list(out, between, fields[SPEEDS], list, cores);
    for (int32_t c = 0; c < cores; c++)
        if (kind->cores[c].barred) list[barred++] = c;
    if (barred) write_list(out, between, fields[BARRED], list, barred);
    write_gpus(out, kind, between);
    if (kind->memory) fprintf(out, "%s%s: %" PRId64, between, fields[MEMORY], kind->memory);
    free(list);
    return 0;
}

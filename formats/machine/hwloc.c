/* Loads a topology. hwloc falls back to the local host when a failed call goes unnoticed. */
#include "formats/machine/hwloc.h"

#include <hwloc.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "formats/machine/hwloc_kind.h"
#include "formats/machine/syntax.h"

static int begin(hwloc_topology_t *topology, bool find_gpus, struct error *err) {
    if (hwloc_topology_init(topology) < 0) return error_memory(err);
    if (find_gpus)
        hwloc_topology_set_type_filter(*topology, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    return 0;
}

static int refuse_xml(const char *path, const char *xml, struct error *err) {
    const char *tag = "<topology version=\"", *found = strstr(xml, tag);
    const long version = found ? strtol(found + strlen(tag), NULL, 10) : 0;
    if (version > HWLOC_VERSION_MAJOR && strstr(xml, "</topology>"))
        return error_at(err, path, 0,
                        "write it with 'lstopo --export-xml-flags v2', or build with a newer hwloc",
                        "hwloc %s cannot read this XML of version %ld.x", HWLOC_VERSION, version);
    return error_at(err, path, 0, "is it truncated? Write it again with 'lstopo host.xml'",
                    "not a valid hwloc XML topology");
}

static bool holds(struct span text, const char *part) {
    return memmem(text.at, span_length(text), part, strlen(part));
}

/* hwloc crashes on an object that has a set of CPUs or NUMA nodes without the complete one. */
static bool is_complete(const char *xml) {
    for (struct span tag = {xml, xml}; (tag.at = strstr(tag.end, "<object"));) {
        tag.end = strchrnul(tag.at, '>');
        if (holds(tag, "cpuset=") != holds(tag, "complete_cpuset=") ||
            holds(tag, "nodeset=") != holds(tag, "complete_nodeset="))
            return false;
    }
    return strstr(xml, "</topology>");
}

static int load_xml(const char *path, const char *xml, struct host_kind *out, struct error *err) {
    hwloc_topology_t topology;
    if (begin(&topology, true, err) < 0) return -1;
    /* These tell ROCm's numbers and partitions. On this host its driver does. */
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_OS_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    const bool loaded = is_complete(xml) &&
                        hwloc_topology_set_xmlbuffer(topology, xml, (int)strlen(xml) + 1) == 0 &&
                        hwloc_topology_load(topology) == 0;
    const int rc = loaded ? kind_from_topology(topology, out, err) : refuse_xml(path, xml, err);
    hwloc_topology_destroy(topology);
    return rc < 0 ? blame(err, path, 0) : 0;
}

int host_from_xml(struct lines *in, struct host_kind *out, struct error *err) {
    struct span text;
    if (whole_file(in, &text, err) < 0) return -1;
    char *xml = strndup(text.at, span_length(text));
    if (!xml) return error_memory(err);
    /* Without its libxml2 plugin, hwloc refuses carriage returns. */
    for (char *at = xml; (at = strchr(at, '\r'));) *at = ' ';
    const int rc = load_xml(in->path, xml + strspn(xml, " \t\n"), out, err);
    free(xml);
    return rc;
}

/* hwloc's memory grows with the highest index. */
static bool indexes_fit(const char *text) {
    for (const char *at = text; (at = strstr(at, "indexes="));)
        for (; *at && *at != ' ' && *at != ')'; at++)
            if (is_digit(*at) && strtoul(at, NULL, 10) > 8UL * MAX_SYNTHETIC_CPUS) return false;
    return true;
}

/* hwloc's time grows with the square of the counts. They are found as hwloc finds them: a type
 * runs to the next colon, whatever lies between. It refuses a missing count or 0 itself. */
static bool synthetic_fits(const char *text) {
    unsigned long cpus = 1, levels = 0;
    for (const char *at = text; *(at += strspn(at, " \n"));) {
        if (*at == '(' || *at == '[') {
            levels += *at == '[';
            at = strchrnul(at, *at == '(' ? ')' : ']');
            at += *at != '\0';
            continue;
        }
        const char *colon = strchr(at, ':');
        char *end;
        const unsigned long count = strtoul(is_digit(*at) || !colon ? at : colon + 1, &end, 0);
        if (count == 0) break;
        if (count > MAX_SYNTHETIC_COUNT || (cpus *= count) > MAX_SYNTHETIC_CPUS) return false;
        levels++;
        at = end;
    }
    return levels <= MAX_SYNTHETIC_LEVELS && indexes_fit(text);
}

int host_from_synthetic(const char *text, struct host_kind *out, struct error *err) {
    if (!synthetic_fits(text))
        return error_set(err, "describe one host and add --nodes, or use --hierarchy",
                         "'%.60s' is past the limit of %d CPUs, %d in one count or %d levels", text,
                         MAX_SYNTHETIC_CPUS, MAX_SYNTHETIC_COUNT, MAX_SYNTHETIC_LEVELS);
    hwloc_topology_t topology;
    if (begin(&topology, false, err) < 0) return -1;
    const bool loaded =
        hwloc_topology_set_synthetic(topology, text) == 0 && hwloc_topology_load(topology) == 0;
    const int rc = loaded
                       ? kind_from_topology(topology, out, err)
                       : error_set(err, "end it with the threads: 'package:2 core:8 pu:1'",
                                   "'%.60s' is no file and no hwloc synthetic description", text);
    if (rc == 0 && !strstr(text, "memory=")) out->memory = 0; /* hwloc has made one up */
    hwloc_topology_destroy(topology);
    return rc;
}

bool is_synthetic(const char *source) {
    const bool counts_only = source[strspn(source, "0123456789 ")] == '\0';
    return (counts_only || (strchr(source, ':') && !strchr(source, '/'))) &&
           access(source, F_OK) < 0;
}

int host_from_file(const char *path, struct host_kind *out, struct error *err) {
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = host_from_xml(&in, out, err);
    lines_close(&in);
    return rc;
}

int host_from_source(const char *source, struct host_kind *out, struct error *err) {
    return is_synthetic(source) ? host_from_synthetic(source, out, err)
                                : host_from_file(source, out, err);
}

void host_bar_unbound(struct host_kind *kind) {
    cpu_set_t bound[CPU_SETS];
    if (sched_getaffinity(getpid(), sizeof bound, bound) < 0) return;
    for (struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
        core->barred = true;
        for (int32_t i = core->first_cpu; i < core->first_cpu + core->cpu_count; i++)
            if (CPU_ISSET_S(kind->cpus[i], sizeof bound, bound)) core->barred = false;
    }
    if (host_kind_usable(kind)) return;
    for (int32_t c = 0; c < kind->core_count; c++) kind->cores[c].barred = false;
}

/* These would try X displays and GPU drivers. hwloc's Linux component finds the PCI devices alone.
 */
static void skip_plugins(hwloc_topology_t topology) {
#if HWLOC_API_VERSION >= 0x00020100
    static const char *const names[] = {"gl", "opencl", "cuda", "nvml", "rsmi", "levelzero", "pci"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, names[i]);
#else
    (void)topology;
#endif
}

int host_from_system(bool find_gpus, struct host_kind *out, struct error *err) {
    hwloc_topology_t topology;
    if (begin(&topology, find_gpus, err) < 0) return -1;
    skip_plugins(topology);
    const int rc =
        hwloc_topology_load(topology) == 0
            ? kind_from_topology(topology, out, err)
            : error_set(err, "describe it with --topology", "hwloc cannot read this host");
    /* hwloc leaves out what the cgroup forbids, but not what the affinity mask does. */
    if (rc == 0 && hwloc_topology_is_thissystem(topology)) host_bar_unbound(out);
    hwloc_topology_destroy(topology);
    return rc;
}

const char *host_library_version(void) {
    return HWLOC_VERSION;
}

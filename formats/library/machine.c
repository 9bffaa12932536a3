/* The library's machines. They are what the caller describes: no scheduler is asked. */
#include "core/base/memory.h"
#include "formats/library/handles.h"
#include "formats/machine/hwloc_kind.h"

static mapctl_machine *load(struct machine_request source, const mapctl_options *options,
                            mapctl_error *error) {
    const mapctl_options asked = options ? *options : options_default();
    struct machine_request request = asked.machine;
    request.topology = source.topology;
    request.hierarchy = source.hierarchy;
    request.host = source.host;
    request.outside_job = true;
    struct error err = {0};
    mapctl_machine *machine = array_new(1, sizeof *machine);
    const int rc = machine ? machine_load(&request, &asked.notes, &machine->machine, &err)
                           : error_memory(&err);
    if (rc == 0) return machine;
    free(machine);
    return error_export(&err, error);
}

mapctl_machine *mapctl_machine_from_hwloc(struct hwloc_topology *topology,
                                          const mapctl_options *options, mapctl_error *error) {
    if (!topology) return load((struct machine_request){0}, options, error);
    struct error err = {0};
    struct host_kind kind;
    if (hwloc_topology_abi_check(topology) < 0) {
        error_fill(&err, true, NULL, 0, "export it as XML, and read that file",
                   "the topology comes from another version of hwloc than " HWLOC_VERSION);
        return error_export(&err, error);
    }
    if (kind_from_topology(topology, &kind, &err) < 0) return error_export(&err, error);
    mapctl_machine *machine = load((struct machine_request){.host = &kind}, options, error);
    host_kind_free(&kind);
    return machine;
}

mapctl_machine *mapctl_machine_read(const char *path, const mapctl_options *options,
                                    mapctl_error *error) {
    if (!path) return error_missing("the path", error);
    return load((struct machine_request){.topology = path}, options, error);
}

mapctl_machine *mapctl_machine_from_hierarchy(const char *arities, const mapctl_options *options,
                                              mapctl_error *error) {
    if (!arities) return error_missing("the hierarchy", error);
    return load((struct machine_request){.hierarchy = arities}, options, error);
}

int32_t mapctl_machine_cores(const mapctl_machine *machine) {
    return machine->machine.tree.leaves;
}

void mapctl_machine_free(mapctl_machine *machine) {
    if (machine) machine_free(&machine->machine);
    free(machine);
}

#include "core/machine/machine.h"

#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"

/* Looking further back for a like kind would take quadratic time when all hosts differ. */
enum { KINDS_COMPARED = 256 };

bool machine_is_named(const struct machine *machine) {
    return !machine_is_relative(machine) &&
           (machine->host_count > 1 || strcmp(machine->hosts[0].name, "localhost") != 0);
}

int32_t machine_add_kind(struct machine *machine, const struct host_kind *kind, const bool *allowed,
                         struct error *err) {
    const int32_t count = machine->kind_count;
    if (!array_reserve(&machine->kinds, &machine->kind_capacity, (size_t)count + 1, sizeof *kind))
        return error_memory(err);
    struct host_kind *added = &machine->kinds[count];
    if (host_kind_restrict(kind, allowed, added, err) < 0) return -1;
    for (int32_t k = count - 1; k >= 0 && k >= count - KINDS_COMPARED; k--) {
        if (!host_kind_equal(&machine->kinds[k], added)) continue;
        host_kind_free(added);
        return k;
    }
    return machine->kind_count++;
}

int machine_check_room(const struct machine *machine, int32_t hosts, int32_t cores_each,
                       struct error *err) {
    const char *smaller = "describe only the hosts that the job uses";
    if (hosts > MAX_HOSTS - machine->host_count)
        return error_set(err, smaller, "more hosts than the limit of %d", MAX_HOSTS);
    if ((int64_t)hosts * cores_each > MAX_CORES - machine->tree.leaves)
        return error_set(err, smaller, "more cores than the limit of %d", MAX_CORES);
    return 0;
}

int machine_add_host(struct machine *machine, struct host host, struct error *err) {
    const int32_t count = machine->host_count, cores = machine->kinds[host.kind].core_count;
    if (machine_check_room(machine, 1, cores, err) < 0) return -1;
    if (count && (host.name[0] == '+') != machine_is_relative(machine))
        return error_set(err, "give real names to all hosts or to none",
                         "'%s' and '%s' mix real and relative names", machine->hosts[0].name,
                         host.name);
    if (!array_reserve(&machine->hosts, &machine->host_capacity, (size_t)count + 1, sizeof host))
        return error_memory(err);
    host.order = names_add(&machine->names, host.name, err);
    if (host.order < 0) return -1;
    if (host.order < count)
        return error_set(err, "name each host once", "host '%s' is listed twice", host.name);
    host.name = machine->names.text[host.order];
    machine->hosts[machine->host_count++] = host;
    machine->tree.leaves += cores;
    return 0;
}

int machine_add_unnamed(struct machine *machine, struct host host, int32_t total,
                        struct error *err) {
    char relative[16];
    snprintf(relative, sizeof relative, "+n%d", machine->host_count);
    host.name = total == 1 ? "localhost" : relative;
    return machine_add_host(machine, host, err);
}

void machine_free(struct machine *machine) {
    for (int32_t k = 0; k < machine->kind_count; k++) host_kind_free(&machine->kinds[k]);
    free(machine->kinds);
    free(machine->hosts);
    tree_free(&machine->tree);
    names_free(&machine->names);
    fabric_free(&machine->wiring.fabric);
    *machine = (struct machine){0};
}

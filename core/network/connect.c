#include "core/network/connect.h"

#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/network/fabric_tree.h"

struct locating {
    const struct network *network, *described;
    const struct notes *notes;
    const struct host *given; /* the hosts as they came */
    struct host *hosts;
    int32_t count;
    struct shape shape;
};

/* Where the network's hosts have no real names, the job's are its first. */
static int find_by_name(struct locating *job, struct error *err) {
    const struct wired *known = &job->network->hosts;
    const bool in_order = known->names.count && known->names.text[0][0] == '+';
    for (struct host *host = job->hosts; host < job->hosts + job->count; host++) {
        const int32_t found = in_order ? host->order : names_match(&known->names, host->name);
        if (found < 0 || found >= known->names.count)
            return error_set(err, "add it there, or choose other hosts",
                             "host '%s' is not in the network", host->name);
        host->uplink = known->uplink[found];
        host->point = known->place[found];
    }
    return 0;
}

/* The torus that a host hangs on, or NULL. */
static const struct shape *torus_of(const struct locating *job, const struct host *host) {
    const struct network *network = job->network;
    if (network->open_sides) return &network->wiring.shape;
    const int32_t torus = host->uplink < 0 ? -1 : network->switches.place[host->uplink];
    return torus < 0 ? NULL : &network->tori[torus];
}

/* Of several tori, the job's is the one that has all its hosts. Rings are small and have some other
 * network between them, so a job on several is left with a switch for each. */
static int choose_torus(struct locating *job, struct error *err) {
    const struct host *first = job->hosts, *other = first;
    while (other < first + job->count && other->uplink == first->uplink) other++;
    const struct shape *torus = torus_of(job, first);
    job->shape = (struct shape){0};
    if (other == first + job->count) {
        if (torus) job->shape = *torus;
        return 0;
    }
    if (!torus) torus = torus_of(job, other);
    if (torus && torus->axes > 1)
        return error_set(err, "keep the job on one torus, or choose the network 'none'",
                         "there is no route between '%s' and '%s': they are not on one torus",
                         first->name, other->name);
    if (torus)
        note(job->notes, "'%s' and '%s' are not on one ring; taking each ring for a switch",
             first->name, other->name);
    return 0;
}

/* The smallest torus that has the hosts' coordinates. */
static int close_sides(struct locating *job, const struct shape *from, struct error *err) {
    struct shape *shape = &job->shape;
    for (int a = 0; a < shape->axes; a++) shape->side[a] = 1;
    for (int32_t h = 0; h < job->count; h++) {
        int32_t at[MAX_DIMENSIONS];
        shape_coordinates(from, job->hosts[h].point, at);
        for (int a = 0; a < shape->axes; a++)
            if (at[a] >= shape->side[a]) shape->side[a] = at[a] + 1;
    }
    if (shape_points(shape) > MAX_HOSTS)
        return error_set(err, "check the hosts' coordinates",
                         "%s has more hosts than the limit of %d", shape_name(shape).text,
                         MAX_HOSTS);
    if (job->count > 1)
        note(job->notes, "the hosts have coordinates, but no sides are known: assuming %s",
             shape_name(shape).text);
    return 0;
}

/* Turns the hosts' points of the shape `from` into those with the same coordinates. */
static int place_by_coordinates(struct locating *job, const struct shape *from, struct error *err) {
    if (job->network->open_sides && close_sides(job, from, err) < 0) return -1;
    for (struct host *host = job->hosts; host < job->hosts + job->count; host++) {
        int32_t at[MAX_DIMENSIONS];
        shape_coordinates(from, host->point, at);
        const int32_t point = from->axes == job->shape.axes ? shape_point(&job->shape, at) : -1;
        if (point < 0)
            return error_set(err, "give the network's real sides", "host '%s' at %s is not in %s",
                             host->name, shape_point_name(from, host->point).text,
                             shape_name(&job->shape).text);
        host->point = point;
    }
    return 0;
}

static int place_in_order(struct locating *job, struct error *err) {
    const int32_t points = shape_points(&job->shape);
    if (job->count > points)
        return error_set(err, "give the network's real sides, or fewer hosts",
                         "host '%s' is not in the network: %s has %d hosts, and the job %d",
                         job->hosts[points].name, shape_name(&job->shape).text, points, job->count);
    for (int32_t h = 0; h < job->count; h++) job->hosts[h].point = h;
    if (job->count < points && job->count > 1 && job->hosts[0].name[0] != '+')
        note(job->notes,
             "assuming that the %d hosts are the first of %s, in their order; a YAML cluster can "
             "give their coordinates",
             job->count, shape_name(&job->shape).text);
    return 0;
}

static int check_distinct(const struct locating *job, struct error *err) {
    int32_t *holder = array_new(shape_points(&job->shape), sizeof *holder);
    int rc = holder ? 0 : error_memory(err);
    for (int32_t h = 0; h < job->count && rc == 0; h++) {
        const int32_t point = job->hosts[h].point;
        if (holder[point])
            rc = error_set(err, "give each host a point of its own", "'%s' and '%s' are both at %s",
                           job->hosts[holder[point] - 1].name, job->hosts[h].name,
                           shape_point_name(&job->shape, point).text);
        holder[point] = h + 1;
    }
    free(holder);
    return rc;
}

static int place_on_shape(struct locating *job, bool by_name, struct error *err) {
    int rc = 0;
    if (by_name && job->hosts[0].point >= 0) {
        if (job->network->open_sides)
            rc = place_by_coordinates(job, &job->network->wiring.shape, err);
    } else if (job->described->located) {
        for (int32_t h = 0; h < job->count; h++) job->hosts[h].point = job->given[h].point;
        rc = place_by_coordinates(job, &job->described->wiring.shape, err);
    } else if (by_name) {
        note(job->notes,
             "the hosts of %s are listed without coordinates, so it is taken for one switch; give "
             "topology.yaml, or gather the hosts",
             shape_name(&job->shape).text);
        job->shape = (struct shape){0};
        return 0;
    } else {
        rc = place_in_order(job, err);
    }
    return rc < 0 ? -1 : check_distinct(job, err);
}

static int locate(struct locating *job, struct error *err) {
    const struct network *network = job->network;
    const bool is_fabric = job->shape.kind == WIRING_FABRIC, own = network == job->described;
    const bool by_name = is_fabric || (!own && network->hosts.names.count);
    for (int32_t h = 0; !own && h < job->count; h++) job->hosts[h].uplink = -1;
    if (by_name && find_by_name(job, err) < 0) return -1;
    if (is_fabric) return fabric_check_routes(&network->wiring.fabric, job->hosts, job->count, err);
    if ((network->torus_count || network->open_sides) && choose_torus(job, err) < 0) return -1;
    return job->shape.axes ? place_on_shape(job, by_name, err) : 0;
}

int machine_locate(struct machine *machine, const struct network *network,
                   const struct network *described, const struct notes *notes, struct error *err) {
    const size_t bytes = machine->host_count * sizeof *machine->hosts;
    struct locating job = {network,
                           described,
                           notes,
                           machine->hosts,
                           malloc(bytes),
                           machine->host_count,
                           network->wiring.shape};
    if (!job.hosts) return error_memory(err);
    memcpy(job.hosts, machine->hosts, bytes);
    const int rc = locate(&job, err);
    if (rc == 0) {
        memcpy(machine->hosts, job.hosts, bytes);
        machine->wiring.shape = job.shape;
    }
    free(job.hosts);
    return rc;
}

/* A dragonfly's groups and routers are the tree's switches. */
static int hang_on_routers(struct machine *machine, struct wired *switches, struct error *err) {
    for (struct host *host = machine->hosts; host < machine->hosts + machine->host_count; host++) {
        int32_t at[MAX_DIMENSIONS];
        char name[32];
        shape_coordinates(&machine->wiring.shape, host->point, at);
        snprintf(name, sizeof name, "%d", at[DRAGONFLY_GROUP]);
        const int32_t group = wired_add(switches, name, -1, err);
        snprintf(name, sizeof name, "%d.%d", at[DRAGONFLY_GROUP], at[DRAGONFLY_ROUTER]);
        if (group < 0 || (host->uplink = wired_add(switches, name, group, err)) < 0) return -1;
    }
    return 0;
}

int machine_connect(struct machine *machine, struct network *network, struct error *err) {
    const enum wiring_kind kind = machine->wiring.shape.kind;
    if (kind == WIRING_TREE) return machine_assemble(machine, network, err);
    machine->wiring.fabric = network->wiring.fabric;
    network->wiring.fabric = (struct fabric){0};
    for (int32_t h = 0; h < machine->host_count; h++) machine->hosts[h].uplink = -1;
    struct network forest = {0};
    int rc = 0;
    if (kind == WIRING_DRAGONFLY) rc = hang_on_routers(machine, &forest.switches, err);
    if (kind == WIRING_FABRIC) rc = fabric_hang_hosts(machine, &forest.switches, err);
    if (rc == 0) rc = machine_assemble(machine, &forest, err);
    network_free(&forest);
    return rc;
}

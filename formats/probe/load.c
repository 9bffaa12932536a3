#include "formats/probe/load.h"

#include <limits.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "formats/machine/hierarchy.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"
#include "formats/network/topology_conf.h"
#include "formats/probe/choose.h"

struct loading {
    const struct machine_request *request;
    const struct notes *notes;
    struct allocation job;
    struct names named;         /* by --hosts */
    struct network network;     /* from a topology.conf */
    struct distances distances; /* by --distances */
    struct description description;
    struct wanted wanted;
};

/* Makes a filled error the fault of an option. Returns -1. */
static int blame_option(struct error *err, const char *option) {
    error_blame_call(err);
    return blame(err, option, 0);
}

static int read_network(const char *path, struct network *network, struct error *err) {
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = topology_conf_read(&in, network, err);
    lines_close(&in);
    return rc;
}

static bool network_is_given(const struct machine_request *request) {
    return request->network && strcmp(request->network, "none") != 0;
}

/* The hosts of --hosts; else as many as --nodes says, or all, of the job's or the network's. */
static int find_wanted(struct loading *loading, struct error *err) {
    const struct machine_request *request = loading->request;
    const struct names *at_hand =
        loading->job.hosts.count ? &loading->job.hosts : &loading->network.hosts.names;
    if (request->hosts) {
        at_hand = &loading->named;
        if (hostlist_parse(span_of(request->hosts), &loading->named, err) < 0)
            return blame_option(err, "--hosts");
        if (request->nodes && request->nodes != at_hand->count)
            return error_usage(err, "leave out --nodes", "--nodes is %d, but --hosts names %d",
                               request->nodes, at_hand->count);
    }
    const int32_t count = request->nodes ? request->nodes : at_hand->count;
    if (at_hand->count && count > at_hand->count)
        note(loading->notes, "--nodes asks for %d hosts, but only %d are at hand", count,
             at_hand->count);
    loading->wanted = (struct wanted){.count = count,
                                      .names = count <= at_hand->count ? at_hand->text : NULL,
                                      .by_default = count && !request->nodes && !request->hosts};
    return 0;
}

static int describe(struct loading *loading, struct error *err) {
    const struct machine_request *request = loading->request;
    struct description *out = &loading->description;
    /* A job on one host does not turn a hierarchy's hosts into packages. */
    const bool lone = loading->wanted.by_default && loading->wanted.count == 1;
    const int32_t hosts = lone ? 0 : loading->wanted.count;
    if (request->host) return description_of_host(request->host, out, err);
    if (!request->hierarchy)
        return description_load(request->topology, hosts, request->find_gpus, out, err);
    struct hierarchy hierarchy;
    if (hierarchy_parse(request->hierarchy, &hierarchy, err) < 0)
        return blame_option(err, "--hierarchy");
    return hierarchy_describe(&hierarchy, hosts, &loading->distances, out, err);
}

/* Hangs every host on its switch, or none. */
static int connect_hosts(const struct network *network, const char *path, struct machine *machine,
                         struct error *err) {
    const struct names *known = &network->hosts.names;
    for (int32_t h = 0; h < machine->host_count; h++)
        if (names_match(known, machine->hosts[h].name) < 0)
            return error_at(err, path, 0, "name the job's hosts with --hosts, or add it there",
                            "host '%s' is not in the network", machine->hosts[h].name);
    for (int32_t h = 0; h < machine->host_count; h++)
        machine->hosts[h].uplink =
            network->hosts.uplink[names_match(known, machine->hosts[h].name)];
    return 0;
}

/* Slurm keeps topology.conf beside slurm.conf. */
static bool find_site_network(char path[PATH_MAX]) {
    const char *own = getenv("SLURM_CONF");
    const char *const usual[] = {"/etc/slurm/", "/run/slurm/conf/"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        const char *beside = own ? own : usual[i], *slash = strrchr(beside, '/');
        snprintf(path, PATH_MAX, "%.*stopology.conf", slash ? (int)(slash + 1 - beside) : 0,
                 beside);
        if (access(path, R_OK) == 0) return true;
    }
    return false;
}

/* The network of --network, else the description's, else the one of the Slurm site. The user did
 * not ask for the last, so a fault in it is only a warning. */
static int assemble(struct loading *loading, struct machine *machine, struct error *err) {
    const char *given = loading->request->network;
    const struct network *network = &loading->description.network;
    char site[PATH_MAX];
    if (network_is_given(loading->request)) {
        network = &loading->network;
        if (connect_hosts(network, given, machine, err) < 0) return -1;
    } else if (given) {
        for (int32_t h = 0; h < machine->host_count; h++) machine->hosts[h].uplink = -1;
    } else if (loading->job.slurm && !network->switches.names.count && machine->host_count > 1 &&
               !machine_is_relative(machine) && find_site_network(site)) {
        struct error fault = {0};
        network = &loading->network;
        if (read_network(site, &loading->network, &fault) < 0 ||
            connect_hosts(network, site, machine, &fault) < 0)
            note(loading->notes, "%s: %s; assuming one switch", site, fault.message);
    }
    return machine_assemble(machine, network, err);
}

static int load(struct loading *loading, struct machine *out, struct error *err) {
    const struct machine_request *request = loading->request;
    const struct description *description = &loading->description;
    if (request->topology && request->hierarchy)
        return error_usage(err, "keep one of them",
                           "--topology and --hierarchy exclude each other");
    if (request->distances && distances_parse(request->distances, &loading->distances, err) < 0)
        return blame_option(err, "--distances");
    /* Levels that a hierarchy names for the user are missing only because they divide nothing. */
    const struct notes *unused_levels = loading->distances.named ? loading->notes : NULL;
    if ((!request->outside_job && allocation_read(&loading->job, err) < 0) ||
        (network_is_given(request) && read_network(request->network, &loading->network, err) < 0) ||
        find_wanted(loading, err) < 0 || describe(loading, err) < 0)
        return -1;
    /* A cluster's own names outrank those that only the network has. */
    if (!request->hosts && !loading->job.hosts.count && machine_is_named(&description->machine))
        loading->wanted = (struct wanted){.count = request->nodes};
    if (choose_hosts(description, loading->wanted, &loading->job, loading->notes, out, err) < 0 ||
        assemble(loading, out, err) < 0)
        return -1;
    if (distances_apply(&description->distances, &out->tree, NULL, err) < 0)
        return blame(err, request->topology, description->distances_line);
    if (distances_apply(&loading->distances, &out->tree, unused_levels, err) < 0)
        return blame_option(err, "--distances");
    return 0;
}

int machine_load(const struct machine_request *request, const struct notes *notes,
                 struct machine *out, struct error *err) {
    struct loading loading = {.request = request, .notes = notes};
    *out = (struct machine){0};
    const int rc = load(&loading, out, err);
    if (rc < 0) machine_free(out);
    allocation_free(&loading.job);
    names_free(&loading.named);
    network_free(&loading.network);
    description_free(&loading.description);
    return rc;
}

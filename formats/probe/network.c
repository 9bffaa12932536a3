#include "formats/probe/network.h"

#include <limits.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/network/connect.h"
#include "core/network/routes.h"
#include "formats/machine/syntax.h"
#include "formats/network/slurm_conf.h"
#include "formats/network/speeds.h"

static bool is_given(const struct network_choice *choice) {
    return choice->source && strcmp(choice->source, "none") != 0;
}

int network_choice_read(struct network_choice *choice, struct error *err) {
    if (choice->in_slurm_job) choice->options.slurm_cluster = getenv("SLURM_CLUSTER_NAME");
    if (is_given(choice) && network_load(choice->source, &choice->options, &choice->given, err) < 0)
        return -1;
    if (choice->options.routes && choice->given.wiring.shape.kind != WIRING_FABRIC)
        return error_usage(err, "give the output of ibnetdiscover as --network",
                           "--routes needs a fabric's cables");
    return 0;
}

/* Finds a file in the folder of slurm.conf. */
static bool find_site_file(const char *name, char path[PATH_MAX]) {
    const char *own = getenv("SLURM_CONF");
    const char *const usual[] = {"/etc/slurm/", "/run/slurm/conf/"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        const char *beside = own ? own : usual[i], *slash = strrchr(beside, '/');
        snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0, beside, name);
        if (access(path, F_OK) == 0) return true;
    }
    return false;
}

/* What slurm.conf says of the job's partition. */
struct partition {
    const char *name;
    bool found;
    char topology[MAX_NAME_BYTES + 1]; /* until it is found, that of PartitionName=DEFAULT */
};

static int read_partition_line(void *context, struct span line, struct error *err) {
    (void)err;
    struct partition *partition = context;
    struct span key, value;
    if (partition->found || !conf_pair(&line, &key, &value) || !span_is(key, "PartitionName"))
        return 0;
    partition->found = span_is(value, partition->name);
    if (!partition->found && !span_is(value, "DEFAULT")) return 0;
    while (conf_pair(&line, &key, &value))
        if (span_is(key, "Topology") && value.at)
            snprintf(partition->topology, sizeof partition->topology, "%.*s",
                     (int)span_length(value), value.at);
    return 0;
}

static int read_partition(const char *cluster, struct partition *partition, struct error *err) {
    char found[PATH_MAX];
    const char *path = getenv("SLURM_CONF");
    if (!path && find_site_file("slurm.conf", found)) path = found;
    partition->name = getenv("SLURM_JOB_PARTITION");
    if (!partition->name || !path || access(path, F_OK) < 0) return 0;
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = conf_read(&in, cluster, read_partition_line, partition, err);
    lines_close(&in);
    return rc;
}

static int read_site(struct network_choice *choice, const char *path, bool is_yaml,
                     struct error *err) {
    struct network_options options = choice->options;
    struct partition partition = {0};
    if (is_yaml && !options.slurm_topology) {
        if (read_partition(options.slurm_cluster, &partition, err) < 0) return -1;
        if (partition.found && partition.topology[0]) options.slurm_topology = partition.topology;
    }
    return network_load(path, &options, &choice->given, err);
}

/* Returns 1 if the hosts are now located in the site's network, else 0, or -1. The user did not ask
 * for it, so a fault in it is only a warning. As in Slurm, topology.yaml hides topology.conf. */
static int try_site(struct network_choice *choice, const struct network *described,
                    const struct notes *notes, struct machine *machine, struct error *err) {
    char path[PATH_MAX];
    const bool is_yaml = find_site_file("topology.yaml", path);
    if (!is_yaml && !find_site_file("topology.conf", path)) return 0;
    struct error fault = {0};
    int rc = read_site(choice, path, is_yaml, &fault);
    if (rc == 0 && choice->given.hosts.names.count == 0) return 0;
    if (rc == 0) rc = machine_locate(machine, &choice->given, described, notes, &fault);
    if (rc == 0) return 1;
    if (choice->options.slurm_topology || strcmp(fault.message, OUT_OF_MEMORY) == 0) {
        *err = fault;
        return -1;
    }
    note(notes, "%s: %s; assuming %s", fault.file[0] ? fault.file : path, fault.message,
         described->from_paths ? "the paths that the hosts gave" : "one switch");
    return 0;
}

/* Whether the description leaves the network, or a part of it, unsaid. */
static bool is_incomplete(const struct network *described) {
    if (described->from_paths || described->open_sides) return true;
    return !described->switches.names.count && described->wiring.shape.kind == WIRING_TREE;
}

static int blame_option(struct error *err, const char *option) {
    error_blame_call(err);
    return blame(err, option, 0);
}

static int set_speeds(const struct network_options *options, const struct wiring *described,
                      const struct notes *notes, struct machine *machine, struct error *err) {
    struct wiring *wiring = &machine->wiring;
    wiring->bandwidth = described->bandwidth;
    wiring->latency = described->latency;
    wiring->spread = described->spread;
    if (options->bandwidth &&
        speeds_parse(options->bandwidth, SPEED_BANDWIDTH, &wiring->bandwidth, err) < 0)
        return blame_option(err, "--bandwidth");
    if (options->latency &&
        speeds_parse(options->latency, SPEED_LATENCY, &wiring->latency, err) < 0)
        return blame_option(err, "--latency");
    if (options->routing && routing_parse(options->routing, &wiring->spread, err) < 0)
        return blame_option(err, "--routing");
    if (wiring->spread && shape_is_lattice(&wiring->shape))
        note(notes, "routes on a torus or mesh are taken to be minimal, not spread");
    if ((options->bandwidth || options->latency) && !machine_has_bandwidth(machine))
        note(notes, "no time is predicted, as the links' bandwidth is not known: give --bandwidth "
                    "without a level's name");
    return 0;
}

int network_choice_apply(struct network_choice *choice, struct network *described, const char *path,
                         const struct notes *notes, struct machine *machine, struct error *err) {
    const bool asks_site = !choice->source && choice->in_slurm_job && is_incomplete(described) &&
                           machine->host_count > 1 && !machine_is_relative(machine);
    const int at_site = asks_site ? try_site(choice, described, notes, machine, err) : 0;
    if (at_site < 0) return -1;
    struct network *network = at_site || choice->source ? &choice->given : described;
    if (!at_site && machine_locate(machine, network, described, notes, err) < 0)
        return blame(err, choice->source ? choice->source : path ? path : "", 0);
    if (machine_connect(machine, network, err) < 0) return -1;
    return set_speeds(&choice->options, &described->wiring, notes, machine, err);
}

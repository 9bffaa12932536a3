#include "cli/options/machine.h"

#include "cli/launch/gather.h"
#include "cli/options/job.h"
#include "cli/options/network.h"

const struct option machine_options[] = {
    {"topology", OPTION_FILE, "FILE", .help = "hwloc XML or synthetic, YAML cluster, or tleaf"},
    {"hierarchy", OPTION_TEXT, "A:B:C", .help = "the whole machine, top level first: 32:2:16"},
    {"nodes", OPTION_INTEGER, "N", "this many hosts (default: the job's allocation)", .min = 1,
     .max = MAX_HOSTS},
    {"hosts", OPTION_TEXT, "LIST", .help = "these hosts, as in 'n[01-04]'"},
    NETWORK_OPTION_ROWS,
    {"distances", OPTION_TEXT, "LIST", .help = "per level: 100:10:1, or host=100,package=10"},
    {0},
};

struct machine_request call_machine_request(const struct call *call, bool find_gpus) {
    struct machine_request request = {.topology = call_text(call, "topology"),
                                      .hierarchy = call_text(call, "hierarchy"),
                                      .hosts = call_text(call, "hosts"),
                                      .network = call_text(call, "network"),
                                      .distances = call_text(call, "distances"),
                                      .links = call_network(call),
                                      .nodes = (int32_t)call_integer(call, "nodes", 0),
                                      .find_gpus = find_gpus,
                                      .flux_hosts = flux_hosts};
    gather_allow(&request, &call->notes);
    return request;
}

int call_machine(const struct call *call, bool find_gpus, struct machine *out, struct error *err) {
    const struct machine_request request = call_machine_request(call, find_gpus);
    return machine_load(&request, &call->notes, out, err);
}

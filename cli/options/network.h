/* The options that describe the network. They are rows of the machine's table. */
#ifndef MAPCTL_CLI_OPTIONS_NETWORK_H
#define MAPCTL_CLI_OPTIONS_NETWORK_H

#include "cli/options/options.h"
#include "formats/network/network.h"

/* clang-format off */
#define NETWORK_OPTION_ROWS                                                                        \
    {"network", OPTION_FILE, "NET", .help = "a file, torus:8x8x8, dragonfly:8x8x2, or 'none'"},    \
    {"bandwidth", OPTION_TEXT, "LIST", .help = "of a link: 12.5G, or host=12.5G,switch=50G"},      \
    {"latency", OPTION_TEXT, "LIST", .help = "of a link: 1us, or by level"},                       \
    {"routing", OPTION_CHOICE, .help = "spread: routes adapt to the load",                         \
     .choices = routing_name},                                                                     \
    {"routes", OPTION_FILE, "FILE", .help = "a fabric's forwarding tables, from ibroute"},         \
    {"slurm-topology", OPTION_TEXT, "NAME", .help = "this entry of topology.yaml"}
/* clang-format on */

static inline struct network_options call_network(const struct call *call) {
    return (struct network_options){.bandwidth = call_text(call, "bandwidth"),
                                    .latency = call_text(call, "latency"),
                                    .routing = call_text(call, "routing"),
                                    .routes = call_text(call, "routes"),
                                    .slurm_topology = call_text(call, "slurm-topology")};
}

#endif

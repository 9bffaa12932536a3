/* The options that describe the machine, which map, eval and topology share. */
#ifndef MAPCTL_CLI_OPTIONS_MACHINE_H
#define MAPCTL_CLI_OPTIONS_MACHINE_H

#include "cli/options/options.h"
#include "formats/probe/load.h"

/* --topology, --hierarchy, --nodes, --hosts, --network, --distances */
extern const struct option machine_options[];

/* The machine that the options and the surrounding batch job describe; what had to be assumed goes
 * to the call's notes. This host's GPUs are looked for only if `find_gpus`, as that is slow. Call
 * it before any thread starts, and machine_free() after success. */
int call_machine(const struct call *call, bool find_gpus, struct machine *out, struct error *err);

/* What call_machine() hands to machine_load(), for a caller that has more to say. */
struct machine_request call_machine_request(const struct call *call, bool find_gpus);

#endif

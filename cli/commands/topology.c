#include "cli/commands/commands.h"
#include "cli/files/output.h"
#include "cli/launch/gather.h"
#include "cli/launch/task.h"
#include "cli/options/machine.h"
#include "core/base/memory.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/overview.h"
#include "formats/probe/load.h"
#include "formats/probe/own_path.h"

typedef int machine_writer(FILE *out, const struct machine *machine, struct error *err);

static const struct {
    const char *name;
    machine_writer *write;
} formats[] = {
    {"text", overview_write_text},
    {"json", overview_write_json},
    {"yaml", cluster_write},
};

static const char *format_name(size_t index) {
    return index < COUNT_OF(formats) ? formats[index].name : NULL;
}

static const struct option options[] = {
    {"format", OPTION_CHOICE, .help = "yaml reads back as --topology", .choices = format_name},
    {"gather", OPTION_FLAG, .help = "print this host as one YAML line; run it on each host"},
    {0},
};

struct result {
    struct machine machine;
    machine_writer *write;
};

static int write_result(FILE *out, const void *context, struct error *err) {
    const struct result *result = context;
    return result->write(out, &result->machine, err);
}

static int write_own_host(FILE *out, const struct machine *machine, struct error *err) {
    return cluster_write_line(out, machine, own_path_find(machine->hosts[0].name).text, err);
}

static int load_own_host(const struct call *call, struct machine *out, struct error *err) {
    for (const struct option *option = machine_options; option->name; option++)
        if (call_has(call, option->name))
            return error_usage(err, "leave it out", "--gather takes no --%s", option->name);
    if (call_has(call, "format") || call_has(call, "output"))
        return error_usage(err, "redirect the launcher's output instead: > cluster.yaml",
                           "--gather always writes YAML to stdout");
    const struct own_name name = task_host_name();
    struct machine_request request = {.hosts = name.text, .find_gpus = true, .outside_job = true};
    gather_allow(&request, &call->notes);
    if (machine_load(&request, NULL, out, err) < 0) return -1;
    if (out->kinds[0].gpu_count && getenv("SLURM_STEP_ID") && !getenv("SLURM_GPUS_ON_NODE") &&
        !getenv("SLURM_STEP_GPUS"))
        note(&call->notes,
             "Slurm granted the job no GPU on host '%s': assuming that no other job uses its %d",
             name.text, out->kinds[0].gpu_count);
    return 0;
}

static int run(const struct call *call, struct error *err) {
    const bool gather = call_has(call, "gather");
    struct result result = {.write = gather ? write_own_host
                                            : formats[call_choice(call, "format")].write};
    int rc = gather ? load_own_host(call, &result.machine, err)
                    : call_machine(call, true, &result.machine, err);
    if (rc < 0) return -1;
    rc = output_write(call_text(call, "output"), write_result, &result, err);
    machine_free(&result.machine);
    return rc;
}

const struct command topology_command = {
    .name = "topology",
    .operands = "",
    .summary = "Print the machine as mapctl sees it",
    .example = "mapctl topology --topology 'package:2 core:8 pu:2' --hosts 'n[01-04]'",
    .options = {machine_options, options, output_options},
    .run = run,
};

#include <string.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/input.h"
#include "cli/files/output.h"
#include "cli/launch/launch_files.h"
#include "cli/options/machine.h"
#include "cli/options/plan.h"
#include "cli/options/search.h"
#include "core/base/memory.h"

static const char *strategy_name(size_t index) {
    return strategy_at(index) ? strategy_at(index)->name : NULL;
}

static const char *objective_name(size_t index) {
    static const char *const names[] = {
        [OBJECTIVE_COST] = "cost", [OBJECTIVE_BOTTLENECK] = "bottleneck"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

static const char *format_name(size_t index) {
    return placement_format_at(index) ? placement_format_at(index)->name : NULL;
}

static const struct option map_options[] = {
    {"strategy", OPTION_CHOICE, .help = "how to search", .choices = strategy_name},
    {"objective", OPTION_CHOICE, .help = "lower the sum, or first the busiest host's traffic",
     .choices = objective_name},
    {"format", OPTION_CHOICE, .help = "what to write", .choices = format_name},
    {"script", OPTION_FILE, "FILE", .help = "also write the launch command: run 'sh FILE PROGRAM'"},
    {0},
};

/* Threads that were meant to have several cores would crowd on one. */
static void warn_of_idle_cpus(const struct call *call) {
    const char *granted = getenv("SLURM_CPUS_PER_TASK");
    if (granted && strcmp(granted, "1") != 0 && !call_has(call, "cores-per-rank"))
        note(&call->notes,
             "the job has %s CPUs per task, but each rank gets one core: give --cores-per-rank",
             granted);
}

static int place(const struct call *call, const struct graph_input *input,
                 struct placement *placement, struct error *err) {
    struct watch watch;
    const struct map_problem problem = {.graph = &input->graph,
                                        .search = search_begin(call, &watch),
                                        .objective = (enum objective)call_choice(call, "objective"),
                                        .cluster = input->cluster,
                                        .clusters = input->cluster_count,
                                        .notes = &call->notes};
    const int rc = plan_map(placement->plan, strategy_at(call_choice(call, "strategy")), &problem,
                            placement->slot, err);
    search_end(&watch);
    return rc;
}

static int count_costs(const struct graph_input *input, int threads, struct placement *placement,
                       struct error *err) {
    const struct plan *plan = placement->plan;
    int32_t *order = array_new(plan->ranks, sizeof *order);
    const int rc = order ? plan_default_order(plan, &input->graph, order, err) : error_memory(err);
    if (rc == 0) {
        struct amount cost[2];
        tree_costs(&plan->tree, &input->graph, (const int32_t *[]){placement->slot, order}, threads,
                   cost);
        placement->cost = cost[0];
        placement->default_cost = cost[1];
        placement->estimated = input->estimated;
    }
    free(order);
    return rc;
}

static void summarise(const struct call *call, const struct placement_format *format,
                      const struct placement *placement, const char *command) {
    const struct machine *machine = placement->plan->machine;
    const long double before = amount_value(placement->default_cost);
    const long double saved = before - amount_value(placement->cost);
    say(call, "placed %d ranks on a machine of %d host%s and %d cores", placement->plan->ranks,
        machine->host_count, machine->host_count == 1 ? "" : "s", machine->tree.leaves);
    say(call, "cost %s, default order %s, gain %.1Lf%%%s", amount_text(placement->cost).text,
        amount_text(placement->default_cost).text, before > 0 ? 100 * saved / before : 0,
        placement->estimated ? " (estimates: the clusters came without their cut edges)" : "");
    if (command)
        say(call, "launch: %s PROGRAM", command);
    else
        say(call, "to launch, choose --format table, rankfile, slurm, hydra or cray");
    if (format->remark) say(call, "(%s)", format->remark);
}

static int run_map(const struct call *call, struct error *err) {
    const struct placement_format *format = placement_format_at(call_choice(call, "format"));
    struct machine machine;
    struct constraints constraints;
    if (call_constraints(call, &machine, &constraints, err) < 0) return -1;
    constraints.block_slots = format->block_slots;
    warn_of_idle_cpus(call);

    struct graph_input input;
    struct plan plan = {0};
    struct placement placement = {0};
    char *command = NULL;
    int rc = input_read(call, call->operands[0], INPUT_GRAPH, &input, err);
    if (rc == 0) rc = plan_build(&machine, &constraints, input.graph.n, &call->notes, &plan, err);
    if (rc == 0) rc = placement_new(&plan, &placement, err);
    if (rc == 0) rc = place(call, &input, &placement, err);
    if (rc == 0 && (format == &json_format || !call_has(call, "quiet")))
        rc = count_costs(&input, call_threads(call), &placement, err);
    if (rc == 0) rc = launch_files_write(call, format, &placement, &command, err);
    if (rc == 0) summarise(call, format, &placement, command);
    free(command);
    placement_free(&placement);
    plan_free(&plan);
    graph_input_free(&input);
    machine_free(&machine);
    return rc;
}

const struct command map_command = {
    .name = "map",
    .operands = "[GRAPH]",
    .summary = "Place ranks on cores, and write the launcher's file",
    .example = "mapctl map traffic.graph --topology node.xml --nodes 4 --format rankfile -o job.rf",
    .options = {map_options, machine_options, plan_options, search_options, input_options,
                output_options},
    .max_operands = 1,
    .run = run_map,
};

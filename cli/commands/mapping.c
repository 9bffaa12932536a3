#include "cli/commands/mapping.h"

#include "cli/console.h"
#include "cli/options/job.h"
#include "core/base/memory.h"

static const char *strategy_name(size_t index) {
    return strategy_at(index) ? strategy_at(index)->name : NULL;
}

const struct option strategy_options[] = {
    {"strategy", OPTION_CHOICE, .help = "how to search", .choices = strategy_name},
    {"objective", OPTION_CHOICE, .help = "lower the sum, or first the busiest host's traffic",
     .choices = objective_name},
    {0},
};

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

int call_map(const struct call *call, struct mapping_wishes wishes, struct mapped *out,
             struct error *err) {
    *out = (struct mapped){0};
    struct constraints constraints;
    if (call_constraints(call, &out->machine.machine, &constraints, err) < 0) return -1;
    constraints.block_slots = wishes.block_slots;
    if (input_read(call, call->operands[0], INPUT_GRAPH, &out->graph.input, err) < 0) return -1;
    if (wishes.adjust)
        wishes.adjust(wishes.context, &out->machine.machine, out->graph.input.graph.n,
                      &constraints);
    if (call_fit_job(call, out->graph.input.graph.n, &constraints, &out->machine.machine, err) < 0)
        return -1;

    struct progress progress;
    mapctl_options options = search_begin(call, &progress);
    options.constraints = constraints;
    options.strategy = strategy_at(call_choice(call, "strategy"));
    options.objective = (enum objective)call_choice(call, "objective");
    options.objective_given = call_has(call, "objective");
    mapctl_error error;
    out->mapping = mapctl_map(&out->graph, &out->machine, &options, &error);
    search_end(&progress);
    if (!out->mapping) return error_import(&error, err);
    if (call_has(call, "quiet") && !wishes.costs) return 0;
    return count_costs(&out->graph.input, call_threads(call), &out->mapping->placement, err);
}

void mapped_summarise(const struct call *call, const struct mapped *mapped) {
    const struct placement *placement = &mapped->mapping->placement;
    const struct machine *machine = &mapped->machine.machine;
    const long double before = amount_value(placement->default_cost);
    const long double saved = before - amount_value(placement->cost);
    say(call, "placed %d ranks on a machine of %d host%s and %d cores", placement->plan->ranks,
        machine->host_count, machine->host_count == 1 ? "" : "s", machine->tree.leaves);
    say(call, "cost %s, default order %s, gain %.1Lf%%%s", amount_text(placement->cost).text,
        amount_text(placement->default_cost).text, before > 0 ? 100 * saved / before : 0,
        placement->estimated ? " (estimates: the clusters came without their cut edges)" : "");
}

void mapped_free(struct mapped *mapped) {
    mapctl_mapping_free(mapped->mapping);
    graph_input_free(&mapped->graph.input);
    machine_free(&mapped->machine.machine);
}

#include "cli/commands/mapping.h"

#include "cli/console.h"
#include "cli/options/job.h"
#include "formats/report/seconds.h"

static const char *strategy_name(size_t index) {
    return strategy_at(index) ? strategy_at(index)->name : NULL;
}

const struct option strategy_options[] = {
    {"strategy", OPTION_CHOICE, .help = "how to search", .choices = strategy_name},
    {"objective", OPTION_CHOICE, .help = "what to lower (default: cost on a tree, else time)",
     .choices = objective_name},
    {0},
};

static int count_gain(const struct call *call, struct mapped *mapped, struct error *err) {
    const struct graph_input *input = &mapped->graph.input;
    mapctl_mapping *mapping = mapped->mapping;
    if (gain_measure(&mapping->plan, &input->graph, mapping->core, call_threads(call),
                     &mapped->gain, err) < 0)
        return -1;
    mapping->placement.cost = mapped->gain.cost;
    mapping->placement.default_cost = mapped->gain.default_cost;
    mapping->placement.estimated = input->estimated;
    return 0;
}

int call_map(const struct call *call, struct mapping_wishes wishes, struct mapped *out,
             struct error *err) {
    *out = (struct mapped){0};
    struct constraints *constraints = &out->constraints;
    if (call_constraints(call, &out->machine.machine, constraints, err) < 0) return -1;
    constraints->block_slots = wishes.block_slots;
    if (input_read(call, call->operands[0], INPUT_TRAFFIC, &out->graph.input, err) < 0) return -1;
    if (wishes.adjust)
        wishes.adjust(wishes.context, &out->machine.machine, out->graph.input.graph.n, constraints);
    if (call_fit_job(call, out->graph.input.graph.n, constraints, &out->machine.machine, err) < 0)
        return -1;

    struct progress progress;
    mapctl_options options = search_begin(call, &progress);
    options.constraints = *constraints;
    options.strategy = strategy_at(call_choice(call, "strategy"));
    options.objective = (enum objective)call_choice(call, "objective");
    options.objective_given = call_has(call, "objective");
    mapctl_error error;
    out->mapping = mapctl_map(&out->graph, &out->machine, &options, &error);
    search_end(&progress);
    if (!out->mapping) return error_import(&error, err);
    if (call_has(call, "quiet") && !wishes.costs) return 0;
    return count_gain(call, out, err);
}

static long double percent_saved(long double before, long double after) {
    return before > 0 ? 100 * (before - after) / before : 0;
}

static void summarise_time(const struct call *call, const struct mapped *mapped) {
    const struct machine *machine = &mapped->machine.machine;
    const struct prediction *before = &mapped->gain.usual, *after = &mapped->gain.mapped;
    if (machine_goes_by_time(machine))
        say(call, "%s %s, default order %s, gain %.1Lf%%; limited by %s",
            machine_has_bandwidth(machine) ? "predicted time" : "link load",
            predicted_text(machine, after->seconds).text,
            predicted_text(machine, before->seconds).text,
            percent_saved(before->seconds, after->seconds), limit_name(machine, after).text);
    const struct sentence saving =
        saving_sentence(machine, job_time_of(&mapped->graph), before, after);
    if (saving.text[0]) say(call, "%s", saving.text);
}

void mapped_summarise(const struct call *call, const struct mapped *mapped) {
    const struct placement *placement = &mapped->mapping->placement;
    const struct machine *machine = &mapped->machine.machine;
    const long double cost = amount_value(placement->cost);
    const long double cyclic = amount_value(mapped->gain.cyclic_cost);
    say(call, "placed %d ranks on a machine of %d host%s and %d cores", placement->plan->ranks,
        machine->host_count, machine->host_count == 1 ? "" : "s", machine->tree.leaves);
    say(call, "cost %s, default order %s, gain %.1Lf%%%s", amount_text(placement->cost).text,
        amount_text(placement->default_cost).text,
        percent_saved(amount_value(placement->default_cost), cost),
        placement->estimated ? " (estimates: the clusters came without their cut edges)" : "");
    if (clearly_below(cost, cyclic))
        say(call, "the cyclic order of srun and Open MPI 4 costs %s: the gain over that is %.1Lf%%",
            amount_text(mapped->gain.cyclic_cost).text, percent_saved(cyclic, cost));
    summarise_time(call, mapped);
}

void mapped_free(struct mapped *mapped) {
    gain_free(&mapped->gain);
    mapctl_mapping_free(mapped->mapping);
    graph_input_free(&mapped->graph.input);
    machine_free(&mapped->machine.machine);
    needs_free(&mapped->constraints.needs);
}

/* From a command line to a placement: what `map` and `run` share. */
#ifndef MAPCTL_CLI_COMMANDS_MAPPING_H
#define MAPCTL_CLI_COMMANDS_MAPPING_H

#include "cli/files/input.h"
#include "cli/options/machine.h"
#include "cli/options/plan.h"
#include "cli/options/search.h"

extern const struct option strategy_options[]; /* --strategy, --objective */

/* The tables that call_map() reads. */
#define MAPPING_OPTIONS                                                                            \
    strategy_options, machine_options, plan_options, search_options, input_options

/* Must not move once it is filled, as the mapping points to the machine. */
struct mapped {
    mapctl_graph graph;
    mapctl_machine machine;
    struct constraints constraints; /* owns the needs */
    mapctl_mapping *mapping;
    struct gain gain; /* zero if the costs were not wished for and the call is quiet */
};

struct mapping_wishes {
    bool block_slots; /* as in struct constraints */
    bool costs;       /* count them even if the call is quiet */
    /* May be NULL. Has the last word on the constraints, once the number of ranks is known. */
    void (*adjust)(const void *context, const struct machine *machine, int32_t ranks,
                   struct constraints *constraints);
    const void *context;
};

/* Reads the graph of the first operand and the machine, and maps. The result is
 * out->mapping->placement. Call mapped_free() either way. */
int call_map(const struct call *call, struct mapping_wishes wishes, struct mapped *out,
             struct error *err);

/* Says what was placed and what that gains. */
void mapped_summarise(const struct call *call, const struct mapped *mapped);

void mapped_free(struct mapped *mapped);

#endif

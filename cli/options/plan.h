/* The options that constrain a placement, which map and eval share. */
#ifndef MAPCTL_CLI_OPTIONS_PLAN_H
#define MAPCTL_CLI_OPTIONS_PLAN_H

#include "cli/options/options.h"
#include "core/place/plan.h"
#include "formats/text/lines.h"

extern const struct option plan_options[];

/* The constraints of plan_options[], and the machine of machine_options[] without the CPUs to keep
 * free. Call it before any thread starts, machine_free() after success, and
 * needs_free(&constraints->needs) either way. */
int call_constraints(const struct call *call, struct machine *machine,
                     struct constraints *constraints, struct error *err);

/* The same, but unless the call describes a machine, its options only amend what the first table
 * among the open mappings remembers. Consumes nothing of these. */
int call_recall(const struct call *call, struct lines *mappings, int count, struct machine *machine,
                struct constraints *constraints, struct error *err);

#endif

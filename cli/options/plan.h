/* The options that constrain a placement, which map and eval share. */
#ifndef MAPCTL_CLI_OPTIONS_PLAN_H
#define MAPCTL_CLI_OPTIONS_PLAN_H

#include "cli/options/options.h"
#include "core/place/plan.h"

extern const struct option plan_options[];

/* The constraints of plan_options[], and the machine of machine_options[] without the CPUs to keep
 * free. Call it before any thread starts, and machine_free() after success. */
int call_constraints(const struct call *call, struct machine *machine,
                     struct constraints *constraints, struct error *err);

#endif

/* What to tell a user who typed an option that a command does not have. */
#ifndef MAPCTL_CLI_OPTIONS_SUGGESTIONS_H
#define MAPCTL_CLI_OPTIONS_SUGGESTIONS_H

#include "cli/options/options.h"

/* How this command spells what another program calls `typed`, which has no dashes; or NULL. */
const char *option_synonym(const struct command *command, const char *typed);

/* Whether `typed` is `name` with a slip of the finger, or with its last word cut short. Names that
 * are merely near, such as "weighted" and "unweighted", are not. */
bool is_slip_of(const char *typed, const char *name);

/* Sets the hint of a filled error. It suggests an option only if that means the same. */
void suggest_option(const struct command *command, const char *typed, struct error *err);

#endif

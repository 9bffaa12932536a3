/* Everything that goes to stderr: errors, warnings and summaries. */
#ifndef MAPCTL_CLI_CONSOLE_H
#define MAPCTL_CLI_CONSOLE_H

#include "cli/options/options.h"

/* Prints one line of the summary, unless --quiet. */
void say(const struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `struct notes`. */
void console_warn(void *context, const char *text);

void console_error(const struct error *err);

#endif

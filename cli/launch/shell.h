/* Commands as text for sh. */
#ifndef MAPCTL_CLI_LAUNCH_SHELL_H
#define MAPCTL_CLI_LAUNCH_SHELL_H

#include <limits.h>
#include <stdio.h>

#include "core/base/error.h"
#include "formats/text/text.h"

/* Writes a blank, and the text as one word. */
void shell_write(FILE *out, const char *text);
void shell_write_span(FILE *out, struct span part_of_text);

/* The word alone, for free(); NULL when memory runs out. */
char *shell_word(const char *text);

/* Runs a command without input, and sets *answer to what it prints, on stderr too, for free() also
 * after a failure. The caller judges by that text: a command that cannot start prints nothing, or
 * the shell's complaint. */
int shell_ask(const char *command, char **answer, struct error *err);

/* The path of this very program, by which other hosts run it too. */
void own_program(char path[PATH_MAX]);

#endif

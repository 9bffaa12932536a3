/* Writes a result to stdout, or to a file that appears whole or not at all. */
#ifndef MAPCTL_CLI_FILES_OUTPUT_H
#define MAPCTL_CLI_FILES_OUTPUT_H

#include <signal.h>
#include <stdio.h>

#include "cli/options/options.h"

extern const struct option output_options[]; /* -o, --output */

/* Need not check its writes, as the stream is checked afterwards; a long one stops on ferror().
 * It refuses, if at all, before its first byte. */
typedef int output_writer(FILE *out, const void *context, struct error *err);

/* A NULL path, or "-", is stdout. Devices, FIFOs and open descriptors are written in place; a
 * symlink's target is replaced, not the link. */
int output_write(const char *path, output_writer *writer, const void *context, struct error *err);

/* While temporary files exist, the signals that would end the process are held back. The caller
 * asks signals_waiting() before it publishes them, removes what is left, and then releases. */
void signals_hold(sigset_t *before);
bool signals_waiting(void);
void signals_release(const sigset_t *before);

#endif

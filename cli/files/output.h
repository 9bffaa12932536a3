/* Writes a result to stdout, or to a file that appears whole or not at all. */
#ifndef MAPCTL_CLI_FILES_OUTPUT_H
#define MAPCTL_CLI_FILES_OUTPUT_H

#include <limits.h>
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

/* Refuses a path that output_write() could not open, before any work is done for it. */
int output_check(const char *path, struct error *err);

/* Follows symlinks to a descriptor, or to the file that they name, which need not exist yet. */
bool output_target(const char *path, char target[PATH_MAX]);
/* The number in a name such as /dev/fd/3, or -1. /dev/stdout is a link to one. */
int output_descriptor(const char *path);

/* While temporary files exist, the signals that would end the process are held back. The caller
 * asks signals_waiting() before it publishes them, removes what is left, and then releases. */
void signals_hold(sigset_t *before);
bool signals_waiting(void);
void signals_release(const sigset_t *before);

#endif

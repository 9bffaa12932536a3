/* Slurm's notation for many names: r[1-2]n[01-04,09],login. */
#ifndef MAPCTL_FORMATS_MACHINE_HOSTLIST_H
#define MAPCTL_FORMATS_MACHINE_HOSTLIST_H

#include <stdio.h>

#include "core/machine/names.h"
#include "formats/text/text.h"

typedef int hostlist_visitor(void *context, const char *name, struct error *err);

/* Checks the list without expanding it, and returns the count of its names or -1. It has from 1 to
 * MAX_HOSTS, each of letters, digits and "._-" or relative as +n0. An error names no file. */
int32_t hostlist_count(struct span list, struct error *err);

/* Checks the whole list, then visits the names in order, repeats too, until a visit fails. */
int hostlist_visit(struct span list, hostlist_visitor *visit, void *context, struct error *err);

/* Adds the list's names to `names`; one that is there already is an error. */
int hostlist_parse(struct span list, struct names *names, struct error *err);

/* Keeps the order, and joins neighbours that differ only in a final number. */
void hostlist_write(FILE *out, const char *const *names, int32_t count);

#endif

/* Saved output of InfiniBand's tools: ibnetdiscover's, plain or with -p, and the forwarding tables
 * of ibroute, dump_fts or OpenSM. */
#ifndef MAPCTL_FORMATS_NETWORK_INFINIBAND_H
#define MAPCTL_FORMATS_NETWORK_INFINIBAND_H

#include <stdio.h>

#include "core/machine/machine.h"
#include "formats/text/lines.h"

/* Whether only such output has a line like this. */
bool is_infiniband(struct span line);

/* Reads the cables, and any tables that follow them. The hosts are sorted by name. *out starts as
 * {0}; call network_free() either way. */
int ibnetdiscover_read(struct lines *in, struct network *out, struct error *err);

/* Reads tables into a finished fabric, from the current line of `in` on, if it has one. */
int forwarding_tables_read(struct lines *in, struct fabric *fabric, struct error *err);

/* Writes what ibnetdiscover_read() reads: the machine's fabric without other jobs' hosts. Every
 * line begins with `indent`. */
int ibnetdiscover_write(FILE *out, const struct machine *machine, const char *indent,
                        struct error *err);

/* Takes the hexadecimal number at the front, with or without "0x". */
bool take_hexadecimal(struct span *rest, uint64_t *value);

#endif

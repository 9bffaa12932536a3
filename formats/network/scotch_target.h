/* Scotch's target architectures: an optional "sub COUNT LEAF...", then a keyword and numbers, with
 * line breaks anywhere. */
#ifndef MAPCTL_FORMATS_NETWORK_SCOTCH_TARGET_H
#define MAPCTL_FORMATS_NETWORK_SCOTCH_TARGET_H

#include "core/machine/network.h"
#include "formats/machine/numbers.h"
#include "formats/text/lines.h"

/* Whether a target that mapctl reads may begin with this word. */
bool target_begins(struct span word);

/* Starts the file, and takes the leaves of a "sub", if there is one. */
int target_read_sub(struct lines *in, struct numbers *leaves, struct error *err);

/* 1 if the next word is `keyword`, which is then taken; else 0, or -1. */
int target_keyword(struct lines *in, const char *keyword, struct error *err);
int target_integer(struct lines *in, const char *what, int64_t min, int64_t max, int64_t *value,
                   struct error *err);
int target_end(struct lines *in, struct error *err);

/* The rest of a file that is a torus, mesh or hypercube. Leaves become the hosts +n0, +n1, ... */
int target_read_lattice(struct lines *in, const struct numbers *leaves, struct network *out,
                        struct error *err);

/* A whole such file. */
int target_read_network(struct lines *in, struct network *out, struct error *err);

#endif

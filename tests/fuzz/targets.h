/* What is fuzzed. A target reads one input and aborts if a reader accepts it but breaks a promise
 * about the result. It returns the reader's status. */
#ifndef MAPCTL_TESTS_FUZZ_TARGETS_H
#define MAPCTL_TESTS_FUZZ_TARGETS_H

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text/lines.h"

/* Two bytes in front of every input, which stand for the options of a command. */
struct choice {
    uint8_t variant, flags;
};

typedef int fuzz_target(struct lines *in, struct choice choice, struct error *err);

fuzz_target fuzz_graphs, fuzz_clusters, fuzz_npy, fuzz_npz, fuzz_meshes, fuzz_monitoring;
fuzz_target fuzz_reports, fuzz_pytorch;
fuzz_target fuzz_yaml, fuzz_tleaf, fuzz_hostlists, fuzz_networks, fuzz_mappings;

/* A stream whose bytes are read back: call echo_open(), write to `out`, then echo_lines(). */
struct echo {
    FILE *out;
    char *bytes;
    size_t size;
};

void echo_open(struct echo *echo);
struct lines echo_lines(struct echo *echo);

#endif

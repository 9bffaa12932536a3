/* Bandwidths and latencies as text: 12.5G, 1us, or host=100Gb/s,switch=400Gb/s. Errors name no
 * file. */
#ifndef MAPCTL_FORMATS_NETWORK_SPEEDS_H
#define MAPCTL_FORMATS_NETWORK_SPEEDS_H

#include <stdio.h>

#include "core/network/wiring.h"

enum speed { SPEED_BANDWIDTH, SPEED_LATENCY };

/* Sets one level's, or with a NULL `level` that of all the others. */
int speeds_add(struct speeds *speeds, enum speed what, const char *level, const char *value,
               struct error *err);

/* Lays a list over what is there. A value without a name replaces all of that. */
int speeds_parse(const char *text, enum speed what, struct speeds *speeds, struct error *err);

bool speeds_given(const struct speeds *speeds);

/* What speeds_parse() reads back: exactly, or else with units for people. */
void speeds_write(FILE *out, const struct speeds *speeds, enum speed what, bool exact);

/* "12.5 GB/s", "500 ns" */
struct speed_text {
    char text[32];
};
struct speed_text speed_text(double value, enum speed what);

#endif

/* Appends a rank's reports to the file of its host. A failure is told on stderr and changes nothing
 * else: the command finds the rank missing. */
#ifndef MAPCTL_MPI_PRELOAD_REPORT_H
#define MAPCTL_MPI_PRELOAD_REPORT_H

#include "mpi/preload/state.h"

/* Names the file and makes it, which shows the command that the library has arrived. */
void report_prepare(struct recorder *recorder, const char *folder);

void report_event(const struct preload *state, const char *event, int code);
void report_traffic(const struct preload *state);

/* A line on stderr that leaves the program's streams alone. */
void report_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif

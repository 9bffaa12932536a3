/* Says whether a job was faster one way than the other. */
#ifndef MAPCTL_CLI_LAUNCH_COMPARE_H
#define MAPCTL_CLI_LAUNCH_COMPARE_H

#include <stdio.h>

/* Each way has `runs` times, in seconds. */
void comparison_write(FILE *out, const double *mapped, const double *unmapped, int runs);

#endif

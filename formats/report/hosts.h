/* The part of the page that draws the hosts with their ranks. */
#ifndef MAPCTL_FORMATS_REPORT_HOSTS_H
#define MAPCTL_FORMATS_REPORT_HOSTS_H

#include "core/members.h"
#include "formats/report/report.h"

/* The level whose borders matter most: the hosts or, on one host, its top level. NULL if nothing
 * divides the machine. */
static inline const struct level *border_level(const struct machine *machine) {
    if (machine->tree.depth == 0) return NULL;
    return &machine->tree.level[machine->host_level < 0 ? 0 : machine->host_level];
}

/* `on_core` lists the ranks that the best mapping puts on each core. A large machine is shown by
 * its busiest hosts. */
int hosts_write(FILE *out, const struct comparison *comparison, const struct members *on_core,
                struct error *err);

#endif

/* The part of the page that draws the hosts with their ranks. */
#ifndef MAPCTL_FORMATS_REPORT_HOSTS_H
#define MAPCTL_FORMATS_REPORT_HOSTS_H

#include "core/base/members.h"
#include "formats/report/report.h"

/* The level whose borders matter most: the hosts or, if the best mapping stays on one, the highest
 * level that it crosses. NULL if nothing divides the machine. */
const struct level *border_level(const struct comparison *comparison);

/* `on_core` lists the ranks that the best mapping puts on each core. A large machine is shown by
 * its busiest hosts. */
int hosts_write(FILE *out, const struct comparison *comparison, const struct members *on_core,
                struct error *err);

#endif

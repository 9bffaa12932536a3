/* Where a process runs, as far as it can tell without hwloc, of which the program may have brought
 * another version. */
#ifndef MAPCTL_MPI_PRELOAD_LOCATION_H
#define MAPCTL_MPI_PRELOAD_LOCATION_H

#include <stdint.h>

enum { SWITCH_TIERS = 4 };
enum { AT_HOST = SWITCH_TIERS, AT_PACKAGE, AT_NUMA, AT_L3, LOCATION_KEYS };

/* From the top switch down. Processes that agree in the first keys share those parts of the
 * machine. A key is -1 if it is not known, or if the process may run in several such parts. */
struct location {
    int32_t key[LOCATION_KEYS];
};

/* `host` is any number that only the processes of this host have. */
struct location location_find(int32_t host);

#endif

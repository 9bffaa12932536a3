/* The lines of a table's header that say for which machine and under which constraints it was made:
 * "# option cores-per-rank 4", and a YAML cluster with "# machine " before each line. */
#ifndef MAPCTL_FORMATS_LAUNCHER_SETTING_H
#define MAPCTL_FORMATS_LAUNCHER_SETTING_H

#include <stdio.h>

#include "core/place/plan.h"
#include "formats/text/lines.h"

/* Owns all it points to; {0} may be freed. */
struct setting {
    struct constraints constraints;
    char *machine; /* the YAML, with its lines numbered as in the table; NULL if there is none */
    size_t machine_size;
};

/* The machine as setting_write() takes it, for free(); NULL with *err filled on failure. */
char *setting_machine(const struct machine *machine, struct error *err);
void setting_write(FILE *out, const struct constraints *constraints, const char *machine);

/* Looks at the head of any mapping without consuming it. Call setting_free() either way. */
int setting_read(struct lines *in, struct setting *out, struct error *err);
void setting_free(struct setting *setting);

#endif

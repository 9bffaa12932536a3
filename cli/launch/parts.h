/* The programs of a job, as mpirun takes them: -n 16 ./ocean input : -n 48 ./air */
#ifndef MAPCTL_CLI_LAUNCH_PARTS_H
#define MAPCTL_CLI_LAUNCH_PARTS_H

#include <stdint.h>

#include "core/base/error.h"

struct job_part {
    int32_t first, ranks; /* the latter is 0 until job_parts_fit() if the job does not say */
    char **words;         /* ended by NULL */
};

/* {0} may be freed. */
struct job_parts {
    int32_t count;
    struct job_part *items;
    char **words;
};

/* Borrows the words. Call job_parts_free() either way. */
int job_parts_parse(char *const *words, const char *separator, struct job_parts *out,
                    struct error *err);

/* Gives a part without a count the ranks that the others leave. */
int job_parts_fit(struct job_parts *parts, int64_t ranks, struct error *err);

void job_parts_free(struct job_parts *parts);

#endif

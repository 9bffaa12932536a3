/* The clock behind a time limit. */
#ifndef MAPCTL_FORMATS_LIBRARY_DEADLINE_H
#define MAPCTL_FORMATS_LIBRARY_DEADLINE_H

#include "formats/library/handles.h"

struct deadline {
    double at;
    const struct search *asked; /* whose progress is passed on */
};

/* From an arbitrary start. */
double clock_seconds(void);

/* The options' search, with their time limit running from now. `deadline` must outlive it. */
struct search deadline_begin(const mapctl_options *options, struct deadline *deadline);

#endif

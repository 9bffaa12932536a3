/* Errors on their way out of the library, and back into the command. */
#include <string.h>

#include "formats/library/handles.h"

_Static_assert(sizeof((mapctl_error){0}.message) == sizeof((struct error){0}.message) &&
                   sizeof((mapctl_error){0}.hint) == sizeof((struct error){0}.hint) &&
                   sizeof((mapctl_error){0}.file) == sizeof((struct error){0}.file),
               "the texts are copied whole");

void *error_export(const struct error *err, mapctl_error *error) {
    if (!error) return NULL;
    *error = (mapctl_error){.line = err->line, .usage = err->usage};
    memcpy(error->message, err->message, sizeof error->message);
    memcpy(error->hint, err->hint, sizeof error->hint);
    memcpy(error->file, err->file, sizeof error->file);
    return NULL;
}

void *error_missing(const char *what, mapctl_error *error) {
    struct error err = {0};
    error_fill(&err, true, NULL, 0, "check the call that was to make it", "%s is NULL", what);
    return error_export(&err, error);
}

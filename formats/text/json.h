/* What the writers of JSON share. A NULL, for lack of memory, passes through both functions as it
 * does through json_pack(). */
#ifndef MAPCTL_FORMATS_TEXT_JSON_H
#define MAPCTL_FORMATS_TEXT_JSON_H

#include <jansson.h>

/* Takes both, and returns the array. */
json_t *json_appended(json_t *array, json_t *item);

/* Takes the value, and returns its text for free(). It stands in for json_dumps(), which leaves
 * keys out when an allocation fails. */
char *json_text(json_t *value, size_t flags);

#endif

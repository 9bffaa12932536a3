#include "formats/text/json.h"

#include <stdbool.h>
#include <stdlib.h>

json_t *json_appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return NULL;
}

char *json_text(json_t *value, size_t flags) {
    const size_t length = json_dumpb(value, NULL, 0, flags);
    char *text = length ? calloc(length + 1, 1) : NULL;
    const bool written = text && json_dumpb(value, text, length, flags) == length;
    json_decref(value);
    if (written) return text;
    free(text);
    return NULL;
}

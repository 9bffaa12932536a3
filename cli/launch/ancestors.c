#include "cli/launch/ancestors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

/* With a NUL after it, for free(); NULL if it is empty or cannot be read. */
static char *read_entry(pid_t process, const char *name, size_t *size) {
    enum { BLOCK = 1 << 14 };
    char path[64], *text = NULL;
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, name);
    FILE *in = fopen(path, "re");
    if (!in) return NULL;
    size_t capacity = 0;
    *size = 0;
    while (!feof(in) && !ferror(in) && array_reserve(&text, &capacity, *size + BLOCK + 1, 1))
        *size += fread(text + *size, 1, BLOCK, in);
    const bool whole = feof(in) && *size && text;
    fclose(in);
    if (whole) text[*size] = '\0';
    if (!whole) free(text);
    return whole ? text : NULL;
}

bool ancestor_next(struct ancestor *ancestor) {
    const pid_t process = ancestor->parent;
    size_t size;
    char *status = process > 0 ? read_entry(process, "status", &size) : NULL;
    const char *parent = status ? strstr(status, "\nPPid:") : NULL;
    const bool found = parent && sscanf(status, "Name: %15[^\n]", ancestor->name) == 1;
    if (found) {
        ancestor->parent = (pid_t)strtol(parent + strlen("\nPPid:"), NULL, 10);
        free(ancestor->environment);
        ancestor->environment = read_entry(process, "environ", &ancestor->size);
    }
    free(status);
    return found;
}

const char *ancestor_value(const struct ancestor *ancestor, const char *variable) {
    const size_t length = strlen(variable);
    for (size_t at = 0; ancestor->environment && at < ancestor->size;) {
        const char *entry = ancestor->environment + at;
        if (strncmp(entry, variable, length) == 0 && entry[length] == '=')
            return entry + length + 1;
        at += strlen(entry) + 1;
    }
    return NULL;
}

bool ancestor_shares(const struct ancestor *ancestor, const char *variable) {
    const char *own = getenv(variable), *theirs = ancestor_value(ancestor, variable);
    return own && theirs ? strcmp(own, theirs) == 0 : own == theirs;
}

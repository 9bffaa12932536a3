#include "core/machine/names.h"

#include <stdio.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

/* The entry that holds the name, or the empty one where it belongs. The hash is FNV-1a. */
static int32_t *entry_of(const struct names *names, const char *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *c = text; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001b3U;
    for (hash ^= hash >> 32;; hash++) {
        int32_t *entry = &names->table[hash & (names->table_size - 1)];
        if (!*entry || strcmp(names->text[*entry - 1], text) == 0) return entry;
    }
}

static bool grow(struct names *names) {
    const size_t size = names->table_size ? 2 * names->table_size : 16;
    char **text = realloc(names->text, size / 2 * sizeof *text);
    if (!text) return false;
    names->text = text;
    int32_t *table = array_new(size, sizeof *table);
    if (!table) return false;
    free(names->table);
    names->table = table;
    names->table_size = size;
    for (int32_t i = 0; i < names->count; i++) *entry_of(names, text[i]) = i + 1;
    return true;
}

int32_t names_add(struct names *names, const char *text, struct error *err) {
    if ((size_t)names->count == names->table_size / 2 && !grow(names)) return error_memory(err);
    int32_t *entry = entry_of(names, text);
    if (*entry) return *entry - 1;
    names->text[names->count] = strdup(text);
    if (!names->text[names->count]) return error_memory(err);
    *entry = ++names->count;
    return *entry - 1;
}

int32_t names_find(const struct names *names, const char *text) {
    return names->count ? *entry_of(names, text) - 1 : -1;
}

int32_t names_match(const struct names *names, const char *host) {
    const int32_t found = names_find(names, host);
    if (found >= 0 || names->count == 0) return found;
    /* One side may lack the domain, which is then taken from the first of the names. */
    const char *domain = strchr(host, '.') ? "" : strchrnul(names->text[0], '.');
    char other[2 * MAX_NAME_BYTES + 1];
    snprintf(other, sizeof other, "%.*s%s", (int)strcspn(host, "."), host, domain);
    return names_find(names, other);
}

void names_free(struct names *names) {
    for (int32_t i = 0; i < names->count; i++) free(names->text[i]);
    free(names->text);
    free(names->table);
    *names = (struct names){0};
}

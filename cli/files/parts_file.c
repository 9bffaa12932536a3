#include "cli/files/parts_file.h"

#include <string.h>

#include "cli/files/output.h"
#include "formats/partition/array.h"

const struct option node_parts_options[] = {
    {"node-parts", OPTION_FILE, "FILE", "for a mesh, also write each node's cluster to FILE",
     .use = WRITES_FILE},
    {0},
};

bool names_array(const char *path) {
    const char *suffix = path ? strrchr(path, '.') : NULL;
    return suffix && strcasecmp(suffix, ".npy") == 0;
}

static int write_parts(FILE *out, const void *context, struct error *err) {
    const struct parts_file *file = context;
    const char *suffix = names_array(file->path) ? ".npy" : ".txt";
    size_t index = 0;
    while (strcmp(array_format_at(index)->suffix, suffix) != 0) index++;
    array_format_at(index)->write(out, &(struct array){.rows = (size_t)file->n, .ids = file->part});
    if (!file->then || fflush(out) != 0 || ferror(out)) return 0; /* output_write() names a fault */
    return file->then(file->context, err);
}

int parts_file_write(const struct parts_file *file, struct error *err) {
    return output_write(file->path, write_parts, file, err);
}

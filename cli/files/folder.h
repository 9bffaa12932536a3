/* An output folder that appears whole or not at all. It lists its files, with their checksums, in
 * a hidden one, and takes the place of an old folder only if that holds nothing else. */
#ifndef MAPCTL_CLI_FILES_FOLDER_H
#define MAPCTL_CLI_FILES_FOLDER_H

#include "formats/partition/export.h"

typedef int folder_writer(const struct file_sink *sink, const void *context, struct error *err);

/* Refuses a path that folder_write() would refuse, before any work is done for it. */
int folder_check(const char *path, struct error *err);

int folder_write(const char *path, folder_writer *writer, const void *context, struct error *err);

#endif

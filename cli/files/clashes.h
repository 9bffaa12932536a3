/* Keeps a run from destroying a file that it reads, writes twice, or was not told to write. Files
 * are told apart by what they are, not by their names, so links and other paths change nothing. */
#ifndef MAPCTL_CLI_FILES_CLASHES_H
#define MAPCTL_CLI_FILES_CLASHES_H

#include "cli/options/options.h"

/* Refuses, before any work, an output of the call that clashes or that cannot be written. */
int clashes_check(const struct call *call, struct error *err);

/* The same for a file that the user has not named, such as the table beside a rankfile. If it
 * exists it must start with `signature`, and so be one of mapctl's own. */
int clashes_check_side_file(const struct call *call, const char *path, const char *signature,
                            struct error *err);

/* Whether `path` names a file that exists directly in that folder. */
bool folder_holds(const char *folder, const char *path);

#endif

#include "cli/files/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <zlib.h>

#include "cli/files/output.h"

#define LISTING ".mapctl-files"
#define LISTING_TITLE "mapctl-files 1\n"

static const char elsewhere[] = "name a new or empty folder";

struct folder {
    const char *path;      /* as the user typed it */
    char target[PATH_MAX]; /* with links followed */
    bool exists;
    mode_t mode;
    int fresh; /* the folder that is being filled */
    FILE *listing;
    char name[NAME_MAX + 1]; /* of the file that is being written */
};

static int cannot_write(const struct folder *folder, struct error *err) {
    return error_at(err, folder->path, 0, "check its parent, the permissions and the free space",
                    "cannot write the folder: %s", strerror(errno));
}

static FILE *open_in(int folder, const char *name, bool create) {
    const int flags = create ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
    const int descriptor = openat(folder, name, flags, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, create ? "w" : "r");
    if (!file && descriptor >= 0) close(descriptor);
    return file;
}

static bool close_written(FILE *file) {
    const bool flushed = fflush(file) == 0 && !ferror(file);
    return fclose(file) == 0 && flushed;
}

/* -1 if the file cannot be read. */
static int64_t checksum_of(int folder, const char *name) {
    FILE *file = open_in(folder, name, false);
    if (!file) return -1;
    unsigned char bytes[1 << 14];
    uLong sum = 0;
    while (!feof(file) && !ferror(file))
        sum = crc32(sum, bytes, (uInt)fread(bytes, 1, sizeof bytes, file));
    const bool failed = ferror(file);
    fclose(file);
    return failed ? -1 : (int64_t)sum;
}

static bool is_dots(const char *name) {
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

/* Counts the files that are still as the listing says, itself among them. */
static size_t count_own(int folder) {
    FILE *listing = open_in(folder, LISTING, false);
    if (!listing) return 0;
    char line[NAME_MAX + 16], *name;
    size_t count = fgets(line, sizeof line, listing) && strcmp(line, LISTING_TITLE) == 0;
    while (count && fgets(line, sizeof line, listing)) {
        line[strcspn(line, "\n")] = '\0';
        const int64_t sum = strtoll(line, &name, 16);
        count += sum >= 0 && *name == ' ' && checksum_of(folder, name + 1) == sum;
    }
    fclose(listing);
    return count;
}

static int check_contents(const struct folder *folder, struct error *err) {
    DIR *old = opendir(folder->target);
    if (!old) return cannot_write(folder, err);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(old));) count += !is_dots(entry->d_name);
    errno = 0;
    const bool own = count_own(dirfd(old)) == count, unsure = errno == ENOMEM;
    closedir(old);
    if (!own && unsure) return error_memory(err);
    return own ? 0
               : error_at(err, folder->path, 0, elsewhere,
                          "holds files that mapctl did not write, or that were changed since");
}

static int locate(const char *path, struct folder *folder, struct error *err) {
    *folder = (struct folder){.path = path};
    folder->exists = realpath(path, folder->target);
    if (!folder->exists) {
        char parent[PATH_MAX];
        if (errno != ENOENT) return cannot_write(folder, err);
        snprintf(folder->target, sizeof folder->target, "%s", path);
        snprintf(parent, sizeof parent, "%s", path);
        const mode_t mask = umask(0);
        umask(mask);
        folder->mode = 0777 & ~mask;
        return access(dirname(parent), W_OK) == 0 ? 0 : cannot_write(folder, err);
    }
    struct stat old, here;
    if (stat(folder->target, &old) != 0 || access(folder->target, W_OK) != 0)
        return cannot_write(folder, err);
    if (!S_ISDIR(old.st_mode)) return error_at(err, path, 0, elsewhere, "is not a folder");
    if (stat(".", &here) == 0 && here.st_dev == old.st_dev && here.st_ino == old.st_ino)
        return error_at(err, path, 0, elsewhere, "cannot replace the current folder");
    folder->mode = old.st_mode & 07777;
    return check_contents(folder, err);
}

int folder_check(const char *path, struct error *err) {
    struct folder folder;
    return locate(path, &folder, err);
}

static FILE *begin_file(void *context, const char *name, struct error *err) {
    struct folder *folder = context;
    snprintf(folder->name, sizeof folder->name, "%s", name);
    FILE *file = open_in(folder->fresh, name, true);
    if (!file) cannot_write(folder, err);
    return file;
}

static int finish_file(void *context, FILE *file, struct error *err) {
    struct folder *folder = context;
    const int64_t sum = close_written(file) ? checksum_of(folder->fresh, folder->name) : -1;
    if (sum < 0) return cannot_write(folder, err);
    fprintf(folder->listing, "%08lx %s\n", (unsigned long)sum, folder->name);
    return signals_waiting() ? error_at(err, folder->path, 0, NULL, "interrupted") : 0;
}

static int fill(struct folder *folder, folder_writer *writer, const void *context,
                struct error *err) {
    folder->listing = open_in(folder->fresh, LISTING, true);
    if (!folder->listing) return cannot_write(folder, err);
    fputs(LISTING_TITLE, folder->listing);
    int rc = writer(&(struct file_sink){begin_file, finish_file, folder}, context, err);
    if (!close_written(folder->listing) && rc == 0) rc = cannot_write(folder, err);
    fchmod(folder->fresh, folder->mode);
    return rc;
}

/* Without opendir(), which allocates: this also cleans up when memory has run out. */
static void remove_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY);
    struct dirent64 entries[16];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)((char *)entries + at);
            if (!is_dots(entry->d_name)) unlinkat(folder, entry->d_name, 0);
            at += entry->d_reclen;
        }
    if (folder >= 0) close(folder);
    rmdir(path);
}

/* The old folder steps aside first, as the file systems of clusters cannot exchange two. */
static int publish(const struct folder *folder, const char *fresh, struct error *err) {
    char aside[PATH_MAX + 32];
    snprintf(aside, sizeof aside, "%s-old", fresh);
    if (folder->exists && check_contents(folder, err) < 0) return -1;
    if (folder->exists && rename(folder->target, aside) != 0) return cannot_write(folder, err);
    const int rc = rename(fresh, folder->target) == 0 ? 0 : cannot_write(folder, err);
    if (folder->exists && rc < 0) rename(aside, folder->target);
    if (folder->exists && rc == 0) remove_folder(aside);
    return rc;
}

int folder_write(const char *path, folder_writer *writer, const void *context, struct error *err) {
    struct folder folder;
    if (locate(path, &folder, err) < 0) return -1;
    char parent[PATH_MAX], fresh[PATH_MAX + 16];
    memcpy(parent, folder.target, sizeof parent);
    snprintf(fresh, sizeof fresh, "%s/.mapctl-XXXXXX", dirname(parent));
    sigset_t before;
    signals_hold(&before);
    int rc = mkdtemp(fresh) ? 0 : cannot_write(&folder, err);
    if (rc == 0) {
        folder.fresh = open(fresh, O_RDONLY | O_DIRECTORY);
        rc = folder.fresh < 0 ? cannot_write(&folder, err) : fill(&folder, writer, context, err);
        if (folder.fresh >= 0) close(folder.fresh);
        if (rc == 0) rc = publish(&folder, fresh, err);
        if (rc < 0) remove_folder(fresh);
    }
    signals_release(&before);
    return rc;
}

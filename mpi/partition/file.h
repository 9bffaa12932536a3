/* A file of which each process reads its own stretch. */
#ifndef MAPCTL_MPI_PARTITION_FILE_H
#define MAPCTL_MPI_PARTITION_FILE_H

#include "formats/array/npy.h"
#include "mpi/partition/world.h"

/* {0} may be closed. */
struct shared_file {
    const char *path; /* borrowed */
    int descriptor;
    int64_t size;
    struct lines head; /* from the start: all processes read the header alike */
    bool is_array;     /* it is a .npy file, and this is its header: */
    struct npy array;
};

/* Refuses what cannot be entered in the middle: pipes, and compressed files. Call file_close()
 * either way. */
int file_open(const char *path, struct shared_file *file, struct error *err);
void file_close(struct shared_file *file);

/* Reads `count` items of an array, from the item `first` on, as whole numbers of 0 or more. `what`
 * names one in errors. This is not collective. */
int file_read_items(const struct shared_file *file, int64_t first, size_t count, const char *what,
                    int64_t *values, struct error *err);

/* The lines that start in one process's stretch. Owns `bytes`; {0} may be freed. */
struct own_lines {
    char *bytes;
    struct span text; /* what is left of them */
    long line;        /* the number of the line before `text` */
};

/* Deals out the lines that follow the line numbered `after`. */
int file_read_lines(const struct shared_file *file, long after, struct own_lines *out,
                    struct error *err);

/* Makes the next line that is no comment the current one of `in`, without its outer blanks. */
bool own_lines_next(struct own_lines *own, struct lines *in);

/* Where process r's share of `total` things starts. */
static inline int64_t share_start(int64_t total, int r, int processes) {
    return total / processes * r + total % processes * r / processes;
}

#endif

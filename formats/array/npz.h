/* NumPy's .npz files: zip archives of .npy arrays, which are unpacked only as far as they are read.
 */
#ifndef MAPCTL_FORMATS_ARRAY_NPZ_H
#define MAPCTL_FORMATS_ARRAY_NPZ_H

#include "formats/array/npy.h"

#define NPZ_SIGNATURE "PK\3\4"

/* Borrows `in` until npz_close(), which accepts {0}. Must not be moved. */
struct npz {
    const char *path;
    struct span bytes; /* of an archive that is no plain file; else {0} */
    void *zip;
};
int npz_open(struct lines *in, struct npz *archive, struct error *err);
void npz_close(struct npz *archive);

/* Gets the name of the index-th file, with its suffix. Returns false past the last. */
enum { NPZ_NAME_BYTES = 128 };
bool npz_name_at(const struct npz *archive, size_t index, char name[NPZ_NAME_BYTES]);

/* Whether there is an array of this name. */
bool npz_has(const struct npz *archive, const char *name);

/* One array, of which several may be open at a time. Must not be moved. {0} may be closed. */
struct npz_array {
    struct lines in; /* the bytes of a .npy file */
    char path[600];  /* "graph.npz[indptr]" */
    struct npy npy;
    struct span block;
    int64_t taken;
};

/* Leaves it to the caller to read `in`. Close the array either way. */
int npz_array_unpack(const struct npz *archive, const char *name, struct npz_array *array,
                     struct error *err);

/* Also reads the header, and refuses more than `most` items. */
int npz_array_open(const struct npz *archive, const char *name, int64_t most,
                   struct npz_array *array, struct error *err);

/* The next item of an array of numbers. Fails past the last. */
int npz_array_next(struct npz_array *array, struct number *number, struct error *err);

/* The same for a whole number within bounds. */
int npz_array_integer(struct npz_array *array, int64_t least, int64_t most, int64_t *value,
                      struct error *err);

/* Reads what is left, at the end of which the archive's checksum is tested. */
int npz_array_end(struct npz_array *array, struct error *err);
void npz_array_close(struct npz_array *array);

#endif

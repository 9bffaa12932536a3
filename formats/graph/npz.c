/* Graphs in .npz files: SciPy's sparse matrices, or else one array that a .npy file could hold. */
#include "formats/array/npz.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/npy.h"
#include "formats/graph/weights.h"

enum { NAME_BYTES = 64 };

struct reader {
    const struct graph_request *request;
    struct npz archive;
    const char *prefix; /* of the arrays' names */
    int64_t rows, columns;
    struct npz_array data, major, minor; /* the values, and the two arrays that place them */
    struct entries *entries;
};

static int open_array(const struct reader *reader, const char *name, int64_t most,
                      struct npz_array *array, struct error *err) {
    char full[NAME_BYTES];
    snprintf(full, sizeof full, "%s%s", reader->prefix, name);
    return npz_array_open(&reader->archive, full, most, array, err);
}

static int read_shape(struct reader *reader, struct error *err) {
    struct npz_array shape;
    int rc = open_array(reader, "shape", NPY_MAX_AXES, &shape, err);
    if (rc == 0 && shape.npy.count != 2)
        rc = lines_error(&shape.in, err, "save a matrix", "the array is not two-dimensional");
    if (rc == 0) rc = npz_array_integer(&shape, 1, INT64_MAX, &reader->rows, err);
    if (rc == 0) rc = npz_array_integer(&shape, 1, INT64_MAX, &reader->columns, err);
    npz_array_close(&shape);
    if (rc < 0) return -1;
    const struct lines whole = {.path = reader->archive.path};
    if (reader->rows > MAX_VERTICES || reader->columns > MAX_VERTICES)
        return lines_error(&whole, err, PAST_LIMITS_HINT, "the shape is past the limit of %d",
                           MAX_VERTICES);
    if (reader->rows != reader->columns && !reader->request->any_matrix)
        return refuse_shape(&whole, reader->rows, reader->columns, err);
    *reader->entries =
        (struct entries){.rows = (int32_t)reader->rows, .columns = (int32_t)reader->columns};
    return 0;
}

/* Takes the next value. Stored zeros are left out, and so is what pads a diagonal. */
static int add_value(struct reader *reader, int64_t row, int64_t column, struct error *err) {
    struct number value;
    if (npz_array_next(&reader->data, &value, err) < 0) return -1;
    if (number_is_zero(value) || row < 0 || row >= reader->rows || column >= reader->columns)
        return 0;
    if (weight_admit(&reader->data.in, reader->request, &value, err) < 0) return -1;
    return entries_add(reader->entries, (int32_t)row, (int32_t)column, value.value, value.real,
                       err);
}

/* Rows of blocks, or else columns of single values. A block of CSR's is one value too. */
static int read_compressed(struct reader *reader, bool by_column, struct error *err) {
    const int64_t *shape = reader->data.npy.shape, height = shape[1], width = shape[2];
    if (height == 0 || width == 0 || reader->rows % height || reader->columns % width)
        return lines_error(&reader->data.in, err, "save the matrix again",
                           "the blocks do not fit the shape");
    const int64_t lines = by_column ? reader->columns : reader->rows / height;
    const int64_t places = by_column ? reader->rows : reader->columns / width;
    int64_t done, end, place;
    if (npz_array_integer(&reader->major, 0, 0, &done, err) < 0) return -1;
    for (int64_t line = 0; line < lines; line++) {
        if (npz_array_integer(&reader->major, done, shape[0], &end, err) < 0) return -1;
        for (; done < end; done++) {
            if (npz_array_integer(&reader->minor, 0, places - 1, &place, err) < 0) return -1;
            const int64_t top = (by_column ? place : line) * height,
                          left = (by_column ? line : place) * width;
            for (int64_t row = top; row < top + height; row++)
                for (int64_t column = left; column < left + width; column++)
                    if (add_value(reader, row, column, err) < 0) return -1;
        }
    }
    return 0;
}

static int read_by_row(struct reader *reader, struct error *err) {
    return read_compressed(reader, false, err);
}

static int read_by_column(struct reader *reader, struct error *err) {
    return read_compressed(reader, true, err);
}

static int read_coordinates(struct reader *reader, struct error *err) {
    for (int64_t i = 0, row, column; i < reader->data.npy.count; i++)
        if (npz_array_integer(&reader->major, 0, reader->rows - 1, &row, err) < 0 ||
            npz_array_integer(&reader->minor, 0, reader->columns - 1, &column, err) < 0 ||
            add_value(reader, row, column, err) < 0)
            return -1;
    return 0;
}

static int read_diagonals(struct reader *reader, struct error *err) {
    const int64_t *shape = reader->data.npy.shape;
    for (int64_t i = 0, offset; i < shape[0]; i++) {
        if (npz_array_integer(&reader->major, INT32_MIN, INT32_MAX, &offset, err) < 0) return -1;
        for (int64_t column = 0; column < shape[1]; column++)
            if (add_value(reader, column - offset, column, err) < 0) return -1;
    }
    return 0;
}

static const struct storage {
    const char *name, *major, *minor;
    int data_axes;
    int (*read)(struct reader *reader, struct error *err);
} storages[] = {
    {"csr", "indptr", "indices", 1, read_by_row}, {"csc", "indptr", "indices", 1, read_by_column},
    {"bsr", "indptr", "indices", 3, read_by_row}, {"coo", "row", "col", 1, read_coordinates},
    {"dia", "offsets", NULL, 2, read_diagonals},
};

/* The name is bytes, or characters of four bytes. Data sets that lack it hold CSR. */
static int read_storage(const struct reader *reader, const struct storage **storage,
                        struct error *err) {
    *storage = storages;
    if (!npz_has(&reader->archive, "format")) return 0;
    struct npz_array format;
    struct span bytes = {0};
    char name[8] = "";
    int rc = npz_array_open(&reader->archive, "format", 1, &format, err);
    if (rc == 0) rc = npy_take(&format.in, &format.npy, 1, &bytes, err);
    for (size_t length = 0; rc == 0 && bytes.at < bytes.end && length + 1 < sizeof name; bytes.at++)
        if (*bytes.at) name[length++] = *bytes.at;
    npz_array_close(&format);
    for (; rc == 0 && *storage < storages + COUNT_OF(storages); ++*storage)
        if (strcmp((*storage)->name, name) == 0) return 0;
    return rc < 0 ? -1
                  : error_at(err, reader->archive.path, 0, "save matrix.tocsr()",
                             "the sparse format '%s' is not known", name);
}

static int read_sparse(struct reader *reader, struct graph_input *input, struct error *err) {
    const int64_t most = 2 * (int64_t)MAX_EDGES;
    const struct storage *storage;
    if (reader->request->weight || reader->request->columns)
        return error_at(err, reader->archive.path, 0, "leave out --weight and --columns",
                        "a sparse matrix has no columns to choose from");
    if (read_storage(reader, &storage, err) < 0 || read_shape(reader, err) < 0 ||
        open_array(reader, "data", most, &reader->data, err) < 0 ||
        open_array(reader, storage->major, most, &reader->major, err) < 0 ||
        (storage->minor && open_array(reader, storage->minor, most, &reader->minor, err) < 0))
        return -1;
    const struct npy *data = &reader->data.npy;
    if (data->axes != storage->data_axes || (data->axes > 1 && data->by_column))
        return lines_error(&reader->data.in, err, "save matrix.tocsr()",
                           "the array is not laid out as %s is", storage->name);
    input_describe(input, "array: a sparse matrix in %s", storage->name);
    if (storage->read(reader, err) < 0) return -1;
    if (reader->major.taken < reader->major.npy.count)
        return lines_error(&reader->major.in, err, "save the matrix again",
                           "the array is longer than the %" PRId64 " items of the matrix",
                           reader->major.taken);
    if (npz_array_end(&reader->data, err) < 0 || npz_array_end(&reader->major, err) < 0) return -1;
    return storage->minor ? npz_array_end(&reader->minor, err) : 0;
}

static int refuse_content(const struct npz *archive, struct error *err) {
    char files[300] = "";
    char name[NPZ_NAME_BYTES];
    const char *kind = "a zip archive";
    const char *hint = "unpack the graph, as with 'unzip -p ARCHIVE FILE | mapctl ...'";
    for (size_t i = 0; i < 8 && npz_name_at(archive, i, name); i++) {
        snprintf(strchr(files, '\0'), sizeof files / 8, "%s%.34s", i ? ", " : "", name);
        if (strstr(name, ".npy")) hint = "name the graph's array edge_index, or save it alone";
        if (strstr(name, "data.pkl")) {
            kind = "a PyTorch file";
            hint = "save its edge_index with numpy.save()";
        } else if (strcmp(name, "[Content_Types].xml") == 0 || strcmp(name, "mimetype") == 0) {
            kind = "a spreadsheet";
            hint = "save it as CSV";
        }
    }
    return error_at(err, archive->path, 0, hint,
                    "%s without a sparse matrix or an edge_index; it holds: %s", kind, files);
}

static int read_array(struct reader *reader, struct graph_input *input, struct error *err) {
    const struct npz *archive = &reader->archive;
    char name[NPZ_NAME_BYTES];
    const bool only = !npz_name_at(archive, 1, name) && npz_name_at(archive, 0, name);
    if (only && strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    else
        snprintf(name, sizeof name, "%s", npz_has(archive, "edge_index") ? "edge_index" : "edges");
    if (!npz_has(archive, name)) return refuse_content(archive, err);
    if (npz_array_unpack(archive, name, &reader->data, err) < 0 ||
        npy_format.read(&reader->data.in, reader->request, input, err) < 0)
        return -1;
    if (!only)
        input_describe(input, "%sonly the array '%s' is used", input->details[0] ? "; " : "", name);
    return 0;
}

static int npz_read(struct lines *in, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    /* SciPy's own names, and those of the citation and co-purchase graphs that PyG downloads. */
    static const char *const prefixes[] = {"", "adj_", "adj_matrix."};
    struct reader reader = {request, .entries = &input->entries};
    if (npz_open(in, &reader.archive, err) < 0) return -1;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !reader.prefix; i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "%sshape", prefixes[i]);
        if (npz_has(&reader.archive, name)) reader.prefix = prefixes[i];
    }
    const int rc =
        reader.prefix ? read_sparse(&reader, input, err) : read_array(&reader, input, err);
    npz_array_close(&reader.data);
    npz_array_close(&reader.major);
    npz_array_close(&reader.minor);
    npz_close(&reader.archive);
    return rc;
}

const struct graph_format npz_format = {.name = "npz",
                                        .suffix = ".npz",
                                        .signature = NPZ_SIGNATURE,
                                        .has_columns = true,
                                        .read = npz_read};

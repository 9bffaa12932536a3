/* The table of graph formats, and reading and writing through it. */
#ifndef MAPCTL_FORMATS_GRAPH_FORMATS_H
#define MAPCTL_FORMATS_GRAPH_FORMATS_H

#include <stdio.h>

#include "core/graph/graph.h"
#include "formats/recording/recorded.h"
#include "formats/text/lines.h"

struct graph_format;
struct mesh;

/* How to read. {0} detects the format and gives the graph alone. */
struct graph_request {
    const struct graph_format *format; /* NULL: detect it */
    int32_t ranks;                     /* adds silent ranks up to this many; 0: none */
    bool relabel;                      /* numbers the ids of an edge list in sorted order */
    bool unweighted;                   /* every pair with a non-zero entry weighs 1 */
    const char *weight;  /* an edge list's column, or monitoring's "bytes" or "messages"; or NULL */
    const char *columns; /* of an edge list's two ends, by name or number: "src,dst"; or NULL */
    int32_t common_nodes; /* that make two elements of a mesh neighbours; 0: the format's default */
    bool no_one_sided;    /* leaves one-sided traffic out of monitoring files */
    bool entries;         /* keeps the entries as given */
    bool directions;      /* fills graph.sent, if the entries tell which way the traffic goes */
    bool any_matrix;      /* with `entries`: admits negative values and any shape */
    int threads;
    const struct notes *notes;
};

/* What was read. Owns its arrays; {0} may be freed. */
struct graph_input {
    const struct graph_format *format;
    /* Has no `start` if `any_matrix` admitted a negative value or a shape that is not square. */
    struct graph graph;
    /* On request: in the input's order and in vertex numbers. The zeros of dense formats are left
     * out. Undirected formats are `symmetric`. */
    struct entries entries;
    char **labels; /* the input's id of each vertex, in one allocation; NULL if it is its number */
    int32_t *cluster; /* of each vertex, from a clusters stream; else NULL */
    int32_t cluster_count;
    bool estimated;    /* the edges between clusters are estimates */
    struct mesh *mesh; /* whose elements the vertices are; or NULL */
    char details[512]; /* a line for the summary, such as which columns were used; or empty */
    struct recorded recorded;
};

/* One vertex of a graph that is being written. */
struct graph_row {
    size_t count;
    const int32_t *to;          /* ascending, without the vertex itself */
    const union weight *weight; /* each > 0 */
    const int64_t *load;
};

/* A graph to write, which need not be in memory. Each pair is in the rows of both its ends. Writers
 * may go through the rows several times; a row lasts until the next is asked for. */
struct graph_rows {
    int32_t n, load_count;
    bool real;
    struct graph_row (*row)(const void *context, int32_t v);
    const void *context;
    char *const *labels;       /* or NULL */
    bool narrow;               /* also scales whole weights that 32-bit tools would refuse */
    const struct notes *notes; /* told how weights were scaled */
    /* Or NULL. For formats with comments; `context` is then the graph, as from graph_rows_of(). */
    const struct recorded *recorded;
};

/* FAINT: if no other format is likelier, this one has the best message for what is wrong. */
enum likeness { UNLIKE, FAINT, POSSIBLE, CERTAIN };

/* A reader fills either `graph` or `entries` of a zeroed *input; graph_read() derives the other,
 * and frees *input after a failure. A writer leaves write errors in the stream. */
struct graph_format {
    const char *name;
    const char *suffix;    /* that tells the format, or NULL */
    const char *signature; /* that every such file starts with, or NULL */
    bool has_columns;      /* the request's `weight` and `columns` mean something to it */
    bool has_comments;     /* its writer keeps what is `recorded` in them */
    /* For a signature that is no fixed text. */
    bool (*has_signature)(struct span head);
    /* For formats without a signature: judges by the first lines. */
    enum likeness (*resembles)(struct span head, const struct graph_request *request);
    int (*read)(struct lines *in, const struct graph_request *request, struct graph_input *input,
                struct error *err);
    /* In place of `read`, for a format of several files. */
    int (*read_path)(const char *path, const struct graph_request *request,
                     struct graph_input *input, struct error *err);
    bool (*owns_file)(const char *name); /* with `read_path`: such a file tells a folder's format */
    void (*write)(FILE *out, const struct graph_rows *rows);
};

/* The index-th format that can be read, or written; NULL past the last. METIS is the first. */
const struct graph_format *graph_reader_at(size_t index);
const struct graph_format *graph_writer_at(size_t index);

/* The format that a file's suffix tells, also before ".gz"; NULL if none does. */
const struct graph_format *graph_format_of_path(const char *path);

/* A NULL path, or "-", is stdin. After a failure *input is {0}. */
int graph_read_path(const char *path, const struct graph_request *request,
                    struct graph_input *input, struct error *err);
int graph_read(struct lines *in, const struct graph_request *request, struct graph_input *input,
               struct error *err);
void graph_input_free(struct graph_input *input);

/* For readers: appends to input->details, with control characters replaced. */
void input_describe(struct graph_input *input, const char *format, ...) PRINTF_LIKE(2, 3);

/* Borrows the graph. */
struct graph_rows graph_rows_of(const struct graph *graph, const struct notes *notes);

#endif

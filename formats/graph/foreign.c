#include "formats/graph/foreign.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "core/base/memory.h"

enum { OPENING_BYTES = 400, TAR_MAGIC_AT = 257 };

static const char export_edges[] = "save it as an edge list, as NetworkX's write_edgelist() does";
static const char export_mesh[] = "save it for Gmsh: gmsh FILE -save -format msh41 -o mesh.msh";
static const char export_array[] =
    "save it with numpy.save() or scipy.sparse.save_npz(), or as CSV";
static const char unpack[] = "unpack it into a pipe; only gzip is unpacked";

/* Each pattern is for fnmatch(), on the first bytes with all white space as one blank. */
static const struct {
    const char *pattern, *name, *hint;
} formats[] = {
    {"<*graphml*", "GraphML", export_edges},
    {"<*gexf*", "GEXF", export_edges},
    {"<[?!]*", "XML or HTML", "name a graph; a machine's XML goes to --topology"},
    {"graph [[] *", "GML", export_edges},
    {"creator \"* graph [[] *", "GML", export_edges},
    {"graph*{ *", "Graphviz's DOT", export_edges},
    {"digraph*{ *", "Graphviz's DOT", export_edges},
    {"strict *graph*{ *", "Graphviz's DOT", export_edges},
    {"[*]vertices [0-9]*", "Pajek's format", export_edges},
    {"[*]network *[*]vertices [0-9]*", "Pajek's format", export_edges},
    {"dl[ ,]*n*=*", "UCINET's DL", export_edges},
    {"nodedef>*", "GDF", export_edges},
    {"leda.graph *", "LEDA's format", export_edges},
    {"#* # GMT *", "NetworkX's adjacency list", export_edges},
    {"[{[][\"{[]*", "JSON", export_edges},
    {"[{[] [\"{[]*", "JSON", export_edges},
    {"* [rpic][suhzr]a [0-9]* ([0-9]*i[0-9]*) *", "the Rutherford-Boeing format",
     "take the matrix in Matrix Market's"},
    {"$NOD [0-9]*", "a Gmsh mesh of version 1", export_mesh},
    {"meshversionformatted *", "a Medit mesh", export_mesh},
    {"mfem *mesh v[0-9]*", "an MFEM mesh", export_mesh},
    {"# vtk datafile *", "a VTK mesh", export_mesh},
    {"[*]heading *", "an Abaqus mesh", export_mesh},
    {"([0-9] [\"(]*", "a Fluent mesh", export_mesh},
    {"off [0-9]* [0-9]* [0-9]*.*", "an OFF mesh", export_mesh},
    {"ply format *", "a PLY mesh", export_mesh},
    {"version https://git-lfs*", "a pointer of Git LFS",
     "fetch the file itself with 'git lfs pull'"},
    {"matlab ?.? mat-file*", "MATLAB's format", export_array},
    {"\x89HDF *", "HDF5", export_array},
    {"PAR1\x15*", "Parquet", export_array},
    {"\x80[\x02-\x05]*", "a Python pickle", export_array},
    {"\xd0\xcf\x11\xe0*", "a spreadsheet", "save it as CSV"},
    {"BZh[1-9]1AY&SY*", "packed by bzip2", unpack},
    {"\xfd"
     "7zXZ*",
     "packed by xz", unpack},
    {"\x28\xb5\x2f\xfd*", "packed by zstd", unpack},
};

static void copy_opening(struct span head, char opening[OPENING_BYTES + 1]) {
    size_t length = 0;
    for (; head.at < head.end && length < OPENING_BYTES; head.at++) {
        const bool blank = !*head.at || isspace((unsigned char)*head.at);
        if (!blank || (length && opening[length - 1] != ' '))
            opening[length++] = (char)(blank ? ' ' : *head.at);
    }
    opening[length] = '\0';
}

static struct span after_comments(struct span head) {
    for (struct span rest = head, line; span_line(&rest, &line); head = rest) {
        line = span_trim(line);
        if (line.at < line.end && *line.at != '#' && *line.at != '%' && !span_starts(line, "//"))
            break;
    }
    return head;
}

int foreign_refuse(struct span head, const char *path, struct error *err) {
    if (span_length(head) > TAR_MAGIC_AT && head.at[TAR_MAGIC_AT - 1] == '\0' &&
        span_starts((struct span){head.at + TAR_MAGIC_AT, head.end}, "ustar"))
        return error_at(err, path, 0, "unpack it, and name the graph in it",
                        "the file is a tar archive");
    char opening[OPENING_BYTES + 1], content[OPENING_BYTES + 1];
    copy_opening(head, opening);
    copy_opening(after_comments(head), content);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (fnmatch(formats[i].pattern, *formats[i].pattern == '#' ? opening : content,
                    FNM_CASEFOLD) == 0)
            return error_at(err, path, 0, formats[i].hint,
                            "the file is %s, which mapctl does not read", formats[i].name);
    return 0;
}

/* METIS meshes: the number of elements, then a line for each with its weights and its nodes. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"
#include "formats/mesh/mesh.h"

/* The file does not tell a quadrangle from a tetrahedron, and so not what a face is. mpmetis has
 * the same default. */
enum { DEFAULT_COMMON = 1 };

struct reader {
    int64_t elements, load_count;
    struct mesh mesh;
    int64_t *load, total_load;
    size_t load_room;
};

static int read_loads(struct reader *reader, struct lines *in, struct error *err) {
    const size_t count = (size_t)reader->load_count, first = reader->mesh.elements * count;
    if (!array_reserve(&reader->load, &reader->load_room, first + count, sizeof *reader->load))
        return error_memory(err);
    for (size_t i = first; i < first + count; i++) {
        if (lines_integer(in, "the element's weight", 0, INT64_MAX - reader->total_load,
                          &reader->load[i], err) < 0)
            return -1;
        reader->total_load += reader->load[i];
    }
    return 0;
}

static int read_element(struct reader *reader, struct lines *in, struct error *err) {
    if (reader->mesh.elements == reader->elements)
        return lines_error(in, err, "correct the header; it is ELEMENTS, or ELEMENTS WEIGHTS",
                           "more than the header's %" PRId64 " elements", reader->elements);
    if (reader->load_count && read_loads(reader, in, err) < 0) return -1;
    size_t count = 0;
    in->rest = span_trim(in->rest);
    do {
        int64_t node;
        if (lines_integer(in, "a node", 1, MAX_VERTICES, &node, err) < 0 ||
            mesh_add_node(&reader->mesh, (int32_t)node - 1, in, err) < 0)
            return -1;
        count++;
    } while (in->rest.at < in->rest.end);
    return mesh_end_element(&reader->mesh, count, in, err);
}

static int read_elements(struct reader *reader, struct lines *in, struct error *err) {
    if (lines_need(in, "%#", "the header", err) < 0 ||
        size_take(in, "the number of elements", 1, MAX_VERTICES, &reader->elements, err) < 0)
        return -1;
    if (span_length(span_trim(in->rest)) &&
        lines_integer(in, "the number of weights per element", 0, MAX_LOADS, &reader->load_count,
                      err) < 0)
        return -1;
    int rc = lines_end(in, err);
    while (rc == 0 && (rc = lines_next_data(in, "%#", err)) > 0) rc = read_element(reader, in, err);
    if (rc < 0 || reader->mesh.elements == reader->elements) return rc;
    return lines_error(in, err, "is it truncated?",
                       "the file ends after %d of the header's %" PRId64 " elements",
                       reader->mesh.elements, reader->elements);
}

/* METIS 4 had the elements' type where the number of weights is now: 1 for triangles, 2 for
 * tetrahedra and 3 for hexahedra. */
static bool could_be_of_version_4(const struct reader *reader) {
    static const size_t nodes_left[] = {0, 3 - 1, 4 - 2, 8 - 3};
    return reader->load_count < (int64_t)COUNT_OF(nodes_left) &&
           reader->mesh.used == nodes_left[reader->load_count] * reader->elements;
}

static int mesh_read(struct lines *in, const struct graph_request *request,
                     struct graph_input *input, struct error *err) {
    struct reader reader = {0};
    const int32_t common = request->common_nodes ? request->common_nodes : DEFAULT_COMMON;
    int rc = read_elements(&reader, in, err);
    if (rc == 0 && could_be_of_version_4(&reader))
        note(request->notes,
             "%s: the header's %" PRId64 " was read as a number of weights; if it is "
             "the elements' type, as for METIS 4, remove it",
             in->path, reader.load_count);
    if (rc == 0) rc = mesh_finish(&reader.mesh, common, in->path, input, err);
    input->graph.load_count = (int32_t)reader.load_count;
    input->graph.load = reader.load;
    mesh_free(&reader.mesh);
    return rc;
}

/* Three or more different nodes, none above what so many elements can have. */
static bool is_element(struct span line, int64_t elements) {
    int64_t node[MAX_ELEMENT_NODES], highest = 0;
    int count = 0;
    for (struct span word; span_word(&line, &word); count++) {
        if (count == MAX_ELEMENT_NODES || !span_integer(word, &node[count]) || node[count] < 1)
            return false;
        for (int i = 0; i < count; i++)
            if (node[i] == node[count]) return false;
        if (node[count] > highest) highest = node[count];
    }
    return count >= 3 && highest / count <= elements;
}

static enum likeness mesh_resembles(struct span head, const struct graph_request *request) {
    (void)request;
    int64_t elements = 0, rows = 0;
    for (struct span line; span_line(&head, &line);) {
        line = span_trim(line);
        if (line.at == line.end || *line.at == '%' || *line.at == '#') continue;
        if (elements ? !is_element(line, elements) || ++rows > elements
                     : !span_integer(line, &elements) || elements < 1)
            return UNLIKE;
    }
    return rows ? POSSIBLE : UNLIKE;
}

const struct graph_format mesh_format = {
    .name = "mesh", .suffix = ".mesh", .resembles = mesh_resembles, .read = mesh_read};

/* Gmsh's text meshes, versions 2.2 and 4.1. Only the elements of the highest dimension count: the
 * others mark boundaries. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"
#include "formats/mesh/mesh.h"

#define SIGNATURE "$MeshFormat"

struct shape {
    int dimension;
    size_t corners;
    uint8_t types[16]; /* ranges of Gmsh's element types, first and last, which differ in order */
};

/* clang-format off */
static const struct shape shapes[] = {
    {0, 1, {15, 15}},                                            /* point */
    {1, 2, {1, 1,  8,  8,  26, 28,  62, 66}},                    /* line */
    {2, 3, {2, 2,  9,  9,  20, 25,  42, 46,  52, 56}},           /* triangle */
    {2, 4, {3, 3,  10, 10, 16, 16,  36, 41,  47, 51,  57, 61}},  /* quadrangle */
    {3, 4, {4, 4,  11, 11, 29, 33,  71, 75,  79, 83,  137, 137}}, /* tetrahedron */
    {3, 8, {5, 5,  12, 12, 17, 17,  92, 105}},                   /* hexahedron */
    {3, 6, {6, 6,  13, 13, 18, 18,  90, 91,  106, 117}},         /* prism */
    {3, 5, {7, 7,  14, 14, 19, 19,  118, 131}},                  /* pyramid */
};
/* clang-format on */

struct tags {
    int64_t *tag;
    size_t count, room;
};

struct reader {
    struct lines *in;
    bool blocks; /* version 4.1 */
    struct tags nodes, elements;
    struct mesh mesh;
    int dimension; /* of the elements in the mesh */
    int64_t listed;
};

static int next_line(struct lines *in, struct error *err) {
    return lines_need(in, "", "the end of its section", err);
}

static int skip_words(struct lines *in, int64_t count, struct error *err) {
    for (int64_t unused; count > 0; count--)
        if (lines_integer(in, "a tag", -INT64_MAX, INT64_MAX, &unused, err) < 0) return -1;
    return 0;
}

static int take_tag(struct lines *in, int64_t *tag, struct error *err) {
    return lines_integer(in, "a tag", 0, INT64_MAX, tag, err);
}

static int tags_add(struct tags *tags, int64_t tag, struct error *err) {
    if (!array_reserve(&tags->tag, &tags->room, tags->count + 1, sizeof tag))
        return error_memory(err);
    tags->tag[tags->count++] = tag;
    return 0;
}

static int compare_tags(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static bool count_from_1(const struct tags *tags) {
    for (size_t i = 0; i < tags->count; i++)
        if (tags->tag[i] != (int64_t)i + 1) return false;
    return true;
}

static int read_version(struct reader *reader, struct error *err) {
    const char *hint = "convert it: gmsh FILE -save -format msh41 -o text.msh";
    struct lines *in = reader->in;
    struct span version, binary;
    if (lines_need(in, "", SIGNATURE, err) < 0) return -1;
    if (!span_is(span_trim(in->rest), SIGNATURE))
        return lines_error(in, err, hint,
                           "a Gmsh mesh of version 2.2 or 4.1 starts with " SIGNATURE);
    if (next_line(in, err) < 0) return -1;
    span_word(&in->rest, &version);
    span_word(&in->rest, &binary);
    reader->blocks = span_is(version, "4.1");
    if (!reader->blocks && !span_is(version, "2") && !span_starts(version, "2."))
        return lines_error(in, err, hint, "the Gmsh mesh has version %.*s, not 2.2 or 4.1",
                           SHOWN(version));
    return span_is(binary, "0") ? 0 : lines_error(in, err, hint, "the Gmsh mesh is binary");
}

/* A block of version 4.1 starts with a dimension, an entity, a type and its number of items. In
 * version 2.2 the section is as one block. */
struct block {
    int64_t type, count;
};
typedef int block_reader(struct reader *reader, struct block block, struct error *err);

static int read_section(struct reader *reader, const char *what, int64_t most,
                        block_reader *read_block, struct error *err) {
    struct lines *in = reader->in;
    int64_t blocks = 1, left;
    if (next_line(in, err) < 0 ||
        (reader->blocks &&
         lines_integer(in, "the number of blocks", 0, INT64_MAX, &blocks, err) < 0) ||
        size_take(in, what, 0, most, &left, err) < 0)
        return -1;
    for (; blocks > 0; blocks--) {
        struct block block = {.count = left};
        if (reader->blocks &&
            (next_line(in, err) < 0 || skip_words(in, 2, err) < 0 ||
             lines_integer(in, "the block's type", 0, INT64_MAX, &block.type, err) < 0 ||
             lines_integer(in, "the block's size", 0, left, &block.count, err) < 0))
            return -1;
        if (read_block(reader, block, err) < 0) return -1;
        left -= block.count;
    }
    if (next_line(in, err) < 0) return -1;
    if (left == 0 && span_starts(span_trim(in->rest), "$End")) return 0;
    return lines_error(in, err, "write the mesh again", "%s is not what the section holds", what);
}

/* In version 4.1 the coordinates follow all the tags. */
static int read_nodes(struct reader *reader, struct block block, struct error *err) {
    struct lines *in = reader->in;
    for (int64_t i = 0, tag; i < block.count; i++)
        if (next_line(in, err) < 0 || take_tag(in, &tag, err) < 0 ||
            tags_add(&reader->nodes, tag, err) < 0)
            return -1;
    for (int64_t i = 0; reader->blocks && i < block.count; i++)
        if (next_line(in, err) < 0) return -1;
    return 0;
}

/* Partitioned meshes list a node in each part that has it. */
static void sort_nodes(struct tags *nodes) {
    if (nodes->count == 0 || count_from_1(nodes)) return;
    qsort(nodes->tag, nodes->count, sizeof *nodes->tag, compare_tags);
    size_t kept = 1;
    for (size_t i = 1; i < nodes->count; i++)
        if (nodes->tag[i] != nodes->tag[kept - 1]) nodes->tag[kept++] = nodes->tag[i];
    nodes->count = kept;
}

/* Nodes are numbered in the order of their tags. */
static int add_node(struct reader *reader, struct error *err) {
    const struct tags *nodes = &reader->nodes;
    int64_t tag;
    if (take_tag(reader->in, &tag, err) < 0) return -1;
    const int64_t *found = NULL;
    if (nodes->count && nodes->tag[0] == 1 && nodes->tag[nodes->count - 1] == (int64_t)nodes->count)
        found = (size_t)tag - 1 < nodes->count ? &nodes->tag[tag - 1] : NULL;
    else if (nodes->count)
        found = bsearch(&tag, nodes->tag, nodes->count, sizeof tag, compare_tags);
    if (found) return mesh_add_node(&reader->mesh, (int32_t)(found - nodes->tag), reader->in, err);
    return lines_error(reader->in, err, "write the mesh again",
                       "the node %" PRId64 " is not in the section $Nodes", tag);
}

static const struct shape *shape_of(int64_t type) {
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++)
        for (const uint8_t *range = shape->types; *range; range += 2)
            if (type >= range[0] && type <= range[1]) return shape;
    return NULL;
}

static int read_element(struct reader *reader, int64_t type, struct error *err) {
    struct lines *in = reader->in;
    int64_t tag, extras = 0;
    in->rest = span_trim(in->rest);
    if (take_tag(in, &tag, err) < 0) return -1;
    if (!reader->blocks &&
        (lines_integer(in, "the type", 0, INT64_MAX, &type, err) < 0 ||
         lines_integer(in, "the number of tags", 0, INT64_MAX, &extras, err) < 0 ||
         skip_words(in, extras, err) < 0))
        return -1;
    const struct shape *shape = shape_of(type);
    if (!shape)
        return lines_error(in, err, "polygons and polyhedra fit a METIS mesh",
                           "the element type %" PRId64 " is not known", type);
    reader->listed++;
    if (shape->dimension < reader->dimension) return 0;
    if (shape->dimension > reader->dimension) {
        mesh_free(&reader->mesh);
        reader->elements.count = 0;
        reader->dimension = shape->dimension;
    }
    for (size_t i = 0; i < shape->corners || in->rest.at < in->rest.end; i++)
        if (add_node(reader, err) < 0) return -1;
    if (mesh_end_element(&reader->mesh, shape->corners, in, err) < 0) return -1;
    return tags_add(&reader->elements, tag, err);
}

static int read_elements(struct reader *reader, struct block block, struct error *err) {
    for (int64_t i = 0; i < block.count; i++)
        if (next_line(reader->in, err) < 0 || read_element(reader, block.type, err) < 0) return -1;
    return 0;
}

/* Reads to the end of the first $Elements; what follows is data on the mesh. */
static int read_sections(struct reader *reader, struct error *err) {
    struct lines *in = reader->in;
    for (;;) {
        if (lines_need(in, "", "the section $Elements", err) < 0) return -1;
        const struct span name = span_trim(in->rest);
        if (span_is(name, "$Elements")) break;
        if (reader->nodes.count || !(span_is(name, "$Nodes") || span_is(name, "$ParametricNodes")))
            continue;
        if (read_section(reader, "the number of nodes", MAX_VERTICES, read_nodes, err) < 0)
            return -1;
    }
    sort_nodes(&reader->nodes);
    if (read_section(reader, "the number of elements", MAX_VERTICES, read_elements, err) < 0)
        return -1;
    if (reader->dimension > 0) return 0;
    return lines_error(in, err, "mesh the model first, as with gmsh -3",
                       "the mesh has no elements");
}

static int label_elements(const struct tags *elements, struct graph_input *input,
                          struct error *err) {
    if (count_from_1(elements)) return 0;
    size_t bytes = elements->count * sizeof *input->labels;
    for (size_t i = 0; i < elements->count; i++) {
        bytes += 2;
        for (int64_t rest = elements->tag[i] / 10; rest; rest /= 10) bytes++;
    }
    input->labels = malloc(bytes);
    if (!input->labels) return error_memory(err);
    char *text = (char *)(input->labels + elements->count);
    for (size_t i = 0; i < elements->count; i++) {
        input->labels[i] = text;
        text += sprintf(text, "%" PRId64, elements->tag[i]) + 1;
    }
    return 0;
}

static int finish(struct reader *reader, const struct graph_request *request,
                  struct graph_input *input, struct error *err) {
    const int64_t left_out = reader->listed - reader->mesh.elements;
    /* A face has at least as many corners as its element has dimensions. */
    const int32_t common = request->common_nodes ? request->common_nodes : reader->dimension;
    reader->mesh.nodes = (int32_t)reader->nodes.count;
    if (mesh_finish(&reader->mesh, common, reader->in->path, input, err) < 0) return -1;
    if (left_out)
        input_describe(input, "; left out %" PRId64 " elements of under %d dimensions", left_out,
                       reader->dimension);
    reader->in->unfinished = false; /* $EndElements shows that nothing is missing */
    return label_elements(&reader->elements, input, err);
}

static int gmsh_read(struct lines *in, const struct graph_request *request,
                     struct graph_input *input, struct error *err) {
    struct reader reader = {.in = in};
    int rc = read_version(&reader, err);
    if (rc == 0) rc = read_sections(&reader, err);
    if (rc == 0) rc = finish(&reader, request, input, err);
    mesh_free(&reader.mesh);
    free(reader.nodes.tag);
    free(reader.elements.tag);
    return rc;
}

const struct graph_format gmsh_format = {
    .name = "gmsh", .suffix = ".msh", .signature = SIGNATURE, .read = gmsh_read};

#include "formats/cluster/nodes.h"

#include "core/base/limits.h"
#include "core/base/suggest.h"
#include "formats/machine/syntax.h"

static const char *const manual = "see 'man 5 mapctl-cluster'";

static int parser_failed(const yaml_parser_t *parser, const char *path, struct error *err) {
    if (!parser->problem) return error_memory(err);
    const long line = parser->error == YAML_READER_ERROR ? 0 : (long)parser->problem_mark.line + 1;
    return error_at(err, path, line,
                    "is it cut short? Indent with spaces, and quote \"n[01-04]\" inside {}",
                    "not valid YAML: %s", parser->problem);
}

struct extent {
    int depth, nodes;
};

static int check_event(const yaml_event_t *event, struct extent *extent, struct error *err) {
    const yaml_event_type_t type = event->type;
    const bool sequence = type == YAML_SEQUENCE_START_EVENT;
    const bool mapping = type == YAML_MAPPING_START_EVENT, scalar = type == YAML_SCALAR_EVENT;
    if (type == YAML_ALIAS_EVENT || (scalar && event->data.scalar.anchor) ||
        (sequence && event->data.sequence_start.anchor) ||
        (mapping && event->data.mapping_start.anchor))
        return error_set(err, "name a kind once under 'kinds', and use that name",
                         "YAML anchors and aliases are not supported");
    if (type == YAML_DOCUMENT_START_EVENT) extent->nodes = 0;
    extent->depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    if ((extent->depth += sequence || mapping) > MAX_YAML_DEPTH)
        return error_set(err, manual, "nested deeper than the limit of %d", MAX_YAML_DEPTH);
    if ((extent->nodes += sequence || mapping || scalar) > MAX_YAML_NODES)
        return error_set(err, "join like hosts into hostlists",
                         "more keys and values than the limit of %d", MAX_YAML_NODES);
    return 0;
}

/* libyaml has no limits of its own, so its events are looked at before it builds anything. */
static int check_stream(yaml_parser_t *parser, const char *path, struct error *err) {
    struct extent extent = {0};
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) return parser_failed(parser, path, err);
        const long line = (long)event.start_mark.line + 1;
        const int rc = check_event(&event, &extent, err);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        if (rc < 0) return blame(err, path, line);
    }
    return 0;
}

static int load_stream(yaml_parser_t *parser, const char *path, document_reader *reader,
                       void *context, struct error *err) {
    int rc = 0;
    for (bool more = true; more && rc == 0;) {
        struct document document = {.path = path};
        if (!yaml_parser_load(parser, &document.yaml)) return parser_failed(parser, path, err);
        const yaml_node_t *root = yaml_document_get_root_node(&document.yaml);
        more = root;
        if (root && (root->type != YAML_SCALAR_NODE || root->data.scalar.length))
            rc = reader(context, &document, root, err);
        yaml_document_delete(&document.yaml);
    }
    return rc;
}

int documents_read(struct lines *in, document_reader *reader, void *context, struct error *err) {
    struct span text;
    if (whole_file(in, &text, err) < 0) return -1;
    /* libyaml compares each of these with all before it. Slurm writes one. */
    const char *tag = strstr(text.at, "\n%TAG");
    if (tag && strstr(tag + 1, "\n%TAG"))
        return error_at(err, in->path, 0, manual, "more than one %%TAG is not supported");
    int rc = 0;
    for (int pass = 0; pass < 2 && rc == 0; pass++) {
        yaml_parser_t parser;
        if (!yaml_parser_initialize(&parser)) return error_memory(err);
        yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
        yaml_parser_set_input_string(&parser, (const unsigned char *)text.at, span_length(text));
        rc = pass == 0 ? check_stream(&parser, in->path, err)
                       : load_stream(&parser, in->path, reader, context, err);
        yaml_parser_delete(&parser);
    }
    return rc;
}

const char *node_text(const struct document *document, const yaml_node_t *node, const char *what,
                      struct error *err) {
    if (node->type == YAML_SCALAR_NODE && node->data.scalar.length &&
        strlen((const char *)node->data.scalar.value) == node->data.scalar.length)
        return (const char *)node->data.scalar.value;
    (void)node_error(document, node, err, manual, "%s needs one plain value", what);
    return NULL;
}

int node_integer(const struct document *document, const yaml_node_t *node, const char *what,
                 int32_t max, int32_t *value, struct error *err) {
    const char *text = node_text(document, node, what, err);
    int64_t number;
    if (!text) return -1;
    if (!span_integer(span_of(text), &number) || number < 1 || number > max)
        return node_error(document, node, err, manual,
                          "%s is a whole number from 1 to %d, not '%.60s'", what, max, text);
    *value = (int32_t)number;
    return 0;
}

int node_numbers(const struct document *document, const yaml_node_t *node, const char *what,
                 int32_t max_count, struct numbers *out, struct error *err) {
    const char *text = node_text(document, node, what, err);
    if (text && numbers_parse(span_of(text), max_count, out, err) == 0) return 0;
    if (!text) error_hint(err, "write the numbers as one text, as in \"0-3,8\"");
    return blame(err, document->path, node_line(node));
}

const yaml_node_t *node_item(struct document *document, const yaml_node_t *node, size_t index) {
    if (node->type != YAML_SEQUENCE_NODE) return index ? NULL : node;
    const yaml_node_item_t *items = node->data.sequence.items.start;
    if (index >= (size_t)(node->data.sequence.items.top - items)) return NULL;
    return yaml_document_get_node(&document->yaml, items[index]);
}

int node_pair(struct document *document, const yaml_node_t *node, const char *what, size_t index,
              struct pair *pair, struct error *err) {
    if (node->type != YAML_MAPPING_NODE)
        return node_error(document, node, err, manual, "%s needs 'key: value' pairs", what);
    const yaml_node_pair_t *pairs = node->data.mapping.pairs.start;
    if (index >= (size_t)(node->data.mapping.pairs.top - pairs)) return 0;
    pair->key_node = yaml_document_get_node(&document->yaml, pairs[index].key);
    pair->value = yaml_document_get_node(&document->yaml, pairs[index].value);
    pair->key = node_text(document, pair->key_node, "a key", err);
    return pair->key ? 1 : -1;
}

static int find_key(const struct document *document, const struct pair *pair, const char *what,
                    const char *const *keys, struct error *err) {
    for (int k = 0; keys[k]; k++)
        if (strcasecmp(keys[k], pair->key) == 0) return k;
    struct nearest nearest = {.typed = pair->key};
    char all[200] = "";
    for (int k = 0; keys[k]; k++) {
        nearest_offer(&nearest, keys[k]);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", k ? ", " : "", keys[k]);
    }
    (void)node_error(document, pair->key_node, err, NULL, "unknown key '%.60s' in %s", pair->key,
                     what);
    error_hint(err, "did you mean '%s'? The keys are %s", nearest.name, all);
    return -1;
}

int node_fields(struct document *document, const yaml_node_t *node, const char *what,
                const char *const *keys, int required, const yaml_node_t **values,
                struct error *err) {
    for (int k = 0; keys[k]; k++) values[k] = NULL;
    struct pair pair;
    int rc;
    for (size_t i = 0; (rc = node_pair(document, node, what, i, &pair, err)) > 0; i++) {
        const int k = find_key(document, &pair, what, keys, err);
        if (k < 0) return -1;
        if (values[k])
            return node_error(document, pair.key_node, err, "keep one of them",
                              "key '%s' is repeated", keys[k]);
        values[k] = pair.value;
    }
    for (int k = 0; k < required && rc == 0; k++)
        if (!values[k])
            return node_error(document, node, err, "is it truncated? See 'man 5 mapctl-cluster'",
                              "%s has no '%s'", what, keys[k]);
    return rc;
}

/* libyaml's documents, loaded within limits, and typed access to their nodes. */
#ifndef MAPCTL_FORMATS_CLUSTER_NODES_H
#define MAPCTL_FORMATS_CLUSTER_NODES_H

#include <yaml.h>

#include "formats/machine/numbers.h"
#include "formats/text/lines.h"

struct document {
    yaml_document_t yaml;
    const char *path;
};

typedef int document_reader(void *context, struct document *document, const yaml_node_t *root,
                            struct error *err);

/* Calls `reader` for each document that is not empty. Aliases are refused. */
int documents_read(struct lines *in, document_reader *reader, void *context, struct error *err);

static inline long node_line(const yaml_node_t *node) {
    return (long)node->start_mark.line + 1;
}

#define node_error(document, node, err, hint, ...)                                                 \
    error_at(err, (document)->path, node_line(node), hint, __VA_ARGS__)

/* In all that follow, `what` names the node in errors. */

/* A scalar's text, or NULL after an error. */
const char *node_text(const struct document *document, const yaml_node_t *node, const char *what,
                      struct error *err);
int node_integer(const struct document *document, const yaml_node_t *node, const char *what,
                 int32_t max, int32_t *value, struct error *err); /* from 1 */
int node_numbers(const struct document *document, const yaml_node_t *node, const char *what,
                 int32_t max_count, struct numbers *out, struct error *err);

/* The index-th item of a sequence, or NULL. Any other node is a sequence of itself alone. */
const yaml_node_t *node_item(struct document *document, const yaml_node_t *node, size_t index);

struct pair {
    const char *key;
    const yaml_node_t *key_node, *value;
};

/* The index-th pair of a mapping. 1: a pair; 0: the end; -1: an error. */
int node_pair(struct document *document, const yaml_node_t *node, const char *what, size_t index,
              struct pair *pair, struct error *err);

/* Sets values[i] to the value of keys[i] in a mapping, or to NULL; the keys end with NULL, and the
 * first `required` must be there. Unknown and repeated keys are errors. */
int node_fields(struct document *document, const yaml_node_t *node, const char *what,
                const char *const *keys, int required, const yaml_node_t **values,
                struct error *err);

#endif

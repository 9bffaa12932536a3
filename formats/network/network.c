#include "formats/network/network.h"

#include <unistd.h>

#include "core/base/memory.h"
#include "formats/machine/syntax.h"
#include "formats/network/infiniband.h"
#include "formats/network/paths.h"
#include "formats/network/scotch_target.h"
#include "formats/network/shape.h"
#include "formats/network/topology_conf.h"
#include "formats/network/topology_yaml.h"

enum { HEAD_BYTES = 1 << 16 };

enum format { PATH_TABLE, INFINIBAND, SCOTCH_TARGET, TOPOLOGY_CONF, TOPOLOGY_YAML, CLUSTER };

/* The format that a line belongs to; PATH_TABLE if it does not tell. */
static enum format format_of_line(struct span line) {
    struct span word, rest = line;
    if (is_infiniband(line)) return INFINIBAND;
    if (!span_word(&rest, &word)) return PATH_TABLE;
    if (span_starts(word, "version:") || span_starts(word, "kinds:") || *word.at == '<' ||
        memmem(line.at, span_length(line), "{version:", strlen("{version:")))
        return CLUSTER;
    if (strchr("-%[", *word.at)) return TOPOLOGY_YAML;
    if (target_begins(word)) return SCOTCH_TARGET;
    if (span_is(word, "include") || memchr(word.at, '=', span_length(word)) ||
        span_starts(span_trim(rest), "="))
        return TOPOLOGY_CONF;
    return PATH_TABLE;
}

/* A tool's warnings or a title may come first, so the first few lines are asked. */
static enum format format_of(struct span head) {
    enum { LINES_ASKED = 64 };
    struct span line;
    for (int asked = 0; asked < LINES_ASKED && span_line(&head, &line);) {
        line = span_trim(line);
        if (line.at == line.end || *line.at == '#') continue;
        const enum format format = format_of_line(line);
        if (format == INFINIBAND || (format != PATH_TABLE && asked == 0)) return format;
        if (span_starts(line, "SwitchName") || span_starts(line, "BlockName")) return TOPOLOGY_CONF;
        asked++;
    }
    return PATH_TABLE;
}

int network_read(struct lines *in, const struct network_options *options, struct network *out,
                 struct error *err) {
    struct span head;
    if (lines_peek(in, HEAD_BYTES, &head, err) < 0) return -1;
    const enum format format = format_of(head);
    if (options->slurm_topology && format != TOPOLOGY_YAML)
        return error_at(err, in->path, 0, "leave out --slurm-topology",
                        "only a topology.yaml has topologies to choose from");
    switch (format) {
    case INFINIBAND:
        return ibnetdiscover_read(in, out, err);
    case SCOTCH_TARGET:
        return target_read_network(in, out, err);
    case TOPOLOGY_CONF:
        return topology_conf_read(in, options->slurm_cluster, out, err);
    case TOPOLOGY_YAML:
        return topology_yaml_read(in, options->slurm_topology, out, err);
    case PATH_TABLE:
        return path_table_read(in, out, err);
    case CLUSTER:
        break;
    }
    return error_at(err, in->path, 0, "give it as --topology",
                    "this describes hosts, and not only their network");
}

static int read_routes(const char *path, struct network *network, struct error *err) {
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    const int rc = forwarding_tables_read(&in, &network->wiring.fabric, err);
    lines_close(&in);
    return rc;
}

int network_load(const char *source, const struct network_options *options, struct network *out,
                 struct error *err) {
    if (is_shape(source)) {
        if (shape_parse(source, &out->wiring.shape, err) == 0) return 0;
        error_blame_call(err);
        return blame(err, "--network", 0);
    }
    struct lines in;
    if (lines_open(&in, source, err) < 0) {
        if (strchr(source, ':') && access(source, F_OK) < 0)
            error_hint(err, "give a file, or a shape: torus:8x8x8, mesh:6x5 or dragonfly:8x8x2");
        return -1;
    }
    const int rc = network_read(&in, options, out, err);
    lines_close(&in);
    if (rc < 0 || !options->routes || out->wiring.shape.kind != WIRING_FABRIC) return rc;
    return read_routes(options->routes, out, err);
}

const char *routing_name(size_t index) {
    static const char *const names[] = {"minimal", "spread"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

int routing_parse(const char *text, bool *spread, struct error *err) {
    *spread = strcasecmp(text, routing_name(1)) == 0;
    if (*spread || strcasecmp(text, routing_name(0)) == 0) return 0;
    return error_set(err, "write minimal or spread", "unknown routing '%.60s'", text);
}

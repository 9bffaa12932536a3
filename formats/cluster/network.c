#include "formats/cluster/network.h"

#include "formats/machine/syntax.h"
#include "formats/network/infiniband.h"
#include "formats/network/network.h"
#include "formats/network/shape.h"
#include "formats/network/speeds.h"

static const char *const names[] = {NETWORK_KEY_NAMES};

static int read_speeds(struct document *document, const yaml_node_t *node, int key,
                       struct wiring *wiring, struct error *err) {
    const enum speed what = key == KEY_BANDWIDTH ? SPEED_BANDWIDTH : SPEED_LATENCY;
    struct speeds *speeds = key == KEY_BANDWIDTH ? &wiring->bandwidth : &wiring->latency;
    if (node->type != YAML_MAPPING_NODE) {
        const char *text = node_text(document, node, names[key], err);
        return text ? speeds_parse(text, what, speeds, err) : -1;
    }
    struct pair pair;
    int rc;
    for (size_t i = 0; (rc = node_pair(document, node, names[key], i, &pair, err)) > 0; i++) {
        const char *text = node_text(document, pair.value, names[key], err);
        if (!text || speeds_add(speeds, what, pair.key, text, err) < 0) return -1;
    }
    return rc;
}

static int read_fabric(const struct document *document, const yaml_node_t *node, const char *text,
                       struct network *out, struct error *err) {
    struct lines in;
    if (lines_from_memory(&in, document->path, text, strlen(text), err) < 0) return -1;
    in.line = node_line(node);
    const int rc = ibnetdiscover_read(&in, out, err);
    lines_close(&in);
    return rc;
}

static int read_key(struct document *document, const yaml_node_t *node, int key,
                    struct network *out, struct error *err) {
    if (key >= KEY_BANDWIDTH) return read_speeds(document, node, key, &out->wiring, err);
    const char *text = node_text(document, node, names[key], err);
    if (!text) return -1;
    if (key == KEY_ROUTING) return routing_parse(text, &out->wiring.spread, err);
    if (out->wiring.shape.kind != WIRING_TREE || out->switches.names.count)
        return error_set(err,
                         "keep one of 'switches', 'network' and 'fabric', in the first document",
                         "the network is described twice");
    if (key == KEY_FABRIC) return read_fabric(document, node, text, out, err);
    out->located = true;
    return shape_parse(text, &out->wiring.shape, err);
}

int cluster_network_read(struct document *document, const yaml_node_t *const value[NETWORK_KEYS],
                         struct network *out, struct error *err) {
    for (int key = 0; key < NETWORK_KEYS; key++)
        if (value[key] && read_key(document, value[key], key, out, err) < 0)
            return blame(err, document->path, node_line(value[key]));
    return 0;
}

/* Coordinates are "3,0,7" or [3, 0, 7]. */
static int32_t point_of(struct document *document, const yaml_node_t *node, struct network *network,
                        struct error *err) {
    char joined[16 * MAX_DIMENSIONS] = "";
    const yaml_node_t *item;
    for (size_t i = 0; i <= MAX_DIMENSIONS && (item = node_item(document, node, i)); i++) {
        const char *text = node_text(document, item, "'at'", err);
        if (!text) return -1;
        const size_t used = strlen(joined);
        snprintf(joined + used, sizeof joined - used, "%s%s", i ? "," : "", text);
    }
    return network_point(network, span_of(joined), err);
}

/* For one host, [3, 0, 7] are its coordinates. */
static bool lists_each(struct document *document, const yaml_node_t *at, int32_t count) {
    return at && at->type == YAML_SEQUENCE_NODE && (count > 1 || !node_item(document, at, 1));
}

int32_t cluster_point(struct document *document, const yaml_node_t *at, int32_t index,
                      int32_t count, int32_t before, struct network *network, struct error *err) {
    if (network->wiring.shape.kind == WIRING_FABRIC)
        return error_set(err, "leave out 'at'", "a fabric has no coordinates");
    if (lists_each(document, at, count)) {
        if (!node_item(document, at, (size_t)count - 1) || node_item(document, at, count))
            return error_set(err,
                             "list them as [\"0,0,0\", \"3,0,7\"], or give the first host's alone",
                             "'at' needs the coordinates of each of these %d hosts", count);
        return point_of(document, node_item(document, at, index), network, err);
    }
    if (at && index == 0) return point_of(document, at, network, err);
    if (before + 1 < shape_points(&network->wiring.shape)) return before + 1;
    return error_set(err, "give the network's real sides, or each host's coordinates under 'at'",
                     "these hosts go past the last point of %s",
                     shape_name(&network->wiring.shape).text);
}

static void write_speeds(FILE *out, int key, const struct speeds *speeds, enum speed what) {
    if (!speeds_given(speeds)) return;
    fprintf(out, "%s: \"", names[key]);
    speeds_write(out, speeds, what, true);
    fputs("\"\n", out);
}

int cluster_network_write(FILE *out, const struct machine *machine, struct error *err) {
    const struct wiring *wiring = &machine->wiring;
    if (wiring->shape.axes) fprintf(out, "network: \"%s\"\n", shape_name(&wiring->shape).text);
    if (wiring->spread) fputs("routing: spread\n", out);
    write_speeds(out, KEY_BANDWIDTH, &wiring->bandwidth, SPEED_BANDWIDTH);
    write_speeds(out, KEY_LATENCY, &wiring->latency, SPEED_LATENCY);
    if (wiring->shape.kind != WIRING_FABRIC) return 0;
    fputs("fabric: |\n", out);
    return ibnetdiscover_write(out, machine, "  ", err);
}

void cluster_points_write(FILE *out, const struct shape *shape, const struct host *hosts,
                          int32_t count) {
    if (!shape->axes) return;
    bool in_a_row = true;
    for (int32_t h = 1; h < count; h++) in_a_row &= hosts[h].point == hosts[0].point + h;
    fputs(in_a_row ? ", at: " : ", at: [", out);
    for (int32_t h = 0; h < (in_a_row ? 1 : count); h++)
        fprintf(out, "%s\"%s\"", h ? ", " : "", shape_point_name(shape, hosts[h].point).text);
    if (!in_a_row) fputc(']', out);
}

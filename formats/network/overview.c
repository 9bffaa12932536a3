#include "formats/network/overview.h"

#include <math.h>

#include "core/network/routes.h"
#include "formats/network/speeds.h"

struct routing {
    const char *name, *meaning;
};

static struct routing routing_of(const struct wiring *wiring) {
    if (shape_is_lattice(&wiring->shape))
        return (struct routing){"minimal", "shortest, along the first dimension first"};
    if (wiring->shape.kind == WIRING_DRAGONFLY && wiring->spread)
        return (struct routing){"spread", "spread over all other groups and routers"};
    if (wiring->shape.kind != WIRING_FABRIC) return (struct routing){"minimal", "minimal"};
    if (wiring->fabric.has_tables && !wiring->spread)
        return (struct routing){"tables", "by the switches' forwarding tables"};
    return (struct routing){"spread", "spread over all shortest ways"};
}

static void write_fabric(FILE *out, const struct machine *machine) {
    const struct fabric *fabric = &machine->wiring.fabric;
    int32_t least = INT32_MAX, most = 0;
    for (int32_t h = 0; h < machine->host_count; h++) {
        const int32_t adapters = fabric->nodes[machine->hosts[h].point].ports;
        if (adapters < least) least = adapters;
        if (adapters > most) most = adapters;
    }
    fprintf(out, "a fabric of %d switch%s, %d named hosts and %d cables\n  adapters: ",
            fabric->switch_count, fabric->switch_count == 1 ? "" : "es",
            fabric->node_count - fabric->switch_count, fabric->link_count / 2);
    fprintf(out, least < most ? "%d to %d on a host\n" : "%d on each host\n", least, most);
    double slowest = INFINITY, fastest = 0;
    for (int32_t link = 0; link < fabric->link_count; link++) {
        slowest = fmin(slowest, fabric->links[link].bandwidth);
        fastest = fmax(fastest, fabric->links[link].bandwidth);
    }
    if (slowest == 0)
        fputs("  cables: not all have a known speed\n", out);
    else
        fprintf(out, slowest < fastest ? "  cables: %s to %s\n" : "  cables: %s\n",
                speed_text(slowest, SPEED_BANDWIDTH).text,
                speed_text(fastest, SPEED_BANDWIDTH).text);
}

static void write_shape(FILE *out, const struct machine *machine) {
    const struct shape *shape = &machine->wiring.shape;
    fputs(shape_name(shape).text, out);
    if (shape->kind == WIRING_DRAGONFLY)
        fputs(" (groups are the level switch2, routers the level switch)", out);
    if (shape_is_lattice(shape)) fputs(" (the host distance counts for each hop)", out);
    fprintf(out, "\n  hosts: %d of %d\n", machine->host_count, shape_points(shape));
}

static void write_speeds(FILE *out, const char *title, const struct speeds *speeds,
                         enum speed what) {
    if (!speeds_given(speeds)) return;
    fprintf(out, "  %s: ", title);
    speeds_write(out, speeds, what, false);
    fputc('\n', out);
}

void network_overview_write(FILE *out, const struct machine *machine) {
    const struct wiring *wiring = &machine->wiring;
    const enum wiring_kind kind = wiring->shape.kind;
    if (kind == WIRING_TREE && !speeds_given(&wiring->bandwidth) && !speeds_given(&wiring->latency))
        return;
    fputs(kind == WIRING_TREE ? "\nnetwork: a tree\n" : "\nnetwork: ", out);
    if (kind == WIRING_FABRIC) write_fabric(out, machine);
    if (wiring->shape.axes) write_shape(out, machine);
    if (kind != WIRING_TREE) fprintf(out, "  routes: %s\n", routing_of(wiring).meaning);
    write_speeds(out, "bandwidth", &wiring->bandwidth, SPEED_BANDWIDTH);
    write_speeds(out, "latency", &wiring->latency, SPEED_LATENCY);
}

static json_t *numbers_json(const int32_t *numbers, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++) array = json_appended(array, json_integer(numbers[i]));
    return array;
}

/* Takes both. */
static json_t *with_key(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

json_t *network_overview_json(const struct machine *machine) {
    const struct wiring *wiring = &machine->wiring;
    json_t *object =
        json_pack("{ss ss sb}", "kind", wiring_kind_names[wiring->shape.kind], "routing",
                  routing_of(wiring).name, "timed", machine_has_bandwidth(machine));
    if (wiring->shape.axes)
        return with_key(object, "sides", numbers_json(wiring->shape.side, wiring->shape.axes));
    if (wiring->shape.kind != WIRING_FABRIC) return object;
    object = with_key(object, "switches", json_integer(wiring->fabric.switch_count));
    return with_key(object, "cables", json_integer(wiring->fabric.link_count / 2));
}

json_t *network_host_json(const struct machine *machine, const struct host *host, json_t *object) {
    const struct wiring *wiring = &machine->wiring;
    if (wiring->shape.kind == WIRING_TREE) return object;
    if (wiring->shape.kind == WIRING_FABRIC)
        return with_key(object, "adapters", json_integer(wiring->fabric.nodes[host->point].ports));
    int32_t at[MAX_DIMENSIONS];
    shape_coordinates(&wiring->shape, host->point, at);
    return with_key(object, "at", numbers_json(at, wiring->shape.axes));
}

#include "formats/network/devices.h"

#include <ctype.h>
#include <inttypes.h>

#include "core/base/memory.h"
#include "formats/machine/syntax.h"

enum { DESCRIPTION_BYTES = 96, MAX_CABLES = 4 * MAX_HOSTS };

struct device {
    uint64_t guid;
    bool is_switch, has_record;
    int32_t node; /* of a switch, in the fabric */
    char description[DESCRIPTION_BYTES];
};

/* A cable from a switch to another device. Until the fabric is built, `from` is a device. */
struct plug {
    struct fabric_link end[2];
};

/* The gigabits of data that one lane carries in a second. */
static const struct {
    const char *name;
    double gigabits;
} rates[] = {{"SDR", 2},  {"DDR", 4},  {"QDR", 8},   {"FDR10", 10}, {"FDR", 13.64},
             {"EDR", 25}, {"HDR", 50}, {"NDR", 100}, {"XDR", 200}};

/* Descriptions go into messages and quoted lines, so only plain characters are kept. */
static void describe(struct device *device, struct span text) {
    snprintf(device->description, sizeof device->description, "%.*s",
             (int)span_length(span_trim(text)), span_trim(text).at);
    for (char *c = device->description; *c; c++)
        if (!isprint((unsigned char)*c) || *c == '\'') *c = isspace((unsigned char)*c) ? ' ' : '?';
}

/* Returns its number, or -1. */
static int32_t find_device(struct devices *devices, const struct port *port, struct error *err) {
    char id[32];
    snprintf(id, sizeof id, "%c%" PRIx64, port->type, port->guid);
    const int32_t known = devices->ids.count;
    if (known == MAX_CABLES)
        return error_set(err, "is it the right file?", "more devices than the limit of %d", known);
    if (!array_reserve(&devices->items, &devices->capacity, (size_t)known + 1,
                       sizeof *devices->items))
        return error_memory(err);
    const int32_t number = names_add(&devices->ids, id, err);
    if (number < 0) return -1;
    struct device *device = &devices->items[number];
    if (number == known)
        *device = (struct device){.guid = port->guid, .is_switch = port->type == DEVICE_SWITCH};
    if (!device->description[0] && span_length(port->description))
        describe(device, port->description);
    return number;
}

int devices_describe(struct devices *devices, const struct port *port, struct error *err) {
    const int32_t number = find_device(devices, port, err);
    if (number < 0) return -1;
    devices->items[number].has_record = true;
    return 0;
}

/* Returns the number of a switch's port among those taken, or -1. */
static int32_t take_port(struct devices *devices, const struct fabric_link *end,
                         struct error *err) {
    char key[32];
    snprintf(key, sizeof key, "%d %d", end->from, end->port);
    return names_add(&devices->taken, key, err);
}

static int fill_end(struct devices *devices, const struct cable *cable, const struct port *port,
                    struct fabric_link *end, struct error *err) {
    *end = (struct fabric_link){.from = find_device(devices, port, err),
                                .port = port->number,
                                .address = port->address <= MAX_ADDRESS ? port->address : 0};
    for (size_t r = 0; r < COUNT_OF(rates) && cable->lanes; r++) {
        if (!span_is(cable->rate, rates[r].name)) continue;
        end->bandwidth = cable->lanes * rates[r].gigabits * 1e9 / 8;
        snprintf(end->speed, sizeof end->speed, "%dx %s", (int16_t)cable->lanes, rates[r].name);
    }
    return end->from < 0 ? -1 : 0;
}

int devices_join(struct devices *devices, const struct cable *cable, struct error *err) {
    const bool swapped =
        cable->end[1].type == DEVICE_SWITCH &&
        (cable->end[0].type != DEVICE_SWITCH || cable->end[1].guid < cable->end[0].guid);
    const struct port *near = &cable->end[swapped], *far = &cable->end[!swapped];
    const bool trunk = far->type == DEVICE_SWITCH;
    if (near->type != DEVICE_SWITCH || (!trunk && far->type != DEVICE_ADAPTER)) return 0;
    struct plug plug;
    if (fill_end(devices, cable, near, &plug.end[0], err) < 0 ||
        fill_end(devices, cable, far, &plug.end[1], err) < 0)
        return -1;
    for (int i = 0; i <= trunk; i++) {
        const int32_t known = devices->taken.count, taken = take_port(devices, &plug.end[i], err);
        if (taken < known) return taken < 0 ? -1 : 0;
    }
    if (devices->plug_count == MAX_CABLES)
        return error_set(err, "is it the right file?", "more cables than the limit of %d",
                         MAX_CABLES);
    if (!array_reserve(&devices->plugs, &devices->plug_capacity, devices->plug_count + 1,
                       sizeof plug))
        return error_memory(err);
    devices->plugs[devices->plug_count++] = plug;
    return 0;
}

/* Switches often have the maker's text alone, so the GUID tells repeats apart. */
static int add_switch(struct device *device, struct names *used, struct fabric *fabric,
                      struct error *err) {
    char name[DESCRIPTION_BYTES];
    snprintf(name, sizeof name, "%s", device->description);
    if (!name[0] || names_find(used, name) >= 0)
        snprintf(name, sizeof name, "%.64s%s0x%" PRIx64, device->description,
                 device->description[0] ? " " : "", device->guid);
    if (!device->has_record)
        return error_set(err, "is the file truncated?",
                         "cables lead to the switch '%s', but it has no record", name);
    if (names_add(used, name, err) < 0) return -1;
    if ((device->node = fabric_add_node(fabric, name, false, err)) < 0) return -1;
    fabric->nodes[device->node].guid = device->guid;
    return 0;
}

static int compare_guids(const void *a, const void *b, void *context) {
    const struct device *items = context;
    const uint64_t x = items[*(const int32_t *)a].guid, y = items[*(const int32_t *)b].guid;
    return (x > y) - (x < y);
}

/* By GUID, so that it does not matter from which host the dump was made. */
static int add_switches(struct devices *devices, struct fabric *fabric, struct error *err) {
    int32_t *order = array_new(devices->ids.count, sizeof *order), count = 0;
    if (!order) return error_memory(err);
    for (int32_t d = 0; d < devices->ids.count; d++)
        if (devices->items[d].is_switch) order[count++] = d;
    qsort_r(order, count, sizeof *order, compare_guids, devices->items);
    struct names used = {0};
    int rc = 0;
    for (int32_t i = 0; i < count && rc == 0; i++)
        rc = add_switch(&devices->items[order[i]], &used, fabric, err);
    names_free(&used);
    free(order);
    return rc;
}

/* The length of the host's name at the front of a description; 0 if it has none. */
static size_t host_name_length(const char *description) {
    static const char *const defaults[] = {"localhost", "localhost.localdomain", "ubuntu",
                                           "Mellanox", "NVIDIA"};
    const struct span word = {description, description + strcspn(description, " ")};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (span_is(word, defaults[i])) return 0;
    if (strstr(description, "Mellanox Technologies") || strstr(description, "Aggregation Node"))
        return 0;
    for (const char *c = word.at; c < word.end; c++)
        if (!isalnum((unsigned char)*c) && *c != '_' && (c == word.at || !strchr(".-", *c)))
            return 0;
    return span_length(word);
}

static const char *far_description(const struct devices *devices, const struct plug *plug) {
    return devices->items[plug->end[1].from].description;
}

/* Cables between switches come first, then those of adapters by description and port. */
static int compare_plugs(const void *a, const void *b, void *context) {
    const struct devices *devices = context;
    const struct plug *x = a, *y = b;
    const bool x_trunk = devices->items[x->end[1].from].is_switch;
    int order = devices->items[y->end[1].from].is_switch - x_trunk;
    if (!order && !x_trunk)
        order = strverscmp(far_description(devices, x), far_description(devices, y));
    if (!order && !x_trunk) order = x->end[1].port - y->end[1].port;
    if (!order) order = devices->items[x->end[0].from].node - devices->items[y->end[0].from].node;
    return order ? order : x->end[0].port - y->end[0].port;
}

/* Two ports that both call themselves the same adapter of a host are on hosts that nobody named. */
static bool is_claimed_twice(const struct devices *devices, size_t p) {
    const struct plug *plug = &devices->plugs[p];
    if (!strchr(far_description(devices, plug), ' ')) return false;
    for (size_t q = p ? p - 1 : p + 1; q <= p + 1 && q < devices->plug_count; q += 2) {
        const struct plug *other = &devices->plugs[q];
        if (other->end[1].port == plug->end[1].port &&
            !devices->items[other->end[1].from].is_switch &&
            strcmp(far_description(devices, other), far_description(devices, plug)) == 0)
            return true;
    }
    return false;
}

/* Returns the node of the host, or -1. */
static int32_t add_host(struct network *out, const char *description, struct error *err) {
    char name[DESCRIPTION_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)host_name_length(description), description);
    const int32_t host = wired_add(&out->hosts, name, -1, err);
    if (host < 0) return -1;
    int32_t *node = &out->hosts.place[host];
    if (*node < 0) *node = fabric_add_node(&out->wiring.fabric, name, true, err);
    return *node;
}

int devices_build(struct devices *devices, struct network *out, struct error *err) {
    struct fabric *fabric = &out->wiring.fabric;
    out->wiring.shape = (struct shape){.kind = WIRING_FABRIC};
    if (add_switches(devices, fabric, err) < 0) return -1;
    if (devices->plug_count)
        qsort_r(devices->plugs, devices->plug_count, sizeof *devices->plugs, compare_plugs,
                devices);
    for (size_t p = 0; p < devices->plug_count; p++) {
        struct plug plug = devices->plugs[p];
        const struct device *far = &devices->items[plug.end[1].from];
        if (!far->is_switch &&
            (!host_name_length(far->description) || is_claimed_twice(devices, p)))
            continue;
        plug.end[0].from = devices->items[plug.end[0].from].node;
        plug.end[1].from = far->is_switch ? far->node : add_host(out, far->description, err);
        if (plug.end[1].from < 0 || fabric_add_cable(fabric, plug.end, err) < 0) return -1;
    }
    if (out->hosts.names.count) return fabric_finish(fabric, err);
    return error_set(
        err, "give the output of ibnetdiscover, and after it any forwarding tables",
        "no adapter on a switch has a host's name as the first word of its description");
}

void devices_free(struct devices *devices) {
    names_free(&devices->ids);
    names_free(&devices->taken);
    free(devices->items);
    free(devices->plugs);
}

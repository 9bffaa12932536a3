#include "core/machine/network.h"

#include "core/base/limits.h"
#include "core/base/memory.h"

int32_t wired_add(struct wired *wired, const char *name, int32_t uplink, struct error *err) {
    const int32_t known = wired->names.count;
    const size_t needed = (size_t)known + 1;
    if (!array_reserve(&wired->uplink, &wired->uplink_capacity, needed, sizeof *wired->uplink) ||
        !array_reserve(&wired->place, &wired->place_capacity, needed, sizeof *wired->place))
        return error_memory(err);
    const int32_t number = names_add(&wired->names, name, err);
    if (number < 0) return -1;
    if (number == MAX_HOSTS)
        return error_set(err, "describe only the part that the job uses",
                         "the network has more hosts or switches than the limit of %d", MAX_HOSTS);
    if (number == known) wired->place[number] = -1;
    if (number == known || wired->uplink[number] < 0) wired->uplink[number] = uplink;
    return number;
}

int network_add_torus(struct network *network, int32_t on_switch, const struct shape *shape,
                      struct error *err) {
    if (!array_reserve(&network->tori, &network->torus_capacity, (size_t)network->torus_count + 1,
                       sizeof *network->tori))
        return error_memory(err);
    network->switches.place[on_switch] = network->torus_count;
    network->tori[network->torus_count++] = *shape;
    return 0;
}

int32_t network_host_count(const struct network *network) {
    if (network->hosts.names.count) return network->hosts.names.count;
    return network->wiring.shape.axes ? shape_points(&network->wiring.shape) : 0;
}

static void wired_free(struct wired *wired) {
    names_free(&wired->names);
    free(wired->uplink);
    free(wired->place);
}

void network_free(struct network *network) {
    wired_free(&network->switches);
    wired_free(&network->hosts);
    fabric_free(&network->wiring.fabric);
    free(network->tori);
    *network = (struct network){0};
}

#include "core/machine/network.h"

#include "core/base/limits.h"
#include "core/base/memory.h"

int32_t wired_add(struct wired *wired, const char *name, int32_t uplink, struct error *err) {
    const int32_t known = wired->names.count;
    if (!array_reserve(&wired->uplink, &wired->capacity, (size_t)known + 1, sizeof *wired->uplink))
        return error_memory(err);
    const int32_t number = names_add(&wired->names, name, err);
    if (number < 0) return -1;
    if (number == MAX_HOSTS)
        return error_set(err, "describe only the part that the job uses",
                         "the network has more hosts or switches than the limit of %d", MAX_HOSTS);
    if (number == known || wired->uplink[number] < 0) wired->uplink[number] = uplink;
    return number;
}

static void wired_free(struct wired *wired) {
    names_free(&wired->names);
    free(wired->uplink);
}

void network_free(struct network *network) {
    wired_free(&network->switches);
    wired_free(&network->hosts);
    *network = (struct network){0};
}

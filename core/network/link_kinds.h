/* What each kind of network that is no tree supplies to routes.c. */
#ifndef MAPCTL_CORE_NETWORK_LINK_KINDS_H
#define MAPCTL_CORE_NETWORK_LINK_KINDS_H

#include "core/network/routes.h"

struct link_kind {
    int32_t (*count)(const struct wiring *wiring);
    /* The id of the level whose speeds a link has. */
    int (*level)(const struct wiring *wiring, int32_t link);
    void (*name)(const struct machine *machine, int32_t link, struct link_name *name);
    /* Sets `longest`, and whatever else `route` needs. Returns false when memory runs out. */
    bool (*prepare)(struct routes *routes);
    /* Appends to an empty route. */
    void (*route)(const struct routes *routes, int32_t from, int32_t to, struct route *route);
};

extern const struct link_kind lattice_links, dragonfly_links, fabric_links;

static inline void route_add(struct route *route, int32_t link, float share) {
    route->steps[route->count++] = (struct step){link, share};
}

/* The name of the job's host at a point, or NULL. It looks at every host. */
const char *host_name_at(const struct machine *machine, int32_t point);

#endif

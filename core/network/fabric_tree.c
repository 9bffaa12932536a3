#include "core/network/fabric_tree.h"

#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"

/* Deeper fabrics are no fat trees, and a tree says little about them. */
enum { MAX_TIERS = 8 };

/* Disjoint sets of switches. NULL means out of memory. */
static int32_t *sets_new(int32_t count) {
    int32_t *parent = array_new(count, sizeof *parent);
    for (int32_t s = 0; parent && s < count; s++) parent[s] = s;
    return parent;
}

static int32_t set_of(int32_t *parent, int32_t s) {
    while (parent[s] != s) s = parent[s] = parent[parent[s]];
    return s;
}

static void sets_join(int32_t *parent, int32_t a, int32_t b) {
    const int32_t root = set_of(parent, a);
    parent[root] = set_of(parent, b);
}

static int no_route(const struct host *from, const struct host *to, const char *hint,
                    struct error *err) {
    return error_set(err, hint, "there is no route from '%s' to '%s'", from->name, to->name);
}

static bool share_subnet(const struct fabric *fabric, int32_t *subnet, int32_t a, int32_t b) {
    for (int32_t i = 0; i < fabric->nodes[a].ports; i++)
        for (int32_t j = 0; j < fabric->nodes[b].ports; j++)
            if (set_of(subnet, fabric_switch_of(fabric, a, i)) ==
                set_of(subnet, fabric_switch_of(fabric, b, j)))
                return true;
    return false;
}

static bool tables_reach(const struct fabric *fabric, int32_t from, int32_t to) {
    for (int32_t i = 0; i < fabric->nodes[from].ports; i++)
        for (int32_t j = 0; j < fabric->nodes[to].ports; j++)
            if (fabric_follow(fabric, fabric_link_at(fabric, from, i),
                              fabric_link_at(fabric, to, j)))
                return true;
    return false;
}

/* Hosts on the same switches reach the same hosts, and without tables so do those on the same
 * subnets. Returns whether the host is the first of its sort, or -1. */
static int is_new_sort(const struct fabric *fabric, int32_t *subnet, int32_t host,
                       struct names *sorts, struct error *err) {
    char key[8 * (MAX_PORT + 1)] = "";
    for (int32_t i = 0, length = 0; i < fabric->nodes[host].ports; i++) {
        const int32_t leaf = fabric_switch_of(fabric, host, i);
        length += snprintf(key + length, sizeof key - length, "%d ",
                           fabric->has_tables ? leaf : set_of(subnet, leaf));
    }
    const int32_t known = sorts->count, sort = names_add(sorts, key, err);
    return sort < 0 ? -1 : sort == known;
}

static int check_from(const struct fabric *fabric, int32_t *subnet, const struct host *from,
                      const struct host *hosts, int32_t count, struct error *err) {
    for (const struct host *to = hosts; to < hosts + count; to++) {
        if (!share_subnet(fabric, subnet, from->point, to->point))
            return no_route(from, to, "no cables join their switches: is the dump complete?", err);
        if (fabric->has_tables && count > 1 && !tables_reach(fabric, from->point, to->point))
            return no_route(to == from ? &hosts[to == hosts] : from, to,
                            "give the forwarding tables of all switches, saved together with the "
                            "cables, or none",
                            err);
    }
    return 0;
}

int fabric_check_routes(const struct fabric *fabric, const struct host *hosts, int32_t count,
                        struct error *err) {
    int32_t *subnet = sets_new(fabric->switch_count);
    if (!subnet) return error_memory(err);
    for (int32_t link = 0; link < fabric->link_count; link += 2) {
        const int32_t a = fabric->links[link].from, b = fabric_link_end(fabric, link);
        if (a < fabric->switch_count && b < fabric->switch_count) sets_join(subnet, a, b);
    }
    struct names sorts = {0};
    int rc = 0;
    for (int32_t h = 0; h < count && rc >= 0; h++) {
        rc = is_new_sort(fabric, subnet, hosts[h].point, &sorts, err);
        if (rc > 0) rc = check_from(fabric, subnet, &hosts[h], hosts, count, err);
    }
    names_free(&sorts);
    free(subnet);
    return rc < 0 ? -1 : 0;
}

struct climbing {
    struct machine *machine;
    int32_t *set, *queue;
    uint16_t *height; /* by switch: its hops from the nearest that has one of the job's hosts */
    int32_t *top;     /* by host: the highest switch of the forest above it so far */
};

/* Joins the switches of each host, and measures the heights from them. */
static void join_leaves(struct climbing *job) {
    const struct fabric *fabric = &job->machine->wiring.fabric;
    int32_t leaves = 0;
    for (int32_t h = 0; h < job->machine->host_count; h++) {
        const int32_t host = job->machine->hosts[h].point;
        for (int32_t adapter = 0; adapter < fabric->nodes[host].ports; adapter++) {
            const int32_t leaf = fabric_switch_of(fabric, host, adapter);
            sets_join(job->set, leaf, fabric_switch_of(fabric, host, 0));
            if (!job->height[leaf]) job->queue[leaves++] = leaf;
            job->height[leaf] = 1;
        }
    }
    fabric_hops(fabric, job->queue, leaves, job->height);
}

/* Joins along the cables that rise to this height. Returns whether there are any. */
static bool join_up_to(struct climbing *job, int height) {
    bool any = false;
    const struct fabric *fabric = &job->machine->wiring.fabric;
    for (int32_t link = 0; link < fabric->link_count; link++) {
        const int32_t a = fabric->links[link].from, b = fabric_link_end(fabric, link);
        if (a >= fabric->switch_count || b >= fabric->switch_count) continue;
        if (job->height[a] != height - 1 || job->height[b] != height) continue;
        sets_join(job->set, a, b);
        any = true;
    }
    return any;
}

/* Adds a switch for each set that has hosts. */
static int add_tier(struct climbing *job, int height, struct wired *switches, struct error *err) {
    for (int32_t h = 0; h < job->machine->host_count; h++) {
        struct host *host = &job->machine->hosts[h];
        const int32_t leaf = fabric_switch_of(&job->machine->wiring.fabric, host->point, 0);
        char name[32];
        snprintf(name, sizeof name, "%d.%d", height, set_of(job->set, leaf));
        const int32_t above = wired_add(switches, name, -1, err);
        if (above < 0) return -1;
        *(height ? &switches->uplink[job->top[h]] : &host->uplink) = above;
        job->top[h] = above;
    }
    return 0;
}

int fabric_hang_hosts(struct machine *machine, struct wired *switches, struct error *err) {
    const int32_t count = machine->wiring.fabric.switch_count;
    struct climbing job = {machine, sets_new(count), array_new(count, sizeof *job.queue),
                           array_new(count, sizeof *job.height),
                           array_new(machine->host_count, sizeof *job.top)};
    int rc = job.set && job.queue && job.height && job.top ? 0 : error_memory(err);
    if (rc == 0) join_leaves(&job);
    for (int height = 0; height < MAX_TIERS && rc == 0; height++) {
        if (height && !join_up_to(&job, height)) break;
        rc = add_tier(&job, height, switches, err);
    }
    free(job.set);
    free(job.queue);
    free(job.height);
    free(job.top);
    return rc;
}

/* The targets that read machines. */
#include <ctype.h>

#include "core/network/connect.h"
#include "core/network/routes.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/tleaf.h"
#include "formats/network/network.h"
#include "tests/fuzz/targets.h"

/* Names go unquoted into commands and launchers' files. */
static void check_host_name(const char *name) {
    assert(*name && *name != '-' && strlen(name) <= MAX_NAME_BYTES);
    for (name += *name == '+'; *name; name++)
        assert(isalnum((unsigned char)*name) || strchr("._-", *name));
}

static void check_tree(const struct tree *tree) {
    assert(tree->leaves > 0 && tree->leaves <= MAX_CORES);
    for (int l = 0; l < tree->depth; l++) {
        const struct level *level = &tree->level[l];
        assert(level->distance >= 0 && (l == 0 || level->distance <= level[-1].distance));
        assert(level->first[0] == 0 && level->first[level->count] == tree->leaves);
        for (int32_t g = 0; g < level->count; g++) {
            const int32_t first = level->first[g], last = level->first[g + 1] - 1;
            assert(first <= last && level->group[first] == g && level->group[last] == g);
            assert(l == 0 || level[-1].group[first] == level[-1].group[last]);
        }
    }
}

static void check_kind(const struct host_kind *kind) {
    int32_t cpus = 0;
    for (int32_t c = 0; c < kind->core_count; c++) {
        assert(kind->cores[c].first_cpu == cpus && kind->cores[c].cpu_count > 0);
        cpus += kind->cores[c].cpu_count;
    }
    assert(cpus == kind->cpu_count && kind->tree.leaves == kind->core_count);
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        const struct gpu gpu = kind->gpus[g];
        assert(gpu.first_core >= 0 && gpu.core_count > 0);
        assert(gpu.first_core + gpu.core_count <= kind->core_count);
    }
}

static void check_machine(const struct machine *machine) {
    check_tree(&machine->tree);
    for (int32_t k = 0; k < machine->kind_count; k++) check_kind(&machine->kinds[k]);
    int32_t cores = 0;
    for (int32_t h = 0; h < machine->host_count; h++) {
        const struct host *host = &machine->hosts[h];
        check_host_name(host->name);
        assert(host->first_core == cores && machine_host_of(machine, cores) == h);
        cores += machine->kinds[host->kind].core_count;
    }
    assert(cores == machine->tree.leaves);
}

/* Every route carries all of its traffic somewhere, over links that there are. */
static void check_routes(const struct machine *machine) {
    struct error err;
    struct routes routes;
    struct route route;
    if (machine->wiring.shape.axes && shape_points(&machine->wiring.shape) > 4096) return;
    assert(routes_build(machine, &routes, &err) == 0 && route_new(&routes, &route));
    for (int32_t h = 1; h < machine->host_count && h < 16; h++) {
        route_between_hosts(&routes, h, h / 2, &route);
        assert(route.count > 0 && route.count <= routes.longest);
        for (const struct step *step = route.steps; step < route.steps + route.count; step++)
            assert(step->link >= 0 && step->link < routes.links && step->share <= 1.001);
        assert(link_name(machine, route.steps[0].link).text[0]);
    }
    route_free(&route);
    routes_free(&routes);
}

static int assemble(struct description *description, struct network *network, struct error *err) {
    struct machine *machine = &description->machine;
    if (machine_locate(machine, network, &description->network, NULL, err) < 0 ||
        machine_connect(machine, network, err) < 0 ||
        distances_apply(&description->distances, &machine->tree, NULL, err) < 0)
        return -1;
    check_machine(machine);
    check_routes(machine);
    return 0;
}

/* As YAML, a machine must read back the same. */
static void check_rewritten(const struct machine *machine) {
    struct echo echo;
    struct error err;
    echo_open(&echo);
    assert(cluster_write(echo.out, machine, &err) == 0);
    struct lines in = echo_lines(&echo);
    struct description again = {0};
    assert(cluster_read(&in, &again, &err) == 0 && assemble(&again, &again.network, &err) == 0);
    assert(again.machine.host_count == machine->host_count);
    for (int32_t h = 0; h < machine->host_count; h++) {
        const struct host *a = &machine->hosts[h], *b = &again.machine.hosts[h];
        assert(strcmp(a->name, b->name) == 0 && a->order == b->order);
        assert(!machine->wiring.shape.axes || a->point == b->point);
        assert(host_kind_equal(&machine->kinds[a->kind], &again.machine.kinds[b->kind]));
    }
    assert(again.machine.tree.depth == machine->tree.depth);
    for (int l = 0; l < machine->tree.depth; l++) {
        const struct level *a = &machine->tree.level[l], *b = &again.machine.tree.level[l];
        assert(a->count == b->count && a->distance == b->distance);
    }
    description_free(&again);
    lines_close(&in);
}

/* Takes the status of the reader that filled the description, and frees it. */
static int finish(int rc, struct description *description, struct error *err) {
    if (rc == 0) rc = assemble(description, &description->network, err);
    if (rc == 0) check_rewritten(&description->machine);
    description_free(description);
    return rc;
}

int fuzz_yaml(struct lines *in, struct choice choice, struct error *err) {
    (void)choice;
    struct description description = {0};
    return finish(cluster_read(in, &description, err), &description, err);
}

int fuzz_tleaf(struct lines *in, struct choice choice, struct error *err) {
    struct description description = {0};
    return finish(tleaf_read(in, choice.variant, &description, err), &description, err);
}

/* Gives each of the network's first hosts one core. */
static int add_hosts(const struct network *network, struct machine *machine, struct error *err) {
    enum { MOST_HOSTS = 64 };
    const struct names *names = &network->hosts.names;
    const int32_t count = network_host_count(network) ? network_host_count(network) : 1;
    struct host_kind kind;
    assert(host_kind_new(&kind, 1, 1, 0, err) == 0);
    kind.cores[0].cpu_count = 1;
    assert(machine_add_kind(machine, &kind, NULL, err) == 0);
    host_kind_free(&kind);
    for (int32_t h = 0; h < count && h < MOST_HOSTS; h++) {
        const struct host host = {.name = names->count ? names->text[h] : NULL, .uplink = -1};
        if ((host.name ? machine_add_host(machine, host, err)
                       : machine_add_unnamed(machine, host, count, err)) < 0)
            return -1;
    }
    return 0;
}

int fuzz_networks(struct lines *in, struct choice choice, struct error *err) {
    (void)choice;
    struct description description = {0};
    struct network network = {0};
    int rc = network_read(in, &(struct network_options){0}, &network, err);
    if (rc == 0) rc = add_hosts(&network, &description.machine, err);
    if (rc == 0) rc = assemble(&description, &network, err);
    if (rc == 0) check_rewritten(&description.machine);
    network_free(&network);
    description_free(&description);
    return rc;
}

static int read_hostlist(struct lines *in, struct names *names, struct error *err) {
    struct span text;
    assert(lines_peek(in, MAX_LINE_BYTES, &text, err) == 0);
    return hostlist_parse(text, names, err);
}

int fuzz_hostlists(struct lines *in, struct choice choice, struct error *err) {
    (void)choice;
    struct names names = {0}, again = {0};
    const int rc = read_hostlist(in, &names, err);
    if (rc == 0) {
        struct echo echo;
        echo_open(&echo);
        hostlist_write(echo.out, (const char *const *)names.text, names.count);
        struct lines written = echo_lines(&echo);
        assert(read_hostlist(&written, &again, err) == 0);
        assert(again.count == names.count && names.count <= MAX_HOSTS);
        for (int32_t i = 0; i < names.count; i++) {
            check_host_name(names.text[i]);
            assert(strcmp(names.text[i], again.text[i]) == 0);
        }
        lines_close(&written);
    }
    names_free(&names);
    names_free(&again);
    return rc;
}

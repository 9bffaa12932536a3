#include "tests/unit/jobs.h"

#include "core/machine/levels.h"

static struct host_kind random_kind(struct rng *rng, bool hybrid) {
    struct host_kind kind;
    struct error err;
    const int32_t cores = 1 + rng_below(rng, CORES), gpus = rng_below(rng, GPUS + 1);
    assert_int_equal(host_kind_new(&kind, cores, cores * THREADS, gpus, &err), 0);
    kind.cpu_count = 0;
    for (int32_t c = 0; c < cores; c++) {
        kind.cores[c] = (struct core){kind.cpu_count, 1 + rng_below(rng, THREADS),
                                      c && hybrid ? rng_below(rng, 2) : 0, c && one_in(rng, 8)};
        for (int32_t t = 0; t < kind.cores[c].cpu_count; t++)
            kind.cpus[kind.cpu_count++] = t * CORES + c;
    }
    for (int32_t g = 0, number = 0; g < gpus; g++, number++) {
        number += rng_below(rng, 2);
        const int32_t first = rng_below(rng, cores);
        kind.gpus[g] =
            (struct gpu){GPU_AMD, first, 1 + rng_below(rng, cores - first), .number = number};
    }
    kind.memory = (int64_t)rng_below(rng, 9) << 30;
    const enum level_type types[] = {LEVEL_PACKAGE, LEVEL_L3, LEVEL_CORE};
    for (int32_t l = 0, key[CORES] = {0}; l < 3; l++) {
        for (int32_t c = 1; c < cores; c++)
            key[c] = key[c - 1] + one_in(rng, l == 2 ? 1 : 6 - 2 * l);
        assert_int_equal(level_add(&kind.tree, level_id(types[l], 1), key, &err), 0);
    }
    return kind;
}

struct machine random_machine(struct rng *rng, bool hybrid) {
    struct machine machine = {0};
    struct network network = {0};
    struct error err;
    assert_int_equal(wired_add(&network.switches, "left", -1, &err), 0);
    assert_int_equal(wired_add(&network.switches, "right", -1, &err), 1);
    const int32_t hosts = 1 + rng_below(rng, HOSTS);
    for (int32_t h = 0, index = 0; h < hosts; h++) {
        if (!h || one_in(rng, 2)) {
            struct host_kind kind = random_kind(rng, hybrid);
            index = machine_add_kind(&machine, &kind, NULL, &err);
            host_kind_free(&kind);
        }
        const char name[] = {(char)('a' + h), '\0'};
        const struct host host = {.name = name,
                                  .kind = index,
                                  .max_ranks = one_in(rng, 6) ? 1 + rng_below(rng, CORES) : 0,
                                  .uplink = rng_below(rng, 2)};
        assert_int_equal(machine_add_host(&machine, host, &err), 0);
    }
    assert_int_equal(machine_assemble(&machine, &network, &err), 0);
    network_free(&network);
    return machine;
}

struct constraints random_constraints(struct rng *rng) {
    struct constraints asked = {.cores_per_rank = one_in(rng, 3) ? 2 + rng_below(rng, 2) : 1};
    asked.fill = one_in(rng, 3) ? FILL_SPREAD : FILL_PACK;
    asked.ranks_per_host = one_in(rng, 4) ? 1 + rng_below(rng, CORES) : 0;
    asked.per_thread = asked.cores_per_rank == 1 && one_in(rng, 4);
    asked.oversubscribe = one_in(rng, 3);
    asked.gpus = one_in(rng, 4);
    asked.keep_hosts = one_in(rng, 4);
    asked.block_slots = one_in(rng, 4);
    return asked;
}

/* Builds a network from the statements that Slurm's topology.conf and topology.yaml share. Errors
 * name no file. */
#ifndef MAPCTL_FORMATS_NETWORK_SLURM_TOPOLOGY_H
#define MAPCTL_FORMATS_NETWORK_SLURM_TOPOLOGY_H

#include "core/machine/network.h"
#include "formats/machine/numbers.h"

/* Starts as {.network = ...}. */
struct slurm_topology {
    struct network *network;
    struct names defined;
    int32_t current;  /* the switch, block, ring or torus that was defined last */
    int32_t mentions; /* of names in hostlists */
    int32_t blocks;   /* that are still to be joined */
    struct numbers block_sizes;
};

int slurm_define(struct slurm_topology *topology, struct span name, struct error *err);

/* These hang a hostlist on what was defined last. A host or switch below several stays with the
 * first, and an empty list is fine. */
int slurm_add_switches(struct slurm_topology *topology, struct span list, struct error *err);
int slurm_add_hosts(struct slurm_topology *topology, struct span list, struct error *err);
int slurm_add_ring(struct slurm_topology *topology, struct span list, struct error *err);

/* For a torus: the hosts fill the box `region` from the coordinates `anchor`, the first axis
 * fastest. */
int slurm_add_region(struct slurm_topology *topology, struct span list, const int32_t *anchor,
                     const struct shape *region, struct error *err);

/* Puts the blocks that have these hosts, or what has joined them so far, below what was defined
 * last. */
int slurm_join_hosts(struct slurm_topology *topology, struct span list, struct error *err);

/* Checks the whole, and joins blocks by their sizes, or without any as Slurm does by default. */
int slurm_finish(struct slurm_topology *topology, struct error *err);
void slurm_topology_free(struct slurm_topology *topology);

#endif

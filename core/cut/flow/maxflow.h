/* A maximum flow that can go on after nodes have become terminals (Boykov and Kolmogorov's). It
 * grows a tree from the sources and one from the sinks, and sends flow wherever they meet. Once
 * they cannot grow, each tree is one side of a minimum cut. */
#ifndef MAPCTL_CORE_CUT_FLOW_MAXFLOW_H
#define MAPCTL_CORE_CUT_FLOW_MAXFLOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum side { SOURCE_SIDE, SINK_SIDE, NO_SIDE };

struct flow_arc {
    int32_t to, reverse; /* a node, and the arc back from it */
    int32_t residual;
};

struct flow_node {
    int64_t size;
    int64_t supply;     /* what is left of its link to the source, or if negative to the sink */
    int32_t first, end; /* its arcs */
    /* The rest starts as zeros. */
    int32_t parent;        /* the arc toward its tree's root */
    int32_t stamp, height; /* when its way to the root was last walked, and how long that was */
    int32_t next_active;
    uint8_t side;
    bool active, terminal, noted[2];
};

/* {0} may be freed. The caller fills `count` nodes and their arcs. */
struct flow_network {
    struct flow_node *node;
    struct flow_arc *arc;
    int32_t count;
    int64_t flow;
    int64_t size[3]; /* of the nodes on each side */
    /* The nodes that have joined a side, and may have left it, since the caller took them off. */
    int32_t *joined[2], joined_count[2];
    int64_t work; /* arcs that may still be looked at */
    int32_t *orphans, orphan_count, first_active, last_active, stamp;
    size_t node_room, arc_room, list_room;
};

/* Makes room for so many nodes and arcs, and may move those that are there. */
bool maxflow_reserve(struct flow_network *network, size_t nodes, size_t arcs);
void maxflow_free(struct flow_network *network);

/* Starts from no flow. */
void maxflow_begin(struct flow_network *network);

/* Returns whether it reached a maximum flow that is below `limit`, with work to spare. */
bool maxflow_saturate(struct flow_network *network, int64_t limit);

/* Ties a node to one side for good. */
void maxflow_make_terminal(struct flow_network *network, int32_t v, enum side side);

#endif

#include "core/cut/flow/maxflow.h"

#include "core/base/memory.h"

enum { ROOT = -1, ORPHAN = -2, NONE = -1 };

/* More than all edges can carry. */
static const int64_t ENDLESS = (int64_t)1 << 48;

bool maxflow_reserve(struct flow_network *network, size_t nodes, size_t arcs) {
    if (!array_reserve(&network->node, &network->node_room, nodes, sizeof *network->node) ||
        !array_reserve(&network->arc, &network->arc_room, arcs + 1, sizeof *network->arc) ||
        !array_reserve(&network->orphans, &network->list_room, 3 * nodes, sizeof(int32_t)))
        return false;
    network->joined[SOURCE_SIDE] = network->orphans + nodes;
    network->joined[SINK_SIDE] = network->orphans + 2 * nodes;
    return true;
}

void maxflow_free(struct flow_network *network) {
    free(network->node);
    free(network->arc);
    free(network->orphans);
}

/* The arc that flow takes between the ends of arc e, where e leads away from a tree's root. */
static inline int32_t along(const struct flow_network *network, int side, int32_t e) {
    return side == SOURCE_SIDE ? e : network->arc[e].reverse;
}

/* The same where e leads toward the root. */
static inline int32_t against(const struct flow_network *network, int side, int32_t e) {
    return side == SOURCE_SIDE ? network->arc[e].reverse : e;
}

static inline void activate(struct flow_network *network, int32_t v) {
    struct flow_node *node = &network->node[v];
    if (node->active) return;
    node->active = true;
    node->next_active = NONE;
    if (network->first_active == NONE)
        network->first_active = v;
    else
        network->node[network->last_active].next_active = v;
    network->last_active = v;
}

static inline void set_side(struct flow_network *network, int32_t v, int side) {
    struct flow_node *node = &network->node[v];
    network->size[node->side] -= node->size;
    network->size[side] += node->size;
    node->side = (uint8_t)side;
    if (side == NO_SIDE) return;
    activate(network, v);
    if (!node->noted[side]) network->joined[side][network->joined_count[side]++] = v;
    node->noted[side] = true;
}

void maxflow_begin(struct flow_network *network) {
    network->flow = network->stamp = 0;
    network->first_active = NONE;
    network->size[SOURCE_SIDE] = network->size[SINK_SIDE] = network->size[NO_SIDE] = 0;
    network->joined_count[SOURCE_SIDE] = network->joined_count[SINK_SIDE] = 0;
    for (int32_t v = 0; v < network->count; v++) {
        struct flow_node *node = &network->node[v];
        node->side = NO_SIDE;
        node->parent = ROOT;
        network->size[NO_SIDE] += node->size;
        if (node->supply) set_side(network, v, node->supply > 0 ? SOURCE_SIDE : SINK_SIDE);
    }
}

static inline void make_orphan(struct flow_network *network, int32_t v) {
    network->node[v].parent = ORPHAN;
    network->orphans[network->orphan_count++] = v;
}

/* The length of v's way to a root, or INT32_MAX if an orphan lies on it. Ways that were walked
 * since the last change of the trees are not walked again. */
static int32_t height_of(struct flow_network *network, int32_t v) {
    struct flow_node *node = network->node;
    int32_t height = 0, top = v;
    for (; node[top].stamp != network->stamp && node[top].parent != ROOT; height++) {
        if (node[top].parent == ORPHAN) return INT32_MAX;
        top = network->arc[node[top].parent].to;
    }
    network->work -= height;
    height += node[top].height;
    node[top].stamp = network->stamp;
    for (int32_t left = height; v != top; v = network->arc[node[v].parent].to) {
        node[v].stamp = network->stamp;
        node[v].height = left--;
    }
    return height;
}

/* Takes v out of its tree. Its children become orphans, and its neighbours may grow into it. */
static void release(struct flow_network *network, int32_t v) {
    const struct flow_node *node = network->node;
    const int side = node[v].side;
    set_side(network, v, NO_SIDE);
    for (int32_t e = node[v].first; e < node[v].end; e++) {
        const int32_t u = network->arc[e].to;
        if (node[u].side != side) continue;
        if (network->arc[against(network, side, e)].residual > 0) activate(network, u);
        if (node[u].parent == network->arc[e].reverse) make_orphan(network, u);
    }
}

/* Each node that has lost its parent takes the neighbour nearest to a root, or leaves its tree. */
static void adopt_orphans(struct flow_network *network) {
    struct flow_node *node = network->node;
    network->stamp++;
    while (network->orphan_count > 0) {
        const int32_t v = network->orphans[--network->orphan_count];
        const int side = node[v].side;
        int32_t lowest = INT32_MAX, parent = ORPHAN;
        for (int32_t e = node[v].first; e < node[v].end && lowest > 0; e++) {
            const int32_t u = network->arc[e].to;
            if (node[u].side != side || !network->arc[against(network, side, e)].residual) continue;
            const int32_t height = height_of(network, u);
            if (height >= lowest) continue;
            lowest = height;
            parent = e;
        }
        network->work -= node[v].end - node[v].first;
        node[v].parent = parent;
        node[v].stamp = network->stamp - (parent == ORPHAN);
        node[v].height = parent == ORPHAN ? 0 : lowest + 1;
        if (parent == ORPHAN) release(network, v);
    }
}

/* What can flow between v and its tree's terminal, if that is less than `most`. */
static int64_t bottleneck(struct flow_network *network, int32_t v, int side, int64_t most) {
    for (int32_t e; (e = network->node[v].parent) != ROOT; v = network->arc[e].to) {
        const int32_t residual = network->arc[against(network, side, e)].residual;
        if (residual < most) most = residual;
        network->work--;
    }
    const int64_t supply = llabs(network->node[v].supply);
    return supply < most ? supply : most;
}

static inline void push(struct flow_network *network, int32_t e, int32_t amount) {
    network->arc[e].residual -= amount;
    network->arc[network->arc[e].reverse].residual += amount;
}

static void push_to_root(struct flow_network *network, int32_t v, int side, int32_t amount) {
    for (int32_t e; (e = network->node[v].parent) != ROOT; v = network->arc[e].to) {
        const int32_t used = against(network, side, e);
        push(network, used, amount);
        if (network->arc[used].residual == 0) make_orphan(network, v);
    }
    network->node[v].supply -= side == SOURCE_SIDE ? amount : -amount;
    if (network->node[v].supply == 0) make_orphan(network, v);
}

/* Sends all that it can through arc e, which leads from the source's tree to the sink's. */
static void augment(struct flow_network *network, int32_t e) {
    const int32_t to = network->arc[e].to, from = network->arc[network->arc[e].reverse].to;
    const int64_t most = bottleneck(network, from, SOURCE_SIDE, network->arc[e].residual);
    const int32_t amount = (int32_t)bottleneck(network, to, SINK_SIDE, most);
    push(network, e, amount);
    push_to_root(network, from, SOURCE_SIDE, amount);
    push_to_root(network, to, SINK_SIDE, amount);
    network->flow += amount;
    adopt_orphans(network);
}

/* Makes v the parent of the node at the end of its arc e. */
static inline void hang_below(struct flow_network *network, int32_t v, int32_t e) {
    struct flow_node *child = &network->node[network->arc[e].to];
    child->parent = network->arc[e].reverse;
    child->stamp = network->node[v].stamp;
    child->height = network->node[v].height + 1;
}

/* Adds v's free neighbours to its tree, and sends flow to those in the other one. */
static void grow_from(struct flow_network *network, int32_t v) {
    struct flow_node *node = network->node;
    const int side = node[v].side;
    network->work -= node[v].end - node[v].first;
    for (int32_t e = node[v].first; e < node[v].end && node[v].side == side;) {
        const int32_t u = network->arc[e].to;
        if (!network->arc[along(network, side, e)].residual) {
            e++;
        } else if (node[u].side == NO_SIDE) {
            hang_below(network, v, e++);
            set_side(network, u, side);
        } else if (node[u].side != side) {
            augment(network, along(network, side, e));
        } else {
            /* Flat trees keep the paths short. */
            if (node[u].stamp <= node[v].stamp && node[u].height > node[v].height + 1)
                hang_below(network, v, e);
            e++;
        }
    }
}

bool maxflow_saturate(struct flow_network *network, int64_t limit) {
    while (network->first_active != NONE && network->flow < limit && network->work > 0) {
        const int32_t v = network->first_active;
        network->first_active = network->node[v].next_active;
        network->node[v].active = false;
        if (network->node[v].side != NO_SIDE) grow_from(network, v);
    }
    return network->flow < limit && network->work > 0;
}

void maxflow_make_terminal(struct flow_network *network, int32_t v, enum side side) {
    struct flow_node *node = &network->node[v];
    if (node->side != side) {
        /* Its link to the other terminal is now cut. */
        network->flow += llabs(node->supply);
        if (node->side != NO_SIDE) release(network, v);
        set_side(network, v, side);
    }
    node->supply = side == SOURCE_SIDE ? ENDLESS : -ENDLESS;
    node->parent = ROOT;
    node->height = 0;
    node->terminal = true;
    if (network->orphan_count > 0) adopt_orphans(network);
}

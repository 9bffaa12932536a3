/* The time model. All ranks send at once, links share their bandwidth fairly, and the exchange ends
 * when the slowest link, or the slowest single flow, is done. */
#include "core/network/prediction.h"

#include <math.h>

#include "core/base/members.h"
#include "core/base/memory.h"
#include "core/network/directions.h"

/* What an MPI library gets out of a link, by the size of a message: from a rendezvous at the top to
 * a single packet. The figures are rounded from the calibration that SimGrid ships for SMPI, whose
 * rows between 1,426 and 9,376 bytes are taken as one. */
static const struct protocol {
    double least_bytes;
    double efficiency; /* the share of the bandwidth that carries payload */
    double waits;      /* a message's delay, in latencies of its route */
} protocols[] = {{65472, 0.94, 11.6}, {15424, 0.7, 3.5}, {9376, 0.59, 2.6},
                 {1426, 0.7, 1.8},    {257, 0.34, 2},    {0, 0.81, 2}};

/* The share of a flow that returns as receipts. */
static const double RECEIPTS = 0.05;

struct amount machine_cost(const struct machine *machine, const struct graph *graph,
                           const int32_t *core) {
    struct amount cost = tree_cost(&machine->tree, graph, core), further = {0};
    if (!shape_is_lattice(&machine->wiring.shape) || machine->host_level < 0) return cost;
    for (int32_t v = 0; v < graph->n; v++) {
        const int32_t here = machine->hosts[machine_host_of(machine, core[v])].point;
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++) {
            const int32_t there =
                machine->hosts[machine_host_of(machine, core[graph->to[e]])].point;
            const int32_t hops = shape_hops(&machine->wiring.shape, here, there);
            struct amount weight = {0};
            amount_add(&weight, graph->weight[e], graph->real);
            if (hops > 1) amount_add_scaled(&further, weight, hops - 1);
        }
    }
    amount_add_scaled(&cost, further, machine->tree.level[machine->host_level].distance);
    return cost;
}

double machine_distance(const struct machine *machine, int32_t a, int32_t b) {
    const double distance = tree_distance(&machine->tree, a, b);
    const int32_t here = machine_host_of(machine, a), there = machine_host_of(machine, b);
    if (here == there || !shape_is_lattice(&machine->wiring.shape)) return distance;
    return distance * shape_hops(&machine->wiring.shape, machine->hosts[here].point,
                                 machine->hosts[there].point);
}

/* Without directions, half of a pair's bytes go each way. Without a count, they are one message. */
static struct flow payload_of(const struct graph *graph, size_t edge, bool timed) {
    const double bytes = graph->sent ? graph->sent[edge] : graph_weight(graph, edge) / 2;
    if (!timed || bytes == 0) return (struct flow){bytes, bytes, 0};
    const double messages = graph->messages ? fmax(1, graph->messages[edge]) : 1;
    const struct protocol *protocol = protocols;
    while (bytes / messages < protocol->least_bytes) protocol++;
    return (struct flow){bytes, bytes / protocol->efficiency, messages * protocol->waits};
}

void flows_of(const struct graph *graph, int32_t v, size_t edge, bool timed, struct flow flow[2]) {
    flow[0] = flow[1] = payload_of(graph, edge, timed);
    if (graph->sent || graph->messages)
        flow[1] = payload_of(graph, graph_edge(graph, graph->to[edge], v), timed);
    if (!timed) return;
    const double forth = flow[0].work;
    flow[0].work += RECEIPTS * flow[1].work;
    flow[1].work += RECEIPTS * forth;
}

/* Flows that take one route. */
struct bundle {
    double bytes, work;
    double weighted_waits; /* the sum of work x waits */
    struct flow longest;   /* the one with the most waits */
};

static void bundle_add(struct bundle *bundle, struct flow flow) {
    bundle->bytes += flow.bytes;
    bundle->work += flow.work;
    bundle->weighted_waits += flow.work * flow.waits;
    if (flow.waits > bundle->longest.waits) bundle->longest = flow;
}

struct predicting {
    const struct routes *routes;
    const struct graph *graph;
    const int32_t *core;
    bool timed, links_inside;
    struct route route;
    struct bundle *bundle; /* by receiving host */
    int32_t *receivers;
    double *weighted_delay; /* by link: the sum of busy time x delay over its flows */
    struct prediction out;
};

/* Loads the links of the route at hand. */
static void carry(struct predicting *job, const struct bundle *bundle) {
    const struct step *steps = job->route.steps, *end = steps + job->route.count;
    double latency = 0, slowest = 0;
    int32_t limit = -1;
    for (const struct step *step = steps; step < end; step++)
        latency += step->share * job->routes->latency[step->link];
    for (const struct step *step = steps; step < end; step++) {
        const double pace = step->share * job->routes->pace[step->link];
        job->out.bytes[step->link] += step->share * bundle->bytes;
        job->out.busy[step->link] += pace * bundle->work;
        job->weighted_delay[step->link] += pace * bundle->weighted_waits * latency;
        if (limit >= 0 && pace <= slowest) continue;
        slowest = pace;
        limit = step->link;
    }
    const double alone = bundle->longest.waits * latency + bundle->longest.work * slowest;
    if (alone <= job->out.seconds) return;
    job->out.seconds = alone;
    job->out.limit = limit;
}

static void send_from_host(struct predicting *job, int32_t host, const int32_t *ranks,
                           int32_t count) {
    const struct graph *graph = job->graph;
    int32_t receivers = 0;
    for (const int32_t *v = ranks; v < ranks + count; v++)
        for (size_t e = graph->start[*v]; e < graph->start[*v + 1]; e++) {
            const int32_t core = job->core[graph->to[e]];
            const int32_t other = machine_host_of(job->routes->machine, core);
            if (other == host && !job->links_inside) continue;
            struct flow flow[2];
            flows_of(graph, *v, e, job->timed, flow);
            if (flow[0].work == 0) continue;
            if (other == host) {
                struct bundle single = {0};
                bundle_add(&single, flow[0]);
                route_inside_host(job->routes, job->core[*v], core, &job->route);
                carry(job, &single);
                continue;
            }
            if (job->bundle[other].work == 0) job->receivers[receivers++] = other;
            bundle_add(&job->bundle[other], flow[0]);
        }
    for (const int32_t *other = job->receivers; other < job->receivers + receivers; other++) {
        route_between_hosts(job->routes, host, *other, &job->route);
        carry(job, &job->bundle[*other]);
        job->bundle[*other] = (struct bundle){0};
    }
}

/* A link is done after its busy time and the mean delay of what it carries. */
static void find_slowest_link(struct predicting *job) {
    struct prediction *out = &job->out;
    for (int32_t link = 0; link < out->links; link++) {
        if (out->busy[link] == 0) continue;
        const double done = out->busy[link] + job->weighted_delay[link] / out->busy[link];
        if (done <= out->seconds) continue;
        out->seconds = done;
        out->limit = link;
    }
}

int predict_on(const struct routes *routes, const struct graph *graph, const int32_t *core,
               struct prediction *out, struct error *err) {
    const struct machine *machine = routes->machine;
    struct predicting job = {routes, graph, core, machine_has_bandwidth(machine),
                             .out = {.limit = -1, .links = routes->links}};
    for (int l = machine->host_level + 1; l < machine->tree.depth; l++)
        job.links_inside |= routes->first_link[l] >= 0;
    job.out.bytes = array_new(routes->links, sizeof *job.out.bytes);
    job.out.busy = array_new(routes->links, sizeof *job.out.busy);
    job.weighted_delay = array_new(routes->links, sizeof *job.weighted_delay);
    job.bundle = array_new(machine->host_count, sizeof *job.bundle);
    job.receivers = array_new(machine->host_count, sizeof *job.receivers);
    int32_t *host = array_new(graph->n, sizeof *host);
    for (int32_t v = 0; host && v < graph->n; v++) host[v] = machine_host_of(machine, core[v]);
    struct members on = {0};
    const bool ok = route_new(routes, &job.route) && job.out.bytes && job.out.busy &&
                    job.weighted_delay && job.bundle && job.receivers && host &&
                    members_sort(host, graph->n, machine->host_count, &on);
    if (ok) {
        for (int32_t h = 0; h < machine->host_count; h++)
            send_from_host(&job, h, on.vertex + on.first[h], members_count(&on, h));
        find_slowest_link(&job);
        *out = job.out;
    } else {
        prediction_free(&job.out);
    }
    members_free(&on);
    route_free(&job.route);
    free(host);
    free(job.weighted_delay);
    free(job.bundle);
    free(job.receivers);
    return ok ? 0 : error_memory(err);
}

int predict(const struct machine *machine, const struct graph *graph, const int32_t *core,
            struct prediction *out, struct error *err) {
    struct routes routes;
    if (routes_build(machine, &routes, err) < 0) return -1;
    const int rc = predict_on(&routes, graph, core, out, err);
    routes_free(&routes);
    return rc;
}

void prediction_free(struct prediction *prediction) {
    free(prediction->bytes);
    free(prediction->busy);
    *prediction = (struct prediction){0};
}

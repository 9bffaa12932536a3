#include "mpi/partition/piece.h"

#include <string.h>

#include "core/base/memory.h"

struct row_head {
    int64_t load;
    int32_t degree, cluster;
};

struct shipment {
    const struct slice *slice;
    const int32_t *holder, *cluster;
    int32_t *place; /* by index: the vertex's number in its piece */
    struct exchange *rows, arcs;
};

static bool is_sent(const struct shipment *shipment, int32_t v, int64_t arc) {
    return shipment->cluster || shipment->holder[shipment->slice->to[arc]] == shipment->holder[v];
}

static int32_t arcs_sent(const struct shipment *shipment, int32_t v) {
    int32_t count = 0;
    for (int64_t e = shipment->slice->start[v]; e < shipment->slice->start[v + 1]; e++)
        count += is_sent(shipment, v, e);
    return count;
}

static int settle_exchanges(struct shipment *shipment, struct error *err) {
    if (exchange_open(shipment->rows, err) < 0 || exchange_open(&shipment->arcs, err) < 0)
        return -1;
    for (int32_t v = 0; v < shipment->slice->count; v++) {
        if (shipment->holder[v] == NOWHERE) continue;
        shipment->rows->count[shipment->holder[v]]++;
        shipment->arcs.count[shipment->holder[v]] += arcs_sent(shipment, v);
    }
    if (exchange_settle(shipment->rows, err) < 0) return -1;
    return exchange_settle(&shipment->arcs, err);
}

/* Each holder tells each sender where that one's vertices will start. */
static void number_vertices(struct shipment *shipment) {
    int *next = shipment->rows->next;
    MPI_Alltoall(shipment->rows->in_first, 1, MPI_INT, next, 1, MPI_INT, MPI_COMM_WORLD);
    for (int32_t v = 0; v < shipment->slice->count; v++)
        if (shipment->holder[v] != NOWHERE) shipment->place[v] = next[shipment->holder[v]]++;
    slice_update_ghosts(shipment->slice, shipment->place);
}

static void rewind_exchange(struct exchange *exchange) {
    memcpy(exchange->next, exchange->out_first, world_size() * sizeof *exchange->next);
}

static int send_heads(struct shipment *shipment, struct piece *piece, struct error *err) {
    const struct slice *slice = shipment->slice;
    struct graph *graph = &piece->graph;
    struct row_head *leaving = array_new(shipment->rows->leaving, sizeof *leaving);
    struct row_head *arriving = array_new(graph->n, sizeof *arriving);
    const int rc = world_allocated(leaving && arriving, err);
    if (rc == 0) {
        rewind_exchange(shipment->rows);
        for (int32_t v = 0; v < slice->count; v++)
            if (shipment->holder[v] != NOWHERE)
                leaving[exchange_place(shipment->rows, shipment->holder[v])] =
                    (struct row_head){slice_load(slice, v), arcs_sent(shipment, v),
                                      shipment->cluster ? shipment->cluster[v] : 0};
        exchange_send(shipment->rows, leaving, sizeof *leaving, arriving);
        for (int32_t v = 0; v < graph->n; v++) {
            graph->start[v + 1] = graph->start[v] + (size_t)arriving[v].degree;
            if (graph->load) graph->load[v] = arriving[v].load;
            piece->cluster[v] = arriving[v].cluster;
        }
    }
    free(leaving);
    free(arriving);
    return rc;
}

static void pack_arcs(struct shipment *shipment, int32_t *to, int64_t *weight) {
    const struct slice *slice = shipment->slice;
    for (int32_t v = 0; v < slice->count; v++) {
        const int32_t holder = shipment->holder[v];
        if (holder == NOWHERE) continue;
        for (int64_t e = slice->start[v]; e < slice->start[v + 1]; e++) {
            if (!is_sent(shipment, v, e)) continue;
            const int64_t u = slice->to[e];
            const size_t place = exchange_place(&shipment->arcs, holder);
            if (shipment->cluster && shipment->holder[u] != holder)
                to[place] = -1 - shipment->cluster[u];
            else
                to[place] = shipment->place[u];
            if (weight) weight[place] = slice->weight[e];
        }
    }
}

static int send_arcs(struct shipment *shipment, struct graph *graph, struct error *err) {
    const struct slice *slice = shipment->slice;
    const struct exchange *exchange = &shipment->arcs;
    int32_t *to = array_new(exchange->leaving, sizeof *to);
    int64_t *weight = slice->weight ? array_new(exchange->leaving, sizeof *weight) : NULL;
    const int rc = world_allocated(to && (weight || !slice->weight), err);
    if (rc == 0) {
        pack_arcs(shipment, to, weight);
        exchange_send(exchange, to, sizeof *to, graph->to);
        if (weight) exchange_send(exchange, weight, sizeof *weight, graph->weight);
        for (size_t e = 0; !weight && e < exchange->arriving; e++)
            graph->weight[e].whole = slice->unit;
    }
    free(to);
    free(weight);
    return rc;
}

static bool allocate(struct shipment *shipment, struct piece *piece) {
    const size_t n = shipment->rows->arriving, arcs = shipment->arcs.arriving;
    struct graph *graph = &piece->graph;
    *graph = (struct graph){.n = (int32_t)n,
                            .start = array_new(n + 1, sizeof *graph->start),
                            .to = array_new(arcs, sizeof *graph->to),
                            .weight = array_new(arcs, sizeof *graph->weight),
                            .load_count = shipment->slice->load != NULL};
    if (graph->load_count) graph->load = array_new(n, sizeof *graph->load);
    piece->cluster = array_new(n, sizeof *piece->cluster);
    shipment->place = slice_labels(shipment->slice);
    return graph->start && graph->to && graph->weight && (graph->load || !graph->load_count) &&
           piece->cluster && shipment->place;
}

int piece_gather(const struct slice *slice, const int32_t *holder, const int32_t *cluster,
                 struct piece *piece, struct error *err) {
    *piece = (struct piece){0};
    struct shipment shipment = {slice, holder, cluster, .rows = &piece->exchange};
    int rc = settle_exchanges(&shipment, err);
    if (rc == 0) rc = world_allocated(allocate(&shipment, piece), err);
    if (rc == 0) {
        number_vertices(&shipment);
        rc = send_heads(&shipment, piece, err);
    }
    if (rc == 0) rc = send_arcs(&shipment, &piece->graph, err);
    free(shipment.place);
    exchange_close(&shipment.arcs);
    return rc;
}

int piece_return(const struct slice *slice, const int32_t *holder, struct piece *piece,
                 int32_t *cluster, struct error *err) {
    int32_t *returned = array_new(piece->exchange.leaving, sizeof *returned);
    const int rc = world_allocated(returned, err);
    if (rc == 0) {
        exchange_return(&piece->exchange, piece->cluster, sizeof *returned, returned);
        rewind_exchange(&piece->exchange);
        for (int32_t v = 0; v < slice->count; v++)
            if (holder[v] != NOWHERE)
                cluster[v] = returned[exchange_place(&piece->exchange, holder[v])];
    }
    free(returned);
    return rc;
}

void piece_free(struct piece *piece) {
    graph_free(&piece->graph);
    free(piece->cluster);
    exchange_close(&piece->exchange);
    *piece = (struct piece){0};
}

/* Honours reorder = 1. The processes get a communicator in which they have tsuccessor new ranks,
 * and MPI makes the topology from that with reorder = 0. So the program gets one of MPI's own, and
 * any fault in its arguments is MPI's to report. */
#include <string.h>

#include "core/base/memory.h"
#include "mpi/preload/consult.h"
#include "mpi/preload/recorder.h"
#include "mpi/preload/shapes.h"

enum { COMM }; /* the first argument of all four functions */

static const int *array_argument(const struct call *call, int index) {
    return call->argument[index].pointer;
}

static bool is_unweighted(const struct call *call, int weights) {
    return call->argument[weights].number == call->mpi->abi.unweighted;
}

static void add_edge(struct proposal *proposal, int from, int to, int weight) {
    if (array_reserve(&proposal->edges, &proposal->capacity, proposal->count + 1,
                      sizeof *proposal->edges))
        proposal->edges[proposal->count++] = (struct edge){from, to, weight};
    else
        proposal->failed = true;
}

/* The edges from `from` to the elements [first, first + count) of two of the arguments. */
static void add_edges(const struct call *call, struct proposal *proposal, int from, int ranks,
                      int weights, size_t first, int count) {
    if (count < 0 || (count > 0 && !(array_argument(call, ranks) && array_argument(call, weights))))
        proposal->failed = true;
    for (size_t i = first; !proposal->failed && i < first + count; i++)
        add_edge(proposal, from, array_argument(call, ranks)[i],
                 is_unweighted(call, weights) ? 1 : array_argument(call, weights)[i]);
}

/* Each rank names the next one along every dimension. The last dimension varies fastest. */
static void describe_cart(const struct call *call, struct proposal *proposal) {
    enum { DIMENSIONS = 1, SIZES, PERIODS };
    const int *sizes = array_argument(call, SIZES), *periods = array_argument(call, PERIODS);
    const int dimensions = int_argument(call, DIMENSIONS), rank = proposal->rank;
    int stride = 1;
    for (int d = dimensions - 1; d >= 0; stride *= sizes[d--]) {
        if (!sizes || !periods || sizes[d] < 1 || sizes[d] > proposal->size / stride) {
            proposal->failed = true;
            return;
        }
        const int at = rank / stride % sizes[d];
        if (at + 1 < sizes[d])
            add_edge(proposal, rank, rank + stride, 1);
        else if (periods[d])
            add_edge(proposal, rank, rank - at * stride, 1);
    }
    proposal->nodes = stride;
    if (rank >= proposal->nodes) proposal->count = 0;
}

/* Every rank has the whole graph, and passes on its own row. */
static void describe_graph(const struct call *call, struct proposal *proposal) {
    enum { NODES = 1, ENDS, EDGES };
    const int *ends = array_argument(call, ENDS), *edges = array_argument(call, EDGES);
    const int rank = proposal->rank;
    proposal->nodes = int_argument(call, NODES);
    proposal->failed = proposal->nodes < 1 || proposal->nodes > proposal->size || !ends || !edges;
    if (proposal->failed || rank >= proposal->nodes) return;
    for (int i = rank ? ends[rank - 1] : 0; i >= 0 && i < ends[rank]; i++)
        add_edge(proposal, rank, edges[i], 1);
}

static void describe_dist_graph(const struct call *call, struct proposal *proposal) {
    enum { COUNT = 1, SOURCES, DEGREES, DESTINATIONS, EDGE_WEIGHTS };
    const int *sources = array_argument(call, SOURCES), *degrees = array_argument(call, DEGREES);
    const int count = int_argument(call, COUNT);
    proposal->failed = count < 0 || (count > 0 && (!sources || !degrees));
    for (int i = 0; i < count && !proposal->failed; i++)
        add_edges(call, proposal, sources[i], DESTINATIONS, EDGE_WEIGHTS, proposal->count,
                  degrees[i]);
}

/* MPI_Dist_graph_create_adjacent takes two lists: of the sources, and of the destinations. */
enum { DEGREE, RANKS, WEIGHTS, LIST_ARGUMENTS };
enum { SOURCE_LIST = 1, DESTINATION_LIST = SOURCE_LIST + LIST_ARGUMENTS, LISTS = 2 };

/* Each edge is named by both its ends, so the sources are only checked. */
static void describe_adjacent(const struct call *call, struct proposal *proposal) {
    for (int list = SOURCE_LIST; list <= DESTINATION_LIST; list += LIST_ARGUMENTS) {
        proposal->count = 0;
        add_edges(call, proposal, proposal->rank, list + RANKS, list + WEIGHTS, 0,
                  int_argument(call, list + DEGREE));
    }
}

/* The lists describe a node of the graph: that of the caller's old rank. They go to the process
 * that now has that rank, and `arguments` gets those of the own new rank, which lie in *memory. */
static bool move_lists(const struct call *call, const struct proposal *proposal,
                       struct verdict verdict, handle reordered, word *arguments, int **memory) {
    const struct mpi *mpi = call->mpi;
    const handle type = mpi->abi.int_type;
    const int successor = proposal->rank, tag = 0; /* ranks are those of `reordered` */
    struct {
        int degree[LISTS], weighted[LISTS];
    } own, got = {0};
    for (int i = 0, list = SOURCE_LIST; i < LISTS; i++, list += LIST_ARGUMENTS) {
        own.degree[i] = int_argument(call, list + DEGREE);
        own.weighted[i] = !is_unweighted(call, list + WEIGHTS);
    }
    const int ints = sizeof own / sizeof(int);
    bool fine =
        mpi->Sendrecv(&own, ints, type, successor, tag, &got, ints, type, verdict.predecessor, tag,
                      reordered, mpi->abi.status_ignore) == SUCCESS;
    int *next = *memory = array_new(2 * ((size_t)got.degree[0] + got.degree[1]), sizeof *next);
    if (!all_agree(mpi, reordered, fine && next)) return false;
    for (int i = 0, list = SOURCE_LIST; i < LISTS; i++, list += LIST_ARGUMENTS) {
        arguments[list + DEGREE].number = got.degree[i];
        for (int array = RANKS; array <= WEIGHTS; array++, next += got.degree[i]) {
            const int sent = array == RANKS || own.weighted[i] ? own.degree[i] : 0;
            fine &= mpi->Sendrecv(array_argument(call, list + array), sent, type, successor, tag,
                                  next, got.degree[i], type, verdict.predecessor, tag, reordered,
                                  mpi->abi.status_ignore) == SUCCESS;
            arguments[list + array].pointer = next;
        }
        if (!got.weighted[i]) arguments[list + WEIGHTS].number = mpi->abi.unweighted;
    }
    return all_agree(mpi, reordered, fine);
}

static int create_reordered(const struct call *call, const struct proposal *proposal,
                            struct verdict verdict, const word *given) {
    const struct mpi *mpi = call->mpi;
    union returned comm;
    const bool split = mpi->Comm_split(proposal->comm, 0, verdict.new_rank, &comm) == SUCCESS;
    const handle reordered = split ? handle_at(mpi, &comm, 0) : mpi->abi.comm_null;
    word arguments[MOST_ARGUMENTS];
    memcpy(arguments, given, sizeof arguments);
    arguments[COMM].number = reordered;
    int *lists = NULL;
    bool fine = all_agree(mpi, proposal->comm, split);
    if (fine && call->function->shape == &dist_graph_create_adjacent_shape)
        fine = move_lists(call, proposal, verdict, reordered, arguments, &lists);
    const int rc = call_with(call->real, fine ? arguments : given);
    free(lists);
    if (split) mpi->Comm_free(&comm);
    return rc;
}

static int create(struct call *call, void (*describe)(const struct call *, struct proposal *)) {
    const struct mpi *mpi = call->mpi;
    const int reorder = call->function->arity - 2; /* before the new communicator */
    if (!call->state->reorderer.on || call->nested || !int_argument(call, reorder))
        return record_call(call);
    struct proposal proposal = {.comm = handle_argument(call, COMM)};
    int inter;
    if (proposal.comm == mpi->abi.comm_null ||
        mpi->Comm_test_inter(proposal.comm, &inter) != SUCCESS || inter)
        return call_pass(call);
    call->state->reorderer.requests++;
    mpi->Comm_rank(proposal.comm, &proposal.rank);
    mpi->Comm_size(proposal.comm, &proposal.size);
    proposal.nodes = proposal.size;
    describe(call, &proposal);
    const struct verdict verdict = consult(call->state, &proposal);
    free(proposal.edges);

    word given[MOST_ARGUMENTS];
    memcpy(given, call->argument, sizeof given);
    given[reorder].number = 0;
    if (!verdict.changed) return call_with(call->real, given);
    return create_reordered(call, &proposal, verdict, given);
}

static int create_cart(struct call *call) {
    return create(call, describe_cart);
}

static int create_graph(struct call *call) {
    return create(call, describe_graph);
}

static int create_dist_graph(struct call *call) {
    return create(call, describe_dist_graph);
}

static int create_adjacent(struct call *call) {
    return create(call, describe_adjacent);
}

const struct shape cart_create_shape = {.replace = create_cart};
const struct shape graph_create_shape = {.replace = create_graph};
const struct shape dist_graph_create_shape = {.replace = create_dist_graph};
const struct shape dist_graph_create_adjacent_shape = {.replace = create_adjacent};

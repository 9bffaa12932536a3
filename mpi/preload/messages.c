/* What sends and one-sided calls move. Each function begins by naming the arguments. */
#include "mpi/preload/peers.h"
#include "mpi/preload/shapes.h"

/* Every send starts with these, and they differ in where the communicator is. */
static void count_message(struct call *call, int comm) {
    enum { BUFFER, COUNT, TYPE, PEER };
    charge_to(call, comm_peers(call, comm), int_argument(call, PEER), TRAFFIC_MESSAGE,
              bytes_argument(call, COUNT));
}

static void count_send(struct call *call) {
    enum { BUFFER, COUNT, TYPE, PEER, TAG, COMM };
    count_message(call, COMM);
}

static void count_sendrecv(struct call *call) {
    enum { TAG = 4, IN_BUFFER, IN_COUNT, IN_TYPE, SOURCE, IN_TAG, COMM };
    count_message(call, COMM);
}

static void count_sendrecv_replace(struct call *call) {
    enum { TAG = 4, SOURCE, IN_TAG, COMM };
    count_message(call, COMM);
}

static void count_psend(struct call *call) {
    enum { BUFFER, PARTITIONS, COUNT, TYPE, PEER, TAG, COMM };
    charge_to(call, comm_peers(call, COMM), int_argument(call, PEER), TRAFFIC_MESSAGE,
              int_argument(call, PARTITIONS) * bytes_argument(call, COUNT));
}

static void count_start(struct call *call) {
    request_start(call, handle_at(call->mpi, call->argument[0].pointer, 0));
}

static void count_startall(struct call *call) {
    enum { COUNT, REQUESTS };
    for (int i = 0; i < int_argument(call, COUNT); i++)
        request_start(call, handle_at(call->mpi, call->argument[REQUESTS].pointer, i));
}

/* A plan that a nested call leaves behind is dropped when its handle is next made persistent. */
static int free_request(struct call *call) {
    struct recorder *recorder = &call->state->recorder;
    const void *request = call->argument[0].pointer;
    if (recorder->on && request && !call->nested) {
        recorder_lock(recorder);
        request_forget(recorder, handle_at(call->mpi, request, 0));
        recorder_unlock(recorder);
    }
    return call_pass(call);
}

/* The window is the last argument, or the one before a request. */
static struct peers *last_window(const struct call *call) {
    const bool has_request = call->function->name[sizeof "PMPI_" - 1] == 'R';
    return window_peers(call, call->function->arity - 1 - has_request);
}

static void count_put(struct call *call) {
    enum { BUFFER, COUNT, TYPE, TARGET };
    charge_to(call, last_window(call), int_argument(call, TARGET), TRAFFIC_ONE_SIDED,
              bytes_argument(call, COUNT));
}

static void count_get(struct call *call) {
    enum { BUFFER, COUNT, TYPE, TARGET };
    charge_from(call, last_window(call), int_argument(call, TARGET), TRAFFIC_ONE_SIDED,
                bytes_argument(call, COUNT));
}

static void count_fetch(struct call *call, int target, int64_t sent, int64_t fetched) {
    struct peers *peers = last_window(call);
    charge_to(call, peers, target, TRAFFIC_ONE_SIDED, sent);
    charge_from(call, peers, target, TRAFFIC_ONE_SIDED, fetched);
}

/* With MPI_NO_OP nothing is sent, and the arguments for it mean nothing. */
static bool only_reads(const struct call *call, int operation) {
    return handle_argument(call, operation) == call->mpi->abi.no_op;
}

static void count_get_accumulate(struct call *call) {
    enum { BUFFER, COUNT, TYPE, RESULT, RESULT_COUNT, RESULT_TYPE, TARGET, OPERATION = 10 };
    count_fetch(call, int_argument(call, TARGET),
                only_reads(call, OPERATION) ? 0 : bytes_argument(call, COUNT),
                bytes_argument(call, RESULT_COUNT));
}

static void count_fetch_and_op(struct call *call) {
    enum { BUFFER, RESULT, TYPE, TARGET, OFFSET, OPERATION };
    const int64_t item = bytes_of(call, 1, handle_argument(call, TYPE));
    count_fetch(call, int_argument(call, TARGET), only_reads(call, OPERATION) ? 0 : item, item);
}

static void count_compare_and_swap(struct call *call) {
    enum { BUFFER, EXPECTED, RESULT, TYPE, TARGET };
    const int64_t item = bytes_of(call, 1, handle_argument(call, TYPE));
    count_fetch(call, int_argument(call, TARGET), 2 * item, item);
}

const struct shape send_shape = {count_send, .counts = "-n"};
const struct shape sendrecv_shape = {count_sendrecv, .counts = "-n----n"};
const struct shape sendrecv_replace_shape = {count_sendrecv_replace, .counts = "-n"};
const struct shape psend_shape = {.count = count_psend};
const struct shape recv_shape = {.counts = "-n"};
const struct shape start_shape = {.count = count_start};
const struct shape startall_shape = {.count = count_startall};
const struct shape request_free_shape = {.replace = free_request};
const struct shape put_shape = {count_put, .counts = "-n---n"};
const struct shape get_shape = {count_get, .counts = "-n---n"};
const struct shape get_accumulate_shape = {count_get_accumulate, .counts = "-n--n---n"};
const struct shape fetch_and_op_shape = {.count = count_fetch_and_op};
const struct shape compare_and_swap_shape = {.count = count_compare_and_swap};

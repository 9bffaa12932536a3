/* Makes MPI calls of every kind on four ranks, and notes beside each what it should move.
 *
 * The arguments name the parts to run. Rank r writes the file expected.r, with lines
 *     send FROM TO BYTES MESSAGES
 *     pattern KIND ROOT BYTES MEMBER...
 * in ranks of MPI_COMM_WORLD. Most calls use a communicator whose ranks are those reversed. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only the simplest requests */

enum { RANKS = 4, ROOM = 4096 };

struct job {
    MPI_Comm comm;
    int rank, next, previous; /* in `comm` */
    FILE *expected;
    int out[ROOM], in[ROOM];
};

static int world(int rank) {
    return RANKS - 1 - rank;
}

static void expect(const struct job *job, int from, int to, long bytes, int messages) {
    if (from != to && (bytes || messages))
        fprintf(job->expected, "send %d %d %ld %d\n", world(from), world(to), bytes, messages);
}

static void expect_ints(const struct job *job, int to, long ints) {
    expect(job, job->rank, to, 4 * ints, ints > 0);
}

typedef int sender(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int requester(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

/* The receiver says what has come. The barrier makes a ready send valid. */
static MPI_Request post_receive(struct job *job) {
    MPI_Request request;
    MPI_Irecv(job->in, ROOM, MPI_INT, job->previous, 0, job->comm, &request);
    MPI_Pcontrol(0);
    MPI_Barrier(job->comm);
    MPI_Pcontrol(1);
    return request;
}

static void expect_received(const struct job *job, MPI_Request request) {
    MPI_Status status;
    int ints;
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_INT, &ints);
    expect(job, status.MPI_SOURCE, job->rank, 4L * ints, 1);
}

static void sends(struct job *job) {
    sender *const blocking[] = {MPI_Send, MPI_Bsend, MPI_Ssend, MPI_Rsend};
    requester *const immediate[] = {MPI_Isend, MPI_Ibsend, MPI_Issend, MPI_Irsend};
    requester *const persistent[] = {MPI_Send_init, MPI_Bsend_init, MPI_Ssend_init, MPI_Rsend_init};
    char attached[16 * ROOM];
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Datatype gappy; /* 6 ints in an extent of 12 */
    MPI_Type_vector(3, 2, 5, MPI_INT, &gappy);
    MPI_Type_commit(&gappy);
    for (int mode = 0; mode < 4; mode++) {
        MPI_Request request, receive = post_receive(job);
        blocking[mode](job->out, mode * job->rank, gappy, job->next, 0, job->comm);
        expect_received(job, receive);
        receive = post_receive(job);
        immediate[mode](job->out, 10 + mode, MPI_INT, job->next, 0, job->comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect_received(job, receive);
        persistent[mode](job->out, 100 + mode, MPI_INT, job->next, 0, job->comm, &request);
        for (int round = 0; round < 2; round++) {
            receive = post_receive(job);
            (void)(round ? MPI_Start(&request) : MPI_Startall(1, &request));
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            expect_received(job, receive);
        }
        MPI_Request_free(&request);
    }
    MPI_Buffer_detach(&(void *){0}, &(int){0});

    /* These receives get the handles of the freed sends. */
    MPI_Request both[2];
    MPI_Recv_init(job->in, 7, MPI_INT, job->next, 1, job->comm, &both[0]);
    MPI_Send_init(job->out, 7, MPI_INT, job->previous, 1, job->comm, &both[1]);
    MPI_Startall(2, both);
    MPI_Waitall(2, both, (MPI_Status[2]){{0}});
    expect_ints(job, job->previous, 7);
    MPI_Sendrecv_replace(job->in, 900, MPI_INT, job->rank ^ 2, 0, job->rank ^ 2, 0, job->comm,
                         MPI_STATUS_IGNORE);
    expect_ints(job, job->rank ^ 2, 900);
    MPI_Send(job->out, 5, MPI_INT, MPI_PROC_NULL, 0, job->comm);
    MPI_Sendrecv(job->out, 5, MPI_INT, 0, 0, job->in, 5, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(job->comm, MPI_ERRORS_RETURN);
    if (MPI_Send(job->out, 5, MPI_INT, RANKS, 0, job->comm) == MPI_SUCCESS) abort();
    MPI_Comm_set_errhandler(job->comm, MPI_ERRORS_ARE_FATAL);
}

/* Open MPI 4 has none of them, and Open MPI 5 no large counts. */
static void mpi_4_sends(struct job *job) {
    MPI_Request both[2];
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Isendrecv(job->out, 31, MPI_INT, job->next, 0, job->in, 40, MPI_INT, job->previous, 0,
                  job->comm, both);
    MPI_Wait(both, MPI_STATUS_IGNORE);
    expect_ints(job, job->next, 31);
    MPI_Psend_init(job->out, 3, 50, MPI_INT, job->next, 2, job->comm, MPI_INFO_NULL, &both[0]);
    MPI_Precv_init(job->in, 3, 50, MPI_INT, job->previous, 2, job->comm, MPI_INFO_NULL, &both[1]);
    for (int round = 0; round < 2; round++) {
        MPI_Startall(2, both);
        MPI_Pready_range(0, 2, both[0]);
        MPI_Waitall(2, both, (MPI_Status[2]){{0}});
        expect_ints(job, job->next, 150);
    }
    MPI_Request_free(&both[0]);
    MPI_Request_free(&both[1]);
    MPI_Gatherv_init(job->out, 9, MPI_INT, job->in, (int[]){9, 9, 9, 9}, (int[]){0, 9, 18, 27},
                     MPI_INT, 2, job->comm, MPI_INFO_NULL, both);
    for (int round = 0; round < 3; round++) {
        MPI_Start(both);
        MPI_Wait(both, MPI_STATUS_IGNORE);
        expect_ints(job, 2, 9);
    }
#endif
#if MPI_VERSION >= 4
    MPI_Sendrecv_c(job->out, 33, MPI_INT, job->next, 0, job->in, 33, MPI_INT, job->previous, 0,
                   job->comm, MPI_STATUS_IGNORE);
    expect_ints(job, job->next, 33);
#endif
    (void)both;
    (void)job;
}

/* As mpi4py does, which asks the dynamic linker: under Open MPI it is the recorder that answers. */
#if MPI_VERSION < 4
int MPI_Alltoallv_c(const void *, const MPI_Count *, const MPI_Aint *, MPI_Datatype, void *,
                    const MPI_Count *, const MPI_Aint *, MPI_Datatype, MPI_Comm)
    __attribute__((weak));
#endif

static void large_vectors(struct job *job) {
    MPI_Count out[RANKS], in[RANKS];
    const MPI_Aint offsets[RANKS] = {0, 100, 200, 300};
    for (int peer = 0; peer < RANKS; peer++) {
        out[peer] = 1 + peer;
        in[peer] = 1 + job->rank;
        job->out[offsets[peer] + peer] = 10 * job->rank + peer;
        expect_ints(job, peer, out[peer]);
    }
    MPI_Alltoallv_c(job->out, out, offsets, MPI_INT, job->in, in, offsets, MPI_INT, job->comm);
    for (int peer = 0; peer < RANKS; peer++)
        if (job->in[offsets[peer] + job->rank] != 10 * peer + job->rank) abort();
}

static void vectors(struct job *job) {
    const int offsets[RANKS] = {0, 400, 800, 1200}, uneven[RANKS] = {3, 0, 50, 7};
    const MPI_Datatype types[RANKS] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    MPI_Datatype mine = types[job->rank], own_type[RANKS];
    int out[RANKS], in[RANKS], both[RANKS];
    for (int peer = 0; peer < RANKS; peer++) {
        out[peer] = (job->rank + 2 * peer) % 5;
        in[peer] = (peer + 2 * job->rank) % 5;
        both[peer] = 20 + peer + job->rank;
        own_type[peer] = mine;
        expect_ints(job, peer, out[peer]);
        expect_ints(job, peer, both[peer]);
        expect(job, job->rank, peer, out[peer] * (1L << peer), out[peer] > 0);
    }
    MPI_Request request;
    MPI_Ialltoallv(job->out, out, offsets, MPI_INT, job->in, in, offsets, MPI_INT, job->comm,
                   &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, job->in, both, offsets, MPI_INT,
                  job->comm);
    MPI_Alltoallw(job->out, out, offsets, types, job->in, in, offsets, own_type, job->comm);
    const int own = uneven[job->rank], root = job->rank == 2;
    MPI_Gatherv(root ? MPI_IN_PLACE : job->out, own, MPI_INT, job->in, root ? uneven : NULL,
                root ? offsets : NULL, MPI_INT, 2, job->comm);
    expect_ints(job, 2, own);
    MPI_Scatterv(job->out, uneven, offsets, MPI_INT, job->in, own, MPI_INT, 1, job->comm);
    expect(job, 1, job->rank, 4L * own, own > 0);
    large_vectors(job);
}

static void neighbours(struct job *job) {
    MPI_Comm chain, star, pairs;
    MPI_Cart_create(job->comm, 1, (int[]){RANKS}, (int[]){0}, 0, &chain);
    MPI_Neighbor_alltoallv(job->out, (int[]){2, 30}, (int[]){0, 100}, MPI_INT, job->in,
                           (int[]){30, 2}, (int[]){0, 100}, MPI_INT, chain);
    if (job->rank > 0) expect_ints(job, job->previous, 2);
    if (job->rank < RANKS - 1) expect_ints(job, job->next, 30);

    MPI_Graph_create(job->comm, RANKS, (int[]){3, 4, 5, 6}, (int[]){1, 2, 3, 0, 0, 0}, 0, &star);
    MPI_Neighbor_allgather(job->out, 11, MPI_INT, job->in, 11, MPI_INT, star);
    for (int peer = 0; peer < RANKS; peer++)
        if ((peer == 0) != (job->rank == 0)) expect_ints(job, peer, 11);

    /* Open MPI's monitoring divides by zero here. */
    MPI_Dist_graph_create_adjacent(job->comm, 1, &job->previous, (int[]){1}, 1, &job->next,
                                   (int[]){1}, MPI_INFO_NULL, 0, &pairs);
    MPI_Neighbor_alltoall(job->out, 600, MPI_INT, job->in, 600, MPI_INT, pairs);
    expect_ints(job, job->next, 600);
    MPI_Neighbor_alltoallw(job->out, (int[]){8}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DOUBLE},
                           job->in, (int[]){8}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DOUBLE},
                           pairs);
    expect_ints(job, job->next, 16);
    MPI_Neighbor_allgatherv(job->out, 1 + job->rank, MPI_INT, job->in, (int[]){1 + job->previous},
                            (int[]){0}, MPI_INT, pairs);
    expect_ints(job, job->next, 1 + job->rank);
}

static void one_sided(struct job *job) {
    MPI_Win window;
    int *memory, *out = job->out, *in = job->in;
    const int next = job->next, rank = job->rank;
    MPI_Win_allocate(sizeof job->in, sizeof(int), MPI_INFO_NULL, job->comm, &memory, &window);
    MPI_Win_lock_all(0, window);
    MPI_Request request;
    MPI_Put(out, 100, MPI_INT, next, 0, 100, MPI_INT, window);
    MPI_Accumulate(out, 20, MPI_INT, next, 100, 20, MPI_INT, MPI_SUM, window);
    MPI_Rget(in, 300, MPI_INT, next, 200, 300, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(job, rank, next, 4L * (100 + 20), 2);
    expect(job, next, rank, 4L * 300, 1);
    MPI_Get_accumulate(out, 5, MPI_INT, in, 5, MPI_INT, next, 600, 5, MPI_INT, MPI_SUM, window);
    MPI_Get_accumulate(out, 9, MPI_INT, in + 10, 9, MPI_INT, next, 700, 9, MPI_INT, MPI_NO_OP,
                       window);
    MPI_Fetch_and_op(out, in + 20, MPI_INT, next, 800, MPI_SUM, window);
    MPI_Compare_and_swap(out, out + 1, in + 30, MPI_INT, next, 900, window);
    expect(job, rank, next, 4L * (5 + 0 + 1 + 2), 4);
    expect(job, next, rank, 4L * (5 + 9 + 1 + 1), 4);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static int free_inner(MPI_Comm outer, int key, void *inner, void *extra) {
    (void)outer;
    (void)key;
    (void)extra;
    return MPI_Comm_free(inner);
}

/* Freed handles come back with other ranks, also those freed by an attribute's destructor. */
static void communicators(struct job *job) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_inner, &key, NULL);
    for (int turn = 0; turn < RANKS; turn++) {
        MPI_Comm turned, outer;
        const int own = (job->rank + turn) % RANKS;
        MPI_Comm_split(job->comm, 0, own, &turned);
        MPI_Sendrecv(job->out, 40 + turn, MPI_INT, own ^ 1, 0, job->in, ROOM, MPI_INT, own ^ 1, 0,
                     turned, MPI_STATUS_IGNORE);
        expect_ints(job, ((own ^ 1) + RANKS - turn) % RANKS, 40 + turn);
        MPI_Comm_dup(MPI_COMM_SELF, &outer);
        if (turn % 2) MPI_Comm_set_attr(outer, key, &turned);
        MPI_Comm_free(&outer);
        if (turn % 2 == 0) MPI_Comm_free(&turned);
    }
}

/* Between rank 0 and the other three. */
static void intercommunicator(struct job *job) {
    MPI_Comm part, inter;
    const int alone = job->rank == 0;
    MPI_Comm_split(job->comm, alone, job->rank, &part);
    MPI_Intercomm_create(part, 0, job->comm, alone, 5, &inter);
    if (alone) MPI_Send(job->out, 70, MPI_INT, 2, 0, inter);
    if (alone) expect_ints(job, 3, 70);
    if (job->rank == 3) MPI_Recv(job->in, 70, MPI_INT, 0, 0, inter, MPI_STATUS_IGNORE);
    MPI_Bcast(job->in, 13, MPI_INT, alone ? MPI_ROOT : 0, inter);
    expect(job, 0, job->rank, 4L * 13, 1);
    const int root = job->rank == 2 ? MPI_ROOT : MPI_PROC_NULL;
    MPI_Gatherv(job->out, 17, MPI_INT, job->in, (int[]){17}, (int[]){0}, MPI_INT, alone ? 1 : root,
                inter);
    if (alone) expect_ints(job, 2, 17);
    const int counts[] = {19, 19, 19}, offsets[] = {0, 19, 38};
    MPI_Alltoallv(job->out, counts, offsets, MPI_INT, job->in, counts, offsets, MPI_INT, inter);
    for (int peer = 0; peer < RANKS; peer++)
        if (alone != (peer == 0)) expect_ints(job, peer, 19);
}

enum { THREADS = 3, THREAD_SENDS = 200 };

static void *send_from_thread(void *context) {
    const struct job *job = context;
    MPI_Request requests[2 * THREAD_SENDS];
    MPI_Status statuses[2 * THREAD_SENDS];
    int in[THREAD_SENDS];
    for (int i = 0; i < THREAD_SENDS; i++) {
        MPI_Irecv(&in[i], 1, MPI_INT, job->previous, 3, job->comm, &requests[THREAD_SENDS + i]);
        MPI_Send_init(job->out, 1, MPI_INT, job->next, 3, job->comm, &requests[i]);
        MPI_Start(&requests[i]);
    }
    MPI_Waitall(2 * THREAD_SENDS, requests, statuses);
    for (int i = 0; i < THREAD_SENDS; i++) MPI_Request_free(&requests[i]);
    return NULL;
}

static void threads(struct job *job) {
    pthread_t thread[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&thread[i], NULL, send_from_thread, job);
    for (int i = 0; i < THREADS; i++) pthread_join(thread[i], NULL);
    expect(job, job->rank, job->next, 4L * THREADS * THREAD_SENDS, THREADS * THREAD_SENDS);
}

/* The ranks' pieces interleave, so that MPI-IO exchanges them. That is not the program's traffic.
 */
static void files(struct job *job) {
    MPI_File file;
    MPI_Datatype comb;
    MPI_Type_vector(100, 1, RANKS, MPI_INT, &comb);
    MPI_Type_commit(&comb);
    MPI_File_open(job->comm, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 4L * job->rank, MPI_INT, comb, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, job->out, 100, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void expect_pattern(const struct job *job, const char *kind, int root, int ints) {
    if (job->rank == 0) fprintf(job->expected, "pattern %s %d %d 3 2 1 0\n", kind, root, 4 * ints);
}

static void collectives(struct job *job) {
    int *out = job->out, *in = job->in;
    MPI_Barrier(job->comm);
    for (int root = 1; root < 3; root++) {
        MPI_Bcast(in, 10 * root, MPI_INT, root, job->comm);
        expect_pattern(job, "broadcast", root, 10 * root);
        MPI_Reduce(out, in, 31 * root, MPI_INT, MPI_SUM, root, job->comm);
        expect_pattern(job, "reduce", root, 31 * root);
    }
    MPI_Gather(out, 3, MPI_INT, in, 3, MPI_INT, 1, job->comm);
    expect_pattern(job, "gather", 1, 3);
    MPI_Scatter(out, 5, MPI_INT, in, 5, MPI_INT, 3, job->comm);
    expect_pattern(job, "scatter", 3, 5);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 7, MPI_INT, job->comm);
    expect_pattern(job, "allgather", 0, 7);
    MPI_Alltoall(out, 200, MPI_INT, in, 200, MPI_INT, job->comm);
    expect_pattern(job, "alltoall", 0, 200);
    const int counts[RANKS] = {1, 20, 0, 300}, own = counts[job->rank];
    MPI_Allgatherv(out, own, MPI_INT, in, counts, (int[]){0, 1, 21, 21}, MPI_INT, job->comm);
    expect_ints(job, job->next, 321 - counts[job->next]);
    MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, job->comm);
    expect_ints(job, job->next, 321 - own);
    MPI_Scan(out, in, 6, MPI_INT, MPI_SUM, job->comm);
    if (job->next) expect_ints(job, job->next, 6);
    for (int round = 0; round < 2; round++) {
        MPI_Comm three;
        MPI_Request request;
        MPI_Comm_split(job->comm, job->rank == 1, job->rank, &three);
        MPI_Iallreduce(MPI_IN_PLACE, in, 1000, MPI_INT, MPI_SUM, three, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Comm_free(&three);
        if (job->rank == 0) fputs("pattern allreduce 0 4000 3 1 0\n", job->expected);
    }
}

/* Rank 0 computes for 0.4 s, for which the others wait in MPI. */
static void wait_for_one(struct job *job) {
    if (job->rank == 0) nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL);
    MPI_Barrier(job->comm);
}

static void unexpected(struct job *job) {
    MPI_Sendrecv(job->out, 777, MPI_INT, job->next, 0, job->in, ROOM, MPI_INT, job->previous, 0,
                 job->comm, MPI_STATUS_IGNORE);
}

static void hang(struct job *job) {
    fflush(job->expected);
    MPI_Barrier(job->comm);
    if (job->rank == 0) puts("hanging");
    fflush(stdout);
    nanosleep(&(struct timespec){.tv_sec = 100}, NULL);
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(struct job *job);
    } parts[] = {
        {"sends", sends},
        {"sends", mpi_4_sends},
        {"vectors", vectors},
        {"neighbours", neighbours},
        {"one-sided", one_sided},
        {"communicators", communicators},
        {"communicators", intercommunicator},
        {"threads", threads},
        {"files", files},
        {"collectives", collectives},
        {"wait", wait_for_one},
        {"unexpected", unexpected},
        {"hang", hang},
    };
    int level = MPI_THREAD_SINGLE, rank;
    for (int i = 1; i < count; i++)
        if (strcmp(words[i], "threads") == 0) level = MPI_THREAD_MULTIPLE;
    MPI_Init_thread(&count, &words, level, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct job job = {.rank = world(rank)};
    job.next = (job.rank + 1) % RANKS;
    job.previous = (job.rank + RANKS - 1) % RANKS;
    MPI_Comm_split(MPI_COMM_WORLD, 0, job.rank, &job.comm);
    char name[32];
    snprintf(name, sizeof name, "expected.%d", rank);
    job.expected = fopen(name, "w");
    for (int i = 1; i < count; i++)
        for (size_t p = 0; p < sizeof parts / sizeof parts[0]; p++)
            if (strcmp(words[i], parts[p].name) == 0) parts[p].run(&job);
    fclose(job.expected);
    MPI_Finalize();
    return 0;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

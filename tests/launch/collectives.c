/* Runs a list of collectives, and no other communication.
 *
 *     mpirun collectives CASES [PREFIX]
 *
 * A line of CASES is `FUNCTION ROOT COUNT...`, with a count of ints for each rank. With a PREFIX,
 * each rank adds a line to PREFIX.RANK after every case: the bytes, and then the messages, that
 * Open MPI's monitoring saw it send to each peer in that case. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16, MOST_ITEMS = 4096, COUNTERS = 2 };

struct monitor {
    MPI_T_pvar_session session;
    MPI_T_pvar_handle handle[COUNTERS];
    size_t before[COUNTERS][MOST_RANKS];
    FILE *out;
};

static void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "collectives: cannot %s\n", what);
    exit(1);
}

static void open_monitor(struct monitor *monitor, const char *prefix, int rank) {
    static const char *const names[COUNTERS] = {"pml_monitoring_messages_size",
                                                "pml_monitoring_messages_count"};
    char path[4096];
    snprintf(path, sizeof path, "%s.%d", prefix, rank);
    monitor->out = fopen(path, "w");
    require(monitor->out != NULL, "write the counters");
    MPI_Comm world = MPI_COMM_WORLD;
    int provided;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_pvar_session_create(&monitor->session);
    for (int i = 0; i < COUNTERS; i++) {
        int index, count;
        require(MPI_T_pvar_get_index(names[i], MPI_T_PVAR_CLASS_SIZE, &index) == MPI_SUCCESS &&
                    MPI_T_pvar_handle_alloc(monitor->session, index, &world, &monitor->handle[i],
                                            &count) == MPI_SUCCESS,
                "find the monitoring counters");
        MPI_T_pvar_start(monitor->session, monitor->handle[i]);
    }
}

static void write_new_traffic(struct monitor *monitor, int ranks) {
    for (int i = 0; i < COUNTERS; i++) {
        size_t now[MOST_RANKS];
        require(MPI_T_pvar_read(monitor->session, monitor->handle[i], now) == MPI_SUCCESS,
                "read a counter");
        for (int peer = 0; peer < ranks; peer++) {
            fprintf(monitor->out, "%zu ", now[peer] - monitor->before[i][peer]);
            monitor->before[i][peer] = now[peer];
        }
    }
    fputc('\n', monitor->out);
}

static void close_monitor(struct monitor *monitor) {
    fclose(monitor->out);
    MPI_T_pvar_session_free(&monitor->session);
    MPI_T_finalize();
}

static void collective(const char *name, int root, const int *counts, int rank, int ranks) {
    MPI_Comm comm = MPI_COMM_WORLD;
    int in[MOST_ITEMS] = {0}, out[MOST_ITEMS], displs[MOST_RANKS] = {0};
    for (int i = 1; i < ranks; i++) displs[i] = displs[i - 1] + counts[i - 1];
    const int n = counts[rank];
    if (!strcmp(name, "barrier")) MPI_Barrier(comm);
    if (!strcmp(name, "bcast")) MPI_Bcast(in, n, MPI_INT, root, comm);
    if (!strcmp(name, "scatter")) MPI_Scatter(in, n, MPI_INT, out, n, MPI_INT, root, comm);
    if (!strcmp(name, "gather")) MPI_Gather(in, n, MPI_INT, out, n, MPI_INT, root, comm);
    if (!strcmp(name, "allgather")) MPI_Allgather(in, n, MPI_INT, out, n, MPI_INT, comm);
    if (!strcmp(name, "alltoall")) MPI_Alltoall(in, n, MPI_INT, out, n, MPI_INT, comm);
    if (!strcmp(name, "reduce")) MPI_Reduce(in, out, n, MPI_INT, MPI_SUM, root, comm);
    if (!strcmp(name, "allreduce")) MPI_Allreduce(in, out, n, MPI_INT, MPI_SUM, comm);
    if (!strcmp(name, "scatterv"))
        MPI_Scatterv(in, counts, displs, MPI_INT, out, n, MPI_INT, root, comm);
    if (!strcmp(name, "gatherv"))
        MPI_Gatherv(in, n, MPI_INT, out, counts, displs, MPI_INT, root, comm);
    if (!strcmp(name, "allgatherv"))
        MPI_Allgatherv(in, n, MPI_INT, out, counts, displs, MPI_INT, comm);
}

static int next_number(FILE *cases) {
    int number = 0;
    require(fscanf(cases, "%d", &number) == 1, "read a case");
    return number;
}

int main(int count, char **words) {
    int rank, ranks;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(count > 1 && ranks <= MOST_RANKS, "run with these arguments or ranks");
    FILE *cases = fopen(words[1], "r");
    require(cases != NULL, "open the cases");
    struct monitor monitor = {0};
    if (count > 2) open_monitor(&monitor, words[2], rank);
    for (char name[16]; fscanf(cases, "%15s", name) == 1;) {
        const int root = next_number(cases);
        int counts[MOST_RANKS] = {0};
        for (int i = 0; i < ranks; i++) counts[i] = next_number(cases);
        collective(name, root, counts, rank, ranks);
        if (monitor.out) write_new_traffic(&monitor, ranks);
    }
    if (monitor.out) close_monitor(&monitor);
    fclose(cases);
    MPI_Finalize();
    return 0;
}

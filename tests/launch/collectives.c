/* Runs collectives with forced algorithms, and writes the traffic that Open MPI's monitoring
 * counted for each.
 *
 *     mpirun collectives CASES PREFIX
 *
 * A line of CASES is `FUNCTION ALGORITHM... ROOT COUNT...`, with one algorithm number for each of
 * `tuned` and one count of ints for each rank. For each, every rank adds two lines to PREFIX.RANK,
 * each with the bytes and messages that it sent to every peer: first while it made a communicator,
 * which is when a forced algorithm takes effect, and then in the collective itself. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 16, MOST_ITEMS = 4096, TUNED = 9, COUNTERS = 2 };

static const char *const tuned[TUNED] = {"barrier",    "bcast",    "scatter", "gather",   "allgather",
                                         "allgatherv", "alltoall", "reduce",  "allreduce"};

struct monitor {
    MPI_T_pvar_session session;
    MPI_T_pvar_handle handle[COUNTERS];
    size_t before[COUNTERS][MOST_RANKS];
    int ranks;
    FILE *out;
};

static void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "collectives: cannot %s\n", what);
    exit(1);
}

static void open_counters(struct monitor *monitor) {
    static const char *const names[COUNTERS] = {"pml_monitoring_messages_size",
                                                "pml_monitoring_messages_count"};
    MPI_Comm world = MPI_COMM_WORLD;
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

static void write_new_traffic(struct monitor *monitor) {
    for (int i = 0; i < COUNTERS; i++) {
        size_t now[MOST_RANKS];
        require(MPI_T_pvar_read(monitor->session, monitor->handle[i], now) == MPI_SUCCESS,
                "read a counter");
        for (int peer = 0; peer < monitor->ranks; peer++) {
            fprintf(monitor->out, "%zu ", now[peer] - monitor->before[i][peer]);
            monitor->before[i][peer] = now[peer];
        }
    }
    fputc('\n', monitor->out);
}

static void force(const char *collective, int algorithm) {
    char name[64];
    snprintf(name, sizeof name, "coll_tuned_%s_algorithm", collective);
    int index, count;
    MPI_T_cvar_handle handle;
    require(MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
                MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS &&
                MPI_T_cvar_write(handle, &algorithm) == MPI_SUCCESS,
            "force an algorithm");
    MPI_T_cvar_handle_free(&handle);
}

static void collective(const char *name, int root, const int *counts, int ranks, MPI_Comm comm) {
    int in[MOST_ITEMS] = {0}, out[MOST_ITEMS], displs[MOST_RANKS] = {0}, rank;
    MPI_Comm_rank(comm, &rank);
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

static void run_cases(FILE *cases, struct monitor *monitor) {
    MPI_Comm comm = MPI_COMM_NULL;
    int forced[TUNED] = {0}, counts[MOST_RANKS] = {0};
    for (char name[16]; fscanf(cases, "%15s", name) == 1;) {
        for (int i = 0; i < TUNED; i++) {
            const int algorithm = next_number(cases);
            if (algorithm == forced[i]) continue;
            force(tuned[i], forced[i] = algorithm);
            if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
        }
        const int root = next_number(cases);
        for (int i = 0; i < monitor->ranks; i++) counts[i] = next_number(cases);
        if (comm == MPI_COMM_NULL) MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        write_new_traffic(monitor);
        collective(name, root, counts, monitor->ranks, comm);
        write_new_traffic(monitor);
    }
}

int main(int count, char **words) {
    struct monitor monitor = {0};
    int rank, provided;
    MPI_Init(&count, &words);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &monitor.ranks);
    require(count == 3 && monitor.ranks <= MOST_RANKS, "run with these arguments or ranks");
    char path[4096];
    snprintf(path, sizeof path, "%s.%d", words[2], rank);
    FILE *cases = fopen(words[1], "r");
    monitor.out = fopen(path, "w");
    require(cases && monitor.out, "open the files");
    open_counters(&monitor);
    run_cases(cases, &monitor);
    fclose(cases);
    fclose(monitor.out);
    MPI_T_pvar_session_free(&monitor.session);
    MPI_T_finalize();
    MPI_Finalize();
    return 0;
}

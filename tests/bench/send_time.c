/* Run under `mapctl record`: prints the mean nanoseconds of an MPI_Send past the recorder, and
 * through it. The two take turns, as the time of a send varies with where the ranks happen to run.
 *
 * Rank 0 sends in bursts that are small enough to be buffered, on a communicator whose ranks need
 * translating. With any argument, MPI is started for threads. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

enum { BURSTS = 40000, BURST = 32 };

typedef int sender(const void *, int, MPI_Datatype, int, int, MPI_Comm);

static sender *library_send(void) {
    Dl_info library;
    sender *send;
    dladdr(dlsym(RTLD_DEFAULT, "MPI_Wtime"), &library);
    *(void **)&send = dlsym(dlopen(library.dli_fname, RTLD_LAZY), "MPI_Send");
    return send;
}

int main(int count, char **words) {
    int rank, level;
    MPI_Init_thread(&count, &words, count > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    sender *const send[2] = {library_send(), MPI_Send};
    double seconds[2] = {0}, value = 0;
    for (int burst = 0; burst < 2 * BURSTS; burst++) {
        MPI_Barrier(reversed);
        const double start = MPI_Wtime();
        for (int i = 0; i < BURST && rank == 0; i++)
            send[burst % 2](&value, 1, MPI_DOUBLE, 0, 0, reversed);
        seconds[burst % 2] += MPI_Wtime() - start;
        for (int i = 0; i < BURST && rank == 1; i++)
            MPI_Recv(&value, 1, MPI_DOUBLE, 1, 0, reversed, MPI_STATUS_IGNORE);
    }
    const double scale = 1e9 / BURSTS / BURST;
    if (rank == 0) printf("%.1f %.1f\n", scale * seconds[0], scale * seconds[1]);
    MPI_Finalize();
    return 0;
}

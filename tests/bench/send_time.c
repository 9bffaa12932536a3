/* Prints the nanoseconds that an MPI_Send takes, at best over some rounds of many.
 *
 * Rank 0 sends in bursts that are small enough to be buffered, on a communicator whose ranks need
 * translating. With any argument, MPI is started for threads. */
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 40, BURSTS = 500, BURST = 32 };

int main(int count, char **words) {
    int rank, level;
    MPI_Init_thread(NULL, NULL, count > 1 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    (void)words;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    double best = 1, value = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double seconds = 0;
        for (int burst = 0; burst < BURSTS; burst++) {
            MPI_Barrier(reversed);
            const double start = MPI_Wtime();
            for (int i = 0; i < BURST && rank == 0; i++)
                MPI_Send(&value, 1, MPI_DOUBLE, 0, 0, reversed);
            seconds += MPI_Wtime() - start;
            for (int i = 0; i < BURST && rank == 1; i++)
                MPI_Recv(&value, 1, MPI_DOUBLE, 1, 0, reversed, MPI_STATUS_IGNORE);
        }
        if (seconds < best) best = seconds;
    }
    if (rank == 0) printf("%.1f\n", 1e9 * best / BURSTS / BURST);
    MPI_Finalize();
    return 0;
}

/* What the simulated programs share. */
#ifndef MAPCTL_TESTS_BENCH_SMPI_TIMING_H
#define MAPCTL_TESTS_BENCH_SMPI_TIMING_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static inline void *allocate(size_t bytes) {
    void *memory = malloc(bytes + 1);
    if (!memory) abort();
    return memory;
}

/* SMPI can back all ranks' messages with the same memory, as nobody reads them. */
#ifndef SMPI_SHARED_MALLOC
#define SMPI_SHARED_MALLOC allocate
#define SMPI_SHARED_FREE free
#endif

static inline int argument(char **arguments, int index) {
    return (int)strtol(arguments[index], NULL, 10);
}

static inline double timing_start(void) {
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime();
}

/* Prints the slowest rank's seconds. */
static inline void timing_print(double start) {
    double mine = MPI_Wtime() - start, slowest = 0;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Reduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%.9f\n", slowest);
}

#endif

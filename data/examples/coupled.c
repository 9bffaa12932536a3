/* A toy climate model for docs/tutorial.md, for any even number of ranks. The first half are the
 * ocean and the second half the air. Each half is a ring of strips that swap their edges, and each
 * ocean strip swaps its whole surface with the air above it. */
#include <mpi.h>
#include <stdio.h>

enum { SURFACE = 8192, EDGE = 1024, STEPS = 10 };

/* Moves the first `count` temperatures toward those of another rank. */
static void mix(double *own, int count, int to, int from) {
    double other[SURFACE];
    MPI_Sendrecv(own, count, MPI_DOUBLE, to, 0, other, count, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++) own[i] += 0.1 * (other[i] - own[i]);
}

int main(int count, char **arguments) {
    int rank = 0, size = 0;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size % 2) {
        if (rank == 0) fputs("coupled needs an even number of ranks\n", stderr);
        MPI_Finalize();
        return 1;
    }
    const int strips = size / 2, first = rank < strips ? 0 : strips;
    const int east = first + (rank + 1) % strips, west = first + (rank + strips - 1) % strips;
    const int partner = (rank + strips) % size;

    double temperature[SURFACE];
    for (int i = 0; i < SURFACE; i++) temperature[i] = rank < strips ? 10 : 20;
    for (int step = 0; step < STEPS; step++) {
        mix(temperature, EDGE, east, west);
        mix(temperature, EDGE, west, east);
        mix(temperature, SURFACE, partner, partner);
    }
    if (rank == 0) printf("ocean temperature: %.2f\n", temperature[0]);
    return MPI_Finalize();
}

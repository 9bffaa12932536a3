/* halo X Y Z PERIODIC BYTES: every rank of a 3D grid swaps BYTES with each face's neighbour. */
#include "timing.h"

enum { DIMENSIONS = 3, FACES = 6, STEPS = 2 };

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int size[DIMENSIONS], periodic[DIMENSIONS], neighbour[FACES];
    for (int d = 0; d < DIMENSIONS; d++) {
        size[d] = argument(arguments, 1 + d);
        periodic[d] = argument(arguments, 4);
    }
    MPI_Comm grid = MPI_COMM_NULL;
    MPI_Cart_create(MPI_COMM_WORLD, DIMENSIONS, size, periodic, 0, &grid);
    for (int f = 0; f < FACES; f += 2)
        MPI_Cart_shift(grid, f / 2, 1, &neighbour[f], &neighbour[f + 1]);
    const int bytes = argument(arguments, 5);
    char *out = SMPI_SHARED_MALLOC(bytes), *in = SMPI_SHARED_MALLOC((size_t)FACES * bytes);

    const double start = timing_start();
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[2 * FACES];
        for (int f = 0; f < FACES; f++) {
            MPI_Irecv(in + (size_t)f * bytes, bytes, MPI_BYTE, neighbour[f], f ^ 1, grid,
                      &requests[f]);
            MPI_Isend(out, bytes, MPI_BYTE, neighbour[f], f, grid, &requests[FACES + f]);
        }
        MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
    }
    timing_print(start);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
    return MPI_Finalize();
}

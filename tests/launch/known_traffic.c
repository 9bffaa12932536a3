/* An MPI program whose traffic is known.
 *
 * Rank r sends the next three messages of 100 (r + 1) bytes. With the argument "one-sided", rank 0
 * also puts 5000 bytes into rank 2, and rank 1 gets 7000 from rank 3. With "abort", it aborts. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { ROOM = 8000 };

static void put_and_get(int rank) {
    char *memory, local[ROOM] = {0};
    MPI_Win window;
    MPI_Win_allocate(ROOM, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    if (rank == 0) MPI_Put(local, 5000, MPI_BYTE, 2, 0, 5000, MPI_BYTE, window);
    if (rank == 1) MPI_Get(local, 7000, MPI_BYTE, 3, 0, 7000, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int count, char **words) {
    int rank, ranks;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const char *extra = count > 1 ? words[1] : "";
    char out[ROOM] = {0}, in[ROOM];
    for (int i = 0; i < 3; i++)
        MPI_Sendrecv(out, 100 * (rank + 1), MPI_BYTE, (rank + 1) % ranks, 0, in, ROOM, MPI_BYTE,
                     (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(extra, "one-sided") == 0) put_and_get(rank);
    if (strcmp(extra, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (rank == 0) printf("%d ranks are done\n", ranks);
    MPI_Finalize();
    return 0;
}

/* transpose COLUMNS BYTES: a 3D FFT's two transposes on a grid of pencils. Every rank's BYTES go
 * all-to-all along its row, and then along its column. */
#include "timing.h"

static void all_to_all(MPI_Comm line, const char *out, char *in, int bytes) {
    int size = 1;
    MPI_Comm_size(line, &size);
    MPI_Alltoall(out, bytes / size, MPI_BYTE, in, bytes / size, MPI_BYTE, line);
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    const int columns = argument(arguments, 1), bytes = argument(arguments, 2);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm row = MPI_COMM_NULL, column = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank / columns, rank, &row);
    MPI_Comm_split(MPI_COMM_WORLD, rank % columns, rank, &column);
    char *out = SMPI_SHARED_MALLOC(bytes), *in = SMPI_SHARED_MALLOC(bytes);

    const double start = timing_start();
    all_to_all(row, out, in, bytes);
    all_to_all(column, in, out, bytes);
    timing_print(start);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
    return MPI_Finalize();
}

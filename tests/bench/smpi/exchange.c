/* exchange FILE: one bulk-synchronous step of any traffic. FILE holds the number of pairs and then,
 * for each, two ranks and the bytes that each sends to the other, all as native ints. */
#include "timing.h"

struct pair {
    int a, b, bytes;
};

/* Keeps the pairs of one rank, with that rank as `a`. */
static struct pair *read_pairs(const char *path, int rank, int *count) {
    FILE *file = fopen(path, "rb");
    int total = 0;
    if (!file || fread(&total, sizeof total, 1, file) != 1) abort();
    struct pair *pairs = allocate(total * sizeof *pairs);
    if (fread(pairs, sizeof *pairs, total, file) != (size_t)total) abort();
    fclose(file);
    for (int i = 0; i < total; i++) {
        const struct pair pair = pairs[i];
        if (pair.a == rank || pair.b == rank)
            pairs[(*count)++] = (struct pair){rank, pair.a + pair.b - rank, pair.bytes};
    }
    return pairs;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank = 0, partners = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct pair *pairs = read_pairs(arguments[1], rank, &partners);
    size_t bytes = 1;
    for (int i = 0; i < partners; i++) bytes += pairs[i].bytes;
    char *out = SMPI_SHARED_MALLOC(bytes), *in = SMPI_SHARED_MALLOC(bytes);
    MPI_Request *requests = allocate(sizeof(MPI_Request) * 2 * partners);

    const double start = timing_start();
    size_t offset = 0;
    for (int i = 0; i < partners; offset += pairs[i++].bytes) {
        MPI_Irecv(in + offset, pairs[i].bytes, MPI_BYTE, pairs[i].b, 0, MPI_COMM_WORLD,
                  &requests[i]);
        MPI_Isend(out + offset, pairs[i].bytes, MPI_BYTE, pairs[i].b, 0, MPI_COMM_WORLD,
                  &requests[partners + i]);
    }
    MPI_Waitall(2 * partners, requests, MPI_STATUSES_IGNORE);
    timing_print(start);
    free(requests);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
    free(pairs);
    return MPI_Finalize();
}

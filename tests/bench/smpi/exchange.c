/* exchange FILE STEPS: bulk-synchronous steps of any traffic. FILE holds the number of pairs and
 * then, for each, two ranks and the bytes that each sends to the other in a step, as native ints.
 */
#include "timing.h"

struct pair {
    int a, b, out, in;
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
        if (pair.a == rank) pairs[(*count)++] = pair;
        if (pair.b == rank) pairs[(*count)++] = (struct pair){rank, pair.a, pair.in, pair.out};
    }
    return pairs;
}

int main(int count, char **arguments) {
    MPI_Init(&count, &arguments);
    int rank = 0, partners = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct pair *pairs = read_pairs(arguments[1], rank, &partners);
    size_t bytes = 1;
    for (int i = 0; i < partners; i++)
        if ((size_t)pairs[i].in + pairs[i].out > bytes) bytes = pairs[i].in + pairs[i].out;
    char *out = SMPI_SHARED_MALLOC(bytes), *in = SMPI_SHARED_MALLOC(bytes);
    MPI_Request *requests = allocate(sizeof(MPI_Request) * 2 * partners);

    const double start = timing_start();
    for (int step = 0; step < argument(arguments, 2); step++) {
        MPI_Request *next = requests;
        for (const struct pair *pair = pairs; pair < pairs + partners; pair++) {
            if (pair->in) MPI_Irecv(in, pair->in, MPI_BYTE, pair->b, 0, MPI_COMM_WORLD, next++);
            if (pair->out) MPI_Isend(out, pair->out, MPI_BYTE, pair->b, 0, MPI_COMM_WORLD, next++);
        }
        MPI_Waitall((int)(next - requests), requests, MPI_STATUSES_IGNORE);
    }
    timing_print(start);
    free(requests);
    SMPI_SHARED_FREE(out);
    SMPI_SHARED_FREE(in);
    free(pairs);
    return MPI_Finalize();
}

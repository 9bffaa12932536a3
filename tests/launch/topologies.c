/* Makes a grid of ROWS x COLUMNS ranks in each way that MPI has, and checks that the communicator
 * is what the standard promises. The arguments are ROWS COLUMNS REORDER WAY...
 *
 * For each way, rank 0 prints its name, the pairs of neighbours that are on different hosts, and
 * how many processes changed their rank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 64, SIDES = 4 };

struct grid {
    int rows, columns, reorder, rank, size;
};

static void require(int truth, const char *what) {
    if (truth) return;
    fprintf(stderr, "wrong: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 9);
}

/* Up, down, left and right, as far as they exist. Returns how many do. */
static int neighbours_of(const struct grid *grid, int node, int *list) {
    const int row = node / grid->columns, column = node % grid->columns;
    int count = 0;
    if (row >= grid->rows) return 0;
    if (row > 0) list[count++] = node - grid->columns;
    if (row < grid->rows - 1) list[count++] = node + grid->columns;
    if (column > 0) list[count++] = node - 1;
    if (column < grid->columns - 1) list[count++] = node + 1;
    return count;
}

/* Nearly equal, and yet each list has its own. */
static void weigh(int node, const int *list, int count, int *weights) {
    for (int i = 0; i < count; i++) weights[i] = 1000 + node + list[i];
}

static MPI_Comm make_cart(const struct grid *grid) {
    MPI_Comm comm;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){grid->rows, grid->columns}, (int[]){0, 0},
                    grid->reorder, &comm);
    return comm;
}

static MPI_Comm make_graph(const struct grid *grid) {
    int ends[MOST_RANKS], edges[SIDES * MOST_RANKS];
    const int nodes = grid->rows * grid->columns;
    for (int node = 0, used = 0; node < nodes; node++)
        ends[node] = used += neighbours_of(grid, node, edges + used);
    MPI_Comm comm;
    MPI_Graph_create(MPI_COMM_WORLD, nodes, ends, edges, grid->reorder, &comm);
    return comm;
}

/* The last rank names all edges. */
static MPI_Comm make_distributed(const struct grid *grid) {
    int nodes[MOST_RANKS], degrees[MOST_RANKS], edges[SIDES * MOST_RANKS];
    for (int node = 0, used = 0; node < grid->size; used += degrees[node++])
        degrees[nodes[node] = node] = neighbours_of(grid, node, edges + used);
    MPI_Comm comm;
    MPI_Dist_graph_create(MPI_COMM_WORLD, grid->rank == grid->size - 1 ? grid->size : 0, nodes,
                          degrees, edges, MPI_UNWEIGHTED, MPI_INFO_NULL, grid->reorder, &comm);
    return comm;
}

static MPI_Comm make_lists(const struct grid *grid, int weighted) {
    int list[SIDES] = {0}, room[SIDES];
    const int count = neighbours_of(grid, grid->rank, list);
    weigh(grid->rank, list, count, room);
    int *weights = count ? room : MPI_WEIGHTS_EMPTY;
    if (!weighted) weights = MPI_UNWEIGHTED;
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, count, list, weights, count, list, weights,
                                   MPI_INFO_NULL, grid->reorder, &comm);

    /* The lists must be those that the process with the new rank's number gave, in their order. */
    int rank, in, out, has_weights, got[2][2][SIDES];
    MPI_Comm_rank(comm, &rank);
    MPI_Dist_graph_neighbors_count(comm, &in, &out, &has_weights);
    require(in == neighbours_of(grid, rank, list) && out == in, "the degrees");
    require(!has_weights == !weighted, "whether there are weights");
    weigh(rank, list, in, room);
    MPI_Dist_graph_neighbors(comm, in, got[0][0], got[0][1], out, got[1][0], got[1][1]);
    for (int way = 0; way < 2; way++) {
        require(memcmp(got[way][0], list, in * sizeof(int)) == 0, "the lists");
        require(!weighted || memcmp(got[way][1], room, in * sizeof(int)) == 0, "the weights");
    }
    return comm;
}

static MPI_Comm make_adjacent(const struct grid *grid) {
    return make_lists(grid, 1);
}

static MPI_Comm make_unweighted(const struct grid *grid) {
    return make_lists(grid, 0);
}

/* A grid that is too large must fail as it does without reordering. */
static MPI_Comm make_after_error(const struct grid *grid) {
    MPI_Comm comm;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    require(MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){grid->size, 2}, (int[]){0, 0}, grid->reorder,
                            &comm) != MPI_SUCCESS,
            "the error");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    return make_cart(grid);
}

/* Neighbours tell each other their rank and host. */
static int count_crossing(const struct grid *grid, MPI_Comm comm, int host, int *moved) {
    int own[2] = {0, host}, got[SIDES][2], list[SIDES], crossing = 0;
    MPI_Comm_rank(comm, &own[0]);
    *moved = own[0] != grid->rank;
    memset(got, -1, sizeof got);
    MPI_Neighbor_allgather(own, 2, MPI_INT, got, 2, MPI_INT, comm);
    const int count = neighbours_of(grid, own[0], list);
    for (int i = 0; i < count; i++) {
        int side = 0;
        while (side < SIDES && got[side][0] != list[i]) side++;
        require(side < SIDES, "the neighbours");
        crossing += side < SIDES && got[side][1] != host;
    }
    return crossing;
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        MPI_Comm (*make)(const struct grid *grid);
    } ways[] = {{"cart", make_cart},
                {"graph", make_graph},
                {"distributed", make_distributed},
                {"adjacent", make_adjacent},
                {"unweighted", make_unweighted},
                {"after-error", make_after_error}};
    MPI_Init(&count, &words);
    struct grid grid = {atoi(words[1]), atoi(words[2]), atoi(words[3]), 0, 0};
    MPI_Comm_rank(MPI_COMM_WORLD, &grid.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &grid.size);
    MPI_Comm shared;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    int host = grid.rank;
    MPI_Bcast(&host, 1, MPI_INT, 0, shared);
    for (int i = 4; i < count; i++)
        for (size_t w = 0; w < sizeof ways / sizeof ways[0]; w++) {
            if (strcmp(words[i], ways[w].name) != 0) continue;
            MPI_Comm comm = ways[w].make(&grid);
            int own[2] = {0, 0}, sums[2];
            if (comm == MPI_COMM_NULL)
                require(grid.rank >= grid.rows * grid.columns, "who is left out");
            else
                own[0] = count_crossing(&grid, comm, host, &own[1]);
            MPI_Reduce(own, sums, 2, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
            if (grid.rank == 0) printf("%s %d %d\n", words[i], sums[0] / 2, sums[1]);
        }
    MPI_Finalize();
    return 0;
}

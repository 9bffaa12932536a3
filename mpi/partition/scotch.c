#include "mpi/partition/scotch.h"

#include <stdarg.h>
#include <string.h>

#include "core/base/memory.h"

_Static_assert(sizeof(SCOTCH_Num) == sizeof(int64_t), "PT-Scotch must have 64-bit integers");

#define FOR_SCOTCH __attribute__((visibility("default")))

static _Noreturn void fail(const char *cause) {
    struct error err;
    if (strstr(cause, OUT_OF_MEMORY))
        (void)error_memory(&err);
    else
        (void)error_set(&err, "check the limit on memory, or try another --seed",
                        "PT-Scotch failed: %s", cause);
    world_abort(&err);
}

/* PT-Scotch leaves these two to the program that links it. */
FOR_SCOTCH PRINTF_LIKE(1, 2) void SCOTCH_errorPrint(const char *const format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail(cause);
}

FOR_SCOTCH void SCOTCH_errorPrintW(const char *const format, ...) {
    (void)format;
}

void scotch_check(int status) {
    if (status != 0) fail("it gave no reason");
}

int scotch_open(struct slice *slice, struct error *err) {
    /* The builds with narrow and with wide integers have one soname. */
    int rc = 0;
    if (SCOTCH_numSizeof() != sizeof(SCOTCH_Num))
        rc = error_set(err, "take it out of LD_LIBRARY_PATH",
                       "the PT-Scotch that was loaded has 32-bit integers");
    if (world_agree(rc, err) < 0) return -1;
    slice->scotch = SCOTCH_dgraphAlloc();
    scotch_check(!slice->scotch);
    MPI_Comm_dup(MPI_COMM_WORLD, &slice->scotch_world);
    scotch_check(SCOTCH_dgraphInit(slice->scotch, slice->scotch_world));
    const int64_t arcs = slice->start[slice->count];
    int64_t *load = slice->total_load > 0 ? slice->load : NULL, with_ghosts;
    scotch_check(SCOTCH_dgraphBuild(slice->scotch, 0, slice->count, NAME_STRIDE, slice->start, NULL,
                                    load, NULL, arcs, arcs, slice->name, NULL, slice->weight));
    scotch_check(SCOTCH_dgraphGhst(slice->scotch));
    SCOTCH_dgraphData(slice->scotch, NULL, NULL, NULL, NULL, &with_ghosts, NULL, NULL, NULL, NULL,
                      NULL, NULL, NULL, NULL, &slice->to, NULL, NULL);
    slice->with_ghosts = (int32_t)with_ghosts;
    return 0;
}

void scotch_close(struct slice *slice) {
    if (!slice->scotch) return;
    SCOTCH_dgraphExit(slice->scotch);
    SCOTCH_memFree(slice->scotch);
    MPI_Comm_free(&slice->scotch_world);
}

/* On one thread and in its deterministic mode, PT-Scotch repeats its result. */
static void open_context(SCOTCH_Context *context, uint64_t seed) {
    scotch_check(SCOTCH_contextInit(context));
    scotch_check(SCOTCH_contextOptionSetNum(context, SCOTCH_OPTIONNUMDETERMINISTIC, 1));
    scotch_check(SCOTCH_contextRandomClone(context));
    SCOTCH_contextRandomSeed(context, (SCOTCH_Num)(seed % INT32_MAX) + 1);
    scotch_check(SCOTCH_contextThreadSpawn(context, 1, NULL));
}

static void map_graph(SCOTCH_Dgraph *graph, const struct scotch_cut *cut, int64_t *side) {
    SCOTCH_Context context;
    SCOTCH_Dgraph bound;
    SCOTCH_Arch target;
    SCOTCH_Strat strategy;
    open_context(&context, cut->seed);
    scotch_check(SCOTCH_dgraphInit(&bound, MPI_COMM_WORLD));
    scotch_check(SCOTCH_contextBindDgraph(&context, graph, &bound));
    scotch_check(SCOTCH_archInit(&target));
    scotch_check(SCOTCH_archCmpltw(&target, cut->ways, cut->share));
    scotch_check(SCOTCH_stratInit(&strategy));
    scotch_check(SCOTCH_stratDgraphMapBuild(&strategy, SCOTCH_STRATSPEED | SCOTCH_STRATSCALABILITY,
                                            world_size(), cut->ways, cut->imbalance));
    scotch_check(SCOTCH_dgraphMap(&bound, &target, &strategy, side));
    SCOTCH_stratExit(&strategy);
    SCOTCH_archExit(&target);
    SCOTCH_dgraphExit(&bound);
    SCOTCH_contextExit(&context);
}

static bool is_cut(const struct scotch_cut *cut, int32_t v) {
    return !cut->label || cut->label[v] == cut->which;
}

/* The subgraph keeps the order of the vertices. `side` has room for the whole slice. */
static void map_subgraph(const struct slice *slice, const struct scotch_cut *cut, int64_t *side) {
    SCOTCH_Dgraph subgraph;
    int64_t count = 0;
    for (int32_t v = 0; v < slice->count; v++) count += side[v] = is_cut(cut, v);
    scotch_check(SCOTCH_dgraphInit(&subgraph, slice->scotch_world));
    scotch_check(SCOTCH_dgraphInducePart(slice->scotch, side, 1, count, &subgraph));
    map_graph(&subgraph, cut, side);
    SCOTCH_dgraphExit(&subgraph);
}

int scotch_cut(const struct slice *slice, const struct scotch_cut *cut, int32_t *side,
               struct error *err) {
    int64_t *wide = array_new(slice->count, sizeof *wide);
    const int rc = world_allocated(wide, err);
    if (rc == 0) {
        if (cut->label)
            map_subgraph(slice, cut, wide);
        else
            map_graph(slice->scotch, cut, wide);
        for (int32_t v = 0, i = 0; v < slice->count; v++)
            if (is_cut(cut, v)) side[v] = (int32_t)wide[i++];
    }
    free(wide);
    return rc;
}

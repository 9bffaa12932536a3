#include "mpi/preload/consult.h"

#include <fenv.h>

#include "core/base/memory.h"
#include "mpi/preload/report.h"

enum { ROOT = 0, MOST_LINES_PRINTED = 4 };

/* Everything is sent as ints. */
#define INTS_IN(type) ((int)(sizeof(type) / sizeof(int)))

/* The root's arrays, with an element for each rank but for the edges. */
struct collection {
    struct location *locations;
    int *counts, *offsets, *new_rank;
    struct verdict *verdicts;
    struct edge *edges;
    size_t edge_count;
};

bool all_agree(const struct mpi *mpi, handle comm, bool yes) {
    int own = yes, all = 0;
    const int rc = mpi->Allreduce(&own, &all, 1, mpi->abi.int_type, mpi->abi.min, comm);
    return yes && rc == SUCCESS && all;
}

/* MPI knows best which processes share a host, whatever their host names say. */
static bool find_location(const struct mpi *mpi, const struct proposal *proposal,
                          struct location *location) {
    union returned host;
    int first_rank = 0;
    if (mpi->Comm_split_type(proposal->comm, mpi->abi.comm_type_shared, proposal->rank,
                             mpi->abi.info_null, &host) != SUCCESS)
        return false;
    const int rc = mpi->Allreduce(&proposal->rank, &first_rank, 1, mpi->abi.int_type, mpi->abi.min,
                                  handle_at(mpi, &host, 0));
    mpi->Comm_free(&host);
    *location = location_find(first_rank);
    return rc == SUCCESS;
}

static bool make_room(struct collection *all, int size) {
    all->locations = array_new(size, sizeof *all->locations);
    all->counts = array_new(size, sizeof *all->counts);
    all->offsets = array_new(size, sizeof *all->offsets);
    all->new_rank = array_new(size, sizeof *all->new_rank);
    all->verdicts = array_new(size, sizeof *all->verdicts);
    return all->locations && all->counts && all->offsets && all->new_rank && all->verdicts;
}

static bool make_room_for_edges(struct collection *all, int size) {
    int64_t total = 0;
    for (int p = 0; p < size; p++) {
        all->offsets[p] = (int)total;
        if ((total += all->counts[p]) > INT_MAX) return false;
    }
    all->edge_count = total / INTS_IN(struct edge);
    all->edges = array_new(all->edge_count, sizeof *all->edges);
    return all->edges != NULL;
}

static bool collect(const struct mpi *mpi, const struct proposal *proposal,
                    struct collection *all) {
    const handle comm = proposal->comm, type = mpi->abi.int_type;
    const bool root = proposal->rank == ROOT;
    struct location location;
    bool fine = find_location(mpi, proposal, &location) && !proposal->failed &&
                proposal->count <= INT_MAX / INTS_IN(struct edge);
    if (!all_agree(mpi, comm, fine && (!root || make_room(all, proposal->size)))) return false;
    const int ints = (int)proposal->count * INTS_IN(struct edge), keys = INTS_IN(struct location);
    fine = mpi->Gather(&location, keys, type, all->locations, keys, type, ROOT, comm) == SUCCESS;
    fine &= mpi->Gather(&ints, 1, type, all->counts, 1, type, ROOT, comm) == SUCCESS;
    if (!all_agree(mpi, comm, fine && (!root || make_room_for_edges(all, proposal->size))))
        return false;
    fine = mpi->Gatherv(proposal->edges, ints, type, all->edges, all->counts, all->offsets, type,
                        ROOT, comm) == SUCCESS;
    return all_agree(mpi, comm, fine);
}

/* One process of the job speaks, and only of its first few topologies. */
static bool may_print(const struct preload *state) {
    return !state->reorderer.quiet && state->rank == 0 &&
           state->reorderer.requests <= MOST_LINES_PRINTED;
}

static void decide(const struct preload *state, const struct proposal *proposal,
                   struct collection *all) {
    struct arrangement result;
    struct error err;
    fenv_t programs; /* which may trap on an overflow or a division by zero */
    feholdexcept(&programs);
    const int rc = arrange(proposal->nodes, all->locations, all->edges, all->edge_count,
                           all->new_rank, &result, &err);
    if (rc < 0 && may_print(state))
        report_say("kept the order of %d ranks: %s", proposal->nodes, err.message);
    else if (result.changed && may_print(state))
        report_say("reordered %d ranks: edges of weight %s cross hosts, not %s", proposal->nodes,
                   amount_text(result.chosen).text, amount_text(result.given).text);
    else if (may_print(state))
        report_say("kept the order of %d ranks, as no better one was found: edges of weight %s "
                   "cross hosts",
                   proposal->nodes, amount_text(result.given).text);
    fesetenv(&programs);
    int *new_rank = all->new_rank;
    for (int p = proposal->nodes; p < proposal->size; p++) new_rank[p] = p;
    for (int p = 0; p < proposal->size; p++)
        all->verdicts[p] = (struct verdict){result.changed, new_rank[p], new_rank[new_rank[p]]};
}

struct verdict consult(struct preload *state, const struct proposal *proposal) {
    const struct mpi *mpi = &state->mpi;
    struct collection all = {0};
    struct verdict verdict = {0};
    if (collect(mpi, proposal, &all)) {
        if (all.new_rank && all.verdicts) decide(state, proposal, &all); /* on the root */
        const int ints = INTS_IN(struct verdict);
        const int rc = mpi->Scatter(all.verdicts, ints, mpi->abi.int_type, &verdict, ints,
                                    mpi->abi.int_type, ROOT, proposal->comm);
        if (!all_agree(mpi, proposal->comm, rc == SUCCESS)) verdict.changed = false;
    } else if (may_print(state)) {
        report_say("kept the order of %d ranks: a rank's arguments are wrong, or memory ran out",
                   proposal->nodes);
    }
    free(all.locations);
    free(all.counts);
    free(all.offsets);
    free(all.new_rank);
    free(all.verdicts);
    free(all.edges);
    return verdict;
}

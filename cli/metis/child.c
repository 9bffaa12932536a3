#include "cli/metis/child.h"

#include <errno.h>
#include <math.h>
#include <metis.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/memory.h"

/* METIS adds weights in idx_t unchecked. The same limit for either width gives the same input. */
#define WEIGHT_ROOM 0x1p29

/* The one that METIS uses when it is given none: seed 0 starts where gpmetis ends. */
enum { DEFAULT_SEED = 4321 };

/* Shared with the child. */
struct answer {
    int status; /* METIS's, or 0 if it never returned */
    int32_t part[];
};

/* What the child hands to METIS. Its end frees the arrays. */
struct arrays {
    idx_t *start, *to, *weight, *load, *part;
    real_t *share;
    idx_t kinds;
};

#define QUOTED(number) #number
#define VERSION_TEXT(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

const char *metis_version(void) {
    return VERSION_TEXT(METIS_VER_MAJOR, METIS_VER_MINOR, METIS_VER_SUBMINOR);
}

static bool copy_edges(const struct graph *graph, struct arrays *arrays) {
    const size_t arcs = graph->start[graph->n];
    const bool same_width = sizeof(idx_t) == sizeof *graph->to;
    arrays->start = array_new((size_t)graph->n + 1, sizeof(idx_t));
    arrays->to = same_width ? (idx_t *)graph->to : array_new(arcs, sizeof(idx_t));
    if (!arrays->start || !arrays->to) return false;
    for (int32_t v = 0; v <= graph->n; v++) arrays->start[v] = (idx_t)graph->start[v];
    for (size_t e = 0; e < arcs && !same_width; e++) arrays->to[e] = graph->to[e];
    return true;
}

/* A weight of 0 can crash METIS, so each stays at 1 or more. Equal weights are left out. */
static bool scale_weights(const struct graph *graph, struct arrays *arrays) {
    const size_t arcs = graph->start[graph->n];
    size_t equal = 0;
    while (equal < arcs && graph->weight[equal].whole == graph->weight[0].whole) equal++;
    if (equal == arcs) return true;
    arrays->weight = array_new(arcs, sizeof(idx_t));
    if (!arrays->weight) return false;
    double total = 0;
    for (size_t e = 0; e < arcs; e++) total += graph_weight(graph, e);
    const bool fits = !graph->real && total <= WEIGHT_ROOM;
    for (size_t e = 0; e < arcs; e++) {
        const double weight = graph_weight(graph, e);
        const idx_t scaled = (idx_t)(fits ? weight : weight / total * WEIGHT_ROOM);
        arrays->weight[e] = scaled > 1 ? scaled : 1;
    }
    return true;
}

/* A kind of load that is 0 everywhere constrains nothing, and METIS would divide by its sum. */
static bool scale_loads(const struct graph *graph, struct arrays *arrays) {
    const size_t kinds = (size_t)graph->load_count, count = graph->n * kinds;
    double *total = array_new(kinds, sizeof *total);
    idx_t *load = array_new(count, sizeof(idx_t));
    const bool ok = total && load;
    size_t kept = 0;
    for (size_t i = 0; ok && i < count; i++) total[i % kinds] += (double)graph->load[i];
    for (size_t i = 0; ok && i < count; i++) {
        const double sum = total[i % kinds];
        if (sum > 0) load[kept++] = (idx_t)((double)graph->load[i] * fmin(1, WEIGHT_ROOM / sum));
    }
    free(total);
    if (kept)
        arrays->load = load;
    else
        free(load);
    arrays->kinds = kept ? (idx_t)(kept / graph->n) : 1;
    return ok;
}

static bool copy_shares(const struct partition_problem *problem, struct arrays *arrays) {
    if (!problem->share) return true;
    const size_t count = (size_t)problem->parts * arrays->kinds;
    arrays->share = array_new(count, sizeof(real_t));
    if (!arrays->share) return false;
    double total = 0;
    for (int32_t p = 0; p < problem->parts; p++) total += problem->share[p];
    for (size_t i = 0; i < count; i++)
        arrays->share[i] = (real_t)fmax(problem->share[i / arrays->kinds] / total, 1e-12);
    return true;
}

static int run_metis(const struct partition_problem *problem, struct arrays *arrays,
                     int32_t *part) {
    const struct graph *graph = problem->graph;
    arrays->part = array_new(graph->n, sizeof(idx_t));
    if (!arrays->part || !copy_edges(graph, arrays) || !scale_weights(graph, arrays) ||
        !scale_loads(graph, arrays) || !copy_shares(problem, arrays))
        return METIS_ERROR_MEMORY;
    idx_t options[METIS_NOPTIONS], n = graph->n, parts = problem->parts, cut;
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = (idx_t)((problem->search.seed + DEFAULT_SEED) % INT32_MAX);
    /* In thousandths, and allowed anew in each bisection. */
    options[METIS_OPTION_UFACTOR] =
        (idx_t)fmax(1, fmin(10 * problem->imbalance, 1e4) / ceil(log2(problem->parts)));
    const int status = METIS_PartGraphRecursive(&n, &arrays->kinds, arrays->start, arrays->to,
                                                arrays->load, NULL, arrays->weight, &parts,
                                                arrays->share, NULL, options, &cut, arrays->part);
    for (int32_t v = 0; v < graph->n && status == METIS_OK; v++) {
        if (arrays->part[v] < 0 || arrays->part[v] >= parts) return METIS_ERROR;
        part[v] = (int32_t)arrays->part[v];
    }
    return status;
}

/* METIS gets both of these wrong, and there is nothing to choose. */
static bool answer_trivially(const struct partition_problem *problem, struct answer *answer) {
    if (problem->parts > 1 && problem->parts < problem->graph->n) return false;
    for (int32_t v = 0; v < problem->graph->n; v++) answer->part[v] = v % problem->parts;
    return true;
}

static _Noreturn void be_child(const struct partition_problem *problem, pid_t parent,
                               struct answer *answer) {
    struct arrays arrays = {0};
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0); /* no core file */
    if (getppid() == parent) answer->status = run_metis(problem, &arrays, answer->part);
    _exit(0);
}

static int ask_child(const struct partition_problem *problem, struct answer *answer,
                     struct error *err) {
    const pid_t parent = getpid(), child = fork();
    if (child == 0) be_child(problem, parent, answer);
    if (child < 0)
        return error_set(err, "check the limits on processes and memory (ulimit -a)",
                         "cannot start a process for METIS: %s", strerror(errno));
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    if (answer->status == METIS_OK) return 0;
    if (answer->status == METIS_ERROR_MEMORY) return error_memory(err);
    return error_set(err, "check the limit on memory, or try --method kway or another --seed",
                     "METIS %s", answer->status ? "failed" : "was killed");
}

int metis_bisect(const struct partition_problem *problem, int32_t *part, struct error *err) {
    const size_t bytes = problem->graph->n * sizeof *part, mapped = sizeof(struct answer) + bytes;
    struct answer *answer =
        mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED) return error_memory(err);
    const int rc = answer_trivially(problem, answer) ? 0 : ask_child(problem, answer, err);
    memcpy(part, answer->part, bytes);
    munmap(answer, mapped);
    return rc;
}

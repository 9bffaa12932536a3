/* The target that reads where ranks go: mappings, and lists of clusters. */
#include "formats/launcher/mapping.h"
#include "formats/launcher/setting.h"
#include "formats/launcher/table.h"
#include "formats/partition/parts.h"
#include "formats/partition/vertex_weights.h"
#include "formats/probe/load.h"
#include "tests/fuzz/targets.h"

enum { RANKS = 4 };

/* The constraints that a table remembers give a plan or a refusal. Its machine is a YAML cluster,
 * which has a target of its own. */
static void plan_by_setting(struct lines *in, const struct machine *machine) {
    struct setting setting;
    struct plan plan = {0};
    struct error err;
    if (setting_read(in, &setting, &err) == 0)
        plan_build(machine, &setting.constraints, RANKS, NULL, &plan, &err);
    plan_free(&plan);
    setting_free(&setting);
}

/* On two hosts of two packages of two cores. */
static int read_mapping(struct lines *in, struct choice choice, struct error *err) {
    const struct machine_request request = {
        .hierarchy = "2:2:2", .hosts = choice.flags & 1 ? NULL : "a,b", .outside_job = true};
    const struct constraints constraints = {.cores_per_rank = choice.flags & 2 ? 2 : 1,
                                            .per_thread = (choice.flags & 6) == 4};
    struct machine machine;
    struct plan plan;
    assert(machine_load(&request, NULL, &machine, err) == 0);
    assert(plan_build(&machine, &constraints, RANKS, NULL, &plan, err) == 0);
    plan_by_setting(in, &machine);
    int32_t core[RANKS];
    const size_t format = mapping_format_name(choice.variant & 7) ? choice.variant & 7 : 0;
    const int rc = mapping_read(in, format, &plan, core, err);
    for (int v = 0; rc == 0 && v < RANKS; v++)
        assert(core[v] >= 0 && core[v] < machine.tree.leaves);
    plan_free(&plan);
    machine_free(&machine);
    return rc;
}

static int read_parts(struct lines *in, bool fixed, struct error *err) {
    int32_t part[RANKS], parts;
    if ((fixed ? fixed_parts_read : parts_read)(in, RANKS, part, &parts, err) < 0) return -1;
    for (int v = 0; v < RANKS; v++) assert(part[v] >= -fixed && part[v] < parts);
    return 0;
}

static int read_vertex_weights(struct lines *in, struct error *err) {
    struct graph graph = {.n = RANKS};
    if (vertex_weights_read(in, &graph, NULL, err) < 0) return -1;
    for (int i = 0; i < RANKS * graph.load_count; i++) assert(graph.load[i] >= 0);
    graph_free(&graph);
    return 0;
}

struct sighting {
    int64_t rows;
    long line; /* the rank's last */
};

static int find_rank(struct span text, int64_t wanted, bool skip, struct sighting *seen,
                     struct error *err) {
    struct lines in;
    assert(lines_from_memory(&in, "table", text.at, span_length(text), err) == 0);
    struct rank_table table = {.in = &in};
    int64_t rank;
    int rc;
    while ((rc = rank_table_next(&table, &rank, err)) > 0) {
        struct rank_row row;
        if ((rc = rank_table_columns(&table, &row, err)) < 0) break;
        if (rank == wanted) seen->line = in.line;
        assert(!skip || rank_table_skip(&table, wanted, err) == 0);
    }
    seen->rows = table.rows;
    lines_close(&in);
    return rc;
}

/* Skipping rows, as `exec` does, must not change what is found in a valid table. */
static int skip_rows(struct lines *in, int64_t rank, struct error *err) {
    struct span text;
    struct sighting quick = {0}, careful = {0};
    assert(lines_peek(in, MAX_LINE_BYTES, &text, err) == 0);
    const int rc = find_rank(text, rank, true, &quick, err);
    if (find_rank(text, rank, false, &careful, err) < 0) return -1;
    assert(rc == 0 && quick.rows == careful.rows && quick.line == careful.line);
    return 0;
}

int fuzz_mappings(struct lines *in, struct choice choice, struct error *err) {
    if (choice.flags & 8) return skip_rows(in, choice.variant, err);
    if (choice.flags & 16 && choice.flags & 2) return read_vertex_weights(in, err);
    return choice.flags & 16 ? read_parts(in, choice.flags & 1, err)
                             : read_mapping(in, choice, err);
}

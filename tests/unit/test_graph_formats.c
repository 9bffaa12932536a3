#include <string.h>

#include "formats/graph/formats.h"
#include "tests/unit/unit.h"

static const struct graph_format *reader_named(const char *name) {
    size_t i = 0;
    while (strcmp(graph_reader_at(i)->name, name) != 0) i++;
    return graph_reader_at(i);
}

static int read_text(const char *text, size_t size, struct graph_request request,
                     struct graph_input *input, struct error *err) {
    struct lines in;
    assert_int_equal(lines_from_memory(&in, "text", text, size, err), 0);
    const int rc = graph_read(&in, &request, input, err);
    lines_close(&in);
    return rc;
}

/* Inlined, it would make gcc 12 mistake the text for a pointer to a local. */
__attribute__((noinline)) static char *written(const struct graph_format *format,
                                               const struct graph *graph) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    const struct graph_rows rows = graph_rows_of(graph, NULL);
    format->write(out, &rows);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void assert_reads_as(const char *text, struct graph_request request,
                            const struct graph *graph) {
    struct graph_input input;
    struct error err;
    if (read_text(text, strlen(text), request, &input, &err) < 0) {
        fail_msg("%s in %.200s", err.message, text);
        return;
    }
    const size_t arcs = graph->start[graph->n];
    assert_int_equal(input.graph.n, graph->n);
    assert_int_equal(input.graph.real, graph->real && arcs);
    assert_memory_equal(input.graph.start, graph->start, (graph->n + 1) * sizeof *graph->start);
    assert_memory_equal(input.graph.to, graph->to, arcs * sizeof *graph->to);
    assert_memory_equal(input.graph.weight, graph->weight, arcs * sizeof *graph->weight);
    assert_int_equal(input.graph.load_count, graph->load_count);
    if (graph->load)
        assert_memory_equal(input.graph.load, graph->load,
                            sizeof *graph->load * graph->n * graph->load_count);
    graph_input_free(&input);
}

/* Gives weights every length from 1 to 16 digits, or fractions. */
static void spread_weights(struct graph *graph, bool real) {
    graph->real = real;
    for (size_t e = 0; e < graph->start[graph->n]; e++) {
        const int64_t whole = graph->weight[e].whole << graph->weight[e].whole % 44;
        if (real)
            graph->weight[e].real = 1 / (0.3 + (double)whole);
        else
            graph->weight[e].whole = whole;
    }
}

static void test_round_trips(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct rng rng = {seed};
        const int32_t n = 1 + rng_below(&rng, seed % 3 ? 6 : 70);
        struct graph graph = random_graph(&rng, n, rng_below(&rng, 4 * n), 50);
        spread_weights(&graph, seed % 2);
        for (size_t i = 0; graph_writer_at(i); i++) {
            const struct graph_format *format = graph_writer_at(i);
            const bool scales = format == reader_named("metis") || format == reader_named("scotch");
            if (!format->read || (graph.real && scales)) continue;
            char *text = written(format, &graph);
            assert_reads_as(text, (struct graph_request){.format = format}, &graph);
            if (n > 3 || format != reader_named("matrix"))
                assert_reads_as(text, (struct graph_request){0}, &graph);
            free(text);
        }
        graph_free(&graph);
    }
}

static void test_threads_change_neither_graph_nor_error(void **state) {
    (void)state;
    struct rng rng = {5};
    struct graph graph = random_graph(&rng, 20000, 120000, 1000000);
    graph.load_count = 2;
    graph.load = must_allocate(2 * (size_t)graph.n, sizeof *graph.load);
    for (int32_t i = 0; i < 2 * graph.n; i++) graph.load[i] = rng_below(&rng, 100);
    char *text = written(reader_named("metis"), &graph);
    const size_t size = strlen(text);
    for (int threads = 1; threads < 30; threads = 2 * threads + threads / 2)
        assert_reads_as(text, (struct graph_request){.threads = threads}, &graph);

    /* The last digit of a row becomes a letter, another digit, or makes a fraction. */
    char *end = strchr(text + size * 3 / 4, '\n');
    const char *const endings[] = {"0x", "00", ".5"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        memcpy(end - 2, endings[i], 2);
        struct graph_input input;
        struct error one, many;
        assert_int_equal(read_text(text, size, (struct graph_request){0}, &input, &one), -1);
        assert_int_equal(read_text(text, size, (struct graph_request){.threads = 4}, &input, &many),
                         -1);
        assert_int_equal(one.line, many.line);
        assert_string_equal(one.message, many.message);
    }
    free(text);
    graph_free(&graph);
}

static void test_entries_are_kept_as_given(void **state) {
    static const struct {
        const char *format, *text, *entries;
    } cases[] = {
        {"edgelist", "2 0 5\n1 1 3\n2 0 0\n", "3x3 2>0:5 1>1:3 2>0:0"},
        {"metis", "3 2 1\n3 4 2 7\n1 7\n1 4\n", "3x3 0>2:4 0>1:7 1>0:7 2>0:4 symmetric"},
        {"matrix", "1 0 -2\n0 0 0.5\n", "2x3 0>0:1 0>2:-2 1>2:0.5"},
        {"matrix", ",x,y,z\na,1,,\nb,,,-2\n", "2x3 0>0:1 1>2:-2"},
        {"matrix", "1,\n,\n,2\n", "3x2 0>0:1 2>1:2"},
        {"mtx", "%%MatrixMarket matrix array real general\n1 2\n0\n-1\n", "1x2 0>1:-1"},
        {"mtx", "%%MatrixMarket matrix array real skew-symmetric\n3 3\n0\n4\n0\n",
         "3x3 2>0:4 0>2:-4 symmetric"},
        {"scotch", "0\n3 2\n0 110\n9 1 6 4\n7 0\n4 1 6 9\n", "3x3 2>0:6 0>2:6 symmetric"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct graph_request request = {reader_named(cases[i].format), .entries = true,
                                              .any_matrix = true};
        struct graph_input input;
        struct error err;
        assert_int_equal(read_text(cases[i].text, strlen(cases[i].text), request, &input, &err), 0);
        const struct entries *entries = &input.entries;
        char text[200], *at = text + sprintf(text, "%dx%d", entries->rows, entries->columns);
        for (size_t e = 0; e < entries->count; e++)
            at += sprintf(at, " %d>%d:%g", entries->items[e].from, entries->items[e].to,
                          weight_value(entries->items[e].value, entries->real));
        sprintf(at, "%s", entries->symmetric ? " symmetric" : "");
        assert_string_equal(text, cases[i].entries);
        graph_input_free(&input);
    }
}

static void test_a_truncated_file_is_refused(void **state) {
    static const char *const names[] = {"metis", "scotch", "mtx", "matrix"};
    (void)state;
    struct rng rng = {2};
    struct graph graph = random_graph(&rng, 9, 60, 1000);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct graph_request request = {.format = reader_named(names[i])};
        char *text = written(request.format, &graph);
        /* No format can tell a matrix of one cell, and the last two a cut in their last number. */
        const size_t end = i < 2 ? strlen(text) - 1 : (size_t)(strrchr(text, ' ') - text);
        for (size_t size = 3; size < end; size++) {
            struct graph_input input;
            struct error err;
            if (read_text(text, size, request, &input, &err) == 0)
                fail_msg("%s cut at byte %zu", names[i], size);
        }
        free(text);
    }
    graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_round_trips),
        cmocka_unit_test(test_threads_change_neither_graph_nor_error),
        cmocka_unit_test(test_entries_are_kept_as_given),
        cmocka_unit_test(test_a_truncated_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

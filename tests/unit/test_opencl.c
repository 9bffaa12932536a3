/* k-means on an OpenCL device against the CPU, in the shapes of launch that a CPU and a GPU get,
 * with ample memory and with almost none. */
#include "tests/unit/unit.h"

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#undef WITH_OPENCL /* it cannot see how a driver orders its threads */
#endif
#endif

#ifdef WITH_OPENCL

#include <math.h>
#include <string.h>

#include "core/kmeans/opencl/job.h"
#include "core/partition/methods.h"

const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libOpenCL\n";
}

struct shape {
    const char *name;
    int32_t rows, columns, parts;
    int32_t per_row;  /* at most; some rows have none */
    int32_t long_row; /* the entries of row 7 */
    int32_t values;   /* whole numbers up to this; 0 for real ones */
    double imbalance;
};

static const struct shape shapes[] = {
    {"short rows", 700, 90, 5, 9, 0, 0, INFINITY},
    {"long columns", 3000, 6, 11, 6, 0, 0, INFINITY},
    {"one row with half of the entries", 500, 4000, 9, 16, 4000, 0, INFINITY},
    {"ties, and so empty clusters", 300, 3, 40, 2, 0, 1, INFINITY},
    {"several panels", 400, 20, 300, 8, 0, 9, INFINITY},
    {"equal sizes", 600, 300, 13, 200, 0, 0, 0},
    {"no entries", 9, 4, 3, 0, 0, 0, INFINITY},
};

static struct entries random_matrix(const struct shape *shape) {
    struct entries entries = {.rows = shape->rows, .columns = shape->columns};
    struct rng rng = {(uint64_t)shape->rows};
    struct error err;
    for (int32_t r = 0; r < shape->rows; r++) {
        const bool full = r == 7 && shape->long_row;
        const int32_t count = full ? shape->long_row : rng_below(&rng, shape->per_row + 1);
        for (int32_t i = 0; i < count; i++) {
            const double value =
                shape->values ? 1 + rng_below(&rng, shape->values) : rng_unit(&rng) - 0.3;
            const int32_t column = full ? i : rng_below(&rng, shape->columns);
            assert_int_equal(
                entries_add(&entries, r, column, (union weight){.real = value}, true, &err), 0);
        }
    }
    return entries;
}

static int cluster(const struct shape *shape, const struct kmeans_device *device,
                   struct search search, struct partition *out, struct error *err) {
    struct entries entries = random_matrix(shape);
    const struct partition_problem problem = {.graph = &(struct graph){.n = shape->rows},
                                              .rows = &entries,
                                              .parts = shape->parts,
                                              .imbalance = shape->imbalance,
                                              .search = search,
                                              .device = device};
    const int rc = partition_run(&(struct method){.clusters_rows = true, .run = partition_kmeans},
                                 &problem, out, err);
    entries_free(&entries);
    return rc;
}

static const struct search one_run = {.effort = EFFORT_FAST, .threads = 1};

static void assert_like_cpu(const struct shape *shape, const struct kmeans_device *device) {
    struct partition expected, found;
    struct error err;
    assert_int_equal(cluster(shape, NULL, one_run, &expected, &err), 0);
    if (cluster(shape, device, one_run, &found, &err) < 0)
        fail_msg("%s: %s", shape->name, err.message);
    if (memcmp(expected.part, found.part, shape->rows * sizeof *found.part) != 0 ||
        expected.inertia != found.inertia || expected.steps != found.steps)
        fail_msg("%s: differs at width %d in %lu bytes", shape->name, device->width,
                 device->memory);
    partition_free(&expected);
    partition_free(&found);
}

/* What must stay on the device, and a little more. */
static cl_ulong scarce_memory(const struct shape *shape) {
    const cl_ulong row_bytes = (cl_ulong)(shape->parts + LANES) * sizeof(double);
    return (shape->columns + 400) * row_bytes + (cl_ulong)shape->rows * 12;
}

static struct kmeans_device *device_of(void **state) {
    if (!*state) skip();
    return *state;
}

static void test_same_bits_as_the_cpu(void **state) {
    struct kmeans_device *device = device_of(state);
    struct error err;
    for (int round = 0; round < 2; round++) {
        if (round == 1) assert_int_equal(device_compile(device, 2, 128, &err), 0);
        for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
            struct kmeans_device small = *device;
            small.memory = scarce_memory(shape);
            assert_like_cpu(shape, device);
            assert_like_cpu(shape, &small);
        }
    }
}

static void test_batches_are_bounded(void **state) {
    const struct shape *shape = &shapes[2];
    struct kmeans_device small = *device_of(state);
    small.memory = scarce_memory(shape);
    struct entries entries = random_matrix(shape);
    struct sparse_matrix matrix;
    struct device_job *job = NULL;
    struct error err;
    assert_int_equal(sparse_matrix_build(&entries, shape->rows, &matrix, &err), 0);
    assert_int_equal(device_load(&small, &matrix, shape->parts, &job, &err), 0);
    assert_in_range(job->rows.resident, 1, job->rows.batches.count - 1);
    int continued = 0;
    for (size_t i = 0; i < job->rows.batches.count; i++) {
        const struct batch *batch = &job->rows.batches.batch[i];
        const int32_t *tile = batch->tiles.start, *segment = batch->segments.start;
        continued += batch->continued;
        assert_in_range(batch_entries(batch), 0, job->limits.entries);
        assert_in_range(batch->segments.count, 1, job->limits.segments);
        for (int32_t t = 0; t < batch->tiles.count; t++)
            assert_in_range(segment[tile[t + 1]] - segment[tile[t]], 0, TILE);
        for (int32_t s = 0; s < batch->segments.count; s++)
            assert_in_range(segment[s + 1] - segment[s], 0, SEGMENT);
    }
    assert_true(continued >= 2);
    device_unload(job);
    sparse_matrix_free(&matrix);
    entries_free(&entries);
}

static void test_centres_must_fit(void **state) {
    struct kmeans_device small = *device_of(state);
    struct partition result;
    struct error err;
    small.memory = 100000;
    assert_int_equal(cluster(&shapes[2], &small, one_run, &result, &err), -1);
    assert_non_null(strstr(err.message, "too much for the OpenCL device"));
}

static cl_int launch_in_vain(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *all, const size_t *group,
                             cl_uint waits, const cl_event *wait_for, cl_event *event) {
    (void)queue, (void)kernel, (void)dimensions, (void)offset, (void)all, (void)group;
    (void)waits, (void)wait_for, (void)event;
    return CL_OUT_OF_RESOURCES;
}

/* The search asks for the time between launches, so the clock can strike at any point of a run. */
struct clock {
    int left;
    struct kmeans_device *to_lose; /* when it strikes; else the time is up then */
};

static bool strike(void *context) {
    struct clock *clock = context;
    if (--clock->left > 0) return false;
    if (clock->to_lose) clock->to_lose->cl.EnqueueNDRangeKernel = launch_in_vain;
    return !clock->to_lose;
}

static void test_a_lost_device_is_an_error(void **state) {
    for (int when = 1; when <= 10; when++) {
        struct kmeans_device device = *device_of(state);
        const struct search search = {
            .threads = 1, .expired = strike, .context = &(struct clock){when, &device}};
        struct partition result;
        struct error err;
        assert_int_equal(cluster(&shapes[0], &device, search, &result, &err), -1);
        assert_non_null(strstr(err.message, "failed with error -5"));
    }
}

static void test_time_may_end_between_any_launches(void **state) {
    const struct shape shape = {"equal sizes", 120, 300, 3, 200, 0, 0, 0};
    struct kmeans_device small = *device_of(state);
    small.memory = scarce_memory(&shape);
    for (int when = 1; when <= 90; when += 7) {
        const struct search search = {
            .threads = 1, .expired = strike, .context = &(struct clock){when, NULL}};
        struct partition result;
        struct error err;
        int32_t size[3] = {0};
        assert_int_equal(cluster(&shape, &small, search, &result, &err), 0);
        for (int32_t r = 0; r < shape.rows; r++) size[result.part[r]]++;
        assert_true(size[0] == 40 && size[1] == 40);
        partition_free(&result);
    }
}

static int open_device(void **state) {
    struct kmeans_device *device = NULL;
    struct error err;
    if (device_open(&device, &err) < 0) print_message("%s\n", err.message);
    *state = device;
    return 0;
}

static int close_device(void **state) {
    device_close(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_batches_are_bounded),
                                       cmocka_unit_test(test_centres_must_fit),
                                       cmocka_unit_test(test_a_lost_device_is_an_error),
                                       cmocka_unit_test(test_time_may_end_between_any_launches),
                                       cmocka_unit_test(test_same_bits_as_the_cpu)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}

#else

static void test_needs_opencl(void **state) {
    (void)state;
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_needs_opencl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif

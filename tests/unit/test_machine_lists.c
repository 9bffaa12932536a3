/* Hostlists and lists of numbers. */
#include <string.h>

#include "formats/machine/hostlist.h"
#include "formats/machine/numbers.h"
#include "tests/unit/unit.h"

enum { TEXT_BYTES = 4096, MOST_ITEMS = 40 };

static int print_name(void *out, const char *name, struct error *err) {
    (void)err;
    fprintf(out, "%s ", name);
    return 0;
}

static FILE *open_text(char *text) {
    text[0] = '\0';
    FILE *out = fmemopen(text, TEXT_BYTES, "w");
    assert_non_null(out);
    return out;
}

static void test_hostlists_expand_as_in_slurm(void **state) {
    static const struct {
        const char *list, *names; /* NULL: refused before any visit */
    } cases[] = {
        {"n[08-11]", "n08 n09 n10 n11 "},
        {"n[8-11]", "n8 n9 n10 n11 "},
        {"n[001-3]", "n001 n002 n003 "},
        {"n[1-003]", "n1 n2 n3 "},
        {"r[1-2]n[01-02]", "r1n01 r1n02 r2n01 r2n02 "},
        {"n[3,1-2],login,n3", "n3 n1 n2 login n3 "},
        {"n[1-2]-ib", "n1-ib n2-ib "},
        {" a, b\nc[1, 2],", "a b c1 c2 "},
        {"+n[0-1]", "+n0 +n1 "},
        {"a,n[3-1]", NULL},
        {"n[a-b]", NULL},
        {"n[]", NULL},
        {"n[1", NULL},
        {"n1]", NULL},
        {"n[1[2]]", NULL},
        {"-oProxy", NULL},
        {"a'b", NULL},
        {",", NULL},
        {"n[0-9223372036854775807]", NULL},
        {"n[0-9999][0-9999][0-9999][0-9999][0-9999][0-9999]", NULL},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[TEXT_BYTES];
        struct error err;
        FILE *out = open_text(text);
        const int rc = hostlist_visit(span_of(cases[i].list), print_name, out, &err);
        fclose(out);
        if ((rc < 0) != !cases[i].names || strcmp(text, rc < 0 ? "" : cases[i].names) != 0)
            fail_msg("case: %s", cases[i].list);
    }
}

static void test_written_hostlists_read_back(void **state) {
    static const char *const stems[] = {"n", "n0", "r1n", "", "n1234567890123456789"};
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct rng rng = rng_stream(seed, 0);
        struct names names = {0}, back = {0};
        struct error err;
        char text[TEXT_BYTES];
        for (int i = 0, stem = 0, width = 0, number = 0; i < MOST_ITEMS; i++, number++) {
            if (rng_below(&rng, 6) == 0) stem = rng_below(&rng, COUNT_OF(stems));
            if (rng_below(&rng, 6) == 0) width = rng_below(&rng, 4);
            if (rng_below(&rng, 6) == 0) number = rng_below(&rng, 110);
            const int length = snprintf(text, sizeof text, "%s%0*d", stems[stem], width, number);
            assert_in_range(length, 1, sizeof text - 1);
            assert_true(names_add(&names, text, &err) >= 0);
        }
        FILE *out = open_text(text);
        hostlist_write(out, (const char *const *)names.text, names.count);
        fclose(out);
        assert_int_equal(hostlist_parse(span_of(text), &back, &err), 0);
        assert_int_equal(back.count, names.count);
        for (int32_t i = 0; i < back.count; i++) assert_string_equal(back.text[i], names.text[i]);
        names_free(&names);
        names_free(&back);
    }
}

static void test_written_numbers_read_back(void **state) {
    struct numbers back = {0};
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct rng rng = rng_stream(seed, 0);
        int32_t items[MOST_ITEMS] = {200};
        for (int i = 1, step = 1; i < MOST_ITEMS; i++) {
            if (rng_below(&rng, 3) == 0) step = rng_below(&rng, 6) - 2;
            items[i] = items[i - 1] + step;
        }
        char text[TEXT_BYTES];
        struct error err;
        FILE *out = open_text(text);
        (seed % 2 ? numbers_write : numbers_write_short)(out, items, MOST_ITEMS);
        fclose(out);
        assert_true(seed % 2 == 0 || !strpbrk(text, ":x"));
        assert_int_equal(numbers_parse(span_of(text), MOST_ITEMS, &back, &err), 0);
        assert_int_equal(back.count, MOST_ITEMS);
        assert_memory_equal(back.items, items, sizeof items);
    }
    free(back.items);
}

static void test_bad_numbers_are_refused(void **state) {
    static const char *const cases[] = {"",      "1,",       "3-1",  "-1",
                                        "1-3:0", "2(x0)",    "2(x3", "2(3)",
                                        "1 2",   "99999999", "0-10", "1(x2000000000)"};
    struct numbers numbers = {0};
    struct error err;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (numbers_parse(span_of(cases[i]), 10, &numbers, &err) == 0)
            fail_msg("case: %s", cases[i]);
    free(numbers.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hostlists_expand_as_in_slurm),
        cmocka_unit_test(test_written_hostlists_read_back),
        cmocka_unit_test(test_written_numbers_read_back),
        cmocka_unit_test(test_bad_numbers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

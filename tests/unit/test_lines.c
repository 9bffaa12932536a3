#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/text/lines.h"
#include "tests/unit/unit.h"

static void test_line_endings(void **state) {
    static const char *const texts[] = {"a b\n\nc\n", "a b\r\n\r\nc\r\n", "a b\r\rc\r",
                                        "\357\273\277a b\n\r\nc"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct lines in;
        struct error err;
        assert_int_equal(lines_from_memory(&in, "text", texts[i], strlen(texts[i]), &err), 0);
        for (int line = 1; line <= 3; line++) {
            assert_int_equal(lines_next(&in, &err), 1);
            assert_int_equal(in.line, line);
            assert_string_equal(in.text, line == 1 ? "a b" : line == 2 ? "" : "c");
        }
        assert_int_equal(in.unfinished, i == 3);
        assert_int_equal(lines_next(&in, &err), 0);
        lines_close(&in);
    }
}

static void test_a_line_past_the_limit_is_refused_with_its_number(void **state) {
    (void)state;
    char *text = must_allocate(MAX_LINE_BYTES + 3, 1);
    memset(text, '1', MAX_LINE_BYTES + 3);
    text[0] = text[1] = '\n';
    struct lines in;
    struct error err;
    assert_int_equal(lines_from_memory(&in, "text", text, MAX_LINE_BYTES + 3, &err), 0);
    assert_int_equal(lines_next_data(&in, "", &err), -1);
    assert_int_equal(err.line, 3);
    assert_non_null(strstr(err.message, "64 MiB"));
    lines_close(&in);
    free(text);
}

static void test_numbers(void **state) {
    static const struct {
        const char *text;
        int64_t whole;
        double real;
    } good[] = {
        {"0", 0, 0},
        {"+7", 7, 0},
        {"-0.0", 0, 0},
        {"9223372036854775807", INT64_MAX, 0},
        {"9007199254740993", 9007199254740993, 0},
        {"9007199254740993.0", 9007199254740993, 0},
        {"1.200000000000000000e+01", 12, 0},
        {"0.000000000000000000e+00", 0, 0},
        {"9223372036854775808", 0, 0x1p63},
        {"-.25", 0, -0.25},
        {"1E-9", 0, 1e-9},
        {"inf", 0, INFINITY},
    };
    static const char *const bad[] = {"", "-", ".", "1e", "0x10", "1.2.3", "12kB", "1 2", "0.0e+"};
    (void)state;
    struct number number;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        if (!span_number(span_of(good[i].text), &number) || number.real != (good[i].real != 0) ||
            (number.real ? number.value.real != good[i].real : number.value.whole != good[i].whole))
            fail_msg("case: %s", good[i].text);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        if (span_number(span_of(bad[i]), &number)) fail_msg("case: %s", bad[i]);
}

static void test_fractions_round_as_strtod_does(void **state) {
    (void)state;
    struct rng rng = {7};
    for (int i = 0; i < 100000; i++) {
        char text[24] = "";
        const int length = 2 + rng_below(&rng, 18);
        for (int place = 0; place < length; place++)
            text[place] = (char)('0' + rng_below(&rng, 10));
        text[rng_below(&rng, length)] = '.';
        struct number number;
        if (!span_number(span_of(text), &number) ||
            weight_value(number.value, number.real) != strtod(text, NULL))
            fail_msg("case: %s", text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_line_endings),
        cmocka_unit_test(test_a_line_past_the_limit_is_refused_with_its_number),
        cmocka_unit_test(test_numbers),
        cmocka_unit_test(test_fractions_round_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

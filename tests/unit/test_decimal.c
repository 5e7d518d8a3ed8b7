#include "base/decimal.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void assert_as_strtod(const char *text)
{
    char *expected_end;
    const double expected = strtod(text, &expected_end);
    double number = NAN;
    assert_ptr_equal(decimal_scan(text, text + strlen(text), &number), expected_end);
    assert_memory_equal(&number, &expected, sizeof number);
    assert_ptr_equal(decimal_scan(text, NULL, &number), expected_end);
}

static void every_form_ends_and_rounds_as_strtod_has_it(void **state)
{
    (void)state;
    static const char *const forms[] = {"0",
                                        "-0",
                                        "+.5",
                                        "5.",
                                        "2em",
                                        "1e",
                                        "1e+",
                                        "1.2.3",
                                        "1E-3x",
                                        "1e999",
                                        "1e-999",
                                        "0e999999",
                                        "4.9e-324",
                                        "9007199254740993",
                                        "1e23",
                                        "0.000000000000000000000",
                                        "1e99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_as_strtod(forms[i]);
    static const char *const others[] = {"", ".", "-", "-.e1", "e5", " 1", "inf", "nan"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_null(decimal_scan(others[i], NULL, &(double){0}));
}

/* The hardest numbers lie halfway between two doubles, or a last digit away from that. */
static void numbers_beside_a_tie_are_rounded_correctly(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 20000; i++) {
        const double low = ldexp(1 + erand48(seed) + erand48(seed) * 0x1p-40, i % 90 - 30);
        const long double tie = ((long double)low + nextafter(low, INFINITY)) / 2;
        char text[1000];
        snprintf(text, sizeof text, "%.*Lg", 1 + i % 23, tie);
        assert_as_strtod(text);
        if (i % 100 == 0) {
            snprintf(text, sizeof text, "%.900Lf%d", tie, i / 100 % 2);
            assert_as_strtod(text);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_ends_and_rounds_as_strtod_has_it),
        cmocka_unit_test(numbers_beside_a_tie_are_rounded_correctly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

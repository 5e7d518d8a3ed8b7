/* The CPU's own exp, atan2 and Bessel functions, against the C library's in long double. */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/simd.h"
#include "cpu/eval/bessel.h"
#include "cpu/eval/elementary.h"

#include <cmocka.h>

static const double special[] = {0, 1, 3, 5e-324, 1e-310, 1e-200, 1e200, DBL_MAX, INFINITY, NAN};

/* Each of the special values with either sign. */
enum { SPECIALS = 2 * COUNT_OF(special) };

static double special_at(size_t i)
{
    return (i % 2 ? -1 : 1) * special[i % SPECIALS / 2];
}

static void fill(double values[BATCH], double reach, unsigned short seed[3])
{
    for (size_t i = 0; i < BATCH; i++)
        values[i] = reach * (2 * erand48(seed) - 1);
}

static void assert_within(double found, long double exact, long double error)
{
    const double rounded = (double)exact;
    const bool right = isnan(rounded) ? isnan(found)
                       : rounded == 0 || isinf(rounded)
                           ? found == rounded && !signbit(found) == !signbit(rounded)
                           : fabsl(found - exact) <= error;
    if (!right)
        fail_msg("%a is not %a", found, rounded);
}

static void assert_within_ulps(double found, long double exact, double ulps)
{
    const double size = fabs((double)exact);
    assert_within(found, exact, (long double)ulps * (nextafter(size, INFINITY) - size));
}

static void exp_is_within_two_ulps_from_underflow_to_overflow(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    double x[BATCH], found[BATCH];
    for (int round = 0; round < 200; round++) {
        fill(x, ldexp(800, -round % 25), seed);
        for (size_t i = 0; i < SPECIALS; i++)
            x[i] = special_at(i);
        exp_evaluate(x, BATCH, found);
        for (size_t i = 0; i < BATCH; i++)
            assert_within_ulps(found[i], expl(x[i]), x[i] == 0 ? 0 : 2);
    }
}

static void atan2_is_within_two_ulps_in_every_direction(void **state)
{
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    double y[BATCH], x[BATCH], found[BATCH];
    for (int round = 0; round < 200; round++) {
        fill(y, ldexp(1, round % 2 ? 0 : round / 4 - 25), seed);
        fill(x, 1, seed);
        atan2_evaluate(y, x, BATCH, found);
        for (size_t i = 0; i < BATCH; i++)
            assert_within_ulps(found[i], atan2l(y[i], x[i]), 2);
    }
}

static void atan2_takes_any_sides_and_is_exact_on_the_axes_and_diagonals(void **state)
{
    (void)state;
    double y[BATCH], x[BATCH], found[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        y[i] = special_at(i / SPECIALS), x[i] = special_at(i);
    atan2_evaluate(y, x, BATCH, found);
    for (size_t i = 0; i < BATCH; i++) {
        const bool exact = x[i] == 0 || y[i] == 0 || fabs(x[i]) == fabs(y[i]);
        assert_within_ulps(found[i], atan2l(y[i], x[i]), exact ? 0.5 : 2);
    }
}

static void j0_j1_and_jinc_are_within_1e_14_near_and_far(void **state)
{
    (void)state;
    unsigned short seed[3] = {7, 8, 9};
    double x[BATCH], found[BATCH];
    for (int order = 0; order < 2; order++) {
        struct bessel bessel;
        bessel_fit(&bessel, order);
        for (int power = -30; power <= 40; power += 2) {
            fill(x, ldexp(1, power), seed);
            bessel_evaluate(&bessel, false, x, BATCH, found);
            for (size_t i = 0; i < BATCH; i++)
                assert_within(found[i], jnl(order, x[i]), 1e-14 * fmin(fabs(x[i]) + !order, 1));
            if (order == 0)
                continue;
            bessel_evaluate(&bessel, true, x, BATCH, found);
            for (size_t i = 0; i < BATCH; i++)
                assert_within(found[i], 2 * j1l(x[i]) / x[i], 2e-14 / fmax(fabs(x[i]), 1));
        }
    }
}

static void jn_is_within_1e_13_on_both_sides_of_its_order(void **state)
{
    (void)state;
    unsigned short seed[3] = {10, 11, 12};
    struct bessel bessel[2];
    bessel_fit(&bessel[0], 0);
    bessel_fit(&bessel[1], 1);
    double x[BATCH], found[BATCH];
    for (int order = 0; order <= 64; order++) {
        fill(x, (order + 1) * (order % 3 ? 2.0 : 300.0), seed);
        for (size_t i = 0; i < SPECIALS; i++)
            x[i] = special_at(i);
        bessel_evaluate_order(bessel, order, x, BATCH, found);
        /* Adding 0 drops the sign of a zero. */
        for (size_t i = 0; i < BATCH; i++)
            assert_within(found[i] + 0, (double)jnl(order, x[i]) + 0, 1e-13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp_is_within_two_ulps_from_underflow_to_overflow),
        cmocka_unit_test(atan2_is_within_two_ulps_in_every_direction),
        cmocka_unit_test(atan2_takes_any_sides_and_is_exact_on_the_axes_and_diagonals),
        cmocka_unit_test(j0_j1_and_jinc_are_within_1e_14_near_and_far),
        cmocka_unit_test(jn_is_within_1e_13_on_both_sides_of_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

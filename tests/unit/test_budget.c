/* Before cmocka, which has a macro named fail. */
#include "base/budget.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MIB = 1 << 20 };

static void big_owners_leave_a_sixteenth_to_small_ones(void **state)
{
    (void)state;
    struct budget budget = {.limit = 160 * MIB};
    struct reservation big = {&budget};
    struct reservation small = {&budget};
    struct error error;
    assert_true(reservation_resize(&big, 150 * MIB, false, &error));
    assert_true(reservation_resize(&small, 10 * MIB, true, &error));
    assert_false(budget_is_short(&budget));

    assert_false(reservation_resize(&small, 10 * MIB + 1, true, &error));
    reservation_set(&small, 0);
    assert_false(reservation_resize(&big, 150 * MIB + 1, false, &error));
    assert_int_equal(error.code, ERROR_OVERLOADED);
    assert_true(budget_is_short(&budget));
    assert_int_equal(budget.used, 150 * MIB);
}

static void an_overdrawn_budget_refuses_growth_and_allows_shrinking(void **state)
{
    (void)state;
    struct budget budget = {.limit = 1600};
    struct reservation forced = {&budget};
    struct reservation other = {&budget};
    struct error error;
    reservation_set(&forced, 3000);
    assert_false(reservation_resize(&other, 1, true, &error));
    assert_true(reservation_resize(&forced, 2000, false, &error));
    assert_int_equal(budget.used, 2000);
    reservation_set(&forced, 0);
    assert_int_equal(budget.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(big_owners_leave_a_sixteenth_to_small_ones),
        cmocka_unit_test(an_overdrawn_budget_refuses_growth_and_allows_shrinking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Before cmocka, which has a macro named fail. */
#include "source/region/boolean.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A square of area 16, and a diamond of area 8 with its centre on the square's top edge. Corner i
 * of the eight is where curve i starts. */
static const struct point corners[2][4] = {{{0, 0}, {4, 0}, {4, 4}, {0, 4}},
                                           {{1, -2}, {3, 0}, {1, 2}, {-1, 0}}};

static void assert_on_curve(struct point point, uint32_t curve)
{
    assert_in_range(curve, 0, 7);
    const struct point from = corners[curve / 4][curve % 4];
    const struct point to = corners[curve / 4][(curve + 1) % 4];
    assert_true(cross(minus(to, from), minus(point, from)) == 0);
    assert_true(dot(minus(point, from), minus(point, to)) <= 0);
}

static void assert_area(enum region_operation operation, double expected)
{
    struct arena arena = {0};
    struct workspace work = {&arena, &(struct cancel_token){0}, &(struct error){0}};
    struct polylines operands[2] = {0}, result = {0};
    for (int ring = 0; ring < 2; ring++) {
        assert_true(polyline_add(&work, &operands[ring], corners[ring][0], NO_CURVE));
        for (int i = 1; i < 4; i++)
            assert_true(polyline_add(&work, &operands[ring], corners[ring][i], work.curve++));
        assert_true(polyline_close(&work, &operands[ring]));
    }
    struct sweep sweep = {&work};
    assert_true(region_combine(&sweep, &operands[0], operation, &operands[1], &result));
    double area = 0;
    for (uint32_t i = 0; i < result.ends.count; i++) {
        for (uint32_t k = polyline_start(&result, i) + 1; k < result.ends.items[i]; k++) {
            const struct vertex from = result.vertices.items[k - 1], to = result.vertices.items[k];
            area += cross(from.at, to.at) / 2;
            assert_on_curve(from.at, to.curve);
            assert_on_curve(to.at, to.curve);
        }
    }
    assert_true(area == expected);
    arena_clear(&arena);
}

/* They share the diamond's lower half, of area 4, less a tip of area 1/2. */
static void each_edge_of_a_result_lies_on_the_curve_that_it_names(void **state)
{
    (void)state;
    assert_area(REGION_INTERSECTION, 3.5);
    assert_area(REGION_UNION, 16 + 8 - 3.5);
    assert_area(REGION_DIFFERENCE, 16 - 3.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edge_of_a_result_lies_on_the_curve_that_it_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

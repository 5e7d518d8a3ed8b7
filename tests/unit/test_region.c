/* Before cmocka, which has a macro named fail. */
#include "source/region/boolean.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

struct region_fixture {
    struct arena arena;
    struct cancel_token cancel;
    struct error error;
    struct quota segments, crossings;
    struct workspace work;
    struct sweep sweep;
};

static void set_up(struct region_fixture *fixture, uint64_t segments, uint64_t crossings)
{
    *fixture = (struct region_fixture){
        .segments = {segments}, .crossings = {crossings}, .sweep = {&fixture->work}};
    fixture->work = (struct workspace){&fixture->arena, &fixture->cancel,   NULL,
                                       &fixture->error, &fixture->segments, &fixture->crossings};
}

/* Its edges are the curves from `first` on. */
static struct polylines ring_of(struct region_fixture *fixture, const struct point *corners,
                                uint32_t count, uint32_t first)
{
    struct polylines ring = {0};
    for (uint32_t i = 0; i <= count; i++)
        assert_true(polyline_add(&fixture->work, &ring,
                                 (struct vertex){corners[i % count], first + i - 1}));
    assert_true(polyline_end(&fixture->work, &ring));
    return ring;
}

/* A square of area 16, and a diamond of area 8 with its centre on the square's top edge. Corner i
 * of the eight is where curve i starts. */
static const struct point figures[2][4] = {{{0, 0}, {4, 0}, {4, 4}, {0, 4}},
                                           {{1, -2}, {3, 0}, {1, 2}, {-1, 0}}};

static void assert_on_curve(struct point point, uint32_t curve)
{
    assert_in_range(curve, 0, 7);
    const struct point from = figures[curve / 4][curve % 4];
    const struct point to = figures[curve / 4][(curve + 1) % 4];
    assert_true(cross(minus(to, from), minus(point, from)) == 0);
    assert_true(dot(minus(point, from), minus(point, to)) <= 0);
}

static void assert_area(enum region_operation operation, double expected)
{
    struct region_fixture fixture;
    set_up(&fixture, 100, 100);
    struct polylines result = ring_of(&fixture, figures[0], 4, 0);
    const struct polylines diamond = ring_of(&fixture, figures[1], 4, 4);
    assert_true(region_combine(&fixture.sweep, &result, operation, &diamond));
    double area = 0;
    for (uint32_t i = 0; i < result.ends.count; i++) {
        const struct vertex *const first = &result.vertices.items[polyline_start(&result, i)];
        const struct vertex *const last = &result.vertices.items[result.ends.items[i] - 1];
        assert_true(same_point(first->at, last->at));
        for (const struct vertex *to = first + 1; to <= last; to++) {
            assert_on_curve(to[-1].at, to->curve);
            assert_on_curve(to->at, to->curve);
        }
        area += ring_area(&result, i);
    }
    assert_true(area == expected);
    arena_clear(&fixture.arena);
}

/* They share the diamond's lower half, of area 4, less a tip of area 1/2. */
static void a_result_is_rings_whose_edges_lie_on_the_curves_that_they_name(void **state)
{
    (void)state;
    assert_area(REGION_INTERSECTION, 3.5);
    assert_area(REGION_UNION, 16 + 8 - 3.5);
    assert_area(REGION_DIFFERENCE, 16 - 3.5);
}

/* The star polygon {101/50}. Each edge crosses all but its neighbours, which makes 4,949 crossings,
 * and each of those ends two pieces of the boundary. */
static enum error_code star_error(uint64_t segments, uint64_t crossings)
{
    struct region_fixture fixture;
    set_up(&fixture, segments, crossings);
    struct point corners[101];
    for (int i = 0; i < 101; i++)
        corners[i] = on_grid(times(direction_of(0.1 + i * 50 * 2 * M_PI / 101), 1000));
    struct polylines star = ring_of(&fixture, corners, 101, 0);
    const bool swept = region_sweep(&fixture.sweep, &star, SWEEP_EVENODD);
    arena_clear(&fixture.arena);
    return swept ? ERROR_NONE : fixture.error.code;
}

static void a_sweep_stops_at_its_limits(void **state)
{
    (void)state;
    assert_int_equal(star_error(10100, 5000), ERROR_NONE);
    assert_int_equal(star_error(10100, 4900), ERROR_TOO_LARGE);
    assert_int_equal(star_error(9800, 5000), ERROR_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_is_rings_whose_edges_lie_on_the_curves_that_they_name),
        cmocka_unit_test(a_sweep_stops_at_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

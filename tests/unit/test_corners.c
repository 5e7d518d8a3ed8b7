/* Before cmocka, which has a macro named fail. */
#include "source/vector/drawing.h"
#include "source/vector/shape.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#define PEN "fill='none' stroke='red' stroke-width='2' "

/* In the view, a unit is `scale` pixels, and the origin is the centre of a pixel. */
static struct outline trace(struct arena *arena, const char *content, double scale, double degrees)
{
    char text[512];
    const int length = snprintf(
        text, sizeof text,
        "<svg xmlns='http://www.w3.org/2000/svg'><g transform='rotate(%g) scale(%g)'>%s</g></svg>",
        degrees, scale, content);
    const struct resources resources = {arena, &(struct cancel_token){0}};
    const struct placement placement = {1, 1, 0, {VIEW_GIVEN, -0.5, -0.5, 0.5, 0.5}};
    struct drawing drawing;
    struct outline outline;
    struct error error;
    assert_true(shape_decode((struct text){text, (size_t)length}, &(struct shape_options){0},
                             &resources, &drawing, &error));
    assert_true(
        outline_trace_corners(&drawing, FILL_AUTO, &placement, &resources, &outline, &error));
    return outline;
}

static void assert_corners(const char *content, double scale, int rings, int corners)
{
    for (int degrees = 0; degrees < 100; degrees += 15) {
        struct arena arena = {0};
        const struct outline outline = trace(&arena, content, scale, degrees);
        int rings_found = 0, corners_found = 0;
        for (uint32_t i = 0; i < outline.ring_segments; i++) {
            const struct edge_tangents edge = outline.tangents[i];
            assert_true(edge.starts_ring ||
                        same_point(outline.segments[i - 1].to, outline.segments[i].from));
            rings_found += edge.starts_ring;
            corners_found += edge.starts_at_corner;
        }
        if (rings_found != rings || corners_found != corners)
            fail_msg("%s at scale %g and %d degrees has %d rings and %d corners", content, scale,
                     degrees, rings_found, corners_found);
        arena_clear(&arena);
    }
}

static void a_smooth_outline_of_any_size_has_no_corner(void **state)
{
    (void)state;
    for (int power = -4; power <= 3; power++) {
        const double scale = pow(10, power);
        assert_corners("<circle r='1'/>", scale, 1, 0);
        assert_corners("<ellipse rx='3' ry='1'/>", scale, 1, 0);
        assert_corners("<path d='M1 0C1 .55 .55 1 0 1S-1 .55-1 0-.55-1 0-1 1-.55 1 0'/>", scale, 1,
                       0);
    }
}

static void corners_are_those_of_the_curves_the_strokes_and_the_crossings(void **state)
{
    (void)state;
    static const struct {
        const char *content;
        int rings, corners;
    } cases[] = {
        {"<path d='M0 0H9V9H0Z'/>", 1, 4},
        {"<rect width='9' height='6' rx='2'/>", 1, 0},
        {"<path d='M0 0C9 9-9 9 0 0Z'/>", 1, 1},
        {"<path d='M0 0H10L20 1.4V9H0Z'/>", 1, 4},  /* a turn of 7.97 degrees */
        {"<path d='M0 0H10L20 1.45V9H0Z'/>", 1, 5}, /* and of 8.25 */
        {"<circle r='3'/><circle cx='4' r='3'/>", 1, 2},
        {"<circle r='3'/><circle cx='.4' r='3'/>", 1, 0}, /* They cross at 7.6 degrees. */
        {"<circle r='3'/><path d='M0-3H9V3H0Z'/>", 1, 2},
        {"<path d='M0 0H4V9H0Z'/><path d='M4.0005 0H9V9H4.0005Z'/>", 1, 4},
        {"<path d='M0 0H4V4H0ZM4 4H8V8H4Z'/>", 1, 8},
        {"<circle r='3' " PEN "/>", 2, 0},
        {"<path d='M0 0H9V9' " PEN "/>", 1, 6},
        {"<path d='M0 0H9V9' " PEN "stroke-linejoin='bevel'/>", 1, 7},
        {"<path d='M0 0H9V9' " PEN "stroke-linejoin='round' stroke-linecap='round'/>", 1, 1},
        {"<path d='M0 0C4 4 8-4 12 0' " PEN "stroke-linecap='square'/>", 1, 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int scale = 1; scale <= 9; scale += 4)
            assert_corners(cases[i].content, scale, cases[i].rings, cases[i].corners);
}

/* The chords of so small a circle stray from its tangents by 3 degrees. */
static void tangents_are_those_of_the_true_curve_also_where_it_is_cut(void **state)
{
    (void)state;
    struct arena arena = {0};
    const struct outline outline = trace(&arena, "<circle r='1'/><circle cx='1.3' r='1'/>", 1, 0);
    for (uint32_t i = 0; i < outline.ring_segments; i++) {
        const struct segment edge = outline.segments[i];
        const struct point centre = {edge.from.x + edge.to.x > 1.3 ? 1.3 : 0, 0};
        assert_true(cross(unit_vector(minus(edge.from, centre)), outline.tangents[i].start) >
                    cos(0.003));
        assert_true(cross(unit_vector(minus(edge.to, centre)), outline.tangents[i].end) >
                    cos(0.003));
    }
    arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_outline_of_any_size_has_no_corner),
        cmocka_unit_test(corners_are_those_of_the_curves_the_strokes_and_the_crossings),
        cmocka_unit_test(tangents_are_those_of_the_true_curve_also_where_it_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

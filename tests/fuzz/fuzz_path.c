/* Any path data gives a proper refusal, or an outline whose inside is where the path's own winding
 * numbers put it. */
#include "checks.h"
#include "shape_outline.h"
#include "source/region/path.h"

/* Curves stray, and gaps close, by less than this many pixels. */
#define CLEARANCE (1.0 / 64)

static void check_inside(const struct path *path, enum fill rule, const struct outline *outline,
                         struct point point)
{
    const struct point in_path = plus(point, (struct point){0.5, 0.5});
    int expected = 0, actual = 0;
    for (uint32_t i = 0; i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        const struct path_vertex *const vertices = path->vertices.items + subpath.first;
        for (uint32_t k = 0; k < subpath.count && subpath.count > 2U + subpath.closed; k++) {
            const struct segment edge = {vertices[k].at, vertices[(k + 1) % subpath.count].at};
            if (distance_to(edge, in_path) < CLEARANCE)
                return;
            expected += winding_of(edge, in_path);
        }
    }
    for (uint32_t i = 0; i < outline->ring_segments; i++)
        actual += winding_of(outline->segments[i], point);
    REQUIRE(actual == (rule == FILL_EVENODD ? expected & 1 : expected != 0));
}

static bool flatten(const struct drawing *drawing, struct path *path)
{
    struct path_range range = drawing->nodes.items[0].path;
    bool good = true;
    path_reset(path, CLEARANCE / 4, 0);
    for (struct path_command c; good && path_next(drawing, &range, &c);)
        good = c.verb == VERB_MOVE    ? path_move(path, c.to)
               : c.verb == VERB_LINE  ? path_line(path, c.to)
               : c.verb == VERB_CUBIC ? path_cubic(path, c.controls[0], c.controls[1], c.to)
               : c.verb == VERB_ARC
                   ? path_arc(path, c.arc.radii, c.arc.degrees, c.arc.large, c.arc.positive, c.to)
                   : path_close(path);
    return good;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || (data[0] != 'M' && data[0] != 'm'))
        return -1;
    const struct text text = {(const char *)data, size};
    const enum fill rule = size % 2 == 0 ? FILL_NONZERO : FILL_EVENODD;
    struct arena arena = {0};
    struct drawing drawing;
    struct outline outline;
    if (read_checked_shape(text, rule, (struct view){VIEW_AUTO}, &arena, &drawing, &outline)) {
        struct path path = {&(struct workspace){&arena, &(struct cancel_token){0},
                                                .error = &(struct error){ERROR_NONE},
                                                .segments = &(struct quota){MAX_SEGMENTS}}};
        const bool flattened = flatten(&drawing, &path);
        for (int index = 0; index < PROBE_COUNT && flattened; index++)
            check_inside(&path, rule, &outline, probe(index));
    }
    arena_clear(&arena);
    return 0;
}

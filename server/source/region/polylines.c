#include "source/region/polylines.h"

bool polyline_end(const struct workspace *work, struct polylines *lines, bool reverse)
{
    const uint32_t start = polyline_start(lines, lines->ends.count), end = lines->vertices.count;
    if (end - start < 2) {
        lines->vertices.count = start;
        return true;
    }
    struct vertex *const vertices = lines->vertices.items;
    for (uint32_t i = start, j = end - 1; reverse && i < j; i++, j--) {
        const struct point at = vertices[i].at;
        vertices[i].at = vertices[j].at;
        vertices[j].at = at;
        const uint32_t curve = vertices[i + 1].curve;
        vertices[i + 1].curve = vertices[j].curve;
        vertices[j].curve = curve;
    }
    return ARRAY_APPEND(work->arena, lines->ends, work->error, end);
}

bool polyline_close(struct workspace *work, struct polylines *lines)
{
    const uint32_t start = polyline_start(lines, lines->ends.count);
    return lines->vertices.count == start ||
           (polyline_add(work, lines, lines->vertices.items[start].at, work->curve++) &&
            polyline_end(work, lines, false));
}

bool polylines_add_segment(const struct workspace *work, struct polylines *lines, struct point from,
                           struct point to, uint32_t curve)
{
    return polyline_add(work, lines, from, curve) && polyline_add(work, lines, to, curve) &&
           polyline_end(work, lines, false);
}

void polylines_clear(struct polylines *lines)
{
    lines->vertices.count = lines->ends.count = 0;
}

void polylines_free(struct arena *arena, struct polylines *lines)
{
    arena_free(arena, lines->vertices.items);
    arena_free(arena, lines->ends.items);
    *lines = (struct polylines){0};
}

#include "source/region/polylines.h"

#include <string.h>

bool polyline_end(const struct workspace *work, struct polylines *lines)
{
    const uint32_t start = polyline_start(lines, lines->ends.count);
    if (lines->vertices.count - start >= 2)
        return ARRAY_APPEND(work->arena, lines->ends, work->error, lines->vertices.count);
    lines->vertices.count = start;
    return true;
}

double ring_area(const struct polylines *rings, uint32_t index)
{
    const struct vertex *const vertices = rings->vertices.items;
    const uint32_t start = polyline_start(rings, index);
    double area = 0;
    for (uint32_t i = start + 1; i < rings->ends.items[index]; i++)
        area += cross(minus(vertices[i - 1].at, vertices[start].at),
                      minus(vertices[i].at, vertices[i - 1].at));
    return area / 2;
}

bool polylines_append(const struct workspace *work, struct polylines *lines,
                      struct polyline_range more)
{
    const uint32_t start = polyline_start(more.lines, more.first), count = vertex_count(more);
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(work->arena, lines->vertices, work->error,
                       (size_t)lines->vertices.count + count) ||
        !ARRAY_RESERVE(work->arena, lines->ends, work->error,
                       lines->ends.count + more.end - more.first))
        return false;
    memcpy(lines->vertices.items + lines->vertices.count, more.lines->vertices.items + start,
           count * sizeof(struct vertex));
    for (uint32_t i = more.first; i < more.end; i++)
        lines->ends.items[lines->ends.count++] =
            lines->vertices.count + more.lines->ends.items[i] - start;
    lines->vertices.count += count;
    return true;
}

void polylines_filter(struct polylines *lines,
                      bool (*keep)(const struct polylines *lines, uint32_t index))
{
    /* An end is stored one step late, since `keep` reads it as the next polyline's start. */
    uint32_t kept = 0, kept_vertices = 0;
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        const uint32_t start = polyline_start(lines, i), count = lines->ends.items[i] - start;
        if (!keep(lines, i))
            continue;
        if (kept > 0)
            lines->ends.items[kept - 1] = kept_vertices;
        if (kept_vertices < start)
            memmove(lines->vertices.items + kept_vertices, lines->vertices.items + start,
                    count * sizeof(struct vertex));
        kept++;
        kept_vertices += count;
    }
    if (kept > 0)
        lines->ends.items[kept - 1] = kept_vertices;
    lines->ends.count = kept;
    lines->vertices.count = kept_vertices;
}

void polylines_turn(struct polylines *lines, double sine)
{
    for (uint32_t i = 0; i < lines->vertices.count; i++)
        lines->vertices.items[i].at = rotated(lines->vertices.items[i].at, (struct point){0, sine});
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

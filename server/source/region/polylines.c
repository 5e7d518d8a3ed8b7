#include "source/region/polylines.h"

void polyline_close(struct reading *reading, struct polylines *lines)
{
    const uint32_t start = polyline_start(lines, lines->ends.count);
    if (lines->points.count > start)
        polyline_add(reading, lines, lines->points.items[start]);
}

void polyline_end(struct reading *reading, struct polylines *lines, bool reverse)
{
    const uint32_t start = polyline_start(lines, lines->ends.count);
    if (lines->points.count - start < 2) {
        lines->points.count = start;
        return;
    }
    APPEND(reading, lines->ends, lines->points.count);
    if (reverse && !reading->failed)
        polyline_reverse(lines, lines->ends.count - 1);
}

void polyline_reverse(struct polylines *lines, uint32_t index)
{
    for (uint32_t i = polyline_start(lines, index), j = lines->ends.items[index] - 1; i < j;
         i++, j--) {
        const struct point point = lines->points.items[i];
        lines->points.items[i] = lines->points.items[j];
        lines->points.items[j] = point;
    }
}

void polylines_add_segment(struct reading *reading, struct polylines *lines, struct point from,
                           struct point to)
{
    polyline_add(reading, lines, from);
    polyline_add(reading, lines, to);
    polyline_end(reading, lines, false);
}

void polylines_clear(struct polylines *lines)
{
    lines->points.count = lines->ends.count = 0;
}

void polylines_release(struct reading *reading, struct polylines *lines)
{
    RELEASE(reading, lines->points);
    RELEASE(reading, lines->ends);
    *lines = (struct polylines){0};
}

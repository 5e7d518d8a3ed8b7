#include "source/raster/contour.h"

#include <math.h>

#include "base/simd.h"

enum { BLOCK_SQUARES = 32 };

/* A square between four pixel centres. Its corners go clockwise from the top left. */
struct marching_square {
    double left, top;
    double levels[4];
};

/* How far from `a` to `b` the threshold is crossed. Beside NaN or infinity it is halfway. */
static double crossing(double threshold, double a, double b)
{
    const double share = (threshold - a) / (b - a);
    return isfinite(b - a) && share >= 0 && share <= 1 ? share : 0.5;
}

/* Side `i` runs from corner `i` to the next. Two squares compute a side that they share alike. */
static struct point side_crossing(const struct marching_square *square, double threshold, int side)
{
    const double *const levels = square->levels;
    if (side % 2 == 0)
        return (struct point){square->left + crossing(threshold, levels[side == 0 ? 0 : 3],
                                                      levels[side == 0 ? 1 : 2]),
                              square->top + (side == 2)};
    return (struct point){
        square->left + (side == 1),
        square->top + crossing(threshold, levels[side == 1 ? 1 : 0], levels[side == 1 ? 2 : 3])};
}

/* Cuts off each group of neighbouring corners that are above the threshold. So at a saddle the low
 * corners are joined, as in scikit-image. Returns how many segments that makes, of up to two. */
static uint32_t march(const struct marching_square *square, double threshold,
                      struct segment *segments)
{
    bool is_high[4];
    for (int i = 0; i < 4; i++)
        is_high[i] = square->levels[i] > threshold;
    if (is_high[0] == is_high[1] && is_high[1] == is_high[2] && is_high[2] == is_high[3])
        return 0;
    uint32_t count = 0;
    for (int first = 0; first < 4; first++) {
        if (is_high[first] || !is_high[(first + 1) % 4])
            continue;
        int last = (first + 1) % 4;
        while (is_high[(last + 1) % 4])
            last = (last + 1) % 4;
        const struct segment segment = {side_crossing(square, threshold, first),
                                        side_crossing(square, threshold, last)};
        if (segment.from.x != segment.to.x || segment.from.y != segment.to.y)
            segments[count++] = segment;
    }
    return count;
}

bool contour_start(struct contour *contour, const struct raster *raster, double threshold,
                   bool invert, struct error *error)
{
    const size_t width = raster->width, height = raster->height;
    double *const levels =
        arena_alloc(raster->resources->arena, 2 * (width + height), sizeof *levels, error);
    if (levels == NULL)
        return false;
    *contour = (struct contour){raster->width,
                                raster->height,
                                0,
                                threshold,
                                invert,
                                .first_row = levels,
                                .last_row = levels + width,
                                .first_column = levels + 2 * width,
                                .last_column = levels + 2 * width + height};
    return true;
}

/* Whether the pixels from `first` to `last` of two rows lie on both sides of the threshold. It
 * calls nothing, since Intel's processors are slow to pass between AVX and SSE code. */
VECTORISED static bool is_crossed(const double *above, const double *levels, size_t first,
                                  size_t last, double threshold)
{
    uint64_t high = (uint64_t)(above[last] > threshold) + (uint64_t)(levels[last] > threshold);
    for (size_t x = first; x < last; x++)
        high += (uint64_t)(above[x] > threshold) + (uint64_t)(levels[x] > threshold);
    return high != 0 && high != 2 * (last + 1 - first);
}

bool contour_add_row(struct contour *contour, const struct raster *raster, const double *levels,
                     struct error *error)
{
    const size_t width = contour->width, y = contour->rows_added++;
    const double threshold = contour->threshold, *const above = contour->last_row;
    for (size_t first = 0; y > 0 && first + 1 < width; first += BLOCK_SQUARES) {
        const size_t end = MIN(first + BLOCK_SQUARES, width - 1);
        if (!is_crossed(above, levels, first, end, threshold))
            continue;
        if (contour->segments.count > MAX_SEGMENTS && !raster->resources->unlimited)
            return fail_too_large_at(error, raster->input, NULL,
                                     "its smooth edge has over %d segments, as that of noise has. "
                                     "Use edge=pixels, which has no such limit.",
                                     MAX_SEGMENTS);
        if (!ARRAY_RESERVE(raster->resources->arena, contour->segments, error,
                           contour->segments.count + 2 * BLOCK_SQUARES))
            return false;
        for (size_t x = first; x < end; x++) {
            const struct marching_square square = {
                (double)x, (double)y - 1, {above[x], above[x + 1], levels[x + 1], levels[x]}};
            contour->segments.count +=
                march(&square, threshold, &contour->segments.items[contour->segments.count]);
        }
    }
    if (y == 0)
        memcpy(contour->first_row, levels, width * sizeof *levels);
    memcpy(contour->last_row, levels, width * sizeof *levels);
    contour->first_column[y] = levels[0];
    contour->last_column[y] = levels[width - 1];
    return true;
}

void contour_finish(struct contour *contour, double lowest, double highest, struct arena *arena)
{
    /* Where no level is outside, one that is not finite puts the contour on the frame. */
    if (contour->invert)
        contour->beyond = highest > contour->threshold ? highest : INFINITY;
    else
        contour->beyond = lowest <= contour->threshold ? lowest : -INFINITY;
    ARRAY_TRIM(arena, contour->segments);
}

void contour_free(struct contour *contour, struct arena *arena)
{
    arena_free(arena, contour->first_row);
    arena_free(arena, contour->segments.items);
}

/* The level of an outermost pixel, or of one just beyond. An open border repeats the outermost. */
static double rim_level(const struct contour *contour, bool closed, int32_t x, int32_t y)
{
    const int32_t right = (int32_t)contour->width - 1, bottom = (int32_t)contour->height - 1;
    if (closed && (x < 0 || y < 0 || x > right || y > bottom))
        return contour->beyond;
    x = MAX(0, MIN(x, right)), y = MAX(0, MIN(y, bottom));
    return y == 0        ? contour->first_row[x]
           : y == bottom ? contour->last_row[x]
           : x == 0      ? contour->first_column[y]
                         : contour->last_column[y];
}

/* Marches through the squares that the frame runs through. */
static uint32_t march_round_frame(const struct contour *contour, bool closed,
                                  struct segment *segments)
{
    const int32_t width = (int32_t)contour->width, height = (int32_t)contour->height;
    uint32_t count = 0;
    for (int32_t y = -1; y < height; y++) {
        for (int32_t x = -1; x < width; x += y == -1 || y == height - 1 ? 1 : width) {
            const struct marching_square square = {
                x,
                y,
                {rim_level(contour, closed, x, y), rim_level(contour, closed, x + 1, y),
                 rim_level(contour, closed, x + 1, y + 1), rim_level(contour, closed, x, y + 1)}};
            count += march(&square, contour->threshold, segments + count);
        }
    }
    return count;
}

/* A sample's sign comes from the edges to its left. So where an open border is inside on the left,
 * an edge has to cross the row there. It lies at `far`, beyond anything that can be nearest. */
static uint32_t close_on_the_left(const struct contour *contour, double far,
                                  struct segment *segments)
{
    const double threshold = contour->threshold, *const levels = contour->first_column;
    uint32_t count = 0;
    double top = -1;
    for (uint32_t y = 0; y < contour->height; y++) {
        const bool is_last = y + 1 == contour->height, is_high = levels[y] > threshold;
        if (!is_last && is_high == (levels[y + 1] > threshold))
            continue;
        const double bottom = y + (is_last ? 1 : crossing(threshold, levels[y], levels[y + 1]));
        if (is_high != contour->invert)
            segments[count++] = (struct segment){{far, top}, {far, bottom}};
        top = bottom;
    }
    return count;
}

bool contour_place(const struct contour *contour, bool closed, const struct placement *placement,
                   struct point pitch, struct arena *arena, struct outline *outline,
                   struct error *error)
{
    const double margin = placement->margin, width = contour->width, height = contour->height;
    const struct point size = {placement->width - 2 * margin, placement->height - 2 * margin};
    uint32_t count = contour->segments.count;
    struct segment *const segments =
        arena_alloc(arena, count + 4 * (size_t)contour->width + 5 * (size_t)contour->height + 8,
                    sizeof *segments, error);
    if (segments == NULL)
        return false;
    for (uint32_t i = 0; i < count; i++)
        segments[i] = contour->segments.items[i];
    closed |= margin > 0;
    count += march_round_frame(contour, closed, segments + count);
    const double heights = MIN(size.y * pitch.y / (size.x * pitch.x), 1e30);
    if (!closed && count > 0)
        count += close_on_the_left(contour, -4 * width * (1 + heights), segments + count);

    for (uint32_t i = 0; i < count; i++) {
        struct point ends[2] = {segments[i].from, segments[i].to};
        for (int k = 0; k < 2; k++)
            ends[k] = (struct point){(ends[k].x + 0.5) * size.x / width + (margin - 0.5),
                                     (ends[k].y + 0.5) * size.y / height + (margin - 0.5)};
        segments[i] = (struct segment){ends[!contour->invert], ends[contour->invert]};
    }
    *outline = (struct outline){.segments = segments, .count = count, .ring_segments = count};
    return true;
}

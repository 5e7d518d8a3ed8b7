#include "shape_outline.h"

#include <string.h>

#include "checks.h"
#include "source/region/plane.h"

struct point probe(int index)
{
    return (struct point){fmod(index * M_E, CANVAS_SIDE) - 1 / M_PI,
                          index * (M_LN2 * 0.62) - 1 / M_E};
}

int winding_of(struct segment segment, struct point point)
{
    const int rise = (segment.to.y > point.y) - (segment.from.y > point.y);
    const double side = cross(minus(segment.to, segment.from), minus(point, segment.from));
    return rise * side > 0 ? rise : 0;
}

double distance_to(struct segment segment, struct point point)
{
    const struct point along = minus(segment.to, segment.from), offset = minus(point, segment.from);
    const double share = dot(offset, along) / fmax(dot(along, along), 1e-300);
    return norm(minus(offset, times(along, fmin(fmax(share, 0), 1))));
}

static uint64_t hash_of(struct point point)
{
    const double coordinates[] = {point.x + 0.0, point.y + 0.0}; /* with no -0 */
    uint64_t bits[2];
    memcpy(bits, coordinates, sizeof bits);
    const uint64_t hash = (bits[0] ^ bits[0] >> 32) * 0x9e3779b97f4a7c15U + bits[1];
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
}

/* The rings are closed, since as many segments leave each point as arrive, and they go round no
 * place twice. */
static void check_rings(const struct segment *segments, uint32_t count)
{
    uint64_t balance = 0;
    for (uint32_t i = 0; i < count; i++)
        balance += hash_of(segments[i].to) - hash_of(segments[i].from);
    REQUIRE(balance == 0);
    for (int index = 0; index < PROBE_COUNT; index++) {
        const struct point point = probe(index);
        int winding = 0;
        for (uint32_t i = 0; i < count; i++)
            winding += winding_of(segments[i], point);
        bool right = winding == 0 || winding == 1;
        for (uint32_t i = 0; i < count && !right; i++)
            right = distance_to(segments[i], point) < 1e-4;
        REQUIRE(right);
    }
}

/* Only an SVG file takes one. Its length chooses it, and most often leaves it to be found. */
static struct background background_for(struct text text)
{
    static const struct background backgrounds[7] = {
        {BACKGROUND_NONE}, {BACKGROUND_FIRST}, {BACKGROUND_COLOUR, 0xff0000}};
    const bool is_svg = text.length > 0 && text.bytes[0] == '<';
    return is_svg ? backgrounds[text.length % COUNT_OF(backgrounds)]
                  : (struct background){BACKGROUND_AUTO};
}

bool read_checked_shape(struct text text, enum fill fill, struct view view, struct arena *arena,
                        struct drawing *drawing, struct outline *outline)
{
    const struct placement placement = {CANVAS_SIDE, CANVAS_SIDE, 0, view};
    const struct resources resources = {arena, &(struct cancel_token){0}};
    const struct shape_options options = {fill, .background = background_for(text)};
    struct budget budget = {4096 + text.length % 61 * 8192};
    struct error error = {ERROR_NONE};
    arena->reservation.budget = &budget;
    const bool read = shape_decode(text, &options, &resources, drawing, &error) &&
                      shape_trace(drawing, fill, true, &placement, &resources, outline, &error);
    arena->reservation = (struct reservation){0};
    if (!read) {
        check_error(&error);
        REQUIRE(error.code == ERROR_BAD_SHAPE || error.code == ERROR_TOO_LARGE);
        REQUIRE(strcmp(error.parameter, "shape") == 0);
        return false;
    }
    REQUIRE(outline->count > 0 && outline->ring_segments <= outline->count);
    REQUIRE(fill != FILL_NONE || outline->ring_segments == 0);
    for (uint32_t i = 0; i < outline->count; i++)
        REQUIRE(norm(outline->segments[i].from) < 0x1p31 && norm(outline->segments[i].to) < 0x1p31);
    check_rings(outline->segments, outline->ring_segments);
    return true;
}

void check_shape_file(const uint8_t *data, size_t size)
{
    const struct view views[] = {{VIEW_AUTO}, {VIEW_FIT}, {VIEW_GIVEN, 0, 12, 12, 0}};
    struct arena arena = {0};
    struct outline outline;
    read_checked_shape((struct text){(const char *)data, size}, size % 4, views[size % 3], &arena,
                       &(struct drawing){0}, &outline);
    arena_clear(&arena);
}

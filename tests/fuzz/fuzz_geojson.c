/* Any GeoJSON gives closed rings and lines near the canvas, or a proper refusal. On the Earth, it
 * gives rings that lie on the map and that every parallel crosses an even number of times. */
#include "checks.h"
#include "shape_outline.h"
#include "source/earth/index.h"

static void check_earth_rings(const struct earth_rings *rings, double latitude)
{
    uint32_t crossings = 0;
    for (uint32_t i = 0; i < rings->edge_count; i++) {
        const struct segment edge = rings->edges[i];
        REQUIRE(fabs(edge.from.x) < 180 + SEAM_DEGREES && fabs(edge.from.y) < 91);
        crossings += (edge.from.y <= latitude) != (edge.to.y <= latitude);
    }
    REQUIRE(crossings % 2 == 0);
}

static void check_on_earth(struct text text)
{
    const struct shape_options options = {
        .fill = text.length % 4, .antimeridian = text.length % 3, .map = ON_EARTH};
    struct arena arena = {.reservation.budget = &(struct budget){4 << 20}};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    struct drawing drawing;
    struct earth_index earth;
    struct error error;
    if (shape_decode(text, &options, &resources, &drawing, &error) &&
        earth_index_drawing(&drawing, options.fill, &resources, &earth, &error))
        for (int latitude = -88; latitude < 90; latitude += 11)
            check_earth_rings(&earth.rings, latitude);
    else
        check_error(&error);
    arena_clear(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || (data[0] != '{' && data[0] != '['))
        return -1;
    check_shape_file(data, size);
    check_on_earth((struct text){(const char *)data, size});
    return 0;
}

/* Any file gives points near the canvas with finite values, or a proper refusal. First lines of
 * "xy=..." and "point...." stand for that parameter and for a name in the formula. */
#include <math.h>

#include "checks.h"
#include "source/points/place.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {(const char *)data, size};
    const struct text xy = take_option(&text, "xy="), name = take_option(&text, "point.");
    const struct points_options options = {xy, POINTS_MAX_COUNT, .keeps_spans = true};
    const struct view views[] = {{VIEW_AUTO}, {VIEW_FIT}, {VIEW_GIVEN, -180, 90, 180, -90}};
    const struct placement placement = {640, 480, size % 3, views[size % 3]};
    struct arena arena = {0};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    struct point_list list;
    struct error error = {ERROR_NONE};
    struct point *positions;
    double *values;
    if (points_decode((struct input){"points", ERROR_BAD_POINTS, text}, &options, &resources, &list,
                      &error) &&
        points_gather(&list, &name, &(uint32_t){1}, name.length > 0, &arena, &values, &error) &&
        points_place(&list, &placement, &resources, &positions, &(struct view){0}, &error)) {
        REQUIRE(list.count <= size / 3);
        for (uint32_t i = 0; i < list.count; i++) {
            REQUIRE(fabs(positions[i].x) < 0x1p31 && fabs(positions[i].y) < 0x1p31);
            REQUIRE(name.length == 0 || isfinite(values[i]));
        }
    } else {
        check_error(&error);
        REQUIRE(error.code != ERROR_BAD_TABLE && error.parameter[0] != '\0');
    }
    arena_clear(&arena);
    return 0;
}

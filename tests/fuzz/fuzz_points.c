/* Any file gives points near the canvas with finite values, or a proper refusal. First lines of
 * "xy=..." and "point...." stand for that parameter and for a name in the formula. */
#include <math.h>

#include "checks.h"
#include "source/points/points.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {(const char *)data, size};
    const struct text xy = take_option(&text, "xy="), name = take_option(&text, "point.");
    const struct points_options options = {xy, &name, &(uint32_t){1}, name.length > 0};
    const struct view views[] = {{VIEW_AUTO}, {VIEW_FIT}, {VIEW_GIVEN, -180, 90, 180, -90}};
    const struct placement placement = {640, 480, size % 3, views[size % 3]};
    struct arena arena = {0};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    struct point_list list;
    struct error error = {ERROR_NONE};
    if (points_read(text, &options, &placement, &resources, &list, &error)) {
        REQUIRE(list.count <= size / 3 && list.column_count == options.name_count);
        for (uint32_t i = 0; i < list.count; i++) {
            REQUIRE(fabs(list.positions[i].x) < 0x1p31 && fabs(list.positions[i].y) < 0x1p31);
            REQUIRE(list.column_count == 0 || isfinite(list.values[i]));
        }
    } else {
        check_error(&error);
        REQUIRE(error.code != ERROR_BAD_TABLE && error.parameter[0] != '\0');
    }
    arena_clear(&arena);
    return 0;
}

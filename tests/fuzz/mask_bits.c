#include "mask_bits.h"

#include <xxhash.h>

#include "checks.h"
#include "source/raster/raster.h"

bool is_inside(const struct mask *mask, uint32_t x, uint32_t y)
{
    const size_t cell = (y + 1) / MASK_CELL_ROWS * mask_cells_across(mask) + x + 1;
    return mask->cells[cell].inside >> (y + 1) % MASK_CELL_ROWS & 1;
}

/* On a closed border the contour is rings, so as many segments end at each place as start there. */
static void check_contour(const struct contour *contour, const struct placement *placement,
                          struct arena *arena)
{
    struct outline outline;
    struct error error;
    if (!contour_place(contour, true, placement, (struct point){1, 1}, arena, &outline, &error))
        return;
    uint64_t balance = 0;
    for (uint32_t i = 0; i < outline.count; i++) {
        const struct segment segment = outline.segments[i];
        REQUIRE(isfinite(segment.from.x + segment.from.y));
        balance += XXH3_64bits(&segment.from, sizeof segment.from) -
                   XXH3_64bits(&segment.to, sizeof segment.to);
    }
    REQUIRE(balance == 0);
}

bool read_checked_mask(const uint8_t *data, size_t size, const struct mask_options *options,
                       struct arena *arena, struct mask *mask)
{
    const struct input file = {"mask", ERROR_BAD_MASK, {(const char *)data, size}};
    const struct cancel_token cancel = {0};
    struct error error = {ERROR_NONE};
    struct placement placement = {0};
    struct mask_data decoded;
    const bool sized = raster_size(&file, &placement.width, &placement.height, &error);
    if (sized && (size_t)placement.width * placement.height > 1 << 18)
        return false;
    placement.height += size / 8 % 2; /* a taller canvas needs the tree */
    if (!sized ||
        !mask_decode(&file, options, &(struct resources){arena, &cancel}, &decoded, &error) ||
        !mask_place(&decoded, (struct mask_outline_options){.closed = size & 1}, &placement,
                    &(struct resources){arena}, mask, &error)) {
        check_error(&error);
        return false;
    }

    uint64_t inside = 0;
    for (uint32_t i = 0; i < mask->width * mask->height; i++)
        inside += is_inside(mask, i % mask->width, i / mask->width);
    REQUIRE(inside == decoded.facts.inside && !isnan(decoded.facts.threshold));
    if (options->smooth)
        check_contour(&decoded.contour, &placement, arena);
    return true;
}

/* Any file gives a mask whose facts fit its bits, or a proper refusal. The seeds are npy, BMP, JPEG
 * and TIFF files. */
#include "checks.h"
#include "mask_bits.h"
#include "source/raster/label_cells.h"
#include "source/raster/raster.h"

static void read_profile(const struct input *file, const struct resources *resources)
{
    struct raster raster;
    struct error error;
    if (!raster_open(&raster, file, resources, true, &error))
        check_error(&error);
    raster_close(&raster);
}

/* Each column's runs are in order, and each pixel of an object is in one. */
static void read_labels(const struct input *file, const struct resources *resources, bool closed)
{
    struct labels_data data;
    struct mask mask;
    struct error error;
    if (!labels_decode(file, &(struct labels_options){.ignore = {"-1,85", 5}}, resources, &data,
                       &error) ||
        !labels_place(&data, (struct mask_outline_options){.closed = closed},
                      &(struct placement){data.width, data.height}, resources, &mask, &error)) {
        check_error(&error);
        return;
    }
    for (uint32_t i = 0; i < mask.width * mask.height; i++) {
        const uint32_t x = i % mask.width, y = i / mask.width, bit = (y + 1) % MASK_CELL_ROWS;
        const struct label_cell *const cell =
            &mask.label_cells[(y + 1) / MASK_CELL_ROWS * mask_cells_across(&mask) + x + 1];
        const struct label_run *const run =
            &mask.runs[cell->run_above +
                       __builtin_popcount(cell->run_tops << (MASK_CELL_ROWS - 1 - bit))];
        REQUIRE((cell->objects >> bit & 1) == (run->top <= y && y < run->end) && y < run[1].top);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mask_options options = {
        .invert = size & 2, .has_threshold = size & 4, .smooth = size & 16, .threshold = 0.3};
    const struct input file = {"mask", ERROR_BAD_MASK, {(const char *)data, size}};
    struct budget budget = {.limit = 64 << 20};
    struct arena arena = {.reservation.budget = &budget};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    struct mask mask;
    if (read_checked_mask(data, size, &options, &arena, &mask)) {
        read_profile(&file, &resources);
        read_labels(&file, &resources, size & 1);
    }
    arena_clear(&arena);
    return 0;
}

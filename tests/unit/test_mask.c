/* Before cmocka, which has a macro named fail. */
#include "cpu/search/mask.h"
#include "source/raster/mask_cells.h"

#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/simd.h"
#include "pictures.h"

#include <cmocka.h>

/* Discs of one size, from single pixels up. The caller frees the file. */
static struct input random_png(uint64_t *seed, uint32_t width, uint32_t height, uint32_t discs)
{
    uint8_t *const pixels = calloc(width, height);
    const uint32_t radius = random_below(seed, 3) * random_below(seed, 9);
    for (uint32_t i = 0; i < discs; i++) {
        const uint32_t left = random_below(seed, width), top = random_below(seed, height);
        for (uint32_t y = top; y <= MIN(top + 2 * radius, height - 1); y++)
            for (uint32_t x = left; x <= MIN(left + 2 * radius, width - 1); x++)
                if (hypot(x - left - 1.0 * radius, y - top - 1.0 * radius) <= radius)
                    pixels[y * width + x] = 255;
    }
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height};
    size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *const bytes = malloc(length);
    assert_true(png_image_write_to_memory(&image, bytes, &length, 0, pixels, 0, NULL));
    free(pixels);
    return (struct input){"mask", ERROR_BAD_MASK, {bytes, length}};
}

static void assert_row_is_the_plain_version(const struct mask_grid *grid, int32_t row,
                                            int32_t columns, int32_t stride)
{
    static struct mask_envelope envelope;
    mask_envelope_build(&envelope, grid, row, columns * stride);
    double dx[BATCH], dy[BATCH], sign[BATCH];
    mask_envelope_read(&envelope, stride - 1, stride, (size_t)columns, dx, dy, sign);
    for (int32_t i = 0; i < columns; i++) {
        const struct mask_nearest found = {dx[i], dy[i], sign[i]};
        const struct mask_nearest plain = mask_nearest_at(grid, (i + 1) * stride - 1, row);
        assert_memory_equal(&found, &plain, sizeof plain);
    }
}

static void the_envelope_and_the_tree_choose_what_the_plain_version_does(void **state)
{
    (void)state;
    static const double pitches[] = {1, 1, 1, 0.5, 3, 0.1, 1e-9, 1e-200};
    static const uint32_t widths[] = {6, 40, 900}, canvases[] = {40, 400, 16000000};
    const struct cancel_token cancel = {0};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 900; i++) {
        const uint32_t width = 1 + random_below(&seed, widths[i % 3]);
        const uint32_t height = 1 + random_below(&seed, 70);
        const struct input file = random_png(&seed, width, height, (1U << i % 8) - 1);
        const struct mask_outline_options options = {i % 5 == 0, i % 7 < 2};
        const bool stretched = i % 5 > 1;
        const uint32_t margin = i % 11 < 3 ? i % 11 : 0, most = canvases[i / 3 % 3];
        const struct placement placement = {
            2 * margin + (stretched ? 1 + random_below(&seed, most) : width),
            2 * margin + (stretched ? 1 + random_below(&seed, most) : height), margin};
        struct arena arena = {0};
        struct mask mask;
        struct mask_data data;
        struct error error;
        assert_true(mask_decode(&file, &(struct mask_options){.invert = i % 2 == 0},
                                &(struct resources){&arena, &cancel}, &data, &error));
        assert_true(
            mask_place(&data, options, &placement, &(struct resources){&arena}, &mask, &error));

        for (int rows = 0; rows < 4; rows++) {
            const uint32_t samples = options.to_centres ? 1 : 1 + random_below(&seed, 3);
            const uint32_t left = rows == 0 ? 0 : random_below(&seed, placement.width);
            const uint32_t columns = MIN(placement.width - left, rows % 2 == 0 ? 40 : 2);
            const struct mask_grid grid = mask_grid_of(
                &mask, left, random_below(&seed, placement.height), samples,
                pitches[random_below(&seed, COUNT_OF(pitches))], pitches[i % COUNT_OF(pitches)]);
            assert_row_is_the_plain_version(&grid, (int32_t)random_below(&seed, samples),
                                            (int32_t)columns, (int32_t)samples);
        }
        arena_clear(&arena);
        free((void *)file.text.bytes);
    }
}

static void lines_are_compared_past_the_precision_of_doubles(void **state)
{
    (void)state;
    /* (2^30 + 1)^2 rounds to 2^60 + 2^31, and is 1 more. */
    assert_true(mask_is_nearer(0, 0x1p60 + 0x1p31, 0x1p30 + 1, 0));
    assert_false(mask_is_nearer(0x1p30 + 1, 0, 0, 0x1p60 + 0x1p31));
    assert_true(mask_is_nearer(0, 0x1p60, 0x1p30, 1));
    assert_false(mask_is_nearer(0x1p30, 1, 0, 0x1p60));
    assert_false(mask_is_nearer(3, 16, 4, 9) || mask_is_nearer(4, 9, 3, 16));
}

static void a_png_takes_less_memory_than_its_pixels_and_heeds_the_budget(void **state)
{
    (void)state;
    uint64_t seed = 2;
    const struct input file = random_png(&seed, 3000, 2000, 300);
    const struct placement placement = {3000, 2000};
    const struct mask_options options = {0};
    struct cancel_token cancel = {0};
    struct budget budget = {0};
    struct arena arena = {.reservation.budget = &budget};
    const struct resources resources = {&arena, &cancel};
    struct mask mask;
    struct mask_data data;
    struct error error;

    /* Every allocation in turn is the one that fails. */
    while (!mask_decode(&file, &options, &resources, &data, &error) ||
           !mask_place(&data, (struct mask_outline_options){0}, &placement, &resources, &mask,
                       &error)) {
        assert_int_equal(error.code, ERROR_TOO_LARGE);
        arena_clear(&arena);
        budget.limit += 50000;
    }
    /* Half a byte for each pixel, and two strips of rows. */
    assert_in_range(budget.limit, 3000 * 2000 / 4, 3000 * 2000 / 2 + (2 << 20));
    arena_clear(&arena);

    cancel_job(&cancel, ERROR_TIMEOUT);
    assert_false(mask_decode(&file, &options, &resources, &data, &error));
    assert_int_equal(error.code, ERROR_TIMEOUT);
    arena_clear(&arena);
    free((void *)file.text.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_envelope_and_the_tree_choose_what_the_plain_version_does),
        cmocka_unit_test(lines_are_compared_past_the_precision_of_doubles),
        cmocka_unit_test(a_png_takes_less_memory_than_its_pixels_and_heeds_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

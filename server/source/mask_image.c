#include "source/mask_image.h"

#include <endian.h>
#include <string.h>

#include "base/simd.h"

/* The first byte from `at` on in which two rows differ, or `end`. */
static inline size_t next_difference(const uint8_t *row, const uint8_t *above, size_t at,
                                     size_t end)
{
    while (at + 32 <= end && memcmp(row + at, above + at, 32) == 0)
        at += 32;
    for (uint64_t words[2]; at + 8 <= end; at += 8) {
        memcpy(&words[0], row + at, 8);
        memcpy(&words[1], above + at, 8);
        if (words[0] != words[1])
            return at + (size_t)__builtin_ctzll(le64toh(words[0] ^ words[1])) / 8;
    }
    while (at < end && row[at] == above[at])
        at++;
    return at;
}

/* Without branches, which the pixels of an edge would defeat. NaN is never new. */
static inline bool is_new_level(const struct mask_scan *scan, double level)
{
    const bool between = (level > scan->lowest) & (level < scan->highest);
    return (level < scan->lowest) | (level > scan->highest) | (between & !scan->over_two_levels);
}

static void note_level(struct mask_scan *scan, double level)
{
    if (is_new_level(scan, level) && scan->lowest < scan->highest)
        scan->over_two_levels = true;
    scan->lowest = MIN(level, scan->lowest);
    scan->highest = MAX(level, scan->highest);
}

/* A pixel's bit is written to its own row and to the part's later rows in the cell, where it stands
 * until a pixel differs. This carries it on into the cells below. */
static inline void carry_down(struct mask_cell *cells, size_t cells_across, uint32_t step,
                              uint32_t count, uint32_t from_bit, uint32_t to_bits)
{
    const struct mask_cell *const upper = cells - cells_across;
    for (size_t i = 0; i < (size_t)count * step; i += step)
        cells[i].inside |= -(upper[i].inside >> from_bit & 1) & to_bits;
}

VECTORISED void mask_scan_row(struct mask_scan *scan, struct mask_stride columns, uint32_t y,
                              uint32_t row_step, const uint8_t *row, const uint8_t *above)
{
    const struct mask_image *const image = scan->image;
    const size_t cells_across = mask_cells_across(scan->mask);
    const uint32_t count = DIVIDE_UP(image->width - columns.first, columns.step);
    const uint32_t bit = (y + 1) % MASK_CELL_ROWS;
    const uint32_t bits = UINT32_MAX / ((1U << row_step) - 1) << bit;
    struct mask_cell *const cells =
        scan->cells + (y + 1) / MASK_CELL_ROWS * cells_across + 1 + columns.first;
    if (above != NULL && bit < row_step)
        carry_down(cells, cells_across, columns.step, count, bit + MASK_CELL_ROWS - row_step, bits);

    const size_t row_bytes = DIVIDE_UP((size_t)count * image->pixel_bits, 8);
    for (uint32_t x = 0; x < count; x += MASK_LEVEL_RUN) {
        if (above != NULL) {
            const size_t from = (size_t)x * image->pixel_bits / 8;
            const size_t at = next_difference(row, above, from, row_bytes);
            if (at == row_bytes)
                break;
            x = (uint32_t)at * 8 / image->pixel_bits;
        }
        const uint32_t run = MIN(count - x, MASK_LEVEL_RUN);
        double levels[MASK_LEVEL_RUN];
        image->levels(scan, row, x, run, levels);
        bool is_new = false;
        for (uint32_t i = 0; i < run; i++) {
            uint32_t *const inside = &cells[(size_t)(x + i) * columns.step].inside;
            *inside = (*inside & ~bits) | (-(uint32_t)(levels[i] > scan->threshold) & bits);
            is_new |= is_new_level(scan, levels[i]);
        }
        for (uint32_t i = 0; is_new && i < run; i++)
            note_level(scan, levels[i]);
    }
}

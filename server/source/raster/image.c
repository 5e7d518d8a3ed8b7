#include "source/raster/image.h"

#include <endian.h>
#include <string.h>

#include "base/simd.h"

/* In pixels. Eight are whole bytes at any depth. */
enum { SHORTEST_RUN = 8, LONGEST_RUN = 256 };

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

/* Sets `bits` of every `step`th cell by its level. */
static inline void take_levels(struct mask_scan *scan, const double *levels, size_t count,
                               struct mask_cell *cells, size_t step, uint32_t bits)
{
    const struct mask_scan before = *scan;
    uint32_t new_levels = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *const inside = &cells[i * step].inside;
        *inside = (*inside & ~bits) | (levels[i] > before.threshold ? bits : 0);
    }
    for (size_t i = 0; i < count; i++)
        new_levels += is_new_level(&before, levels[i]);
    for (size_t i = 0; new_levels > 0 && i < count; i++)
        note_level(scan, levels[i]);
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
    /* Runs grow while the rows go on differing, as those of a soft mask do. */
    for (uint32_t x = 0, run = SHORTEST_RUN; x < count; x += run) {
        const size_t from = (size_t)x * image->pixel_bits / 8;
        const size_t at = above != NULL ? next_difference(row, above, from, row_bytes) : from;
        if (at == row_bytes)
            break;
        const uint32_t changed = (uint32_t)at * 8 / image->pixel_bits;
        run = changed < x + SHORTEST_RUN ? MIN(2 * run, LONGEST_RUN) : SHORTEST_RUN;
        x = changed;
        double levels[LONGEST_RUN];
        image->levels(scan, row, x, MIN(count - x, run), levels);
        take_levels(scan, levels, MIN(count - x, run), &cells[(size_t)x * columns.step],
                    columns.step, bits);
    }
}

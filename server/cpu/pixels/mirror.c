#include "cpu/pixels/mirror.h"

#include <string.h>

#include "base/simd.h"
#include "cpu/pixels/constant_size.h"

enum { TILE = 16 };

typedef uint8_t tile_line __attribute__((vector_size(TILE)));

#define TRIPLE(a, i) (a)[i], (a)[(i) + 1], (a)[(i) + 2]

/* `last` is where the first of the entries goes. */
HOST_DEVICE void copy_reversed(uint8_t *restrict last, const uint8_t *restrict entries,
                               size_t count, size_t bytes)
{
    size_t i = 0;
    /* The compiler vectorises only powers of two. The 16th byte is the sixth pixel's. */
    for (; bytes == 3 && i + 5 < count; i += 5) {
        tile_line in;
        memcpy(&in, entries + 3 * i, TILE);
        const tile_line out = {in[15],        TRIPLE(in, 12), TRIPLE(in, 9),
                               TRIPLE(in, 6), TRIPLE(in, 3),  TRIPLE(in, 0)};
        memcpy(last - 3 * (i + 4) - 1, &out, TILE);
    }
    for (; i < count; i++)
        memcpy(last - i * bytes, entries + i * bytes, bytes);
}

/* Copies the fold's entries to the columns `start`, `start + direction` and so on, as far as those
 * are in the row. */
HOST_DEVICE void copy_run(const uint8_t *entries, int32_t entry_count, int32_t start,
                          int32_t direction, uint32_t size, int32_t count, uint8_t *row)
{
    const int32_t skipped = MAX(0, direction > 0 ? -start : start - (count - 1));
    const int32_t end = MIN(entry_count, direction > 0 ? count - start : start + 1);
    if (skipped >= end)
        return;
    const uint8_t *const from = entries + (size_t)skipped * size;
    uint8_t *const to = row + (size_t)(start + direction * skipped) * size;
    if (direction > 0)
        memcpy(to, from, (size_t)(end - skipped) * size);
    else
        WITH_CONSTANT_SIZE(size, copy_reversed(to, from, (size_t)(end - skipped), bytes))
}

VECTORISED
void mirror_row(const struct fold *fold, const void *entries, uint32_t size, uint32_t count,
                void *row)
{
    copy_run(entries, fold->count, fold->start, fold->direction, size, (int32_t)count, row);
    if (fold->mirror_sum != FOLD_NO_MIRROR)
        copy_run(entries, fold->count, fold->mirror_sum - fold->start, -fold->direction, size,
                 (int32_t)count, row);
}

/* Eight bytes of `a` and of `b` in turn, from byte `i` on: one instruction. */
#define PAIR(a, b, i) (a)[i], (b)[i]
#define INTERLEAVE(a, b, i)                                                                        \
    (tile_line)                                                                                    \
    {                                                                                              \
        PAIR(a, b, (i) + 0), PAIR(a, b, (i) + 1), PAIR(a, b, (i) + 2), PAIR(a, b, (i) + 3),        \
            PAIR(a, b, (i) + 4), PAIR(a, b, (i) + 5), PAIR(a, b, (i) + 6), PAIR(a, b, (i) + 7)     \
    }

/* Four rounds of interleaving the upper rows with the lower ones transpose a tile of bytes. */
HOST_DEVICE void transpose_byte_tile(uint8_t *const *from, size_t column, uint8_t *const *to,
                                     size_t top)
{
    tile_line lines[TILE];
    for (int i = 0; i < TILE; i++)
        memcpy(&lines[i], from[i] + column, TILE);
    for (int round = 0; round < 4; round++) {
        tile_line mixed[TILE];
        for (size_t i = 0; i < TILE / 2; i++) {
            mixed[2 * i] = INTERLEAVE(lines[i], lines[i + TILE / 2], 0);
            mixed[2 * i + 1] = INTERLEAVE(lines[i], lines[i + TILE / 2], TILE / 2);
        }
        memcpy(lines, mixed, sizeof lines);
    }
    for (int i = 0; i < TILE; i++)
        memcpy(to[i] + top, &lines[i], TILE);
}

HOST_DEVICE void transpose_tile(uint8_t *const *from, size_t column, size_t columns,
                                uint8_t *const *to, size_t top, size_t rows, size_t bytes)
{
    if (bytes == 1 && columns == TILE && rows == TILE) {
        transpose_byte_tile(from, column, to, top);
        return;
    }
    for (size_t i = 0; i < columns; i++)
        for (size_t k = 0; k < rows; k++)
            memcpy(to[i] + (top + k) * bytes, from[k] + (column + i) * bytes, bytes);
}

VECTORISED
void mirror_in_diagonal(const struct image_view *view, uint32_t size, uint32_t top, uint32_t rows,
                        uint32_t end)
{
    uint8_t *from[STRIP_ROWS];
    for (uint32_t k = 0; k < rows; k++)
        from[k] = view_row(view, top + k);

    for (uint32_t column = top + rows; column < end; column += TILE) {
        const uint32_t columns = MIN(end - column, TILE);
        uint8_t *to[TILE];
        for (uint32_t i = 0; i < columns; i++)
            to[i] = view_row(view, column + i);
        for (uint32_t k = 0; k < rows; k += TILE)
            WITH_CONSTANT_SIZE(size, transpose_tile(from + k, column, columns, to, top + k,
                                                    MIN(rows - k, TILE), bytes))
    }
}

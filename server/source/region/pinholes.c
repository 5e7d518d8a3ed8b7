#include "source/region/pinholes.h"

#include <string.h>

#include "source/region/chain.h"

/* Pieces that share ends make a set, as in union-find. Its root holds its sums. */
struct boundary_piece {
    uint32_t parent;
    struct point first, last;
    double area, length;
};

static uint32_t root_of(struct boundary_piece *pieces, uint32_t index)
{
    while (pieces[index].parent != index)
        index = pieces[index].parent = pieces[pieces[index].parent].parent;
    return index;
}

/* `table` has 2^bits slots, of a piece's index plus 1. Finds the slot of the piece that starts at
 * `point`, or an empty one. */
static uint32_t *find_slot(uint32_t *table, int bits, const struct boundary_piece *pieces,
                           struct point point)
{
    const uint64_t x = (uint64_t)(int64_t)(point.x / GRID_STEP);
    const uint64_t y = (uint64_t)(int64_t)(point.y / GRID_STEP);
    uint64_t hash = x * 0x9e3779b97f4a7c15U + y;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> (64 - bits);
    while (table[hash] != 0 && !same_point(pieces[table[hash] - 1].first, point))
        hash = (hash + 1) & ((1U << bits) - 1);
    return &table[hash];
}

static void link_pieces(struct boundary_piece *pieces, uint32_t count, uint32_t *table, int bits)
{
    memset(table, 0, sizeof *table << bits);
    for (uint32_t i = 0; i < count; i++)
        *find_slot(table, bits, pieces, pieces[i].first) = i + 1;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const struct boundary_piece *const piece = &pieces[i / 2];
        const uint32_t other = *find_slot(table, bits, pieces, i % 2 ? piece->last : piece->first);
        if (other != 0)
            pieces[root_of(pieces, other - 1)].parent = root_of(pieces, i / 2);
    }
}

static void measure_sets(struct boundary_piece *pieces, const struct polylines *boundary)
{
    for (uint32_t i = 0; i < boundary->ends.count; i++) {
        struct boundary_piece *const root = &pieces[root_of(pieces, i)];
        for (uint32_t k = polyline_start(boundary, i) + 1; k < boundary->ends.items[i]; k++) {
            const struct point from = boundary->vertices.items[k - 1].at;
            const struct point along = minus(boundary->vertices.items[k].at, from);
            root->area += cross(minus(from, root->first), along) / 2;
            root->length += norm(along);
        }
    }
}

/* A hole's area is negative. A square or a circle as wide as the gap is at the limit, and anything
 * with a wider part lies beyond it unless it is nearly all thin. Rounding to the grid can turn a
 * tiny hole inside out, so specks of paint go too. */
static void remove_thin_holes(struct boundary_piece *pieces, struct polylines *boundary)
{
    const uint32_t count = boundary->ends.count;
    polylines_clear(boundary);
    for (uint32_t i = 0, start = 0; i < count; i++) {
        const struct boundary_piece *const root = &pieces[root_of(pieces, i)];
        const uint32_t end = boundary->ends.items[i];
        if (fabs(root->area) >= root->length * (root->area > 0 ? HAIRLINE_WIDTH : GAP_WIDTH) / 4) {
            memmove(boundary->vertices.items + boundary->vertices.count,
                    boundary->vertices.items + start, (end - start) * sizeof(struct vertex));
            boundary->vertices.count += end - start;
            boundary->ends.items[boundary->ends.count++] = boundary->vertices.count;
        }
        start = end;
    }
}

bool fill_pinholes(const struct workspace *work, struct polylines *boundary)
{
    const uint32_t count = boundary->ends.count;
    const int bits = 33 - __builtin_clz(count | 1);
    struct boundary_piece *const pieces =
        arena_alloc(work->arena, count, sizeof *pieces, work->error);
    uint32_t *const table = arena_alloc(work->arena, (size_t)1 << bits, sizeof *table, work->error);
    const bool good = pieces != NULL && table != NULL;
    if (good) {
        const struct vertex *const vertices = boundary->vertices.items;
        for (uint32_t i = 0; i < count; i++)
            pieces[i] = (struct boundary_piece){i, vertices[polyline_start(boundary, i)].at,
                                                vertices[boundary->ends.items[i] - 1].at};
        link_pieces(pieces, count, table, bits);
        measure_sets(pieces, boundary);
        remove_thin_holes(pieces, boundary);
    }
    arena_free(work->arena, pieces);
    arena_free(work->arena, table);
    return good;
}

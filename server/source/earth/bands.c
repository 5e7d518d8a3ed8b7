#include "source/earth/bands.h"

#include <string.h>

#include "radial/earth/crossings.h"
#include "source/earth/degrees.h"

enum { EDGES_PER_BAND = 32, MAX_BANDS = 1 << 16, MAX_ENTRIES_PER_EDGE = 4, CANCEL_EDGES = 1 << 16 };

/* The first and the last band that an edge enters. */
struct band_span {
    uint16_t first, last;
};

/* How many entries there are if each 2^shift bands become one. */
static uint64_t count_entries(const struct band_span *spans, uint32_t count, uint32_t shift)
{
    uint64_t entries = count;
    for (uint32_t i = 0; i < count; i++)
        entries += (uint32_t)((spans[i].last >> shift) - (spans[i].first >> shift));
    return entries;
}

/* A counting sort. Each band's count goes two places up in `starts`. Summed, its start is one place
 * up, and filling it moves that on to the next band's start. */
static void list_edges(const struct earth_rings *rings, const struct band_span *spans,
                       uint32_t shift, uint32_t *starts, uint32_t *entries)
{
    memset(starts, 0, (rings->band_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < rings->edge_count; i++)
        for (int band = spans[i].first >> shift; band <= spans[i].last >> shift; band++)
            starts[band + 2]++;
    for (uint32_t band = 0; band < rings->band_count; band++)
        starts[band + 2] += starts[band + 1];
    for (uint32_t i = 0; i < rings->edge_count; i++)
        for (int band = spans[i].first >> shift; band <= spans[i].last >> shift; band++)
            entries[starts[band + 1]++] = i;
}

bool earth_bands_build(const struct segment *edges, uint32_t count,
                       const struct resources *resources, struct earth_rings *rings,
                       struct error *error)
{
    *rings = (struct earth_rings){0};
    if (count == 0)
        return true;
    struct arena *const arena = resources->arena;
    const uint32_t bands = MIN(DIVIDE_UP(count, EDGES_PER_BAND), MAX_BANDS);
    double *const souths = arena_alloc(arena, bands, sizeof *souths, error);
    uint32_t *const starts = souths ? arena_alloc(arena, bands + 2, sizeof *starts, error) : NULL;
    struct band_span *const spans = starts ? arena_alloc(arena, count, sizeof *spans, error) : NULL;
    if (spans == NULL)
        return false;

    /* The limits are a sample of the vertices, so the bands are narrow where those are dense. */
    for (uint32_t band = 0; band < bands; band++)
        souths[band] = edges[(uint64_t)band * count / bands].from.y;
    sort_latitudes(souths, bands);
    for (uint32_t i = 0; i < count; i++) {
        if (i % CANCEL_EDGES == 0 && !cancel_check(resources->cancel, error))
            return false;
        const uint32_t a = band_at(souths, bands, edges[i].from.y);
        const uint32_t b = band_at(souths, bands, edges[i].to.y);
        spans[i] = (struct band_span){(uint16_t)MIN(a, b), (uint16_t)MAX(a, b)};
    }

    uint32_t shift = 0;
    while (count_entries(spans, count, shift) > (uint64_t)MAX_ENTRIES_PER_EDGE * count)
        shift++;
    const uint32_t entry_count = (uint32_t)count_entries(spans, count, shift);
    uint32_t *const entries = arena_alloc(arena, entry_count, sizeof *entries, error);
    if (entries == NULL)
        return false;
    *rings = (struct earth_rings){
        count, DIVIDE_UP(bands, 1U << shift), entry_count, edges, souths, starts, entries};
    for (uint32_t band = 0; band < rings->band_count; band++)
        souths[band] = souths[band << shift];
    list_edges(rings, spans, shift, starts, entries);
    arena_free(arena, spans);
    return true;
}

#include "cpu/search/offer.h"

enum { FEW_SITES = 3, SORTED_SITES = 12 };

struct sample_block {
    alignas(64) double x[BLOCK_SAMPLES], y[BLOCK_SAMPLES];
    double distance2[BLOCK_SAMPLES], index[BLOCK_SAMPLES], dx[BLOCK_SAMPLES], dy[BLOCK_SAMPLES],
        second2[BLOCK_SAMPLES];
};

HOST_DEVICE struct nearest block_get(const struct sample_block *block, size_t i)
{
    return (struct nearest){
        block->distance2[i], block->index[i], {block->dx[i], block->dy[i]}, block->second2[i]};
}

HOST_DEVICE void block_set(struct sample_block *block, size_t i, struct nearest best)
{
    block->distance2[i] = best.distance2, block->index[i] = best.index;
    block->dx[i] = best.offset.x, block->dy[i] = best.offset.y, block->second2[i] = best.second2;
}

/* Copies the list's sites side by side. A short list is sorted by index on the way. */
HOST_DEVICE void list_sites(enum site_kind kind, struct candidates list,
                            struct candidate_scratch *scratch)
{
    struct listed_site *const listed = scratch->listed;
    size_t count = 0;
    for (size_t k = 0; k < list.count; k++) {
        const struct site_group *const group = &scratch->groups[list.entries[k].group];
        for (uint32_t lanes = list.entries[k].lanes; lanes != 0; lanes &= lanes - 1) {
            const struct listed_site next = {group->index[trailing_zeros(lanes)],
                                             group_site(group, trailing_zeros(lanes))};
            size_t at = count++;
            for (; list.site_count <= SORTED_SITES && at > 0 && listed[at - 1].index > next.index;
                 at--)
                listed[at] = listed[at - 1];
            listed[at].index = next.index, listed[at].site.from = next.site.from;
            if (kind == SITE_EDGE)
                listed[at] = next;
        }
    }
}

HOST_DEVICE struct nearest nearest_first(const struct source *source, enum site_kind kind,
                                         const struct listed_site *listed, struct point place)
{
    const struct point offset = offset_from(source, kind, &listed->site, place);
    return (struct nearest){scaled_distance2(source, offset), listed->index, offset, INFINITY};
}

/* `count` is at least 1. */
HOST_DEVICE void offer_to_block(const struct scene *scene, enum site_kind kind, bool second,
                                bool in_order, const struct listed_site *listed, size_t count,
                                struct sample_block *block)
{
    FOR_EACH (i, BLOCK_SAMPLES)
        block_set(
            block, i,
            nearest_first(&scene->source, kind, listed, (struct point){block->x[i], block->y[i]}));
    for (size_t k = 1; k < count; k++) {
        FOR_EACH (i, BLOCK_SAMPLES) {
            const struct point offset = offset_from(&scene->source, kind, &listed[k].site,
                                                    (struct point){block->x[i], block->y[i]});
            block_set(block, i,
                      nearest_offer_any(scene, block_get(block, i), listed[k].index, offset, second,
                                        in_order));
        }
    }
}

/* For a part that is at least a block wide and high. The last blocks may overlap those before. */
HOST_DEVICE void offer_in_blocks(const struct finder *finder, enum site_kind kind, bool second,
                                 bool in_order, struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene; /* a copy, which no store can change */
    struct sample_batch *const batch = finder->batch;
    const struct listed_site *const listed = finder->scratch->listed;
    const size_t stride = finder->columns;
    for (size_t down = 0; down < part.rows; down += BLOCK_ROWS) {
        for (size_t across = 0; across < part.columns; across += BLOCK_COLUMNS) {
            const size_t left = part.left + MIN(across, part.columns - BLOCK_COLUMNS);
            const size_t top = part.top + MIN(down, part.rows - BLOCK_ROWS);
            struct sample_block block;
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                FOR_EACH (i, BLOCK_COLUMNS) {
                    block.x[row * BLOCK_COLUMNS + i] = finder->xs[left + i];
                    block.y[row * BLOCK_COLUMNS + i] = finder->ys[top + row];
                }
            offer_to_block(&scene, kind, second, in_order, listed, count, &block);
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                FOR_EACH (i, BLOCK_COLUMNS)
                    store_nearest(batch, (top + row) * stride + left + i,
                                  block_get(&block, row * BLOCK_COLUMNS + i), second);
        }
    }
}

/* For a thinner part, whose samples are gathered into blocks one by one. */
HOST_DEVICE void offer_gathered(const struct finder *finder, enum site_kind kind, bool second,
                                struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene;
    uint32_t column = part.left, row = part.top;
    for (uint32_t rest = part.columns * part.rows; rest > 0; rest -= MIN(rest, BLOCK_SAMPLES)) {
        struct sample_block block;
        uint32_t places[BLOCK_SAMPLES];
        for (uint32_t i = 0; i < BLOCK_SAMPLES; i++) {
            block.x[i] = finder->xs[column], block.y[i] = finder->ys[row];
            places[i] = row * finder->columns + column;
            if (i + 1 < rest && ++column == part.left + part.columns)
                column = part.left, row++;
        }
        offer_to_block(&scene, kind, second, false, finder->scratch->listed, count, &block);
        for (uint32_t i = 0; i < BLOCK_SAMPLES; i++)
            store_nearest(finder->batch, places[i], block_get(&block, i), second);
    }
}

/* Most patches of a sparse source have so few candidates that one loop takes a sample through them
 * all. `count` is a constant, at most FEW_SITES. */
HOST_DEVICE void offer_few(const struct finder *finder, enum site_kind kind, bool second,
                           struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene;
    struct listed_site few[FEW_SITES];
    for (size_t k = 0; k < count; k++)
        few[k] = finder->scratch->listed[k];
    struct sample_batch *const batch = finder->batch;
    const size_t columns = part.columns;
    for (size_t row = part.top; row < part.top + part.rows; row++) {
        const size_t first = row * finder->columns + part.left;
        const double *const xs = finder->xs + part.left, y = finder->ys[row];
        FOR_EACH (i, columns) {
            const struct point place = {xs[i], y};
            struct nearest best = nearest_first(&scene.source, kind, &few[0], place);
#pragma GCC unroll 4
            for (size_t k = 1; k < count; k++)
                best = nearest_offer_any(&scene, best, few[k].index,
                                         offset_from(&scene.source, kind, &few[k].site, place),
                                         second, true);
            store_nearest(batch, first + i, best, second);
        }
    }
}

VECTORISED
void offer_list(const struct finder *finder, struct subpatch part, struct candidates list)
{
    const size_t count = list.site_count;
    WITH_SITE_KIND(finder->scene, list_sites(kind, list, finder->scratch))
    if (count == 0) /* then the source has no sites, and the part is the whole patch */
        for (size_t i = 0; i < finder->batch->count; i++)
            store_nearest(finder->batch, i, nearest_none(), true);
    else if (count == 1)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, 1))
    else if (count == 2)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, 2))
    else if (count == FEW_SITES)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, FEW_SITES))
    else if (part.columns < BLOCK_COLUMNS || part.rows < BLOCK_ROWS)
        WITH_SITE_KIND(finder->scene, offer_gathered(finder, kind, second, part, count))
    else if (count <= SORTED_SITES)
        WITH_SITE_KIND(finder->scene, offer_in_blocks(finder, kind, second, true, part, count))
    else
        WITH_SITE_KIND(finder->scene, offer_in_blocks(finder, kind, second, false, part, count))
}

#include "cpu/search/labels.h"

#include <stdlib.h>

/* Where samples are the image's own square pixels, a block of them tries a chunk of columns at a
 * time, in floats. Squared distances are then whole numbers, which floats hold exactly up to
 * FLOAT_WHOLE_LIMIT. Otherwise each sample is searched for. */
enum { BLOCK_SAMPLES = 16, CHUNK_COLUMNS = 8, FLOAT_WHOLE_LIMIT = 1 << 24 };

/* Answers `count` samples, from `first` by `stride`, which lie between `left` and `right`. Each
 * round takes the samples halfway between those of the earlier rounds. */
VECTORISED static void answer_samples(const struct label_row *shared, int32_t first, int32_t stride,
                                      int32_t count, struct label_answer left,
                                      struct label_answer right,
                                      struct label_answer *restrict answers)
{
    const struct label_row row = *shared;
    for (int32_t step = 1 << highest_bit((uint32_t)count); step > 0; step /= 2)
        for (int32_t i = step - 1; i < count; i += 2 * step)
            answers[i] = label_answer_between(
                &row, mask_sample_place(&row.grid.x, first + i * stride),
                i >= step ? answers[i - step] : left, i + step < count ? answers[i + step] : right,
                (struct label_team){0, 1});
}

/* The runs are gathered first, so that the rest is vectorised. Past the image, columns are empty.
 */
VECTORISED static void find_columns(struct label_scratch *restrict scratch, size_t first,
                                    size_t end)
{
    const struct label_row row = scratch->row;
    for (; first < end; first += BATCH) {
        const size_t count = MIN(end - first, BATCH),
                     real = MIN(count, row.grid.x.last_line - first);
        uint32_t labels[2][BATCH], ends[2][BATCH], tops[2][BATCH];
        for (size_t i = 0; i < real; i++) {
            const struct label_run *const run = label_run_of(&row, (uint32_t)(first + i));
            labels[0][i] = run[0].label, ends[0][i] = run[0].end, ends[1][i] = run[0].other_end;
            labels[1][i] = run[1].label, tops[0][i] = run[1].top, tops[1][i] = run[1].other_top;
        }
        for (size_t i = real; i < count; i++)
            for (size_t k = 0; k < 2; k++)
                labels[k][i] = 0, ends[k][i] = NO_RUN_ABOVE, tops[k][i] = NO_RUN_BELOW;
        FOR_EACH (i, count) {
            const struct label_column column = label_column_of(
                &row, (struct label_side){labels[0][i], (int32_t)ends[0][i], (int32_t)ends[1][i]},
                (struct label_side){labels[1][i], (int32_t)tops[0][i], (int32_t)tops[1][i]});
            scratch->columns.dy[first + i] = column.dy;
            scratch->columns.other_dy[first + i] = column.other_dy;
            scratch->columns.label[first + i] = column.label;
            scratch->dy2[first + i] = (float)(column.dy * column.dy);
            scratch->other_dy2[first + i] = (float)(column.other_dy * column.other_dy);
        }
    }
}

/* Widens the known columns, by whole chunks, to those from `first` to `last`. */
static void know_columns(struct label_scratch *scratch, uint32_t first, uint32_t last)
{
    struct label_row *const row = &scratch->row;
    const uint32_t start = first / CHUNK_COLUMNS * CHUNK_COLUMNS,
                   end = ROUND_UP(last + 1, CHUNK_COLUMNS);
    const uint32_t old_start = row->known_count > 0 ? row->first_known : start,
                   old_end = old_start + row->known_count;
    find_columns(scratch, start, old_start);
    find_columns(scratch, old_end, end);
    row->first_known = MIN(start, old_start);
    row->known_count = MAX(end, old_end) - row->first_known;
}

VECTORISED static void list_offsets(struct label_scratch *scratch)
{
    const int32_t half_width = 1 - (int32_t)scratch->row.grid.x.overshoot;
    for (int32_t i = 0; i < 2 * LABEL_MAX_OFFSET; i++) {
        const int32_t dx = MAX(2 * abs(i - LABEL_MAX_OFFSET) - half_width, 0);
        scratch->dx2[i] = (float)(dx * dx);
    }
}

static uint32_t own_column(const struct mask_axis *x, double place)
{
    return MIN((uint32_t)MAX(mask_index_at(x, place), 1), x->last_line) - 1;
}

void labels_prepare_row(struct label_scratch *scratch, const struct scene *scene,
                        const struct patch *row)
{
    if (scene->source.sites.mask.object_count == 0)
        return;
    const struct mask_grid grid = label_grid_of(scene, scene->x.first, scene->y.first + row->top);
    const int32_t samples = (int32_t)scene->samples, columns = (int32_t)row->columns;
    const int32_t anchors = DIVIDE_UP(columns, LABEL_ANCHOR_STEP) + 1;
    struct label_row *const labels = &scratch->row;
    *labels = label_row_of(scene, &grid, (int32_t)row->down);
    labels->known = &scratch->columns;
    scratch->takes_blocks = grid.aspect == 1 && grid.x.mask_pixel == 2 && grid.x.sample_step == 2;
    if (scratch->takes_blocks)
        list_offsets(scratch);
    know_columns(scratch, own_column(&grid.x, mask_sample_place(&grid.x, 0)),
                 own_column(&grid.x, mask_sample_place(&grid.x, columns * samples)));
    answer_samples(labels, 0, LABEL_ANCHOR_STEP * samples, anchors, label_row_end(labels, false),
                   label_row_end(labels, true), scratch->anchors);
    const struct label_answer left = scratch->anchors[0], right = scratch->anchors[anchors - 1];
    know_columns(scratch, left.column, right.column);
    if (labels->finds_second)
        know_columns(scratch, MIN(left.second_column, left.column),
                     MAX(right.second_column, right.column));
}

struct label_block {
    alignas(64) float distance2[BLOCK_SAMPLES];
    uint32_t label[BLOCK_SAMPLES];
    int32_t column; /* of the first sample */
};

/* `second` is a constant. It leaves the label `excluded` out, and the block's labels alone. */
HOST_DEVICE void try_chunk(const struct label_scratch *scratch, bool second, uint32_t excluded,
                           int32_t first, struct label_block *block)
{
    const float *const dx2 = &scratch->dx2[LABEL_MAX_OFFSET + block->column - first];
    const uint32_t *const labels = &scratch->columns.label[first];
    float dy2[CHUNK_COLUMNS];
    FOR_EACH (k, CHUNK_COLUMNS) {
        const float nearest = scratch->dy2[first + k], other = scratch->other_dy2[first + k];
        dy2[k] = second && labels[k] == excluded ? other : nearest;
    }
    FOR_EACH (i, BLOCK_SAMPLES) {
        float best = block->distance2[i];
        uint32_t label = block->label[i];
#pragma GCC unroll 8
        for (ptrdiff_t k = 0; k < CHUNK_COLUMNS; k++) {
            const float distance2 = dx2[(ptrdiff_t)i - k] + dy2[k];
            const uint32_t offered = labels[k], lower = MIN(offered, label);
            label = second || distance2 > best ? label : (distance2 == best ? lower : offered);
            best = MIN(distance2, best);
        }
        block->distance2[i] = best, block->label[i] = label;
    }
}

/* As label_search_columns(), for a block. Returns false if a result is too large to be exact. */
HOST_DEVICE bool search_block(const struct label_scratch *scratch, bool second, uint32_t excluded,
                              int32_t first, int32_t last, struct label_block *block)
{
    const int32_t own_first = block->column, own_last = own_first + BLOCK_SAMPLES - 1;
    int32_t left = MAX(first, MIN(own_first, last)) / CHUNK_COLUMNS * CHUNK_COLUMNS, right = left;
    /* Each round reaches as far to the sides as the worst result so far, but at most four times as
     * far as the last. */
    for (int32_t reach = second ? 4 * CHUNK_COLUMNS : 2 * CHUNK_COLUMNS;;) {
        const int32_t from = MAX(first, MIN(own_first - reach, last)),
                      to = MIN(last, MAX(own_last + reach, first));
        if (MAX(own_last - from, to - own_first) + CHUNK_COLUMNS >= LABEL_MAX_OFFSET)
            return false;
        for (; right <= to; right += CHUNK_COLUMNS)
            try_chunk(scratch, second, excluded, right, block);
        for (; left > from; left -= CHUNK_COLUMNS)
            try_chunk(scratch, second, excluded, left - CHUNK_COLUMNS, block);
        int32_t bits[BLOCK_SAMPLES],
            most = 0; /* floats that are not negative sort as their bits do */
        memcpy(bits, block->distance2, sizeof bits);
#pragma omp simd reduction(max : most)
        for (size_t i = 0; i < BLOCK_SAMPLES; i++)
            most = MAX(bits[i], most);
        float farthest;
        memcpy(&farthest, &most, sizeof farthest);
        /* The nearest column that has not been tried is so many half pixels away, or more. */
        const int32_t untried =
            1 + 2 * MIN(left > first ? own_first - left : LABEL_MAX_OFFSET,
                        right <= last ? right - 1 - own_last : LABEL_MAX_OFFSET);
        if (untried > 2 * LABEL_MAX_OFFSET ||
            (untried > 0 && farthest < (float)untried * (float)untried))
            return farthest < FLOAT_WHOLE_LIMIT;
        reach = (int32_t)MIN(sqrtf(farthest) / 2 + 1, (float)(4 * reach));
    }
}

/* Fills a whole block of `labels` and `second2`, of which `count` samples matter. */
HOST_DEVICE bool answer_block(const struct label_scratch *scratch, double unit,
                              const struct label_answer anchors[2], int32_t column, int32_t count,
                              double *labels, double *second2)
{
    struct label_block block = {.column = column}, others;
    FOR_EACH (i, BLOCK_SAMPLES)
        block.distance2[i] = (int32_t)i < count ? INFINITY : 0;
    if (!search_block(scratch, false, 0, anchors[0].column, anchors[1].column, &block))
        return false;
    FOR_EACH (i, BLOCK_SAMPLES)
        labels[i] = block.label[i], second2[i] = INFINITY;
    others = block;
    for (int32_t next = 0; next < count && scratch->row.finds_second;) {
        const uint32_t label = block.label[next];
        FOR_EACH (i, BLOCK_SAMPLES)
            others.distance2[i] = ((block.label[i] == label) & ((int32_t)i < count)) ? INFINITY : 0;
        if (!search_block(scratch, true, label, label_column_without(anchors[0], label),
                          label_column_without(anchors[1], label), &others))
            return false;
        FOR_EACH (i, BLOCK_SAMPLES) {
            const double scaled = others.distance2[i] * unit * unit, old = second2[i];
            second2[i] = block.label[i] == label ? scaled : old;
        }
        while (next < count && block.label[next] == label)
            next++;
    }
    return true;
}

/* The samples between two anchors, of which there are at most LABEL_ANCHOR_STEP. */
VECTORISED static void answer_span(const struct label_scratch *scratch, const struct scene *scene,
                                   const struct label_answer anchors[2], int32_t first,
                                   int32_t count, double *labels, double *second2)
{
    const struct label_row *const row = &scratch->row;
    const struct mask_axis *const x = &row->grid.x;
    const int32_t stride = (int32_t)scene->samples;
    const int32_t column =
        scratch->takes_blocks ? (int32_t)(mask_sample_place(x, first) - 1) / 2 : 0;
    bool is_exact = scratch->takes_blocks;
    for (int32_t i = 0; i < count && is_exact; i += BLOCK_SAMPLES)
        is_exact = answer_block(scratch, label_unit(scene, row), anchors, column + i,
                                MIN(count - i, BLOCK_SAMPLES), labels + i, second2 + i);
    if (is_exact)
        return;
    struct label_answer answers[LABEL_ANCHOR_STEP] = {0};
    answer_samples(row, first, stride, count, anchors[0], anchors[1], answers);
    for (int32_t i = 0; i < count; i++) {
        labels[i] = answers[i].label;
        second2[i] =
            label_second2(scene, row, mask_sample_place(x, first + i * stride), answers[i]);
    }
}

void labels_find(const struct label_scratch *scratch, const struct scene *scene,
                 const struct patch *patch, struct sample_batch *batch)
{
    const bool has_objects = scene->source.sites.mask.object_count > 0;
    for (uint32_t i = 0; i < patch->columns && !has_objects; i++)
        batch->index[i] = NAN, batch->second2[i] = INFINITY;
    for (uint32_t i = 0; i < patch->columns && has_objects; i += LABEL_ANCHOR_STEP)
        answer_span(scratch, scene, &scratch->anchors[(patch->left + i) / LABEL_ANCHOR_STEP],
                    (int32_t)((patch->left + i) * scene->samples + patch->across),
                    (int32_t)MIN(patch->columns - i, LABEL_ANCHOR_STEP), batch->index + i,
                    batch->second2 + i);
}

/* Error correction. Between texels whose channels measure to different edges, the median of the
 * interpolated channels can show an edge that is not there. Equalising a texel, which sets its
 * channels to their median, removes that, but also rounds any corner beside it.
 *
 * So each texel near the outline is tried both ways against the true shape. A first round equalises
 * those that lose little by it. A second round sees the result, and equalises those that still
 * gain more than they lose. Each round reads a texel's eight neighbours, so a window that is given
 * a rim of two texels has the values of the whole canvas. */
#ifndef RADIAL_MSDF_CORRECTION_H
#define RADIAL_MSDF_CORRECTION_H

#include "radial/msdf/texel.h"

enum { MSDF_RIM = 2 };

/* The texels of a rectangle of the canvas, row by row. */
struct texel_grid {
    struct sample_axis columns, rows;
    struct texel *texels;
};

/* Adds a rim to both ends, as far as the canvas goes. */
HOST_DEVICE struct sample_axis with_rim(uint32_t first, uint32_t count, uint32_t canvas,
                                        uint32_t rim)
{
    const uint32_t start = first - MIN(first, rim);
    const struct sample_axis axis = {start, MIN(first + count + rim, canvas) - start, 1};
    return axis;
}

/* `column` and `row` count from the canvas's top left. */
HOST_DEVICE struct texel *texel_at(const struct texel_grid *grid, uint32_t column, uint32_t row)
{
    return &grid->texels[(row - grid->rows.first) * grid->columns.count + column -
                         grid->columns.first];
}

/* A texel and those round it, row by row. At the canvas's border they repeat, as for a reader. */
enum { BLOCK_TEXELS = 9, MIDDLE_TEXEL = 4 };

HOST_DEVICE const struct texel *neighbour_of(const struct texel_grid *grid, uint32_t column,
                                             uint32_t row, int k)
{
    const struct texel *const texel = texel_at(grid, column, row);
    const ptrdiff_t stride = grid->columns.count;
    return texel - (k % 3 == 0 && column > grid->columns.first) +
           (k % 3 == 2 && column + 1 < grid->columns.first + grid->columns.count) -
           (k / 3 == 0 && row > grid->rows.first ? stride : 0) +
           (k / 3 == 2 && row + 1 < grid->rows.first + grid->rows.count ? stride : 0);
}

/* Of texels whose orders were joined by OR. If no channels cross, the median is one channel all the
 * way between them, and equalising changes nothing. */
HOST_DEVICE bool channels_cross(uint32_t orders)
{
    return (orders & orders >> MSDF_CHANNELS) != 0;
}

HOST_DEVICE double between(double from, double to, double share)
{
    return from + (to - from) * share;
}

/* Whether the median, on its way from `a` to `b`, has a peak that is too steep for a distance. */
HOST_DEVICE bool texels_clash(const struct texel *a, const struct texel *b, double length)
{
    const double from = texel_median(a), to = texel_median(b), slope = 1.1 * length;
    for (int c = 0; c < MSDF_CHANNELS; c++) {
        const double before = a->channels[c] - a->channels[(c + 1) % MSDF_CHANNELS];
        const double after = b->channels[c] - b->channels[(c + 1) % MSDF_CHANNELS];
        if (before * after >= 0)
            continue;
        const double share = before / (before - after);
        const double peak = between(a->channels[c], b->channels[c], share);
        if ((peak - from) * (peak - to) > 0 && (fabs(peak - from) > slope * share + 0.01 ||
                                                fabs(peak - to) > slope * (1 - share) + 0.01))
            return true;
    }
    return false;
}

/* The wrong area that equalising a texel would remove and add. Far places count for more. */
struct trial {
    double gain, loss;
};

/* Between the places that are tried, a median may change by about this much. */
#define TRIAL_MARGIN 0.125

/* From 0 to 1, for a median that should be positive, at `distance` from the outline. Away from the
 * outline one that comes near 0 is partly wrong, since it may reach 0 at a place that is not tried.
 */
HOST_DEVICE double wrongness(double median, double distance)
{
    const double margin = MIN(distance / 2 - TRIAL_MARGIN, TRIAL_MARGIN);
    return median < 0 ? 1 : median < margin ? 1 - median / margin : 0;
}

/* `before` and `after` are the medians at `place`. */
HOST_DEVICE void try_place(const struct source *source, struct point place, double before,
                           double after, double area, struct trial *trial)
{
    const double least_change = TRIAL_MARGIN / 4;
    if ((before < 0) == (after < 0) &&
        (MIN(fabs(before), fabs(after)) >= TRIAL_MARGIN || fabs(before - after) < least_change))
        return;
    const struct edge_hit hit =
        edge_hit_of(source, nearest_edge_in(source, &source->sites.tree, place), place);
    const double truth = pseudo_distance(&source->sites, &hit, ANY_CHANNEL, place);
    const double distance = sqrt(hit.distance2), side = copysign(1.0, truth);
    const double saved = area * (0.1 + distance) *
                         (wrongness(before * side, distance) - wrongness(after * side, distance));
    trial->gain += MAX(saved, 0.0);
    trial->loss += MAX(-saved, 0.0);
    /* The edge may also move by too little for any of these places to change sides. */
    if (distance < TRIAL_MARGIN && fabs(after - truth) > fabs(before - truth) + least_change)
        trial->loss += area * 0.02;
}

/* Tries the cell between the block's middle and its corner in the direction `across`, `down`. */
HOST_DEVICE void try_cell(const struct source *source, const struct texel *block,
                          struct point middle, int across, int down, struct trial *trial)
{
    enum { STEPS = 8 };
    const struct texel *const a = &block[MIDDLE_TEXEL], *const b = a + across;
    const struct texel *const c = &block[MIDDLE_TEXEL + 3 * down], *const d = c + across;
    if (!channels_cross(a->order | b->order | c->order | d->order))
        return;
    const double median = texel_median(a);
    for (int j = 0; j < STEPS; j++) {
        const double v = (double)j / STEPS;
        double kept[MSDF_CHANNELS], equalised[MSDF_CHANNELS], far[MSDF_CHANNELS];
        double low[MSDF_CHANNELS], high[MSDF_CHANNELS];
        for (int k = 0; k < MSDF_CHANNELS; k++) {
            kept[k] = between(a->channels[k], c->channels[k], v);
            equalised[k] = between(median, c->channels[k], v);
            far[k] = between(b->channels[k], d->channels[k], v);
            low[k] = MIN(MIN(kept[k], equalised[k]), far[k]);
            high[k] = MAX(MAX(kept[k], equalised[k]), far[k]);
        }
        /* In most rows the median stays well to one side either way. */
        if (median_of(low[0], low[1], low[2]) > TRIAL_MARGIN ||
            median_of(high[0], high[1], high[2]) < -TRIAL_MARGIN)
            continue;
        double before[STEPS], after[STEPS];
        for (int i = 0; i < STEPS; i++) {
            const double u = (double)i / STEPS;
            before[i] = median_of(between(kept[0], far[0], u), between(kept[1], far[1], u),
                                  between(kept[2], far[2], u));
            after[i] = median_of(between(equalised[0], far[0], u), between(equalised[1], far[1], u),
                                 between(equalised[2], far[2], u));
        }
        /* The next cell shares the places on this one's side. */
        for (int i = 0; i < STEPS; i++) {
            const struct point place = {middle.x + across * (double)i / STEPS, middle.y + down * v};
            try_place(source, place, before[i], after[i], i == 0 || j == 0 ? 0.5 : 1, trial);
        }
    }
}

HOST_DEVICE enum verdict judge_block(const struct source *source, const struct texel *block,
                                     struct point middle, bool is_final)
{
    const struct texel *const texel = &block[MIDDLE_TEXEL];
    const double depth = fabs(texel_median(texel));
    struct trial trial = {0, 0};
    for (int cell = 0; cell < 4 && depth < MSDF_NEAR; cell++)
        try_cell(source, block, middle, cell % 2 ? 1 : -1, cell / 2 ? 1 : -1, &trial);
    if (trial.gain > trial.loss)
        return is_final || 4 * trial.loss < trial.gain ? VERDICT_EQUALISE : VERDICT_DOUBT;

    /* A peak that stops short of a false edge still shows as a speck in a soft one. Of the two
     * texels, the one further from the outline gives way. */
    for (int k = 0; k < BLOCK_TEXELS && trial.loss == 0; k++)
        if (channels_cross(texel->order | block[k].order) &&
            depth >= fabs(texel_median(&block[k])) &&
            texels_clash(texel, &block[k], k % 2 ? 1 : M_SQRT2))
            return VERDICT_EQUALISE;
    return VERDICT_KEEP;
}

/* The first round reads no verdict, so it may write them in place. The final one reads those. */
HOST_DEVICE enum verdict judge_texel(const struct source *source, const struct texel_grid *grid,
                                     uint32_t column, uint32_t row, bool is_final)
{
    const struct texel *const texel = texel_at(grid, column, row);
    if (texel->order == 0)
        return VERDICT_KEEP;
    uint32_t orders = 0;
    bool is_open = !is_final || texel->verdict == VERDICT_DOUBT;
    for (int k = 0; k < BLOCK_TEXELS; k++) {
        const struct texel *const other = neighbour_of(grid, column, row, k);
        const bool is_equalised = is_final && other->verdict == VERDICT_EQUALISE;
        orders |= is_equalised ? 0 : other->order;
        is_open |= is_equalised;
    }
    if (!is_open || !channels_cross(orders))
        return VERDICT_KEEP;

    struct texel block[BLOCK_TEXELS];
    for (int k = 0; k < BLOCK_TEXELS; k++) {
        const struct texel *const other = neighbour_of(grid, column, row, k);
        block[k].order = other->order;
        for (int c = 0; c < MSDF_CHANNELS; c++)
            block[k].channels[c] = other->channels[c];
        if (is_final && other->verdict == VERDICT_EQUALISE)
            texel_equalise(&block[k], texel_median(other));
    }
    const struct point middle = {(double)column, (double)row};
    return judge_block(source, block, middle, is_final);
}

/* The first round, for every texel that is drawn and for their neighbours. */
HOST_DEVICE void review_texel(const struct source *source, const struct texel_grid *grid,
                              uint32_t column, uint32_t row)
{
    texel_at(grid, column, row)->verdict = (uint8_t)judge_texel(source, grid, column, row, false);
}

/* The second round. */
HOST_DEVICE struct texel corrected_texel(const struct source *source, const struct texel_grid *grid,
                                         uint32_t column, uint32_t row)
{
    struct texel texel = *texel_at(grid, column, row);
    if (texel.verdict == VERDICT_EQUALISE ||
        judge_texel(source, grid, column, row, true) == VERDICT_EQUALISE)
        texel_equalise(&texel, texel_median(&texel));
    return texel;
}

#endif

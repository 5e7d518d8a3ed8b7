/* The edges of one colour are searched as a shape of their own would be. */
#include "cpu/search/msdf.h"

#include "cpu/search/inside.h"
#include "radial/inside.h"

enum { SEARCH_COLUMNS = 24, SEARCH_ROWS = 20 };
_Static_assert(SEARCH_COLUMNS *SEARCH_ROWS <= BATCH, "a patch is one batch");
_Static_assert((int)MSDF_TILE_ROWS <= TALL_PATCH_ROWS, "find_inside() takes a whole strip");

/* Fills one patch of the grid, from the canvas's `left`, `top` on. `rimmed` is the strip's scene,
 * with the rim in its window. */
VECTORISED
static bool find_texels(const struct scene *rimmed, const struct texel_grid *grid, uint32_t left,
                        uint32_t top, struct msdf_scratch *scratch,
                        const struct cancel_token *cancel)
{
    struct scene scene = *rimmed;
    scene.x.first = left, scene.y.first = top;
    scene.y.count = MIN(grid->rows.first + grid->rows.count - top, SEARCH_ROWS);
    scene.x.count = MIN(grid->columns.first + grid->columns.count - left, SEARCH_COLUMNS);
    const struct patch patch = {0, 0, scene.x.count, scene.y.count, .adjacent = true};
    const size_t count = scratch->batch.count = (size_t)patch.columns * patch.rows;
    uint32_t nearest[BATCH][EDGE_COLOURS];
    for (size_t colour = 0; colour < EDGE_COLOURS; colour++) {
        scene.source.sites.tree = scene.source.sites.colouring.trees[colour];
        const bool has_edges = scene.source.sites.tree.site_count > 0;
        if (has_edges && !find_nearest(&scene, &patch, &scratch->nearest, cancel, &scratch->batch))
            return false;
        for (size_t i = 0; i < count; i++)
            nearest[i][colour] = has_edges ? (uint32_t)scratch->batch.index[i] : NO_EDGE;
    }

    const struct sample_axis columns = window_columns(rimmed);
    for (uint32_t row = 0; row < patch.rows; row++) {
        const uint32_t y = top + row;
        const uint32_t *const words =
            scratch->inside + (size_t)(y - grid->rows.first) * inside_words(&columns);
        for (uint32_t i = 0; i < patch.columns; i++)
            *texel_at(grid, left + i, y) =
                texel_of(&scene.source, nearest[row * patch.columns + i],
                         (struct point){left + i, y}, is_inside(words, left + i - columns.first));
    }
    return true;
}

/* `values` is where the first of `columns` goes. */
VECTORISED
static void correct_tile(const struct scene *scene, const struct texel_grid *grid,
                         struct sample_axis columns, struct sample_axis rows,
                         const struct cancel_token *cancel, double *values)
{
    const struct source source = scene->source; /* a copy, which no store can change */
    const struct sample_axis across = with_rim(columns.first, columns.count, scene->x.canvas, 1);
    const struct sample_axis down = with_rim(rows.first, rows.count, scene->y.canvas, 1);
    for (uint32_t row = 0; row < down.count; row++)
        for (uint32_t i = 0; i < across.count && !is_cancelled(cancel); i++)
            review_texel(&source, grid, across.first + i, down.first + row);

    const uint32_t results = scene->result_count;
    for (uint32_t row = 0; row < rows.count; row++) {
        for (uint32_t i = 0; i < columns.count && !is_cancelled(cancel); i++) {
            const struct texel texel =
                corrected_texel(&source, grid, columns.first + i, rows.first + row);
            for (uint32_t c = 0; c < results; c++)
                values[((size_t)row * scene->x.count + i) * results + c] =
                    texel_value(&source, &texel, c);
        }
    }
}

bool msdf_evaluate(const struct scene *scene, uint32_t top, uint32_t rows,
                   struct msdf_scratch *scratch, const struct cancel_token *cancel, double *values)
{
    const struct sample_axis down = {scene->y.first + top, rows, 1};
    const struct sample_axis all =
        with_rim(scene->x.first, scene->x.count, scene->x.canvas, MSDF_RIM);
    struct texel_grid grid = {.rows = with_rim(down.first, rows, scene->y.canvas, MSDF_RIM),
                              .texels = scratch->texels};
    struct scene rimmed = *scene;
    rimmed.x.first = all.first, rimmed.x.count = all.count;
    rimmed.y.first = grid.rows.first, rimmed.y.count = grid.rows.count;
    find_inside(&rimmed, &(struct patch){0, 0, all.count, grid.rows.count, .adjacent = true},
                scratch->inside);

    const uint32_t step = MSDF_TILE_COLUMNS - 2 * MSDF_RIM;
    for (uint32_t done = 0; done < scene->x.count; done += step) {
        const struct sample_axis across = {scene->x.first + done, MIN(scene->x.count - done, step),
                                           1};
        grid.columns = with_rim(across.first, across.count, scene->x.canvas, MSDF_RIM);
        for (uint32_t i = 0; i < grid.columns.count; i += SEARCH_COLUMNS)
            for (uint32_t k = 0; k < grid.rows.count; k += SEARCH_ROWS)
                if (!find_texels(&rimmed, &grid, grid.columns.first + i, grid.rows.first + k,
                                 scratch, cancel))
                    return false;
        correct_tile(scene, &grid, across, down, cancel,
                     values + (size_t)done * scene->result_count);
    }
    return !is_cancelled(cancel);
}

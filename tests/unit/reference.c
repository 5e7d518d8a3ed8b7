#include "reference.h"

#include <stdlib.h>

#include "radial/combine.h"
#include "radial/msdf/correction.h"
#include "radial/nearest.h"
#include "radial/pixel.h"
#include "radial/shade.h"

static bool is_in_shape(const struct source *source, struct point place)
{
    bool inside = false;
    for (uint32_t i = 0; i < source->sites.ring_edge_count; i++) {
        const struct point a = source->sites.edges[i].from, b = source->sites.edges[i].to;
        inside ^= (a.y > place.y) != (b.y > place.y) &&
                  a.x + (place.y - a.y) * (b.x - a.x) / (b.y - a.y) > place.x;
    }
    return inside;
}

static double nearest_value(const struct scene *scene, struct sample sample, uint32_t result)
{
    const struct source *const source = &scene->source;
    const struct point place = {sample.column, sample.row};
    struct nearest best = nearest_none();
    for (uint32_t i = 0; i < source->sites.point_count + source->sites.edge_count; i++)
        best = nearest_offer(scene, best, i, site_offset(source, i, place), true);
    sample.dx = best.offset.x, sample.dy = best.offset.y;
    sample.index = best.index, sample.second2 = best.second2;
    sample.sign = is_in_shape(source, place) ? -1 : 1;
    return sample_value(scene, sample, result);
}

static double combined_value(const struct scene *scene, struct sample sample, uint32_t result)
{
    const struct source *const source = &scene->source;
    double total = combine_none(source->combine);
    for (uint32_t i = 0, count = 0; i < source->sites.point_count; i++) {
        const struct point offset = point_offset(source, source->sites.points[i],
                                                 (struct point){sample.column, sample.row});
        sample.dx = offset.x, sample.dy = offset.y, sample.index = i;
        if (sqrt(squared_distance(scene, offset.x, offset.y)) <= source->reach)
            total = combine_add(source->combine, total, sample_value(scene, sample, result),
                                count++ == 0);
    }
    return total;
}

static double mask_value(const struct scene *scene, struct sample sample, uint32_t column,
                         uint32_t row, uint32_t i, uint32_t result)
{
    const struct mask_grid grid =
        mask_grid_of(&scene->source.sites.mask, scene->x.first + column, scene->y.first + row,
                     scene->samples, scene->x.pitch, scene->y.pitch);
    const struct mask_nearest nearest =
        mask_nearest_at(&grid, (int32_t)(i % scene->samples), (int32_t)(i / scene->samples));
    sample.dx = nearest.dx, sample.dy = nearest.dy, sample.sign = nearest.sign;
    return sample_value(scene, sample, result);
}

static struct texel plain_texel(const struct source *source, struct point place)
{
    const struct colouring *const colouring = &source->sites.colouring;
    uint32_t nearest[EDGE_COLOURS] = {NO_EDGE, NO_EDGE, NO_EDGE, NO_EDGE};
    for (uint32_t i = 0; i < source->sites.edge_count; i++) {
        const uint32_t colour = i < source->sites.ring_edge_count
                                    ? colouring->splines[colouring->edges[i].spline].colour
                                    : EDGE_WHITE;
        if (edge_hit_of(source, i, place).distance2 <
            edge_hit_of(source, nearest[colour], place).distance2)
            nearest[colour] = i;
    }
    return texel_of(source, nearest, place, is_in_shape(source, place));
}

/* Those of the whole canvas, after the first round of correction. The caller frees them. */
static struct texel_grid plain_texels(const struct scene *scene)
{
    const uint32_t width = scene->x.canvas, height = scene->y.canvas;
    const struct texel_grid grid = {
        {0, width, 1}, {0, height, 1}, calloc((size_t)width * height, sizeof(struct texel))};
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t column = 0; column < width; column++)
            *texel_at(&grid, column, row) =
                plain_texel(&scene->source, (struct point){column, row});
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t column = 0; column < width; column++)
            review_texel(&scene->source, &grid, column, row);
    return grid;
}

static double msdf_value(const struct scene *scene, const struct texel_grid *grid, uint32_t column,
                         uint32_t row, uint32_t result)
{
    const struct texel texel =
        corrected_texel(&scene->source, grid, scene->x.first + column, scene->y.first + row);
    return texel_value(&scene->source, &texel, result);
}

static double value_at(const struct scene *scene, uint32_t column, uint32_t row, uint32_t result)
{
    const struct sample middle = pixel_middle(scene, column, row);
    if (scene->source.kind == SOURCE_CENTRE)
        return pixel_value(scene, middle, result);
    double sum = -0.0;
    for (uint32_t i = 0; i < scene->samples * scene->samples; i++) {
        const struct sample sample = pixel_sample(scene, middle, i);
        sum += scene->source.kind == SOURCE_MASK ? mask_value(scene, sample, column, row, i, result)
               : scene->source.combine == COMBINE_NEAREST ? nearest_value(scene, sample, result)
                                                          : combined_value(scene, sample, result);
    }
    return pixel_mean(scene, sum, result, 1);
}

uint8_t *reference_pixels(const struct job *job)
{
    const struct scene scene = scene_of(job);
    uint8_t *const pixels = malloc(scene_row_bytes(&scene) * scene.y.count);
    const struct texel_grid grid =
        is_msdf(&scene.source) ? plain_texels(&scene) : (struct texel_grid){0};
    uint8_t *next = pixels;
    for (uint32_t row = 0; row < scene.y.count; row++) {
        for (uint32_t column = 0; column < scene.x.count; column++) {
            for (uint32_t result = 0; result < scene.result_count; result++) {
                const double value = grid.texels != NULL
                                         ? msdf_value(&scene, &grid, column, row, result)
                                         : value_at(&scene, column, row, result);
                const uint64_t word = shade(&scene, value, result, column, row);
                next = mempcpy(next, &word, pixel_bytes(&scene.shading) / scene.result_count);
            }
        }
    }
    free(grid.texels);
    return pixels;
}

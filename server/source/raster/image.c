#include "source/raster/image.h"

#include "source/raster/raster.h"

struct image_writer {
    const struct image *image;
    uint8_t *row;
    bool is_verbatim; /* the file's rows hold just the levels that are wanted */
};

/* As in an 8-bit grey BMP, where each index is its own level. */
static bool has_plain_grey_palette(const struct raster *raster)
{
    bool is_plain = raster->palette_size > 0 && !raster->has_alpha;
    for (uint32_t i = 0; i < raster->palette_size; i++)
        is_plain &=
            raster->palette[i][0] == i && raster->palette[i][1] == i && raster->palette[i][2] == i;
    return is_plain && raster->palette_size == COUNT_OF(raster->palette);
}

/* The smallest type that holds every level exactly. */
static enum level_type level_type_of(const struct raster *raster)
{
    const bool is_whole = raster->type == SAMPLE_UNSIGNED || raster->type == SAMPLE_BOOLEAN;
    if (raster->is_premultiplied || raster->sample_bytes == 8)
        return LEVEL_DOUBLE;
    if (raster->sample_bytes == 4)
        return raster->type == SAMPLE_FLOAT && !raster->white_is_zero ? LEVEL_FLOAT : LEVEL_DOUBLE;
    return !is_whole ? LEVEL_FLOAT : raster->sample_bytes == 1 ? LEVEL_UINT8 : LEVEL_UINT16;
}

static void put_levels(const struct image *image, const double *levels, uint32_t count, void *row,
                       size_t first)
{
    const size_t step = image->channels;
    for (size_t i = 0; i < count; i++) {
        if (image->type == LEVEL_UINT8)
            ((uint8_t *)row)[first + i * step] = (uint8_t)levels[i];
        else if (image->type == LEVEL_UINT16)
            ((uint16_t *)row)[first + i * step] = (uint16_t)levels[i];
        else if (image->type == LEVEL_FLOAT)
            ((float *)row)[first + i * step] = (float)levels[i];
        else
            ((double *)row)[first + i * step] = levels[i];
    }
}

static bool take_row(const struct raster *raster, void *context, struct error *error)
{
    (void)error;
    struct image_writer *const writer = context;
    const struct image image = *writer->image;
    if (writer->is_verbatim)
        memcpy(writer->row, raster->row, image_row_bytes(&image));
    for (uint32_t x = 0; x < image.width && !writer->is_verbatim; x += RASTER_MAX_SPAN) {
        const struct raster_span span = {x, MIN(image.width - x, RASTER_MAX_SPAN)};
        for (uint32_t k = 0; k < image.channels; k++) {
            const bool is_alpha = raster->has_alpha && k + 1 == image.channels;
            double levels[RASTER_MAX_SPAN];
            raster_levels(raster, span, is_alpha ? RASTER_ALPHA : (enum raster_channel)k, levels);
            put_levels(&image, levels, span.count, writer->row, (size_t)x * image.channels + k);
        }
    }
    writer->row += image_row_bytes(&image);
    return true;
}

static bool read_levels(struct raster *raster, struct image *image, struct error *error)
{
    const bool has_colours = raster->palette_size > 0 && !has_plain_grey_palette(raster);
    const uint32_t colours = has_colours || raster->samples_per_pixel >= 3 ? 3 : 1;
    *image = (struct image){NULL,
                            raster->width,
                            raster->height,
                            colours + raster->has_alpha,
                            level_type_of(raster),
                            raster->full_scale};
    const bool is_native =
        raster->sample_bytes == 1 || raster->big_endian == (BYTE_ORDER == BIG_ENDIAN);
    struct image_writer writer = {
        image, arena_alloc(raster->resources->arena, image->height, image_row_bytes(image), error),
        .is_verbatim =
            image->channels == raster->samples_per_pixel && is_native &&
            raster->sample_bytes == 1U << image->type && !raster->white_is_zero &&
            !raster->is_premultiplied &&
            raster->type == (image->type < LEVEL_FLOAT ? SAMPLE_UNSIGNED : SAMPLE_FLOAT)};
    image->levels = writer.row;
    return writer.row != NULL && raster_read(raster, take_row, &writer, error);
}

bool image_decode(const struct input *input, const struct resources *resources,
                  struct image_data *data, struct error *error)
{
    enum { COLOUR_SPACE_AT = 16, PROFILE_HEADER_BYTES = 128 };
    struct raster raster;
    const bool read = raster_open(&raster, input, resources, true, error) &&
                      read_levels(&raster, &data->image, error);
    if (read && raster.profile.length >= PROFILE_HEADER_BYTES &&
        memcmp(raster.profile.bytes + COLOUR_SPACE_AT, "RGB ", 4) == 0)
        data->profile = raster.profile;
    raster_close(&raster);
    return read;
}

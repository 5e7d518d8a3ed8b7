#include "request/options/image.h"

/* All that a JPEG file's segments can hold. */
enum { MAX_PROFILE_BYTES = 255 * 65519 };

bool check_image_is_used(const struct reader *reader, const struct formula_facts *formula,
                         const struct job *job)
{
    if (!is_given(reader, PARAMETER_IMAGE))
        return true;
    const struct image *const image = &job->image;
    const uint32_t width = job->x.canvas - 2 * image->margin;
    const uint32_t height = job->y.canvas - 2 * image->margin;
    if (image->width != width || image->height != height)
        fail(reader->error, ERROR_BAD_PARAMETER,
             "image has %u x %u pixels, and the canvas %u x %u inside its margin. Nothing is "
             "resampled: leave out width and height, or send an image of that size.",
             image->width, image->height, width, height);
    else if (!formula->uses_image)
        fail(reader->error, ERROR_BAD_PARAMETER,
             "image has no effect, since f never reads it. Use image or image.r in f. To measure "
             "distances to its outline, send it as mask.");
    else
        return true;
    return error_set_parameter(reader->error, "image");
}

void give_image(const struct image_data *data, struct job *job)
{
    const uint32_t margin = job->image.margin;
    job->image = data->image;
    job->image.margin = margin;
    if (job->tape->result_count > 1 && data->profile.length <= MAX_PROFILE_BYTES) {
        job->profile = (const uint8_t *)data->profile.bytes;
        job->profile_bytes = (uint32_t)data->profile.length;
    }
}

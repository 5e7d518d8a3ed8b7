#include "source/data.h"

#include "source/earth/degrees.h"

bool source_decode(const struct input *input, const struct decode_options *options,
                   const struct resources *resources, struct source_data *data, struct error *error)
{
    if (options->kind == SOURCE_POINTS)
        return points_decode(*input, &options->points, resources, &data->points, error) &&
               (!options->on_earth || check_are_degrees(data->points.bounds, input, error));
    if (options->kind == SOURCE_SHAPE)
        return shape_decode(input->text, &options->shape, resources, &data->drawing, error);
    if (options->kind == SOURCE_LABELS)
        return labels_decode(input, &options->labels, resources, &data->labels, error);
    return mask_decode(input, &options->mask, resources, &data->mask, error);
}

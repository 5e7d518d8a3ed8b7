#include "request/uploads/keys.h"

/* These never reach a decoder. Every other parameter is part of its key, so that a new one can only
 * cause a miss, and never a wrong hit. */
static const bool comes_after_decoding[PARAMETER_COUNT] = {
    /* They reach the index, as its options. */
    [PARAMETER_WIDTH] = true,
    [PARAMETER_HEIGHT] = true,
    [PARAMETER_MARGIN] = true,
    [PARAMETER_VIEW] = true,
    [PARAMETER_PITCH] = true,
    [PARAMETER_PERIODIC] = true,
    [PARAMETER_COMBINE] = true,
    /* Only the kind of map matters, and decoded_key() adds that. */
    [PARAMETER_CRS] = true,
    [PARAMETER_TILE] = true,
    /* They only choose what is drawn. */
    [PARAMETER_F] = true,
    [PARAMETER_CENTER] = true,
    [PARAMETER_REACH] = true,
    [PARAMETER_WINDOW] = true,
    [PARAMETER_SAMPLES] = true,
    [PARAMETER_FRAMES] = true,
    [PARAMETER_NORMALIZE] = true,
    [PARAMETER_RANGE] = true,
    [PARAMETER_WRAP] = true,
    [PARAMETER_LEVELS] = true,
    [PARAMETER_COLORS] = true,
    [PARAMETER_DITHER] = true,
    [PARAMETER_FORMAT] = true,
    [PARAMETER_DEPTH] = true,
    [PARAMETER_ENCODER] = true,
    [PARAMETER_QUALITY] = true,
    [PARAMETER_FPS] = true,
    [PARAMETER_UNIT] = true,
};

/* A constant formula counts by its value, since the same text gives another on another canvas. */
static void add_argument(struct hasher *hasher, const struct reader *reader,
                         enum parameter parameter)
{
    const enum parameter_kind kind = parameters[parameter].kind;
    const struct text text = value_of(reader, parameter);
    struct formula_numbers numbers;
    const bool is_constant =
        (kind == KIND_FORMULA || kind == KIND_CONSTANTS) &&
        formula_constants(text.bytes, text.length, &reader->scope, &numbers, &(struct error){0});
    hasher_add(hasher, (const int[]){parameter, is_constant}, 2 * sizeof(int));
    if (is_constant)
        hasher_add(hasher, numbers.values, sizeof numbers.values);
    else
        hasher_add(hasher, text.bytes, text.length);
}

struct digest decoded_key(const struct reader *reader, enum parameter upload)
{
    /* A file is held to fewer limits than the same bytes in a request. */
    const struct origin *const origin = reader->arguments->given[upload].origin;
    const int facts[] = {upload, origin->is_file, reader->on_map, reader->scope.on_earth};
    struct hasher hasher = hasher_new();
    hasher_add(&hasher, facts, sizeof facts);
    hasher_add(&hasher, &origin->fingerprint.digest, sizeof(struct digest));
    for (enum parameter parameter = 0; parameter < PARAMETER_COUNT; parameter++)
        if (is_given(reader, parameter) && !comes_after_decoding[parameter] &&
            parameters[parameter].kind != KIND_UPLOAD)
            add_argument(&hasher, reader, parameter);
    return hasher_digest(&hasher);
}

/* The options that are left out here come from parameters in the decoder's key, or from these. */
struct digest index_key(struct digest decoded, const struct index_options *options)
{
    const struct placement *const placement = &options->placement;
    const struct view *const view = &placement->view;
    const double numbers[] = {placement->width,
                              placement->height,
                              placement->margin,
                              view->kind,
                              view->left,
                              view->top,
                              view->right,
                              view->bottom,
                              options->pitch.x,
                              options->pitch.y,
                              options->period.x,
                              options->period.y,
                              options->finds_nearest,
                              options->colours_edges};
    struct hasher hasher = hasher_new();
    hasher_add(&hasher, &decoded, sizeof decoded);
    hasher_add(&hasher, numbers, sizeof numbers);
    return hasher_digest(&hasher);
}

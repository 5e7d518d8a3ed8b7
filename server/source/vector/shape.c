#include "source/vector/shape.h"

#include <string.h>

#include "source/vector/geojson.h"
#include "source/vector/path_data.h"
#include "source/vector/svg/background.h"
#include "source/vector/svg/svg.h"
#include "source/vector/svg/xml.h"

/* Path data is scanned from a copy that ends in a NUL. */
static bool decode_path_data(struct input input, struct arena *arena, struct drawing *drawing,
                             struct error *error)
{
    char *const data = arena_alloc(arena, input.text.length + 1, 1, error);
    if (data == NULL)
        return false;
    *(char *)mempcpy(data, input.text.bytes, input.text.length) = '\0';
    input.text.bytes = data;
    *drawing = (struct drawing){DRAWING_PATH_DATA, EMPTY_BOUNDS};
    struct drawing_builder builder = {drawing, arena, error};
    const bool read = path_data_read(&builder, data, &input, NULL);
    arena_free(arena, data);
    const struct drawing_node node = {NODE_PATH, .path = builder.path, .fill = {EFFECT_ADD}};
    return read && drawing_add_node(&builder, node, NULL, NULL);
}

static bool decode_geojson(const struct input *input, const struct shape_options *options,
                           const struct resources *resources, struct drawing *drawing,
                           struct error *error)
{
    const struct antimeridian_options cut = {options->antimeridian, options->map == ON_EARTH,
                                             options->fill == FILL_NONE};
    return geojson_decode(input, resources, drawing, error) &&
           (options->map == ON_PROJECTED_MAP ||
            antimeridian_apply(drawing, &cut, input, resources, error));
}

static bool refuse_option(const char *name, const char *needed, struct error *error)
{
    fail(error, ERROR_BAD_PARAMETER, "%s has no effect without %s. Leave it out.", name, needed);
    return error_set_parameter(error, name);
}

/* Refuses an option that only another format takes. */
static bool check_options_apply(enum drawing_format format, const struct shape_options *options,
                                struct error *error)
{
    if (format != DRAWING_GEOJSON && options->map != OFF_MAP)
        return fail_at(error, &(struct input){"shape", ERROR_BAD_SHAPE}, NULL,
                       "an SVG file or path data has no place on a map, which crs and tile need. "
                       "Send GeoJSON, or leave them out.");
    if (format != DRAWING_GEOJSON && options->antimeridian != ANTIMERIDIAN_AUTO)
        return refuse_option("antimeridian", "GeoJSON", error);
    return format == DRAWING_SVG || options->background.kind == BACKGROUND_AUTO ||
           options->background.kind == BACKGROUND_NONE ||
           refuse_option("background", "an SVG file", error);
}

static bool decode_text(const struct input *input, const struct shape_options *options,
                        const struct resources *resources, struct drawing *drawing,
                        struct error *error)
{
    if (memchr(input->text.bytes, '\0', input->text.length) != NULL)
        return fail_at(error, input, NULL,
                       "it is not text. Send SVG, path data or GeoJSON: unzip an .svgz, convert a "
                       "shapefile, or send a picture as mask.");
    const struct text text = text_trimmed(input->text);
    switch (text.length > 0 ? text.bytes[0] : 'M') {
    case '<':
        return svg_decode(input, options->fill, resources, drawing, error) &&
               background_apply(drawing, options->background, input, resources, error);
    case '{':
    case '[':
    case RECORD_SEPARATOR:
        return decode_geojson(input, options, resources, drawing, error);
    default:
        return decode_path_data(*input, resources->arena, drawing, error);
    }
}

bool shape_decode(struct text bytes, const struct shape_options *options,
                  const struct resources *resources, struct drawing *drawing, struct error *error)
{
    struct input input = {"shape", ERROR_BAD_SHAPE, bytes, .counts_columns = true};
    char encoding[ENCODING_CAPACITY];
    const bool declares = xml_find_encoding(bytes, encoding);
    bool decoded = input_decode(&input, declares ? encoding : NULL, resources->arena, error);
    /* A declaration that could be read as ASCII is garbled by an encoding such as UTF-16. */
    if (decoded && declares && !xml_find_encoding(input.text, (char[ENCODING_CAPACITY]){0}))
        decoded = fail_at(error, &input, NULL,
                          "it says that it is in %s, but is not. Make it say UTF-8.", encoding);
    decoded = decoded && decode_text(&input, options, resources, drawing, error);
    arena_free(resources->arena, input.converted);
    if (!decoded)
        return error_set_parameter(error, "shape");
    drawing_trim(drawing, resources->arena);
    return check_options_apply(drawing->format, options, error);
}

/* GeoJSON is fitted by all of its positions, and an SVG file with no frame by what it paints. */
static struct view view_of(const struct drawing *drawing, const struct placement *placement)
{
    if (drawing->format == DRAWING_GEOJSON && placement->view.kind != VIEW_GIVEN)
        return view_fit(placement, drawing->frame, true);
    if (placement->view.kind != VIEW_AUTO)
        return placement->view;
    if (drawing->format == DRAWING_PATH_DATA)
        return (struct view){VIEW_GIVEN, 0, 0, placement->width, placement->height};
    return drawing->frame.min.x > drawing->frame.max.x ? (struct view){VIEW_FIT}
                                                       : view_fit(placement, drawing->frame, false);
}

bool shape_trace(const struct drawing *drawing, enum fill fill, bool finds_corners,
                 const struct placement *placement, const struct resources *resources,
                 struct outline *outline, struct error *error)
{
    if (drawing->format == DRAWING_PATH_DATA && placement->view.kind == VIEW_AUTO &&
        placement->margin > 0) {
        fail(error, ERROR_BAD_PARAMETER,
             "margin needs a view with path data, which is otherwise in pixels. Add view=fit, or "
             "view=LEFT,TOP,RIGHT,BOTTOM.");
        error_offer(error, "view", "fit");
        return error_set_parameter(error, "margin");
    }
    struct placement resolved = *placement;
    resolved.view = view_of(drawing, placement);
    return (finds_corners ? outline_trace_corners : outline_trace)(drawing, fill, &resolved,
                                                                   resources, outline, error) ||
           error_set_parameter(error, "shape");
}

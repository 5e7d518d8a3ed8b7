#include "source/vector/shape.h"

#include <string.h>

#include "source/vector/geojson.h"
#include "source/vector/path_data.h"
#include "source/vector/scanner.h"
#include "source/vector/svg/svg.h"
#include "table/scanner.h"

static void draw_path_data(struct painter *painter, void *text)
{
    painter_begin(painter, IDENTITY_TRANSFORM, 0);
    path_add_data(&painter->path, text, true);
    paint_path(painter, FILL_NONZERO, &(struct stroke){0});
}

static void read_path_data(struct painter *painter, const char *text)
{
    const struct placement *const placement = painter->placement;
    struct view view = placement->view;
    if (view.kind == VIEW_AUTO && placement->margin > 0) {
        reading_fail(
            painter->reading, ERROR_BAD_PARAMETER,
            "margin needs a view with path data, which is otherwise in pixels. Add view=fit, or "
            "view=LEFT,TOP,RIGHT,BOTTOM.");
        error_set_parameter(painter->reading->error, "margin");
        return;
    }
    if (view.kind == VIEW_AUTO)
        view = (struct view){VIEW_GIVEN, 0, 0, placement->width, placement->height};
    painter_draw(painter, view, draw_path_data, (void *)text);
}

/* Returns a copy in UTF-8 that ends in a NUL, or NULL. */
static char *copy_text(struct reading *reading, struct text text)
{
    struct error problem = {ERROR_NONE};
    text = text_as_utf8(text, reading->resources->arena, &problem);
    if (problem.code == ERROR_BAD_TABLE || memchr(text.bytes, '\0', text.length) != NULL)
        reading_fail(reading, ERROR_BAD_SHAPE,
                     "shape is not text. Send SVG, path data or GeoJSON: unzip an .svgz, convert a "
                     "shapefile, or send a picture as mask.");
    else if (problem.code != ERROR_NONE)
        reading_fail(reading, problem.code, "%s", problem.detail);
    if (!may_go_on(reading))
        return NULL;
    char *const copy = arena_alloc(reading->resources->arena, text.length + 1, 1, reading->error);
    reading->failed = copy == NULL;
    if (copy != NULL)
        *(char *)mempcpy(copy, text.bytes, text.length) = '\0';
    reading->text = copy;
    return copy;
}

bool shape_read(struct text text, enum fill fill, const struct placement *placement,
                const struct resources *resources, struct outline *outline, struct error *error)
{
    struct reading reading = {resources, error};
    struct painter painter = painter_new(&reading, placement, fill);
    char *const copy = copy_text(&reading, text);
    if (copy != NULL) {
        const char *const start = skip_space(copy);
        if (*start == '<')
            svg_read(&painter, start);
        else if (*start == '{' || *start == '[')
            geojson_read(&painter, start);
        else
            read_path_data(&painter, start);
    }
    const bool read = painter_finish(&painter, outline);
    arena_free(resources->arena, copy);
    return read || (error->parameter[0] == '\0' && error_set_parameter(error, "shape"));
}

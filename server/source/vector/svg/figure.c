#include "source/vector/svg/figure.h"

#include "source/vector/path_data.h"
#include "source/vector/scanner.h"

/* Where only one of rx and ry is given, it stands for both. */
static bool read_radii(const struct style *style, struct point *radii)
{
    double x = -1, y = -1;
    if (!style_length(style, ATTRIBUTE_RX, style->viewport.x, &x) ||
        !style_length(style, ATTRIBUTE_RY, style->viewport.y, &y))
        return false;
    *radii = (struct point){x >= 0 ? x : MAX(y, 0), y >= 0 ? y : MAX(x, 0)};
    return true;
}

/* Adds a quarter of an ellipse, clockwise on the screen. */
static bool add_corner(struct drawing_builder *builder, struct point radii, struct point to)
{
    return drawing_add_command(
        builder, &(struct path_command){VERB_ARC, to, .arc = {radii, .positive = true}});
}

bool add_rectangle(struct drawing_builder *builder, struct point corner, struct point size,
                   struct point radii)
{
    if (!(size.x > 0 && size.y > 0))
        return true;
    const bool rounded = radii.x > 0 && radii.y > 0;
    radii = rounded ? (struct point){MIN(radii.x, size.x / 2), MIN(radii.y, size.y / 2)}
                    : (struct point){0, 0};
    const struct point near = corner, far = plus(corner, size);
    const struct point low = plus(near, radii), high = minus(far, radii);
    const struct point ends[8] = {{high.x, near.y}, {far.x, low.y}, {far.x, high.y},
                                  {high.x, far.y},  {low.x, far.y}, {near.x, high.y},
                                  {near.x, low.y},  {low.x, near.y}};
    bool added = drawing_add_verb(builder, VERB_MOVE, ends[7]);
    for (size_t i = 0; added && i < COUNT_OF(ends); i += 2)
        added = drawing_add_verb(builder, VERB_LINE, ends[i]) &&
                (!rounded || add_corner(builder, radii, ends[i + 1]));
    return added && drawing_add_verb(builder, VERB_CLOSE, ends[7]);
}

/* It starts on the right, which is where SVG starts its dashes. */
static bool add_ellipse(struct drawing_builder *builder, const struct style *style,
                        struct point radii)
{
    struct point centre;
    if (!style_point(style, ATTRIBUTE_CX, &centre))
        return false;
    if (!(radii.x > 0 && radii.y > 0))
        return true;
    const struct point low = minus(centre, radii), high = plus(centre, radii);
    const struct point ends[4] = {
        {centre.x, high.y}, {low.x, centre.y}, {centre.x, low.y}, {high.x, centre.y}};
    bool added = drawing_add_verb(builder, VERB_MOVE, ends[3]);
    for (size_t i = 0; added && i < COUNT_OF(ends); i++)
        added = add_corner(builder, radii, ends[i]);
    return added && drawing_add_verb(builder, VERB_CLOSE, ends[3]);
}

static bool add_points(struct drawing_builder *builder, const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_POINTS];
    for (enum verb verb = VERB_MOVE; *at != '\0'; verb = VERB_LINE) {
        double pair[2];
        if (scan_numbers(&at, pair, 2) < 2)
            return refuse_attribute_value(style, ATTRIBUTE_POINTS, "pairs of numbers");
        if (!drawing_add_verb(builder, verb, (struct point){pair[0], pair[1]}))
            return false;
    }
    return style->element->tag != TAG_POLYGON ||
           drawing_add_verb(builder, VERB_CLOSE, (struct point){0, 0});
}

bool add_figure(struct drawing_builder *builder, const struct style *style)
{
    struct point from, to, size, radii = {0, 0};
    switch (style->element->tag) {
    case TAG_RECT:
        return style_point(style, ATTRIBUTE_X, &from) &&
               style_point(style, ATTRIBUTE_WIDTH, &size) && read_radii(style, &radii) &&
               add_rectangle(builder, from, size, radii);
    case TAG_CIRCLE:
        return style_length(style, ATTRIBUTE_R, style_diagonal(style), &radii.x) &&
               add_ellipse(builder, style, (struct point){radii.x, radii.x});
    case TAG_ELLIPSE:
        return read_radii(style, &radii) && add_ellipse(builder, style, radii);
    case TAG_LINE:
        return style_point(style, ATTRIBUTE_X1, &from) && style_point(style, ATTRIBUTE_X2, &to) &&
               drawing_add_verb(builder, VERB_MOVE, from) &&
               drawing_add_verb(builder, VERB_LINE, to);
    case TAG_POLYLINE:
    case TAG_POLYGON:
        return style->values[ATTRIBUTE_POINTS] == NULL || add_points(builder, style);
    default:
        return !style_has(style, ATTRIBUTE_D) ||
               path_data_read(builder, style->values[ATTRIBUTE_D], style->document->input,
                              style->element->at);
    }
}

#include "source/vector/svg/paint.h"

#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/figure.h"

/* Only the alpha matters: the last digits of #rgba, or what follows a slash or a third comma. */
static bool is_transparent(const struct style *style, const char *colour)
{
    if (colour != NULL && strcasecmp(colour, "currentColor") == 0)
        colour = style->values[ATTRIBUTE_COLOR];
    if (colour == NULL)
        return false;
    const size_t length = strlen(colour);
    if (colour[0] == '#')
        return (length == 5 && colour[4] == '0') || (length == 9 && strcmp(colour + 7, "00") == 0);
    int commas = 0;
    for (const char *at = colour; *at != '\0'; at++) {
        double alpha;
        if (*at == '/' || (*at == ',' && ++commas == 3)) {
            at = skip_space(at + 1);
            return scan_number(&at, &alpha) && alpha <= 0;
        }
    }
    return strcasecmp(colour, "none") == 0 || strcasecmp(colour, "transparent") == 0;
}

/* A gradient with no stops has those of the one that it refers to. */
static bool gradient_shows(const struct style *user, const struct element *gradient)
{
    const struct style top = {user->document};
    for (int depth = 0; gradient != NULL && depth < MAX_NESTING; depth++) {
        struct style style, stop;
        style_compute(&style, &top, gradient);
        bool has_stops = false;
        FOR_CHILDREN (child, gradient) {
            style_compute(&stop, &style, child);
            has_stops |= child->tag == TAG_STOP;
            if (child->tag == TAG_STOP && style_number(&stop, ATTRIBUTE_STOP_OPACITY, 1) > 0 &&
                !is_transparent(&stop, stop.values[ATTRIBUTE_STOP_COLOR]))
                return true;
        }
        const char *const href = has_stops ? NULL : style.values[ATTRIBUTE_HREF];
        gradient = href != NULL ? document_follow(user->document, href) : NULL;
    }
    return false;
}

static bool paint_shows(const struct style *style, enum attribute paint, enum attribute opacity)
{
    const char *value = style->values[paint];
    if (style_number(style, opacity, 1) <= 0 || (value == NULL && paint == ATTRIBUTE_STROKE))
        return false;
    if (value == NULL || strncasecmp(value, "url(", 4) != 0)
        return !is_transparent(style, value);

    const struct element *const server = document_follow(style->document, value);
    if (server != NULL && server->tag == TAG_PATTERN)
        return refuse_element(style->document->reading, server);
    if (server != NULL &&
        (server->tag == TAG_LINEAR_GRADIENT || server->tag == TAG_RADIAL_GRADIENT)) {
        const bool shows = gradient_shows(style, server);
        style->document->reading->at = style->element->at;
        return shows;
    }
    const char *const end = strchr(value, ')'), *const fallback =
                                                    end != NULL ? skip_space(end + 1) : "";
    return *fallback != '\0' && !is_transparent(style, fallback);
}

static bool is_filled(const struct style *style)
{
    return paint_shows(style, ATTRIBUTE_FILL, ATTRIBUTE_FILL_OPACITY);
}

static double stroke_width(const struct style *style)
{
    return paint_shows(style, ATTRIBUTE_STROKE, ATTRIBUTE_STROKE_OPACITY)
               ? fmax(style_length(style, ATTRIBUTE_STROKE_WIDTH, style_diagonal(style), 1), 0)
               : 0;
}

static bool is_visible(const struct style *style)
{
    return !style_is(style, ATTRIBUTE_VISIBILITY, "hidden") &&
           !style_is(style, ATTRIBUTE_VISIBILITY, "collapse");
}

bool is_painted(const struct style *style)
{
    return is_visible(style) && (is_filled(style) || stroke_width(style) > 0);
}

/* Dashes with no gaps are a solid line. */
static bool is_dashed(const struct style *style)
{
    if (!style_has(style, ATTRIBUTE_STROKE_DASHARRAY))
        return false;
    const char *at = style->values[ATTRIBUTE_STROKE_DASHARRAY];
    double sums[2] = {0, 0}, length;
    unsigned count = 0;
    for (; scan_length(style, &at, 1, &length); at = skip_separator(at))
        sums[count++ % 2] += length;
    return *at != '\0' || sums[1] > 0 || (count % 2 == 1 && sums[0] > 0);
}

static struct stroke stroke_of(const struct style *style, bool has_width)
{
    static const char *const caps[] = {"butt", "round", "square", NULL};
    static const char *const joins[] = {"miter", "miter-clip", "round", "bevel", NULL};
    const double width = stroke_width(style);
    if (width == 0)
        return (struct stroke){0};
    if (is_dashed(style))
        refuse_attribute(style, ATTRIBUTE_STROKE_DASHARRAY, "Convert the dashed stroke to paths");
    if (has_width && style_has(style, ATTRIBUTE_VECTOR_EFFECT))
        refuse_attribute(style, ATTRIBUTE_VECTOR_EFFECT,
                         "Remove it, or convert the stroke to paths");
    return (struct stroke){width, style_keyword(style, ATTRIBUTE_STROKE_LINECAP, caps),
                           style_keyword(style, ATTRIBUTE_STROKE_LINEJOIN, joins),
                           fmax(style_number(style, ATTRIBUTE_STROKE_MITERLIMIT, 4), 1)};
}

void paint_figure(struct painter *painter, const struct style *style, struct transform transform)
{
    static const char *const rules[] = {"nonzero", "evenodd", NULL};
    if (!is_visible(style))
        return;
    const enum tag tag = style->element->tag;
    for (enum attribute marker = ATTRIBUTE_MARKER; marker <= ATTRIBUTE_MARKER_END; marker++)
        if (tag != TAG_RECT && tag != TAG_CIRCLE && tag != TAG_ELLIPSE && style_has(style, marker))
            refuse_attribute(style, marker, "Convert the markers to paths");

    const enum fill rule = !is_filled(style)                                       ? FILL_NONE
                           : style_keyword(style, ATTRIBUTE_FILL_RULE, rules) == 0 ? FILL_NONZERO
                                                                                   : FILL_EVENODD;
    const struct stroke stroke = stroke_of(style, painter->fill != FILL_NONE);
    if (rule == FILL_NONE && stroke.width == 0)
        return;
    painter_begin(painter, transform, stroke.width);
    path_add_figure(&painter->path, style);
    paint_path(painter, rule, &stroke);
}

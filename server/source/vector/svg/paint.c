#include "source/vector/svg/paint.h"

#include <string.h>
#include <strings.h>

#include "base/spelling.h"
#include "source/vector/scanner.h"
#include "source/vector/svg/cascade.h"
#include "source/vector/svg/colour.h"

enum { MAX_TEMPLATES = 64 };

/* `text` is the attribute's value, or the part of it after a url(). NULL is black. */
static bool read_colour(const struct style *style, enum attribute attribute, const char *text,
                        uint32_t *rgb, double *alpha)
{
    if (text != NULL && strcasecmp(text, "currentColor") == 0) {
        attribute = ATTRIBUTE_COLOR;
        text = style->values[attribute];
    }
    *rgb = 0;
    *alpha = text == NULL;
    return text == NULL || strcasecmp(text, "none") == 0 || css_colour_read(text, rgb, alpha) ||
           refuse_attribute_value(style, attribute, "a colour, such as #f80, red or rgb(0,0,0)");
}

static bool is_paint_server(const struct element *element)
{
    return element != NULL && (element->tag == TAG_LINEAR_GRADIENT ||
                               element->tag == TAG_RADIAL_GRADIENT || element->tag == TAG_PATTERN);
}

/* A gradient or a pattern. */
struct paint_server {
    const struct element *identity; /* the pattern, or the gradient that holds the stops */
    double alpha;                   /* of the most opaque stop */
};

static bool read_stops(const struct style *gradient, struct paint_server *server)
{
    FOR_CHILDREN (child, gradient->element) {
        struct style stop;
        uint32_t rgb;
        double alpha, opacity = 1;
        gradient->document->work++;
        if (child->tag != TAG_STOP)
            continue;
        if (!style_compute(&stop, gradient, child) ||
            !style_opacity(&stop, ATTRIBUTE_STOP_OPACITY, &opacity) ||
            !read_colour(&stop, ATTRIBUTE_STOP_COLOR, stop.values[ATTRIBUTE_STOP_COLOR], &rgb,
                         &alpha))
            return false;
        server->identity = gradient->element;
        server->alpha = fmax(server->alpha, alpha * opacity);
    }
    return true;
}

/* What a server does not say itself, it takes from the template that its href names. */
static bool read_server(struct document *document, const struct element *element,
                        struct paint_server *server, bool *fits_box)
{
    const bool is_pattern = element->tag == TAG_PATTERN;
    const enum attribute units = is_pattern ? ATTRIBUTE_PATTERN_UNITS : ATTRIBUTE_GRADIENT_UNITS;
    *server = (struct paint_server){is_pattern ? element : NULL, is_pattern};
    bool has_units = false;
    *fits_box = true;
    for (int i = 0; i < MAX_TEMPLATES && is_paint_server(element); i++) {
        struct style style;
        if (!style_compute_referenced(&style, document, element) ||
            (server->identity == NULL && !read_stops(&style, server)) ||
            (!has_units && !style_uses_box(&style, units, fits_box)))
            return false;
        has_units |= style.values[units] != NULL;
        const char *const href = style.values[ATTRIBUTE_HREF];
        element = href != NULL ? document_follow(document, href) : NULL;
    }
    return true;
}

static bool read_paint(const struct style *style, enum attribute attribute, double opacity,
                       bool is_flat, struct paint *paint)
{
    const char *value = style->values[attribute];
    *paint = (struct paint){EFFECT_NONE};
    if (value == NULL && attribute == ATTRIBUTE_STROKE)
        return true;
    if (!style_opacity(
            style, attribute == ATTRIBUTE_FILL ? ATTRIBUTE_FILL_OPACITY : ATTRIBUTE_STROKE_OPACITY,
            &opacity))
        return false;
    if (opacity < MIN_OPACITY)
        return true;

    struct paint_server server = {0};
    bool is_served = false;
    if (value != NULL && strncasecmp(value, "url(", strlen("url(")) == 0) {
        const struct element *element;
        bool fits_box = false;
        if (!style_reference(style, attribute, &element, &value) ||
            (is_paint_server(element) &&
             !read_server(style->document, element, &server, &fits_box)))
            return false;
        /* Browsers cannot stretch a server over a box with no height, and use the fallback. */
        is_served = is_paint_server(element) && !(is_flat && fits_box);
        value = *value != '\0' ? value : "none";
    }
    double alpha = server.alpha;
    if (is_served && server.identity != NULL)
        paint->gradient = (uint32_t)(server.identity - style->document->elements.items);
    else if (!is_served && !read_colour(style, attribute, value, &paint->colour, &alpha))
        return false;
    if (opacity * alpha >= MIN_OPACITY) {
        paint->opacity = (float)(opacity * alpha);
        paint->effect = EFFECT_ADD;
    }
    return true;
}

bool read_visibility(const struct style *style, bool *visible)
{
    int index;
    const bool read = style_keyword(style, ATTRIBUTE_VISIBILITY, "visible hidden collapse", &index);
    *visible = index == 0;
    return read;
}

bool read_fill_rule(const struct style *style, enum attribute attribute, struct drawing_node *node)
{
    int index;
    const bool read = style_keyword(style, attribute, "nonzero evenodd", &index);
    node->evenodd = index == 1;
    return read;
}

static bool read_paint_order(const struct style *style, struct drawing_node *node)
{
    const char *at = style->values[ATTRIBUTE_PAINT_ORDER];
    bool has_fill = false;
    for (struct text word; at != NULL && scan_token(&at, &word);) {
        if (!is_listed(word.bytes, word.length, "normal fill stroke markers"))
            return refuse_attribute_value(style, ATTRIBUTE_PAINT_ORDER,
                                          "normal, or a list of fill, stroke and markers");
        has_fill |= equals_ignoring_case(word.bytes, word.length, "fill");
        node->stroke_first |= !has_fill && equals_ignoring_case(word.bytes, word.length, "stroke");
    }
    return true;
}

bool read_paints(const struct style *style, double opacity, bool is_flat, struct drawing_node *node,
                 struct stroke *stroke)
{
    if (!read_paint(style, ATTRIBUTE_FILL, opacity, is_flat, &node->fill) ||
        !read_paint(style, ATTRIBUTE_STROKE, opacity, is_flat, &node->stroke) ||
        (node->fill.effect != EFFECT_NONE && !read_fill_rule(style, ATTRIBUTE_FILL_RULE, node)))
        return false;
    stroke->width = node->stroke.effect != EFFECT_NONE;
    if (node->stroke.effect == EFFECT_NONE)
        return true;
    if (!style_length(style, ATTRIBUTE_STROKE_WIDTH, style_diagonal(style), &stroke->width))
        return false;
    if (stroke->width == 0)
        node->stroke = (struct paint){EFFECT_NONE};
    return stroke->width >= 0 ? read_paint_order(style, node)
                              : refuse_attribute_value(style, ATTRIBUTE_STROKE_WIDTH, "0 or more");
}

/* An odd number of lengths is repeated. Dashes with no gaps are a solid line. */
static bool read_dashes(struct drawing_builder *builder, const struct style *style,
                        struct stroke *stroke)
{
    struct drawing *const drawing = builder->drawing;
    const uint32_t first = drawing->dashes.count;
    double gaps = 0;
    do {
        for (const char *at = style->values[ATTRIBUTE_STROKE_DASHARRAY]; *at != '\0';
             at = skip_separator(at)) {
            double length;
            if (!scan_length(style->owners[ATTRIBUTE_STROKE_DASHARRAY], &at, style_diagonal(style),
                             &length) ||
                !(length >= 0 && isfinite(length)))
                return refuse_attribute_value(style, ATTRIBUTE_STROKE_DASHARRAY,
                                              "none, or a list of lengths of 0 or more");
            gaps += (drawing->dashes.count - first) % 2 == 1 ? length : 0;
            style->document->work += sizeof length;
            if (!ARRAY_APPEND(builder->arena, drawing->dashes, builder->error, length))
                return false;
        }
    } while ((drawing->dashes.count - first) % 2 == 1);
    if (gaps == 0)
        drawing->dashes.count = first;
    stroke->first_dash = first;
    stroke->dash_count = drawing->dashes.count - first;
    return style_length(style, ATTRIBUTE_STROKE_DASHOFFSET, style_diagonal(style),
                        &stroke->dash_offset) &&
           style_number(style, ATTRIBUTE_PATH_LENGTH, &stroke->path_length);
}

bool read_stroke(struct drawing_builder *builder, const struct style *style, struct stroke *stroke)
{
    int cap, join;
    double limit = 4;
    if (!style_keyword(style, ATTRIBUTE_STROKE_LINECAP, "butt round square", &cap) ||
        !style_keyword(style, ATTRIBUTE_STROKE_LINEJOIN, "miter miter-clip round bevel", &join) ||
        !style_number(style, ATTRIBUTE_STROKE_MITERLIMIT, &limit))
        return false;
    *stroke = (struct stroke){stroke->width, cap, join, fmax(limit, 1)};
    return !style_has(style, ATTRIBUTE_STROKE_DASHARRAY) || read_dashes(builder, style, stroke);
}

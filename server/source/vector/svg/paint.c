#include "source/vector/svg/paint.h"

#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"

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
static bool find_visible_stop(struct document *document, const struct element *gradient,
                              bool *found)
{
    const struct style top = {document};
    for (int depth = 0; gradient != NULL && depth < MAX_ELEMENT_DEPTH; depth++) {
        struct style style, stop;
        if (!style_compute(&style, &top, gradient))
            return false;
        const char *href = style.values[ATTRIBUTE_HREF];
        FOR_CHILDREN (child, gradient) {
            double opacity = 1;
            if (!style_compute(&stop, &style, child) ||
                !style_number(&stop, ATTRIBUTE_STOP_OPACITY, &opacity))
                return false;
            href = child->tag == TAG_STOP ? NULL : href;
            *found = child->tag == TAG_STOP && opacity > 0 &&
                     !is_transparent(&stop, stop.values[ATTRIBUTE_STOP_COLOR]);
            if (*found)
                return true;
        }
        gradient = href != NULL ? document_follow(document, href) : NULL;
    }
    return true;
}

static bool read_paint(const struct style *style, enum attribute attribute,
                       enum attribute opacity_attribute, struct paint *paint)
{
    const char *const value = style->values[attribute];
    double opacity = 1;
    if (!style_number(style, opacity_attribute, &opacity))
        return false;
    if (opacity <= 0 || (value == NULL && attribute == ATTRIBUTE_STROKE))
        return true;

    const bool is_url = value != NULL && strncasecmp(value, "url(", 4) == 0;
    const struct element *const server = is_url ? document_follow(style->document, value) : NULL;
    const enum tag tag = server != NULL ? server->tag : TAG_OTHER;
    bool shows = !is_url && !is_transparent(style, value);
    if (tag == TAG_PATTERN)
        return refuse_element(style->document, server);
    if (tag == TAG_LINEAR_GRADIENT || tag == TAG_RADIAL_GRADIENT) {
        if (!find_visible_stop(style->document, server, &shows))
            return false;
    } else if (is_url && strchr(value, ')') != NULL) {
        const char *const fallback = skip_space(strchr(value, ')') + 1);
        shows = *fallback != '\0' && !is_transparent(style, fallback);
    }
    paint->effect = shows ? EFFECT_ADD : EFFECT_NONE;
    return true;
}

bool read_paints(const struct style *style, struct drawing_node *node, struct stroke *stroke)
{
    static const char *const rules[] = {"nonzero", "evenodd", NULL};
    int rule = 0;
    double width = 1;
    if (style_is(style, ATTRIBUTE_VISIBILITY, "hidden") ||
        style_is(style, ATTRIBUTE_VISIBILITY, "collapse"))
        return true;
    if (!read_paint(style, ATTRIBUTE_FILL, ATTRIBUTE_FILL_OPACITY, &node->fill) ||
        !read_paint(style, ATTRIBUTE_STROKE, ATTRIBUTE_STROKE_OPACITY, &node->stroke) ||
        (node->fill.effect != EFFECT_NONE &&
         !style_keyword(style, ATTRIBUTE_FILL_RULE, rules, &rule)) ||
        (node->stroke.effect != EFFECT_NONE &&
         !style_length(style, ATTRIBUTE_STROKE_WIDTH, style_diagonal(style), &width)))
        return false;
    node->evenodd = rule == 1;
    node->stroke.effect = width > 0 ? node->stroke.effect : EFFECT_NONE;
    stroke->width = node->stroke.effect != EFFECT_NONE ? width : 0;
    return true;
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

bool read_stroke(const struct style *style, struct stroke *stroke)
{
    static const char *const caps[] = {"butt", "round", "square", NULL};
    static const char *const joins[] = {"miter", "miter-clip", "round", "bevel", NULL};
    if (is_dashed(style))
        return refuse_attribute(style, ATTRIBUTE_STROKE_DASHARRAY,
                                "Convert the dashed stroke to paths");
    int cap, join;
    double limit = 4;
    if (!style_keyword(style, ATTRIBUTE_STROKE_LINECAP, caps, &cap) ||
        !style_keyword(style, ATTRIBUTE_STROKE_LINEJOIN, joins, &join) ||
        !style_number(style, ATTRIBUTE_STROKE_MITERLIMIT, &limit))
        return false;
    *stroke = (struct stroke){stroke->width, cap, join, fmax(limit, 1)};
    return true;
}

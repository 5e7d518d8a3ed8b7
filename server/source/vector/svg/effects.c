#include "source/vector/svg/effects.h"

#include <string.h>

#include "source/vector/scanner.h"

bool read_mask_area(const struct style *mask, bool fits_box, struct bounds *area)
{
    const struct point whole = fits_box ? (struct point){1, 1} : mask->viewport;
    struct point size = times(whole, 1.2);
    area->min = times(whole, -0.1);
    const bool read = style_length(mask, ATTRIBUTE_X, whole.x, &area->min.x) &&
                      style_length(mask, ATTRIBUTE_Y, whole.y, &area->min.y) &&
                      style_length(mask, ATTRIBUTE_WIDTH, whole.x, &size.x) &&
                      style_length(mask, ATTRIBUTE_HEIGHT, whole.y, &size.y);
    area->max = plus(area->min, size);
    return read;
}

bool mask_levels_start(const struct style *user, const struct style *mask,
                       struct mask_levels *levels)
{
    int mode, type;
    if (!style_keyword(user, ATTRIBUTE_MASK_MODE, "match-source luminance alpha", &mode) ||
        !style_keyword(mask, ATTRIBUTE_MASK_TYPE, "luminance alpha", &type))
        return false;
    *levels = (struct mask_levels){mode > 0 ? mode == 2 : type == 1, .least_open = INFINITY};
    return true;
}

static double luminance_of(uint32_t rgb)
{
    return (2125 * (rgb >> 16) + 7154 * (rgb >> 8 & 0xff) + 721 * (rgb & 0xff)) / (255 * 1e4);
}

/* The paint turns a level v under it into `own + kept * v`. Applied to the bounds in `levels`, that
 * tells whether it opens all that it covers, closes it all, or changes neither. The
 * last is not known if its own translucent group has acted before, since it hides that earlier
 * paint. */
static bool lay_paint(const struct style *style, const struct element *group,
                      enum attribute attribute, struct mask_levels *levels, struct paint *paint)
{
    if (paint->effect == EFFECT_NONE)
        return true;
    if (paint->gradient != 0)
        return refuse_attribute(style, attribute,
                                "In a mask, a gradient or a pattern has no outline. " TO_PICTURE);
    const double own = paint->opacity * (levels->by_alpha ? 1 : luminance_of(paint->colour));
    const double kept = 1 - paint->opacity;
    const double closed = own + kept * levels->most_closed, top = own + kept * levels->most;
    const double open = isinf(levels->least_open) ? INFINITY : own + kept * levels->least_open;
    levels->most = fmax(levels->most, top);
    if (own > 0.5) {
        levels->least_open = fmin(levels->least_open, own);
    } else if (top <= 0.5) {
        paint->effect = EFFECT_ERASE;
        levels->most_closed = fmax(levels->most_closed, top);
    } else if (closed <= 0.5 && open > 0.5 && (group == NULL || group != levels->acting_group)) {
        paint->effect = EFFECT_NONE;
        levels->most_closed = fmax(levels->most_closed, closed);
        levels->least_open = fmin(levels->least_open, open);
    } else {
        return fail_at(style->document->error, style->document->input, style->element->at,
                       "this <%s> is translucent, and may overlap other greys in its mask, which "
                       "is not drawn. Make it opaque. " TO_PICTURE,
                       svg_tags[style->element->tag].name);
    }
    if (paint->effect != EFFECT_NONE)
        levels->acting_group = group;
    return true;
}

bool mask_levels_lay(const struct style *style, const struct element *group,
                     struct mask_levels *levels, struct drawing_node *node)
{
    return (node->stroke_first || lay_paint(style, group, ATTRIBUTE_FILL, levels, &node->fill)) &&
           lay_paint(style, group, ATTRIBUTE_STROKE, levels, &node->stroke) &&
           (!node->stroke_first || lay_paint(style, group, ATTRIBUTE_FILL, levels, &node->fill));
}

static bool check_filters(const struct style *style)
{
    for (const char *at = style->values[ATTRIBUTE_FILTER];
         at != NULL && (at = strcasestr(at, "url(")) != NULL; at++) {
        const struct element *const filter = document_follow(style->document, at);
        for (uint32_t i = 0; filter != NULL && i < filter->size; i++)
            if (filter[i].tag == TAG_FE_MORPHOLOGY || filter[i].tag == TAG_FE_DISPLACEMENT_MAP)
                return refuse_element(style->document, &filter[i]);
        style->document->work += filter != NULL ? filter->size : 1;
        if (!document_check_work(style->document, style->element))
            return false;
    }
    return true;
}

bool check_other_effects(const struct style *style)
{
    if (style_has(style, ATTRIBUTE_MASK_IMAGE))
        return refuse_attribute(style, ATTRIBUTE_MASK_IMAGE, "Write it as mask=\"url(#ID)\".");
    for (enum attribute move = ATTRIBUTE_TRANSLATE; move <= ATTRIBUTE_OFFSET_PATH; move++)
        if (style_has(style, move))
            return refuse_attribute(style, move, "Write it as a transform.");
    return check_filters(style);
}

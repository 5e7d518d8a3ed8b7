#include "source/vector/svg/clips.h"

#include "source/vector/svg/cascade.h"
#include "source/vector/svg/figure.h"
#include "source/vector/svg/transform.h"

/* The transform from the unit square to the element's bounding box. */
static bool measure_box(struct svg *svg, const struct instance *instance, struct transform *box)
{
    struct svg_target target = {FOR_BOX, .box = EMPTY_BOUNDS};
    struct instance copy = *instance;
    copy.target = &target;
    copy.transform = IDENTITY_TRANSFORM;
    if (!svg->draw_content(svg, &copy))
        return false;
    const struct point size = minus(target.box.max, target.box.min);
    *box = size.x >= 0 ? (struct transform){{size.x, 0}, {0, size.y}, target.box.min}
                       : (struct transform){0};
    return true;
}

/* Narrows `*clip` to a rectangle. */
static bool add_rectangle_clip(struct svg *svg, struct bounds rectangle, struct transform transform,
                               uint32_t *clip)
{
    struct drawing_builder *const builder = &svg->builder;
    if (!drawing_add_node(builder, (struct drawing_node){NODE_CLIP, *clip, 1}, NULL, NULL) ||
        !add_rectangle(builder, rectangle.min, minus(rectangle.max, rectangle.min),
                       (struct point){0, 0}))
        return false;
    *clip = builder->drawing->nodes.count;
    const struct drawing_node node = {NODE_PATH, .path = drawing_end_path(builder, NULL),
                                      .fill = {EFFECT_ADD}};
    return drawing_add_node(builder, node, &transform, NULL);
}

/* Narrows `*clip` to what the children of a <clipPath> or a <mask> paint. */
static bool add_content_clip(struct svg *svg, struct instance *content, uint32_t *clip)
{
    struct drawing *const drawing = svg->builder.drawing;
    const struct applied_clip last_clip = svg->last_clip;
    if (!drawing_add_node(&svg->builder, (struct drawing_node){NODE_CLIP, *clip}, NULL, NULL))
        return false;
    *clip = drawing->nodes.count;
    svg->last_clip.element = NULL;
    const bool drawn = svg->draw_content(svg, content);
    svg->last_clip = last_clip;
    drawing->nodes.items[*clip - 1].descendants = drawing->nodes.count - *clip;
    return drawn;
}

/* Applies the clip-path of `referrer`, which is `user` or a <clipPath> that clips it. */
static bool apply_clip_path(struct svg *svg, struct instance *user, struct instance *referrer)
{
    const struct element *element = NULL;
    if (style_has(&referrer->style, ATTRIBUTE_CLIP_PATH) &&
        !style_reference(&referrer->style, ATTRIBUTE_CLIP_PATH, &element, NULL))
        return false;
    /* Browsers pass over a reference to a clip path that is not there. */
    if (element == NULL || element->tag != TAG_CLIP_PATH)
        return true;

    struct instance content = {referrer, &(struct svg_target){FOR_CLIP_PATH}, .opacity = 1,
                               .has_clip = true};
    struct transform own, box = IDENTITY_TRANSFORM;
    bool fits_box = false;
    if (!enter(svg, element) || !check_no_cycle(referrer, ATTRIBUTE_CLIP_PATH, element) ||
        !style_compute_referenced(&content.style, &svg->document, element) ||
        !apply_clip_path(svg, user, &content) ||
        !style_transform(&content.style, (struct point){0, 0}, &own) ||
        !style_uses_box(&content.style, ATTRIBUTE_CLIP_PATH_UNITS, &fits_box) ||
        (fits_box && !measure_box(svg, user, &box)))
        return false;
    content.transform = compose(compose(user->transform, own), box);

    struct applied_clip *const last = &svg->last_clip;
    if (last->element != element || last->outer != user->clip ||
        !same_transform(&last->transform, &content.transform)) {
        uint32_t clip = user->clip;
        if (!add_content_clip(svg, &content, &clip))
            return false;
        *last = (struct applied_clip){element, content.transform, user->clip, clip};
    }
    user->clip = last->clip;
    svg->depth--;
    return true;
}

static bool apply_mask(struct svg *svg, struct instance *user)
{
    const struct element *element;
    if (!style_has(&user->style, ATTRIBUTE_MASK) || user->target->kind == FOR_CLIP_PATH)
        return true;
    if (!style_reference(&user->style, ATTRIBUTE_MASK, &element, NULL))
        return false;
    if (element == NULL || element->tag != TAG_MASK)
        return refuse_attribute(&user->style, ATTRIBUTE_MASK,
                                "The file has no such <mask>. Remove the reference.");

    struct svg_target target = {FOR_MASK};
    struct instance content = {user, &target, .opacity = 1, .has_clip = true};
    struct transform box = IDENTITY_TRANSFORM;
    struct bounds area;
    bool area_fits_box = true, content_fits_box = false;
    if (!check_no_cycle(user, ATTRIBUTE_MASK, element) ||
        !style_compute_referenced(&content.style, &svg->document, element) ||
        !mask_levels_start(&user->style, &content.style, &target.levels) ||
        !style_uses_box(&content.style, ATTRIBUTE_MASK_UNITS, &area_fits_box) ||
        !style_uses_box(&content.style, ATTRIBUTE_MASK_CONTENT_UNITS, &content_fits_box) ||
        !read_mask_area(&content.style, area_fits_box, &area) ||
        ((area_fits_box || content_fits_box) && !measure_box(svg, user, &box)))
        return false;
    box = compose(user->transform, box);
    content.transform = content_fits_box ? box : user->transform;
    return add_rectangle_clip(svg, area, area_fits_box ? box : user->transform, &user->clip) &&
           add_content_clip(svg, &content, &user->clip);
}

bool add_clips(struct svg *svg, struct instance *instance)
{
    if (instance->has_clip)
        return true;
    if (!add_clips(svg, instance->parent))
        return false;
    instance->has_clip = true;
    instance->clip = instance->parent->clip;
    const struct viewport *const viewport = instance->viewport;
    const struct element *const element = instance->style.element;
    const bool is_root = element == svg->document.elements.items;
    if (is_root && !check_root_effects(&instance->style, &svg->frame))
        return false;
    /* The effects of a nested svg are in the coordinates of its inside, as Chromium has them. */
    if (!is_root && svg_tags[element->tag].role == ROLE_VIEWPORT && viewport == NULL)
        return true;
    if (viewport != NULL && viewport->clips &&
        !add_rectangle_clip(svg, viewport->bounds, instance->parent->transform, &instance->clip))
        return false;
    return check_other_effects(&instance->style) && apply_clip_path(svg, instance, instance) &&
           apply_mask(svg, instance);
}

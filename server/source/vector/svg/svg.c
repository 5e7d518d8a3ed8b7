#include "source/vector/svg/svg.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/cascade.h"
#include "source/vector/svg/clips.h"
#include "source/vector/svg/figure.h"
#include "source/vector/svg/paint.h"
#include "source/vector/svg/transform.h"
#include "source/vector/svg/xml.h"

enum { MAX_USE_DEPTH = 64 };

/* These limits stop a small file that multiplies itself through `use`. For a file of the operator's
 * own, they grow with its size. */
enum { MAX_WORK = 128 << 20, MAX_REPEATED_COMMANDS = 4000000, ALLOWANCE_PER_BYTE = 64 };

/* A bounding box is found as closely as if it filled a canvas of this width. */
enum { BOX_PIXELS = 256 };

static bool draw_content(struct svg *svg, struct instance *instance);

static bool add_path(struct svg *svg, const struct style *style, struct drawing_node *node)
{
    struct path_range *const path = &svg->paths[style->element - svg->document.elements.items];
    if (!add_figure(&svg->builder, style))
        return false;
    svg->repeated_commands += path->verb_count;
    node->path = *path = drawing_end_path(&svg->builder, path);
    return svg->repeated_commands <= MAX_REPEATED_COMMANDS + svg->allowance ||
           fail_too_large_at(
               svg->document.error, svg->document.input, style->element->at,
               "use, clip paths and masks repeat more than %d segments. Simplify the file.",
               MAX_REPEATED_COMMANDS);
}

static bool measure_path(const struct svg *svg, struct path_range path, struct bounds *bounds)
{
    struct drawing_node node = {NODE_LINES, .path = path, .fill = {EFFECT_ADD}};
    struct drawing drawing = *svg->builder.drawing;
    drawing.nodes.items = &node;
    drawing.nodes.count = 1;
    return outline_bounds(&drawing, FILL_NONE, &(struct placement){BOX_PIXELS, BOX_PIXELS},
                          svg->resources, bounds, svg->document.error);
}

static bool add_to_box(struct svg *svg, const struct instance *instance)
{
    struct drawing_node node;
    struct bounds own;
    if (!add_path(svg, &instance->style, &node) || !measure_path(svg, node.path, &own))
        return false;
    for (int corner = 0; corner < 4 && own.min.x <= own.max.x; corner++) {
        const struct point point = {corner & 1 ? own.max.x : own.min.x,
                                    corner & 2 ? own.max.y : own.min.y};
        bounds_add(&instance->target->box, transform_point(&instance->transform, point));
    }
    return true;
}

/* In a clip path only the geometry counts, and not how it is painted. */
static bool choose_paints(const struct instance *instance, struct drawing_node *node,
                          struct stroke *stroke)
{
    bool visible;
    if (!read_visibility(&instance->style, &visible))
        return false;
    if (!visible)
        return true;
    if (instance->target->kind != FOR_CLIP_PATH)
        return read_paints(&instance->style, instance->opacity, false, node, stroke);
    node->fill.effect = EFFECT_ADD;
    return read_fill_rule(&instance->style, ATTRIBUTE_CLIP_RULE, node);
}

static bool is_painted(const struct drawing_node *node)
{
    return node->fill.effect != EFFECT_NONE || node->stroke.effect != EFFECT_NONE;
}

/* Markers show even on a path that has no paint. */
static bool check_no_markers(const struct instance *instance)
{
    const struct style *const style = &instance->style;
    const enum tag tag = style->element->tag;
    if (tag == TAG_RECT || tag == TAG_CIRCLE || tag == TAG_ELLIPSE ||
        instance->target->kind == FOR_CLIP_PATH || style_is(style, ATTRIBUTE_VISIBILITY, "hidden"))
        return true;
    for (enum attribute marker = ATTRIBUTE_MARKER; marker <= ATTRIBUTE_MARKER_END; marker++)
        if (style_has(style, marker))
            return refuse_attribute(style, marker, TO_PATHS);
    return true;
}

/* The outermost of the instance and its ancestors that has an opacity, or NULL. */
static const struct element *translucent_group(const struct instance *instance)
{
    const struct element *group = NULL;
    for (; instance->opacity < 1; instance = instance->parent)
        group = instance->style.element;
    return group;
}

static bool draw_figure(struct svg *svg, struct instance *instance)
{
    const struct style *const style = &instance->style;
    struct drawing_node node = {NODE_PATH};
    struct stroke stroke = {0};
    if (instance->target->kind == FOR_BOX)
        return add_to_box(svg, instance);
    if (!choose_paints(instance, &node, &stroke) || !check_no_markers(instance) ||
        (is_painted(&node) && !add_path(svg, style, &node)))
        return false;
    struct bounds box;
    if (node.stroke.gradient != 0 &&
        !(measure_path(svg, node.path, &box) &&
          read_paints(style, instance->opacity, box.min.x == box.max.x || box.min.y == box.max.y,
                      &node, &stroke)))
        return false;
    if (instance->target->kind == FOR_MASK &&
        !mask_levels_lay(style, translucent_group(instance), &instance->target->levels, &node))
        return false;
    if (!is_painted(&node) || node.path.verb_count == 0)
        return true;

    if (stroke.width > 0 && svg->fill != FILL_NONE && style_has(style, ATTRIBUTE_VECTOR_EFFECT))
        return refuse_attribute(style, ATTRIBUTE_VECTOR_EFFECT,
                                "Remove it, or convert the stroke to paths.");
    if ((stroke.width > 0 && !read_stroke(&svg->builder, style, &stroke)) ||
        !add_clips(svg, instance))
        return false;
    node.clip = instance->clip;
    if (instance->target->kind == FOR_PICTURE && svg->fill != FILL_AUTO && svg->fill != FILL_NONE)
        node.evenodd = svg->fill == FILL_EVENODD;
    return drawing_add_node(&svg->builder, node, &instance->transform,
                            stroke.width > 0 ? &stroke : NULL);
}

/* Text that has children may give them a paint of their own. */
static bool check_text(const struct instance *instance)
{
    const struct element *const element = instance->style.element;
    struct drawing_node node = {0};
    return !element->has_text || (choose_paints(instance, &node, &(struct stroke){0}) &&
                                  ((element->size == 1 && !is_painted(&node)) ||
                                   refuse_element(instance->style.document, element)));
}

/* As a browser in English with no extensions would judge them. */
static bool meets_conditions(const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_SYSTEM_LANGUAGE];
    bool english = at == NULL;
    for (; !english && *at != '\0'; at = skip_separator(at + strcspn(at, ",")))
        english = scan_word(&at, "en") && !isalpha((unsigned char)*at);
    return english && style->values[ATTRIBUTE_REQUIRED_EXTENSIONS] == NULL;
}

static bool is_drawn_in(const struct instance *parent, const struct element *element)
{
    const enum role role = svg_tags[element->tag].role;
    if (parent->target->kind == FOR_CLIP_PATH)
        return role == ROLE_FIGURE || role == ROLE_TEXT || role == ROLE_USE;
    const bool is_used = parent->style.element != NULL && parent->style.element->tag == TAG_USE;
    return role != ROLE_NONE && (element->tag != TAG_SYMBOL || is_used);
}

/* Sets `chosen` if the element meets its conditions, which is what a <switch> asks. */
static bool draw_element(struct svg *svg, struct instance *parent, const struct element *element,
                         bool *chosen)
{
    if (!is_drawn_in(parent, element))
        return true;
    struct instance instance = {parent, parent->target, .opacity = parent->opacity,
                                .uses = parent->uses + (element->tag == TAG_USE)};
    struct style *const style = &instance.style;
    int display;
    if (!style_compute(style, &parent->style, element))
        return false;
    *chosen = meets_conditions(style);
    if (!*chosen || style_is(style, ATTRIBUTE_DISPLAY, "none"))
        return true;
    if (!style_keyword(style, ATTRIBUTE_DISPLAY,
                       "inline block inline-block flex inline-flex grid contents table list-item",
                       &display) ||
        !style_opacity(style, ATTRIBUTE_OPACITY, &instance.opacity))
        return false;
    if (instance.opacity < MIN_OPACITY &&
        (instance.target->kind == FOR_PICTURE || instance.target->kind == FOR_MASK))
        return true;

    struct transform own;
    if (!(element == svg->document.elements.items
              ? read_root_transform(style, &svg->frame, &own)
              : style_transform(style, (struct point){0, 0}, &own)))
        return false;
    instance.transform = compose(parent->transform, own);
    if (!enter(svg, element) ||
        (cross(instance.transform.x, instance.transform.y) != 0 && !draw_content(svg, &instance)))
        return false;
    svg->depth--;
    return true;
}

static bool draw_use(struct svg *svg, struct instance *use)
{
    const struct document *const document = &svg->document;
    const char *const href = use->style.values[ATTRIBUTE_HREF];
    if (href == NULL)
        return true;
    const struct element *const target = document_follow(document, href);
    if (target == NULL)
        return refuse_attribute_value(&use->style, ATTRIBUTE_HREF,
                                      "#ID of an element in this file, since nothing is fetched");
    if (use->uses > MAX_USE_DEPTH)
        return fail_too_large_at(document->error, document->input, use->style.element->at,
                                 "use is nested more than %d deep. Unlink the clones.",
                                 MAX_USE_DEPTH);
    return check_no_cycle(use, ATTRIBUTE_HREF, target) &&
           draw_element(svg, use, target, &(bool){false});
}

/* The children of a figure or of a <use> are not drawn, but could animate it. */
static bool draw_children(struct svg *svg, struct instance *instance, bool is_container)
{
    const struct element *const element = instance->style.element;
    FOR_CHILDREN (child, element) {
        bool chosen = false;
        svg->document.work++;
        if (svg_tags[child->tag].role == ROLE_ANIMATION)
            return refuse_element(&svg->document, child);
        if (is_container && !draw_element(svg, instance, child, &chosen))
            return false;
        if (chosen && element->tag == TAG_SWITCH)
            break;
    }
    return true;
}

static bool draw_viewport(struct svg *svg, struct instance *instance)
{
    const struct style *const parent = &instance->parent->style;
    struct viewport viewport;
    if (!read_viewport(&instance->style, parent->element->tag == TAG_USE ? parent : NULL,
                       &viewport))
        return false;
    struct instance inside = {instance,
                              instance->target,
                              compose(instance->transform, viewport.transform),
                              instance->opacity,
                              instance->uses,
                              &viewport,
                              .style = instance->style};
    inside.style.viewport = viewport.size;
    return draw_children(svg, &inside, true);
}

static bool draw_content(struct svg *svg, struct instance *instance)
{
    const struct element *const element = instance->style.element;
    switch (element == svg->document.elements.items ? ROLE_GROUP : svg_tags[element->tag].role) {
    case ROLE_FIGURE:
        return draw_figure(svg, instance) && draw_children(svg, instance, false);
    case ROLE_USE:
        return draw_use(svg, instance) && draw_children(svg, instance, false);
    case ROLE_VIEWPORT:
        return instance->viewport == NULL ? draw_viewport(svg, instance)
                                          : draw_children(svg, instance, true);
    case ROLE_TEXT:
        return instance->target->kind == FOR_BOX || check_text(instance);
    case ROLE_REFUSED:
    case ROLE_ANIMATION:
        return instance->target->kind == FOR_BOX || refuse_element(&svg->document, element);
    default:
        return draw_children(svg, instance, true);
    }
}

static bool draw_document(struct svg *svg)
{
    struct document *const document = &svg->document;
    const struct element *const root = document->elements.items;
    struct instance top = {NULL,
                           &(struct svg_target){FOR_PICTURE},
                           IDENTITY_TRANSFORM,
                           1,
                           .has_clip = true,
                           .style = {document}};
    struct style style;
    svg->paths = arena_alloc(document->arena, root->size, sizeof *svg->paths, document->error);
    if (svg->paths == NULL || !style_compute(&style, &top.style, root) ||
        !read_frame(&style, &svg->frame))
        return false;
    memset(svg->paths, 0, root->size * sizeof *svg->paths);
    top.style.viewport = svg->frame.size;
    svg->builder.drawing->frame = svg->frame.bounds;
    if (!draw_element(svg, &top, root, &(bool){false}))
        return false;
    for (uint32_t i = 0; svg->builder.drawing->nodes.count == 0 && i < root->size; i++)
        if (root[i].tag == TAG_SYMBOL)
            return fail_at(document->error, document->input, root[i].at,
                           "the file paints nothing, as a <symbol> shows only where it is used. "
                           "Add <use href=\"#%.*s\"/> to it.",
                           QUOTED(document_text(document, root[i].id).bytes, root[i].id.count));
    return true;
}

bool svg_decode(const struct input *input, enum fill fill, const struct resources *resources,
                struct drawing *drawing, struct error *error)
{
    *drawing = (struct drawing){DRAWING_SVG};
    const uint64_t allowance = resources->unlimited ? ALLOWANCE_PER_BYTE * input->text.length : 0;
    struct svg svg = {resources,
                      {input, resources->arena, resources->cancel, error, MAX_WORK + allowance},
                      {drawing, resources->arena, error},
                      .allowance = allowance,
                      .fill = fill,
                      .draw_content = draw_content};
    const bool decoded = xml_read(&svg.document) && draw_document(&svg);
    arena_free(resources->arena, svg.paths);
    document_free(&svg.document);
    return decoded;
}

#include "source/vector/svg/svg.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/figure.h"
#include "source/vector/svg/frame.h"
#include "source/vector/svg/paint.h"
#include "source/vector/svg/transform.h"
#include "source/vector/svg/xml.h"

enum { MAX_USE_DEPTH = 64, MAX_TOTAL_DEPTH = 256, MAX_CLONED_COMMANDS = 4000000 };

struct svg {
    struct document document;
    struct drawing_builder builder;
    struct frame frame;
    struct path_range *paths; /* the last path of each element, which its next `use` can share */
    uint64_t cloned_commands; /* of the paths that have been drawn by a `use` */
    bool lines_only;
};

/* An element that is being drawn, within its parent or the <use> that refers to it. */
struct instance {
    const struct instance *parent;
    struct style style;
    struct transform transform; /* to the root's coordinates */
    int depth, uses;            /* how many instances lead here, and how many of them are a use */
};

static bool draw_element(struct svg *svg, const struct instance *parent,
                         const struct element *element, bool *chosen);

/* As a browser in English with no extensions would judge them. */
static bool meets_conditions(const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_SYSTEM_LANGUAGE];
    bool english = at == NULL;
    for (; !english && *at != '\0'; at = skip_separator(at + strcspn(at, ",")))
        english = scan_word(&at, "en") && !isalpha((unsigned char)*at);
    return english && style->values[ATTRIBUTE_REQUIRED_EXTENSIONS] == NULL;
}

static bool draw_figure(struct svg *svg, const struct instance *instance)
{
    const struct style *const style = &instance->style;
    const struct element *const element = style->element;
    struct drawing_node node = {NODE_PATH, .line = element->line};
    struct stroke stroke = {0};
    if (!read_paints(style, &node, &stroke))
        return false;
    if (node.fill.effect == EFFECT_NONE && node.stroke.effect == EFFECT_NONE)
        return true;
    if (element->tag != TAG_RECT && element->tag != TAG_CIRCLE && element->tag != TAG_ELLIPSE)
        for (enum attribute marker = ATTRIBUTE_MARKER; marker <= ATTRIBUTE_MARKER_END; marker++)
            if (style_has(style, marker))
                return refuse_attribute(style, marker, "Convert the markers to paths");
    if (stroke.width > 0 && !svg->lines_only && style_has(style, ATTRIBUTE_VECTOR_EFFECT))
        return refuse_attribute(style, ATTRIBUTE_VECTOR_EFFECT,
                                "Remove it, or convert the stroke to paths");
    if ((stroke.width > 0 && !read_stroke(style, &stroke)) || !add_figure(&svg->builder, style))
        return false;
    struct path_range *const path = &svg->paths[element - svg->document.elements.items];
    node.path = *path = drawing_end_path(&svg->builder, path);
    svg->cloned_commands += instance->uses > 0 ? path->verb_count : 0;
    return path->verb_count == 0 || drawing_add_node(&svg->builder, node, &instance->transform,
                                                     stroke.width > 0 ? &stroke : NULL);
}

/* Text that has children may give them a paint of their own. */
static bool check_text(const struct style *style)
{
    struct drawing_node node = {0};
    if (!style->element->has_text)
        return true;
    return read_paints(style, &node, &(struct stroke){0}) &&
           ((style->element->size == 1 && node.fill.effect == EFFECT_NONE &&
             node.stroke.effect == EFFECT_NONE) ||
            refuse_element(style->document, style->element));
}

static bool draw_use(struct svg *svg, const struct instance *use)
{
    const struct document *const document = &svg->document;
    const char *const href = use->style.values[ATTRIBUTE_HREF];
    if (href == NULL)
        return true;
    const struct element *const target = document_follow(document, href);
    if (target == NULL)
        return refuse_attribute_value(&use->style, ATTRIBUTE_HREF,
                                      "#ID of an element in this file, since nothing is fetched");
    for (const struct instance *ancestor = use; ancestor != NULL; ancestor = ancestor->parent)
        if (ancestor->style.element == target)
            return fail_at(document->error, document->input, use->style.element->at,
                           "this <use> of %.48s is a use of itself. Remove it.", href);
    if (svg->cloned_commands > MAX_CLONED_COMMANDS)
        return fail_too_large_at(document->error, document->input, use->style.element->at,
                                 "use multiplies the file to more than %d segments. Simplify it.",
                                 MAX_CLONED_COMMANDS);
    if (use->uses > MAX_USE_DEPTH)
        return fail_too_large_at(document->error, document->input, use->style.element->at,
                                 "use is nested more than %d deep. Unlink the clones.",
                                 MAX_USE_DEPTH);
    return target->tag == TAG_SYMBOL ? refuse_element(document, target)
                                     : draw_element(svg, use, target, &(bool){false});
}

static bool draw_content(struct svg *svg, const struct instance *instance)
{
    const struct element *const element = instance->style.element;
    const enum role role = instance->depth == 1 ? ROLE_GROUP : svg_tags[element->tag].role;
    if (!(role == ROLE_FIGURE ? draw_figure(svg, instance)
          : role == ROLE_TEXT ? check_text(&instance->style)
          : element->tag == TAG_USE
              ? draw_use(svg, instance)
              : role == ROLE_GROUP || refuse_element(&svg->document, element)))
        return false;

    const bool is_container = role == ROLE_GROUP && element->tag != TAG_USE;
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

/* Clips, masks and filters matter only if they have something to act on. */
static bool draw_with_effects(struct svg *svg, const struct instance *instance)
{
    const struct style *const style = &instance->style;
    const uint32_t first = svg->builder.drawing->nodes.count;
    if (!draw_content(svg, instance))
        return false;
    if (svg->builder.drawing->nodes.count == first)
        return true;
    for (enum attribute mask = ATTRIBUTE_MASK; mask <= ATTRIBUTE_MASK_IMAGE; mask++)
        if (style_has(style, mask))
            return refuse_attribute(style, mask, "Remove the mask, or cut the paths with it");
    for (enum attribute move = ATTRIBUTE_TRANSLATE; move <= ATTRIBUTE_SCALE; move++)
        if (style_has(style, move))
            return refuse_attribute(style, move, "Write it as a transform");
    if (style_has(style, ATTRIBUTE_FILTER))
        return refuse_attribute(style, ATTRIBUTE_FILTER, "Remove the filter");
    return !style_has(style, ATTRIBUTE_CLIP_PATH) ||
           check_clip(&svg->builder, &svg->frame, style, instance->transform, first);
}

/* Sets `chosen` if the element meets its conditions, which is what a <switch> asks. */
static bool draw_element(struct svg *svg, const struct instance *parent,
                         const struct element *element, bool *chosen)
{
    if (svg_tags[element->tag].role == ROLE_NONE)
        return true;
    struct instance instance = {parent, .depth = parent->depth + 1,
                                .uses = parent->uses + (element->tag == TAG_USE)};
    if (!style_compute(&instance.style, &parent->style, element))
        return false;
    *chosen = meets_conditions(&instance.style);
    if (!*chosen || style_is(&instance.style, ATTRIBUTE_DISPLAY, "none"))
        return true;
    if (instance.depth > MAX_TOTAL_DEPTH)
        return fail_too_large_at(
            svg->document.error, svg->document.input, element->at,
            "groups and use are nested too deep. Ungroup them, or unlink the clones.");
    double opacity = 1;
    if (!style_number(&instance.style, ATTRIBUTE_OPACITY, &opacity))
        return false;
    if (opacity <= 0)
        return true;

    /* Browsers turn the root about its centre. */
    const struct bounds frame = svg->frame.bounds;
    const bool centred = instance.depth == 1 && frame.min.x < frame.max.x;
    const struct point origin =
        centred ? times(plus(frame.min, frame.max), 0.5) : (struct point){0, 0};
    if (!style_transform(&instance.style, origin, &instance.transform))
        return false;
    instance.transform = compose(parent->transform, instance.transform);
    return cross(instance.transform.x, instance.transform.y) == 0 ||
           draw_with_effects(svg, &instance);
}

static bool draw_document(struct svg *svg)
{
    struct document *const document = &svg->document;
    const struct element *const root = document->elements.items;
    struct instance top = {.style = {document}, .transform = IDENTITY_TRANSFORM};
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
    /* A sprite sheet paints nothing, and its symbols are why. */
    for (uint32_t i = 0; svg->builder.drawing->nodes.count == 0 && i < root->size; i++)
        if (root[i].tag == TAG_SYMBOL)
            return refuse_element(document, &root[i]);
    return true;
}

bool svg_decode(const struct input *input, bool lines_only, const struct resources *resources,
                struct drawing *drawing, struct error *error)
{
    *drawing = (struct drawing){DRAWING_SVG};
    struct svg svg = {{input, resources->arena, resources->cancel, error},
                      {drawing, resources->arena, error},
                      .lines_only = lines_only};
    const bool decoded = xml_read(&svg.document) && draw_document(&svg);
    arena_free(resources->arena, svg.paths);
    document_free(&svg.document);
    return decoded;
}

#include "source/vector/svg/svg.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/frame.h"
#include "source/vector/svg/paint.h"
#include "source/vector/svg/transform.h"
#include "source/vector/svg/xml.h"

struct svg {
    struct painter *painter;
    struct document document;
    struct frame frame;
};

/* An element that is being drawn, within its parent or the <use> that refers to it. */
struct level {
    const struct level *above;
    struct style style;
    struct transform transform; /* to the root's coordinates */
    int depth, uses;            /* how many levels lead here, and how many of them are a use */
};

static bool draw_element(struct svg *svg, const struct level *above, const struct element *element);

/* As a browser in English with no extensions would judge them. */
static bool meets_conditions(const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_SYSTEM_LANGUAGE];
    bool english = at == NULL;
    for (; !english && *at != '\0'; at = skip_separator(at + strcspn(at, ",")))
        english = scan_word(&at, "en") && !isalpha((unsigned char)*at);
    return english && style->values[ATTRIBUTE_REQUIRED_EXTENSIONS] == NULL;
}

static void draw_use(struct svg *svg, const struct level *level)
{
    struct reading *const reading = svg->document.reading;
    const char *const href = level->style.values[ATTRIBUTE_HREF];
    const struct element *const target =
        href != NULL ? document_follow(&svg->document, href) : NULL;
    if (target == NULL) {
        if (href != NULL)
            refuse_attribute_value(&level->style, ATTRIBUTE_HREF,
                                   "#ID of an element in this file, since nothing is fetched");
        return;
    }
    for (const struct level *above = level; above != NULL; above = above->above)
        if (above->style.element == target)
            reading_fail(reading, ERROR_BAD_SHAPE,
                         "this <use> of %.48s is a use of itself. Remove it.", href);
    if (level->uses > MAX_NESTING)
        reading_fail(reading, ERROR_TOO_LARGE,
                     "use is nested more than %d deep. Unlink the clones.", MAX_NESTING);
    if (target->tag == TAG_SYMBOL)
        refuse_element(reading, target);
    draw_element(svg, level, target);
}

static void draw_content(struct svg *svg, const struct level *level)
{
    const struct element *const element = level->style.element;
    const enum role role = level->above->above == NULL ? ROLE_GROUP : svg_tags[element->tag].role;
    if (role == ROLE_FIGURE)
        paint_figure(svg->painter, &level->style, level->transform);
    else if (element->tag == TAG_USE)
        draw_use(svg, level);
    else if (role == ROLE_TEXT
                 ? element->has_text && (element->size > 1 || is_painted(&level->style))
                 : role != ROLE_GROUP)
        refuse_element(svg->document.reading, element);

    const bool holds_graphics = role == ROLE_GROUP && element->tag != TAG_USE;
    FOR_CHILDREN (child, element) {
        const enum role child_role = svg_tags[child->tag].role;
        svg->document.work++;
        if (child_role == ROLE_ANIMATION)
            refuse_element(svg->document.reading, child);
        if (holds_graphics && child_role != ROLE_NONE && draw_element(svg, level, child) &&
            element->tag == TAG_SWITCH)
            break;
    }
}

/* Clips, masks and filters matter only if they have something to act on. */
static void draw_with_effects(struct svg *svg, const struct level *level)
{
    struct painter *const painter = svg->painter;
    const struct style *const style = &level->style;
    const struct bounds before = painter->bounds;
    painter->bounds = EMPTY_BOUNDS;
    draw_content(svg, level);
    const struct bounds painted = painter->bounds;
    painter->bounds = before;
    if (painted.min.x > painted.max.x)
        return;
    bounds_add(&painter->bounds, painted.min);
    bounds_add(&painter->bounds, painted.max);
    for (enum attribute mask = ATTRIBUTE_MASK; mask <= ATTRIBUTE_MASK_IMAGE; mask++)
        if (style_has(style, mask))
            refuse_attribute(style, mask, "Remove the mask, or cut the paths with it");
    for (enum attribute move = ATTRIBUTE_TRANSLATE; move <= ATTRIBUTE_SCALE; move++)
        if (style_has(style, move))
            refuse_attribute(style, move, "Write it as a transform");
    if (style_has(style, ATTRIBUTE_FILTER))
        refuse_attribute(style, ATTRIBUTE_FILTER, "Remove the filter");
    if (style_has(style, ATTRIBUTE_CLIP_PATH) && !painter->measuring)
        check_clip(painter, &svg->frame, style, level->transform, painted);
}

/* Returns whether the element meets its conditions, which is what a <switch> asks. */
static bool draw_element(struct svg *svg, const struct level *above, const struct element *element)
{
    if (!may_go_on(svg->document.reading) || svg_tags[element->tag].role == ROLE_NONE)
        return false;
    struct level level = {above, .depth = above->depth + 1,
                          .uses = above->uses + (element->tag == TAG_USE)};
    style_compute(&level.style, &above->style, element);
    if (!meets_conditions(&level.style))
        return false;
    if (level.depth > 4 * MAX_NESTING)
        reading_fail(svg->document.reading, ERROR_TOO_LARGE,
                     "groups and use are nested too deep. Ungroup them, or unlink the clones.");
    if (style_is(&level.style, ATTRIBUTE_DISPLAY, "none") ||
        style_number(&level.style, ATTRIBUTE_OPACITY, 1) <= 0)
        return true;

    /* Browsers turn the root about its centre. */
    const struct bounds frame = svg->frame.bounds;
    const bool centred = above->above == NULL && frame.min.x < frame.max.x;
    const struct point origin =
        centred ? times(plus(frame.min, frame.max), 0.5) : (struct point){0, 0};
    level.transform = compose(above->transform, style_transform(&level.style, origin));
    if (cross(level.transform.x, level.transform.y) != 0)
        draw_with_effects(svg, &level);
    return true;
}

static void draw(struct painter *painter, void *source)
{
    struct svg *const svg = source;
    const struct level top = {.style = {&svg->document, .viewport = svg->frame.size},
                              .transform = IDENTITY_TRANSFORM};
    svg->painter = painter;
    svg->document.work = 0;
    draw_element(svg, &top, svg->document.elements.items);
}

/* A sprite sheet paints nothing, and its symbols are why. */
static void explain_emptiness(const struct svg *svg)
{
    const struct document *const document = &svg->document;
    for (uint32_t i = 0; i < document->elements.count; i++)
        if (document->elements.items[i].tag == TAG_SYMBOL)
            refuse_element(document->reading, &document->elements.items[i]);
}

void svg_read(struct painter *painter, const char *text)
{
    struct svg svg = {.document = {painter->reading}};
    if (xml_read(&svg.document, text)) {
        struct style root;
        style_compute(&root, &(struct style){&svg.document}, svg.document.elements.items);
        svg.frame = frame_of(&root);
        painter_draw(painter, frame_view(&svg.frame, painter->placement), draw, &svg);
        if (painter->segments == 0)
            explain_emptiness(&svg);
    }
    document_release(&svg.document);
}

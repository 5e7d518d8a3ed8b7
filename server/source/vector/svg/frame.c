#include "source/vector/svg/frame.h"

#include "source/outline.h"
#include "source/vector/scanner.h"
#include "source/vector/svg/figure.h"
#include "source/vector/svg/transform.h"

/* NaN where it is missing or a percentage. */
static double own_length(const struct style *root, enum attribute attribute)
{
    const char *at = root->values[attribute];
    double length;
    return at != NULL && scan_length(root, &at, NAN, &length) && *at == '\0' ? length : NAN;
}

bool read_frame(const struct style *root, struct frame *frame)
{
    const char *at = root->values[ATTRIBUTE_VIEW_BOX];
    if (at == NULL) {
        const struct point size = {own_length(root, ATTRIBUTE_WIDTH),
                                   own_length(root, ATTRIBUTE_HEIGHT)};
        /* A browser's default size serves for percentages. */
        *frame = size.x > 0 && size.y > 0 ? (struct frame){{{0, 0}, size}, size}
                                          : (struct frame){EMPTY_BOUNDS, {300, 150}};
        return true;
    }
    double box[4] = {0};
    if (scan_numbers(&at, box, 4) < 4 || *at != '\0' || !(box[2] > 0 && box[3] > 0))
        return refuse_attribute_value(root, ATTRIBUTE_VIEW_BOX,
                                      "x, y, and a width and height above 0");
    *frame =
        (struct frame){{{box[0], box[1]}, {box[0] + box[2], box[1] + box[3]}}, {box[2], box[3]}};
    return true;
}

/* The one child that draws anything, or NULL. */
static const struct element *only_child(struct document *document, const struct element *parent)
{
    const struct element *only = NULL;
    uint32_t count = 0;
    document->work += parent->size;
    FOR_CHILDREN (child, parent) {
        if (svg_tags[child->tag].role != ROLE_NONE) {
            only = child;
            count++;
        }
    }
    return count == 1 ? only : NULL;
}

/* Adds the path of a clip path that is one figure, or a use of one, and otherwise nothing. */
static bool add_clip(struct drawing_builder *builder, const struct style *user,
                     const struct element *element, struct transform *transform)
{
    const struct style top = {user->document, .viewport = user->viewport};
    for (int depth = 0; element != NULL && depth < MAX_ELEMENT_DEPTH; depth++) {
        struct style style;
        struct transform own;
        if (!style_compute(&style, &top, element) ||
            !style_transform(&style, (struct point){0, 0}, &own))
            return false;
        *transform = compose(*transform, own);
        if (style_has(&style, ATTRIBUTE_CLIP_PATH) || style_is(&style, ATTRIBUTE_DISPLAY, "none") ||
            style_is(&style, ATTRIBUTE_CLIP_PATH_UNITS, "objectBoundingBox"))
            return true;
        if (svg_tags[element->tag].role == ROLE_FIGURE)
            return add_figure(builder, &style);
        const char *const href = element->tag == TAG_USE ? style.values[ATTRIBUTE_HREF] : NULL;
        element = href != NULL ? document_follow(user->document, href)
                               : only_child(user->document, element);
    }
    return true;
}

/* Whether the path is an upright rectangle, which it is if its vertices fill their bounds. */
static bool find_rectangle(const struct drawing *drawing, struct path_range path,
                           const struct transform *transform, struct bounds *bounds)
{
    struct point first = {0, 0}, previous = first;
    double area = 0;
    uint32_t moves = 0;
    *bounds = EMPTY_BOUNDS;
    for (struct path_command command; path_next(drawing, &path, &command);) {
        const struct point point =
            command.verb == VERB_CLOSE ? first : transform_point(transform, command.to);
        moves += command.verb == VERB_MOVE;
        first = command.verb == VERB_MOVE ? point : first;
        area += cross(minus(previous, first), minus(point, first)) / 2;
        bounds_add(bounds, point);
        previous = point;
    }
    const struct point size = minus(bounds->max, bounds->min);
    return moves == 1 && fabs(fabs(area) / (size.x * size.y) - 1) < 1e-4;
}

static bool covers(struct bounds outer, struct bounds inner, double slack)
{
    return outer.min.x <= inner.min.x + slack && outer.min.y <= inner.min.y + slack &&
           outer.max.x >= inner.max.x - slack && outer.max.y >= inner.max.y - slack;
}

bool check_clip(struct drawing_builder *builder, const struct frame *frame,
                const struct style *style, struct transform transform, uint32_t first_node)
{
    struct document *const document = style->document;
    const struct element *const clip =
        document_follow(document, style->values[ATTRIBUTE_CLIP_PATH]);
    if (clip != NULL && clip->tag == TAG_CLIP_PATH && !add_clip(builder, style, clip, &transform))
        return false;
    struct bounds rectangle, painted;
    if (find_rectangle(builder->drawing, drawing_end_path(builder, NULL), &transform, &rectangle)) {
        /* Figma rounds a file's size up to whole units, and leaves its frame as it was. */
        const double rounding = fmin(1, fmin(frame->size.x, frame->size.y) / 16);
        if (frame->bounds.min.x < frame->bounds.max.x && covers(rectangle, frame->bounds, rounding))
            return true;
        struct drawing content = *builder->drawing;
        content.nodes.items += first_node;
        content.nodes.count -= first_node;
        if (!outline_bounds(&content, FILL_AUTO, &(struct placement){64, 64},
                            &(struct resources){document->arena, document->cancel}, &painted,
                            document->error))
            return false;
        if (covers(rectangle, painted, norm(minus(rectangle.max, rectangle.min)) / 16384))
            return true;
    }
    return refuse_attribute(style, ATTRIBUTE_CLIP_PATH,
                            "Only a clip path that is the frame is allowed: release it, or "
                            "intersect the paths with it");
}

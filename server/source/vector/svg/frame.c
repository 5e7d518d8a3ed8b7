#include "source/vector/svg/frame.h"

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

struct frame frame_of(const struct style *root)
{
    const char *at = root->values[ATTRIBUTE_VIEW_BOX];
    if (at == NULL) {
        const struct point size = {own_length(root, ATTRIBUTE_WIDTH),
                                   own_length(root, ATTRIBUTE_HEIGHT)};
        /* A browser's default size serves for percentages. */
        return size.x > 0 && size.y > 0 ? (struct frame){{{0, 0}, size}, size}
                                        : (struct frame){EMPTY_BOUNDS, {300, 150}};
    }
    double box[4] = {0};
    if (scan_numbers(&at, box, 4) < 4 || *at != '\0' || !(box[2] > 0 && box[3] > 0))
        refuse_attribute_value(root, ATTRIBUTE_VIEW_BOX, "x, y, and a width and height above 0");
    return (struct frame){{{box[0], box[1]}, {box[0] + box[2], box[1] + box[3]}}, {box[2], box[3]}};
}

struct view frame_view(const struct frame *frame, const struct placement *placement)
{
    if (placement->view.kind != VIEW_AUTO)
        return placement->view;
    return frame->bounds.min.x > frame->bounds.max.x ? (struct view){VIEW_FIT}
                                                     : view_fit(placement, frame->bounds, false);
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

/* Builds the path of a clip path that is one figure, or a use of one. */
static bool trace_clip(struct path *path, const struct style *user, const struct element *element,
                       struct transform *transform)
{
    const struct style top = {user->document, .viewport = user->viewport};
    for (int depth = 0; element != NULL && depth < MAX_NESTING; depth++) {
        struct style style;
        style_compute(&style, &top, element);
        *transform = compose(*transform, style_transform(&style, (struct point){0, 0}));
        if (style_has(&style, ATTRIBUTE_CLIP_PATH) || style_is(&style, ATTRIBUTE_DISPLAY, "none") ||
            style_is(&style, ATTRIBUTE_CLIP_PATH_UNITS, "objectBoundingBox"))
            return false;
        if (svg_tags[element->tag].role == ROLE_FIGURE) {
            path_reset(path, INFINITY, 0);
            path_add_figure(path, &style);
            return path->subpaths.count == 1 && !path->reading->failed;
        }
        const char *const href = element->tag == TAG_USE ? style.values[ATTRIBUTE_HREF] : NULL;
        element = href != NULL ? document_follow(user->document, href)
                               : only_child(user->document, element);
    }
    return false;
}

/* Whether the path is an upright rectangle, which it is if it fills its bounds. */
static bool find_rectangle(const struct path *path, const struct transform *transform,
                           struct bounds *bounds)
{
    const struct point first = transform_point(transform, path->vertices.items[0].at);
    struct point previous = first;
    double area = 0;
    *bounds = EMPTY_BOUNDS;
    for (uint32_t i = 0; i < path->vertices.count; i++) {
        const struct point point = transform_point(transform, path->vertices.items[i].at);
        area += cross(minus(previous, first), minus(point, first)) / 2;
        bounds_add(bounds, point);
        previous = point;
    }
    const struct point size = minus(bounds->max, bounds->min);
    return fabs(fabs(area) / (size.x * size.y) - 1) < 1e-4;
}

static bool covers(struct bounds outer, struct bounds inner, double slack)
{
    return outer.min.x <= inner.min.x + slack && outer.min.y <= inner.min.y + slack &&
           outer.max.x >= inner.max.x - slack && outer.max.y >= inner.max.y - slack;
}

void check_clip(struct painter *painter, const struct frame *frame, const struct style *style,
                struct transform transform, struct bounds painted)
{
    const struct element *const clip =
        document_follow(style->document, style->values[ATTRIBUTE_CLIP_PATH]);
    struct bounds rectangle;
    if (clip != NULL && clip->tag == TAG_CLIP_PATH &&
        trace_clip(&painter->path, style, clip, &transform) &&
        find_rectangle(&painter->path, &transform, &rectangle)) {
        /* Figma rounds a file's size up to whole units, and leaves its frame as it was. */
        const double rounding = fmin(1, fmin(frame->size.x, frame->size.y) / 16);
        const struct point scale = painter->mapping.scale;
        if (covers(rectangle, painted, 1.0 / 1024 / fmax(fabs(scale.x), fabs(scale.y))) ||
            (frame->bounds.min.x < frame->bounds.max.x &&
             covers(rectangle, frame->bounds, rounding)))
            return;
    }
    refuse_attribute(style, ATTRIBUTE_CLIP_PATH,
                     "Only a clip path that is the frame is allowed: release it, or intersect the "
                     "paths with it");
}

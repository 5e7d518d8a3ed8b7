#include "source/vector/svg/frame.h"

#include "source/vector/scanner.h"
#include "source/vector/svg/transform.h"

/* The root's width or height, or NaN if that is missing or a percentage. */
static double own_length(const struct style *root, enum attribute attribute)
{
    const char *at = root->values[attribute];
    double length;
    return at != NULL && scan_length(root, &at, NAN, &length) && *at == '\0' ? length : NAN;
}

static bool find_own_size(const struct style *root, struct point *size)
{
    *size = (struct point){own_length(root, ATTRIBUTE_WIDTH), own_length(root, ATTRIBUTE_HEIGHT)};
    return size->x > 0 && size->y > 0;
}

static bool read_view_box(const struct style *style, struct frame *frame)
{
    const char *at = style->values[ATTRIBUTE_VIEW_BOX];
    double box[4] = {0};
    if (scan_numbers(&at, box, 4) < 4 || *at != '\0' || !(box[2] > 0 && box[3] > 0))
        return refuse_attribute_value(style, ATTRIBUTE_VIEW_BOX,
                                      "x, y, and a width and height above 0");
    *frame =
        (struct frame){{{box[0], box[1]}, {box[0] + box[2], box[1] + box[3]}}, {box[2], box[3]}};
    return true;
}

bool read_frame(const struct style *root, struct frame *frame)
{
    if (root->values[ATTRIBUTE_VIEW_BOX] != NULL)
        return read_view_box(root, frame);
    struct point size;
    /* A browser's default size serves for percentages. */
    *frame = find_own_size(root, &size) ? (struct frame){{{0, 0}, size}, size}
                                        : (struct frame){EMPTY_BOUNDS, {300, 150}};
    return true;
}

/* The meaning of preserveAspectRatio. */
struct fitting {
    enum { FIT_MEET, FIT_SLICE, FIT_STRETCH } kind;
    struct point align; /* the share of the spare room that lies before the frame */
};

static const struct fitting centred = {FIT_MEET, {0.5, 0.5}};

static bool scan_alignment(const char **at, const char *axis, double *share)
{
    if (!scan_word(at, axis))
        return false;
    *share = scan_word(at, "Min") ? 0 : scan_word(at, "Mid") ? 0.5 : scan_word(at, "Max") ? 1 : NAN;
    return !isnan(*share);
}

static bool read_fitting(const struct style *style, struct fitting *fitting)
{
    const char *at = style->values[ATTRIBUTE_PRESERVE_ASPECT_RATIO];
    *fitting = centred;
    if (at == NULL)
        return true;
    const bool stretches = scan_word(&at, "none");
    const bool aligned = stretches || (scan_alignment(&at, "x", &fitting->align.x) &&
                                       scan_alignment(&at, "Y", &fitting->align.y));
    at = skip_space(at);
    const bool slices = !scan_word(&at, "meet") && scan_word(&at, "slice");
    fitting->kind = stretches ? FIT_STRETCH : slices ? FIT_SLICE : FIT_MEET;
    return (aligned && *at == '\0') ||
           refuse_attribute_value(style, ATTRIBUTE_PRESERVE_ASPECT_RATIO,
                                  "none, or such as xMidYMid meet");
}

/* From the frame's coordinates to those of a viewport whose corner is the origin. */
static struct transform fit(const struct frame *frame, struct point size, struct fitting fitting)
{
    struct point scale = {size.x / frame->size.x, size.y / frame->size.y};
    if (fitting.kind != FIT_STRETCH)
        scale.x = scale.y = (fitting.kind == FIT_SLICE ? fmax : fmin)(scale.x, scale.y);
    const struct point spare = {size.x - scale.x * frame->size.x, size.y - scale.y * frame->size.y};
    return (struct transform){{scale.x, 0},
                              {0, scale.y},
                              {spare.x * fitting.align.x - scale.x * frame->bounds.min.x,
                               spare.y * fitting.align.y - scale.y * frame->bounds.min.y}};
}

/* The root's transform in the frame's coordinates, if the file is shown at `size`. */
static bool transform_at_size(const struct style *root, const struct frame *frame,
                              struct point size, struct transform *transform)
{
    struct style shown = *root;
    shown.viewport = size;
    if (!style_transform(&shown, times(size, 0.5), transform))
        return false;
    const struct transform to = fit(frame, size, centred);
    const double scale = 1 / to.x.x;
    const struct transform from = {{scale, 0}, {0, scale}, times(to.origin, -scale)};
    *transform = compose(from, compose(*transform, to));
    return true;
}

bool read_root_transform(const struct style *root, const struct frame *frame,
                         struct transform *transform)
{
    struct point size;
    struct transform larger;
    if (!style_has(root, ATTRIBUTE_TRANSFORM) || frame->bounds.min.x > frame->bounds.max.x)
        return style_transform(root, (struct point){0, 0}, transform);
    if (find_own_size(root, &size))
        return transform_at_size(root, frame, size, transform);
    return transform_at_size(root, frame, frame->size, transform) &&
           transform_at_size(root, frame, times(frame->size, 2), &larger) &&
           (norm(minus(larger.origin, transform->origin)) <= 1e-9 * norm(frame->size) ||
            refuse_attribute(
                root, ATTRIBUTE_TRANSFORM,
                "On the root it moves by pixels of the screen, and the file has no "
                "size. Give it a width and a height, or move the transform to a <g>."));
}

bool check_root_effects(const struct style *root, const struct frame *frame)
{
    struct point size;
    const bool is_in_pixels = root->values[ATTRIBUTE_VIEW_BOX] == NULL ||
                              (norm(frame->bounds.min) == 0 &&
                               (!find_own_size(root, &size) || same_point(size, frame->size)));
    for (enum attribute effect = ATTRIBUTE_CLIP_PATH; effect <= ATTRIBUTE_MASK; effect++)
        if (style_has(root, effect) && !is_in_pixels)
            return refuse_attribute(
                root, effect, "On the root, programs differ about its units. Move it to a <g>.");
    return true;
}

bool read_viewport(const struct style *style, const struct style *use, struct viewport *viewport)
{
    struct point corner, size = style->viewport;
    int overflow;
    if (!style_point(style, ATTRIBUTE_X, &corner) ||
        !style_keyword(style, ATTRIBUTE_OVERFLOW, "hidden scroll clip visible auto", &overflow))
        return false;
    const struct style *const sizers[] = {style, use};
    for (size_t i = 0; i < COUNT_OF(sizers) && sizers[i] != NULL; i++)
        if (!style_length(sizers[i], ATTRIBUTE_WIDTH, style->viewport.x, &size.x) ||
            !style_length(sizers[i], ATTRIBUTE_HEIGHT, style->viewport.y, &size.y))
            return false;
    size = (struct point){fmax(size.x, 0), fmax(size.y, 0)};
    *viewport =
        (struct viewport){{corner, plus(corner, size)}, overflow < 3, translation(corner), size};
    if (style->values[ATTRIBUTE_VIEW_BOX] == NULL)
        return true;
    struct frame frame = {0};
    struct fitting fitting;
    if (!read_view_box(style, &frame) || !read_fitting(style, &fitting))
        return false;
    viewport->transform = compose(viewport->transform, fit(&frame, size, fitting));
    viewport->size = frame.size;
    return true;
}

bool enter_viewport(struct style *style)
{
    struct frame frame;
    struct viewport viewport;
    if (style->element == style->document->elements.items) {
        if (!read_frame(style, &frame))
            return false;
        style->viewport = frame.size;
    } else if (svg_tags[style->element->tag].role == ROLE_VIEWPORT) {
        if (!read_viewport(style, NULL, &viewport))
            return false;
        style->viewport = viewport.size;
    }
    return true;
}

#include "source/vector/svg/transform.h"

#include "source/vector/scanner.h"

enum transform_function {
    MATRIX,
    TRANSLATE_X,
    TRANSLATE_Y,
    TRANSLATE,
    SCALE_X,
    SCALE_Y,
    SCALE,
    ROTATE,
    SKEW_X,
    SKEW_Y
};

/* A name comes before any that it starts with. `counts` has a bit for each number of arguments. */
static const struct {
    const char *name;
    unsigned counts;
} functions[] = {
    [MATRIX] = {"matrix", 1 << 6},          [TRANSLATE_X] = {"translateX", 1 << 1},
    [TRANSLATE_Y] = {"translateY", 1 << 1}, [TRANSLATE] = {"translate", 1 << 1 | 1 << 2},
    [SCALE_X] = {"scaleX", 1 << 1},         [SCALE_Y] = {"scaleY", 1 << 1},
    [SCALE] = {"scale", 1 << 1 | 1 << 2},   [ROTATE] = {"rotate", 1 << 1 | 1 << 3},
    [SKEW_X] = {"skewX", 1 << 1},           [SKEW_Y] = {"skewY", 1 << 1},
};

static struct transform about(struct point origin, struct transform transform)
{
    return compose(translation(origin), compose(transform, translation(times(origin, -1))));
}

static struct transform transform_of(enum transform_function function, const double v[6], int count)
{
    switch (function) {
    case MATRIX:
        return (struct transform){{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}};
    case TRANSLATE_Y:
        return translation((struct point){0, v[0]});
    case SCALE_X:
        return (struct transform){{v[0], 0}, {0, 1}};
    case SCALE_Y:
        return (struct transform){{1, 0}, {0, v[0]}};
    case SCALE:
        return (struct transform){{v[0], 0}, {0, v[count - 1]}};
    case ROTATE:
        return about((struct point){v[1], v[2]},
                     (struct transform){{cos(v[0]), sin(v[0])}, {-sin(v[0]), cos(v[0])}});
    case SKEW_X:
        return (struct transform){{1, 0}, {tan(v[0]), 1}};
    case SKEW_Y:
        return (struct transform){{1, tan(v[0])}, {0, 1}};
    default:
        return translation((struct point){v[0], v[1]});
    }
}

static bool scan_function(const struct style *style, const char **at, struct transform *transform)
{
    enum transform_function function = MATRIX;
    while (!scan_word(at, functions[function].name))
        if (++function == COUNT_OF(functions))
            return false;
    *at = skip_space(*at);
    if (!scan_word(at, "("))
        return false;
    double values[6] = {0};
    int count = 0;
    for (*at = skip_space(*at); !scan_word(at, ")"); *at = skip_separator(*at), count++) {
        const bool scales = function >= SCALE_X && function <= SCALE;
        const bool is_y = count == 1 || function == TRANSLATE_Y;
        const double whole = scales ? 1 : is_y ? style->viewport.y : style->viewport.x;
        if (count == (int)COUNT_OF(values) ||
            !(function >= ROTATE && count == 0 ? scan_angle(at, values)
                                               : scan_length(style, at, whole, &values[count])))
            return false;
    }
    if ((functions[function].counts >> count & 1) == 0)
        return false;
    *transform = compose(*transform, transform_of(function, values, count));
    return true;
}

static bool read_origin(const struct style *style, struct point *origin)
{
    const struct point size = style->viewport;
    *origin = times(size, 0.5);
    const char *at = style->values[ATTRIBUTE_TRANSFORM_ORIGIN];
    for (int i = 0; i < 2 && *at != '\0'; i++, at = skip_separator(at)) {
        if (scan_word(&at, "left"))
            origin->x = 0;
        else if (scan_word(&at, "right"))
            origin->x = size.x;
        else if (scan_word(&at, "top"))
            origin->y = 0;
        else if (scan_word(&at, "bottom"))
            origin->y = size.y;
        else if (!scan_word(&at, "center"))
            scan_length(style, &at, i == 0 ? size.x : size.y, i == 0 ? &origin->x : &origin->y);
    }
    return *at == '\0' || refuse_attribute_value(style, ATTRIBUTE_TRANSFORM_ORIGIN,
                                                 "two lengths, or words such as center");
}

bool style_transform(const struct style *style, struct point origin, struct transform *transform)
{
    *transform = IDENTITY_TRANSFORM;
    if (style_has(style, ATTRIBUTE_TRANSFORM)) {
        for (const char *at = style->values[ATTRIBUTE_TRANSFORM]; *at != '\0';
             at = skip_separator(at))
            if (!scan_function(style, &at, transform))
                return refuse_attribute_value(
                    style, ATTRIBUTE_TRANSFORM,
                    "a list of matrix, translate, scale, rotate, skewX and skewY");
        if (style_has(style, ATTRIBUTE_TRANSFORM_BOX) &&
            !style_is(style, ATTRIBUTE_TRANSFORM_BOX, "view-box"))
            return refuse_attribute(style, ATTRIBUTE_TRANSFORM_BOX,
                                    "Write the transform as a matrix.");
        if (style_has(style, ATTRIBUTE_TRANSFORM_ORIGIN) && !read_origin(style, &origin))
            return false;
        *transform = about(origin, *transform);
    }
    struct point offset = {0, 0};
    if (style->element->tag == TAG_USE && !style_point(style, ATTRIBUTE_X, &offset))
        return false;
    *transform = compose(*transform, translation(offset));
    return true;
}

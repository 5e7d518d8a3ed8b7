#include "source/vector/svg/figure.h"

#include "source/vector/path_data.h"
#include "source/vector/scanner.h"

/* Either stands for the other, where only one is given. */
static struct point radii_of(const struct style *style)
{
    const double x = style_length(style, ATTRIBUTE_RX, style->viewport.x, -1);
    const double y = style_length(style, ATTRIBUTE_RY, style->viewport.y, -1);
    return (struct point){x >= 0 ? x : MAX(y, 0), y >= 0 ? y : MAX(x, 0)};
}

/* A rectangle with rounded corners, of which an ellipse is one with no straight sides. */
static void add_rounded(struct path *path, struct point corner, struct point size,
                        struct point radii)
{
    if (!(size.x > 0 && size.y > 0))
        return;
    radii = radii.x > 0 && radii.y > 0
                ? (struct point){MIN(radii.x, size.x / 2), MIN(radii.y, size.y / 2)}
                : (struct point){0, 0};
    const struct point near = corner, far = plus(corner, size);
    const struct point low = plus(near, radii), high = minus(far, radii);
    const struct point ends[8] = {{high.x, near.y}, {far.x, low.y}, {far.x, high.y},
                                  {high.x, far.y},  {low.x, far.y}, {near.x, high.y},
                                  {near.x, low.y},  {low.x, near.y}};
    path_move(path, ends[7]);
    for (size_t i = 0; i < COUNT_OF(ends); i += 2) {
        path_line(path, ends[i]);
        path_arc(path, radii, 0, false, true, ends[i + 1]);
    }
    path_close(path);
}

static void add_ellipse(struct path *path, const struct style *style, struct point radii)
{
    add_rounded(path, minus(style_point(style, ATTRIBUTE_CX), radii), times(radii, 2), radii);
}

static void add_points(struct path *path, const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_POINTS];
    for (bool first = true; at != NULL && *at != '\0' && !path->reading->failed; first = false) {
        double pair[2];
        if (scan_numbers(&at, pair, 2) < 2)
            refuse_attribute_value(style, ATTRIBUTE_POINTS, "pairs of numbers");
        else
            (first ? path_move : path_line)(path, (struct point){pair[0], pair[1]});
    }
    if (at != NULL && style->element->tag == TAG_POLYGON)
        path_close(path);
}

void path_add_figure(struct path *path, const struct style *style)
{
    switch (style->element->tag) {
    case TAG_RECT:
        add_rounded(path, style_point(style, ATTRIBUTE_X), style_point(style, ATTRIBUTE_WIDTH),
                    radii_of(style));
        break;
    case TAG_CIRCLE: {
        const double radius = style_length(style, ATTRIBUTE_R, style_diagonal(style), 0);
        add_ellipse(path, style, (struct point){radius, radius});
        break;
    }
    case TAG_ELLIPSE:
        add_ellipse(path, style, radii_of(style));
        break;
    case TAG_LINE:
        path_move(path, style_point(style, ATTRIBUTE_X1));
        path_line(path, style_point(style, ATTRIBUTE_X2));
        break;
    case TAG_POLYLINE:
    case TAG_POLYGON:
        add_points(path, style);
        break;
    default:
        if (style_has(style, ATTRIBUTE_D))
            path_add_data(path, style->values[ATTRIBUTE_D], false);
    }
}

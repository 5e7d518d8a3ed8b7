/* The elements and attributes of SVG that bear on an outline. All others are passed over. */
#ifndef SERVER_SOURCE_VECTOR_SVG_NAMES_H
#define SERVER_SOURCE_VECTOR_SVG_NAMES_H

#include "base/text.h"

/* What an element does where the picture reaches it. */
enum role {
    ROLE_NONE,
    ROLE_GROUP,
    ROLE_USE,
    ROLE_VIEWPORT,
    ROLE_FIGURE,
    ROLE_TEXT,
    ROLE_REFUSED,
    ROLE_ANIMATION
};

/* Remedies. The output of both commands can be read. */
#define TO_PATHS "Convert it to paths, as rsvg-convert -f svg IN.svg -o OUT.svg does."
#define TO_PICTURE                                                                                 \
    "Draw the file with rsvg-convert -w 2048 IN.svg -o OUT.png, and send that as mask, with "      \
    "invert=true if it is on a white page."

/*    tag               name                role       the remedy, if it is refused */
#define SVG_TAGS(TAG)                                                                              \
    TAG(PATH, "path", FIGURE, NULL)                                                                \
    TAG(RECT, "rect", FIGURE, NULL)                                                                \
    TAG(CIRCLE, "circle", FIGURE, NULL)                                                            \
    TAG(ELLIPSE, "ellipse", FIGURE, NULL)                                                          \
    TAG(LINE, "line", FIGURE, NULL)                                                                \
    TAG(POLYLINE, "polyline", FIGURE, NULL)                                                        \
    TAG(POLYGON, "polygon", FIGURE, NULL)                                                          \
    TAG(G, "g", GROUP, NULL)                                                                       \
    TAG(A, "a", GROUP, NULL)                                                                       \
    TAG(SWITCH, "switch", GROUP, NULL)                                                             \
    TAG(USE, "use", USE, NULL)                                                                     \
    TAG(SVG, "svg", VIEWPORT, NULL)                                                                \
    TAG(SYMBOL, "symbol", VIEWPORT, NULL)                                                          \
    TAG(TEXT, "text", TEXT, TO_PATHS)                                                              \
    TAG(FLOW_ROOT, "flowRoot", TEXT, "Convert it to paths, as Inkscape's Object to Path does.")    \
    TAG(IMAGE, "image", REFUSED, TO_PICTURE)                                                       \
    TAG(FOREIGN_OBJECT, "foreignObject", REFUSED, "Remove it, or send a screenshot as mask.")      \
    TAG(ANIMATE, "animate", ANIMATION, "Remove it.")                                               \
    TAG(ANIMATE_MOTION, "animateMotion", ANIMATION, "Remove it.")                                  \
    TAG(ANIMATE_TRANSFORM, "animateTransform", ANIMATION, "Remove it.")                            \
    TAG(SET, "set", ANIMATION, "Remove it.")                                                       \
    TAG(DEFS, "defs", NONE, NULL)                                                                  \
    TAG(STYLE, "style", NONE, NULL)                                                                \
    TAG(CLIP_PATH, "clipPath", NONE, NULL)                                                         \
    TAG(MASK, "mask", NONE, NULL)                                                                  \
    TAG(PATTERN, "pattern", NONE, NULL)                                                            \
    TAG(LINEAR_GRADIENT, "linearGradient", NONE, NULL)                                             \
    TAG(RADIAL_GRADIENT, "radialGradient", NONE, NULL)                                             \
    TAG(STOP, "stop", NONE, NULL)                                                                  \
    TAG(FE_MORPHOLOGY, "feMorphology", NONE, TO_PICTURE)                                           \
    TAG(FE_DISPLACEMENT_MAP, "feDisplacementMap", NONE, TO_PICTURE)

/* Where an attribute may be set, and whether children inherit it. */
enum scope { SCOPE_XML, SCOPE_CSS_ONLY, SCOPE_CSS, SCOPE_INHERITED };

#define SVG_ATTRIBUTES(ATTRIBUTE)                                                                  \
    ATTRIBUTE(D, "d", CSS)                                                                         \
    ATTRIBUTE(FILL, "fill", INHERITED)                                                             \
    ATTRIBUTE(FILL_RULE, "fill-rule", INHERITED)                                                   \
    ATTRIBUTE(FILL_OPACITY, "fill-opacity", INHERITED)                                             \
    ATTRIBUTE(STROKE, "stroke", INHERITED)                                                         \
    ATTRIBUTE(STROKE_WIDTH, "stroke-width", INHERITED)                                             \
    ATTRIBUTE(STROKE_LINECAP, "stroke-linecap", INHERITED)                                         \
    ATTRIBUTE(STROKE_LINEJOIN, "stroke-linejoin", INHERITED)                                       \
    ATTRIBUTE(STROKE_MITERLIMIT, "stroke-miterlimit", INHERITED)                                   \
    ATTRIBUTE(STROKE_OPACITY, "stroke-opacity", INHERITED)                                         \
    ATTRIBUTE(STROKE_DASHARRAY, "stroke-dasharray", INHERITED)                                     \
    ATTRIBUTE(STROKE_DASHOFFSET, "stroke-dashoffset", INHERITED)                                   \
    ATTRIBUTE(PAINT_ORDER, "paint-order", INHERITED)                                               \
    ATTRIBUTE(CLIP_RULE, "clip-rule", INHERITED)                                                   \
    ATTRIBUTE(COLOR, "color", INHERITED)                                                           \
    ATTRIBUTE(FONT_SIZE, "font-size", INHERITED)                                                   \
    ATTRIBUTE(FONT, "font", CSS_ONLY)                                                              \
    ATTRIBUTE(VISIBILITY, "visibility", INHERITED)                                                 \
    ATTRIBUTE(MARKER, "marker", INHERITED)                                                         \
    ATTRIBUTE(MARKER_START, "marker-start", INHERITED)                                             \
    ATTRIBUTE(MARKER_MID, "marker-mid", INHERITED)                                                 \
    ATTRIBUTE(MARKER_END, "marker-end", INHERITED)                                                 \
    ATTRIBUTE(DISPLAY, "display", CSS)                                                             \
    ATTRIBUTE(OPACITY, "opacity", CSS)                                                             \
    ATTRIBUTE(OVERFLOW, "overflow", CSS)                                                           \
    ATTRIBUTE(CLIP_PATH, "clip-path", CSS)                                                         \
    ATTRIBUTE(MASK, "mask", CSS)                                                                   \
    ATTRIBUTE(MASK_IMAGE, "mask-image", CSS_ONLY)                                                  \
    ATTRIBUTE(MASK_MODE, "mask-mode", CSS_ONLY)                                                    \
    ATTRIBUTE(MASK_TYPE, "mask-type", CSS)                                                         \
    ATTRIBUTE(FILTER, "filter", CSS)                                                               \
    ATTRIBUTE(VECTOR_EFFECT, "vector-effect", CSS)                                                 \
    ATTRIBUTE(STOP_COLOR, "stop-color", CSS)                                                       \
    ATTRIBUTE(STOP_OPACITY, "stop-opacity", CSS)                                                   \
    ATTRIBUTE(TRANSFORM, "transform", CSS)                                                         \
    ATTRIBUTE(TRANSFORM_ORIGIN, "transform-origin", CSS)                                           \
    ATTRIBUTE(TRANSFORM_BOX, "transform-box", CSS)                                                 \
    ATTRIBUTE(TRANSLATE, "translate", CSS_ONLY)                                                    \
    ATTRIBUTE(ROTATE, "rotate", CSS_ONLY)                                                          \
    ATTRIBUTE(SCALE, "scale", CSS_ONLY)                                                            \
    ATTRIBUTE(OFFSET_PATH, "offset-path", CSS_ONLY)                                                \
    ATTRIBUTE(X, "x", CSS)                                                                         \
    ATTRIBUTE(Y, "y", CSS)                                                                         \
    ATTRIBUTE(WIDTH, "width", CSS)                                                                 \
    ATTRIBUTE(HEIGHT, "height", CSS)                                                               \
    ATTRIBUTE(CX, "cx", CSS)                                                                       \
    ATTRIBUTE(CY, "cy", CSS)                                                                       \
    ATTRIBUTE(R, "r", CSS)                                                                         \
    ATTRIBUTE(RX, "rx", CSS)                                                                       \
    ATTRIBUTE(RY, "ry", CSS)                                                                       \
    ATTRIBUTE(X1, "x1", XML)                                                                       \
    ATTRIBUTE(Y1, "y1", XML)                                                                       \
    ATTRIBUTE(X2, "x2", XML)                                                                       \
    ATTRIBUTE(Y2, "y2", XML)                                                                       \
    ATTRIBUTE(POINTS, "points", XML)                                                               \
    ATTRIBUTE(PATH_LENGTH, "pathLength", XML)                                                      \
    ATTRIBUTE(ID, "id", XML)                                                                       \
    ATTRIBUTE(CLASS, "class", XML)                                                                 \
    ATTRIBUTE(STYLE, "style", XML)                                                                 \
    ATTRIBUTE(HREF, "href", XML)                                                                   \
    ATTRIBUTE(VIEW_BOX, "viewBox", XML)                                                            \
    ATTRIBUTE(PRESERVE_ASPECT_RATIO, "preserveAspectRatio", XML)                                   \
    ATTRIBUTE(CLIP_PATH_UNITS, "clipPathUnits", XML)                                               \
    ATTRIBUTE(MASK_UNITS, "maskUnits", XML)                                                        \
    ATTRIBUTE(MASK_CONTENT_UNITS, "maskContentUnits", XML)                                         \
    ATTRIBUTE(GRADIENT_UNITS, "gradientUnits", XML)                                                \
    ATTRIBUTE(PATTERN_UNITS, "patternUnits", XML)                                                  \
    ATTRIBUTE(REQUIRED_EXTENSIONS, "requiredExtensions", XML)                                      \
    ATTRIBUTE(SYSTEM_LANGUAGE, "systemLanguage", XML)

#define AS_TAG(tag, ...)             TAG_##tag,
#define AS_ATTRIBUTE(attribute, ...) ATTRIBUTE_##attribute,
enum tag { SVG_TAGS(AS_TAG) TAG_OTHER };
enum attribute {
    SVG_ATTRIBUTES(AS_ATTRIBUTE) ATTRIBUTE_COUNT,
    ATTRIBUTE_VARIABLE = ATTRIBUTE_COUNT
};

extern const struct tag_traits {
    const char *name;
    enum role role;
    const char *remedy;
} svg_tags[TAG_OTHER + 1];

extern const struct attribute_traits {
    const char *name;
    enum scope scope;
} svg_attributes[ATTRIBUTE_COUNT];

/* In any letter case, as HTML reads them. TAG_OTHER or ATTRIBUTE_COUNT for any other name. */
enum tag tag_named(struct text name);
enum attribute attribute_named(struct text name);

#endif

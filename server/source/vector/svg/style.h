/* The value of each attribute of one element, after the cascade and inheritance, and its meaning.
 * A value that cannot be read is refused, never passed over. */
#ifndef SERVER_SOURCE_VECTOR_SVG_STYLE_H
#define SERVER_SOURCE_VECTOR_SVG_STYLE_H

#include "source/region/plane.h"
#include "source/vector/svg/document.h"

struct style {
    struct document *document;
    const struct element *element;
    const struct style *parent;
    const struct element *top; /* the root, or what a <use> has cloned; selectors see no higher */
    struct point viewport;     /* the size that percentages are of */
    double font_size, root_font_size;    /* in user units; NaN where it is not understood */
    const char *values[ATTRIBUTE_COUNT]; /* NULL where the initial value holds */
    /* The style that each value is inherited from, or this one. An em is of its font size. */
    const struct style *owners[ATTRIBUTE_COUNT];
    char substituted[512]; /* the values that had a var() */
};

/* Whether the value is this word. */
bool style_is(const struct style *style, enum attribute attribute, const char *word);

/* Whether there is a value other than none. */
bool style_has(const struct style *style, enum attribute attribute);

/* The index of the value among `words`, which have a space between them. With no value it is 0. */
bool style_keyword(const struct style *style, enum attribute attribute, const char *words,
                   int *index);

/* Whether an attribute for units says objectBoundingBox. With no value, the answer stays. */
bool style_uses_box(const struct style *style, enum attribute attribute, bool *uses_box);

/* Finds the element that the value's url(#ID) names, or NULL if there is none. `rest` is set to
 * what follows the url(). If it is NULL, nothing may follow. */
bool style_reference(const struct style *style, enum attribute attribute,
                     const struct element **element, const char **rest);

/* Multiplies `opacity` by the value, if there is one. */
bool style_opacity(const struct style *style, enum attribute attribute, double *opacity);

/* A plain number or a percentage. With no value, `number` stays as it is. */
bool style_number(const struct style *style, enum attribute attribute, double *number);

/* In user units. `whole` is what 100% stands for. With no value, `length` stays as it is. */
bool style_length(const struct style *style, enum attribute attribute, double whole,
                  double *length);
bool scan_length(const struct style *style, const char **at, double whole, double *length);

/* Two lengths that are 0 unless given: `x`, and the attribute after it. */
bool style_point(const struct style *style, enum attribute x, struct point *point);

/* What percentages of a radius or a stroke's width are of. */
static inline double style_diagonal(const struct style *style)
{
    return norm(style->viewport) * M_SQRT1_2;
}

/* These return false. A remedy is a whole sentence. */
bool refuse_attribute_value(const struct style *style, enum attribute attribute,
                            const char *expected);
bool refuse_attribute(const struct style *style, enum attribute attribute, const char *remedy);
bool refuse_element(const struct document *document, const struct element *element);

#endif

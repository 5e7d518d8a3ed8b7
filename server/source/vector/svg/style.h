/* The value of each attribute of one element, after the cascade and inheritance, and its meaning.
 * A value that cannot be read is refused, never passed over. */
#ifndef SERVER_SOURCE_VECTOR_SVG_STYLE_H
#define SERVER_SOURCE_VECTOR_SVG_STYLE_H

#include "source/region/plane.h"
#include "source/vector/svg/document.h"

struct style {
    struct document *document;
    const struct element *element;
    struct point viewport;               /* the size that percentages are of */
    const char *values[ATTRIBUTE_COUNT]; /* NULL where the initial value holds */
};

/* Also points the reading at the element, for refusals. */
void style_compute(struct style *style, const struct style *parent, const struct element *element);

/* Whether the value is this word. */
bool style_is(const struct style *style, enum attribute attribute, const char *word);

/* Whether there is a value other than none. */
bool style_has(const struct style *style, enum attribute attribute);

/* The index of the value in `words`, which end in NULL. With no value it is 0. */
int style_keyword(const struct style *style, enum attribute attribute, const char *const *words);

/* A plain number or a percentage. */
double style_number(const struct style *style, enum attribute attribute, double initial);

/* In user units. `whole` is what 100% stands for. */
double style_length(const struct style *style, enum attribute attribute, double whole,
                    double initial);
bool scan_length(const struct style *style, const char **at, double whole, double *length);

/* Two lengths that are 0 unless given: `x`, and the attribute after it. */
struct point style_point(const struct style *style, enum attribute x);

/* What percentages of a radius or a stroke's width are of. */
static inline double style_diagonal(const struct style *style)
{
    return norm(style->viewport) * M_SQRT1_2;
}

/* These return false. */
bool refuse_attribute_value(const struct style *style, enum attribute attribute,
                            const char *expected);
bool refuse_attribute(const struct style *style, enum attribute attribute, const char *remedy);
bool refuse_element(struct reading *reading, const struct element *element);

#endif

#include "source/vector/svg/style.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"

bool style_is(const struct style *style, enum attribute attribute, const char *word)
{
    return style->values[attribute] != NULL && strcasecmp(style->values[attribute], word) == 0;
}

bool style_has(const struct style *style, enum attribute attribute)
{
    return style->values[attribute] != NULL && !style_is(style, attribute, "none");
}

bool style_keyword(const struct style *style, enum attribute attribute, const char *words,
                   int *index)
{
    const char *const value = style->values[attribute], *at = words;
    *index = 0;
    for (struct text word; scan_token(&at, &word); ++*index)
        if (value == NULL || equals_ignoring_case(word.bytes, word.length, value))
            return true;
    char expected[128];
    snprintf(expected, sizeof expected, "one of: %s", words);
    return refuse_attribute_value(style, attribute, expected);
}

bool style_uses_box(const struct style *style, enum attribute attribute, bool *uses_box)
{
    int index;
    const bool read = style_keyword(style, attribute, "userSpaceOnUse objectBoundingBox", &index);
    *uses_box = style->values[attribute] != NULL ? index == 1 : *uses_box;
    return read;
}

bool style_reference(const struct style *style, enum attribute attribute,
                     const struct element **element, const char **rest)
{
    const char *at = style->values[attribute];
    const char *const end = strchr(at, ')');
    *element = document_follow(style->document, at);
    if (!scan_word(&at, "url(") || at[strspn(at, SPACES "\"'")] != '#' || end == NULL ||
        (rest == NULL && end[1] != '\0'))
        return refuse_attribute_value(
            style, attribute, "url(#ID) of an element in this file, since nothing is fetched");
    if (rest != NULL)
        *rest = skip_space(end + 1);
    return true;
}

bool style_opacity(const struct style *style, enum attribute attribute, double *opacity)
{
    double own = 1;
    const bool read = style_number(style, attribute, &own);
    *opacity *= fmin(fmax(own, 0), 1);
    return read;
}

bool style_number(const struct style *style, enum attribute attribute, double *number)
{
    const char *at = style->values[attribute];
    if (at == NULL)
        return true;
    const bool scanned = scan_number(&at, number);
    *number /= scan_word(&at, "%") ? 100 : 1;
    return (scanned && *at == '\0') || refuse_attribute_value(style, attribute, "a number");
}

bool scan_length(const struct style *style, const char **at, double whole, double *length)
{
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"px", 1},         {"pt", 96 / 72.0}, {"pc", 16},       {"in", 96},
                 {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"q", 96 / 101.6}};
    if (!scan_number(at, length))
        return false;
    if (**at == '\0')
        return true;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (scan_word(at, units[i].name)) {
            *length *= units[i].pixels;
            return true;
        }
    }
    const double em = scan_word(at, "em")    ? style->font_size
                      : scan_word(at, "rem") ? style->root_font_size
                                             : 1;
    *length *= scan_word(at, "%") ? whole / 100 : em;
    return !isnan(em);
}

bool style_length(const struct style *style, enum attribute attribute, double whole, double *length)
{
    const char *at = style->values[attribute];
    return at == NULL || style_is(style, attribute, "auto") ||
           (scan_length(style->owners[attribute], &at, whole, length) && *at == '\0') ||
           refuse_attribute_value(style, attribute,
                                  "a length, such as 2.5 or 3mm, or in em with a font-size in px");
}

bool style_point(const struct style *style, enum attribute x, struct point *point)
{
    *point = (struct point){0, 0};
    return style_length(style, x, style->viewport.x, &point->x) &&
           style_length(style, x + 1, style->viewport.y, &point->y);
}

bool refuse_attribute_value(const struct style *style, enum attribute attribute,
                            const char *expected)
{
    const char *const value = style->values[attribute];
    if (strcasestr(value, "var(") != NULL)
        return refuse_attribute(
            style, attribute,
            "Its variable has no value in this file, or too long a one. Give it "
            "a fallback, as in var(--ink, black).");
    return fail_at(style->document->error, style->document->input, style->element->at,
                   "%s=\"%.48s\" of <%s> must be %s.", svg_attributes[attribute].name,
                   style->values[attribute], svg_tags[style->element->tag].name, expected);
}

bool refuse_attribute(const struct style *style, enum attribute attribute, const char *remedy)
{
    return fail_at(style->document->error, style->document->input, style->element->at,
                   "%s=\"%.48s\" of <%s> is not drawn. %s", svg_attributes[attribute].name,
                   style->values[attribute], svg_tags[style->element->tag].name, remedy);
}

bool refuse_element(const struct document *document, const struct element *element)
{
    return fail_at(document->error, document->input, element->at, "<%s> is not drawn. %s",
                   svg_tags[element->tag].name, svg_tags[element->tag].remedy);
}

#include "source/vector/svg/style.h"

#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"

/* Work is counted in bytes of values, own or inherited, plus a fixed cost for each element and
 * each declaration. */
enum { MAX_WORK = 128 << 20, ELEMENT_WORK = 48, DECLARATION_WORK = 4 };

/* The winning declaration of each attribute so far: its rank, and then its index plus 1. */
struct cascade {
    struct document *document;
    uint64_t winners[ATTRIBUTE_COUNT];
};

static void apply(struct cascade *cascade, struct svg_span declarations, int specificity)
{
    for (uint32_t i = declarations.first; i < declarations.first + declarations.count; i++) {
        const struct declaration *const declaration = &cascade->document->declarations.items[i];
        const uint64_t priority = (uint64_t)(declaration->rank + specificity) << 32 | (i + 1);
        uint64_t *const winner = &cascade->winners[declaration->attribute];
        *winner = MAX(*winner, priority);
        cascade->document->work += DECLARATION_WORK + declaration->value.count;
    }
}

static void apply_rules(struct cascade *cascade, enum tag tag, struct text class)
{
    struct document *const document = cascade->document;
    const struct svg_span rules = document_find(document, &document->rules, class);
    for (uint32_t i = 0; i < rules.count && document->work++ <= MAX_WORK; i++) {
        const struct entry *const rule = &document->rules.entries.items[rules.first + i];
        if (rule->tag == tag || rule->tag == TAG_OTHER)
            apply(cascade, rule->declarations, 2 * (class.length > 0) + (rule->tag != TAG_OTHER));
    }
}

static const char *winning_value(const struct cascade *cascade, enum attribute attribute)
{
    const struct document *const document = cascade->document;
    const uint32_t number = (uint32_t)cascade->winners[attribute];
    return number > 0
               ? document->strings.items + document->declarations.items[number - 1].value.first
               : NULL;
}

bool style_compute(struct style *style, const struct style *parent, const struct element *element)
{
    struct document *const document = parent->document;
    struct cascade cascade = {document};
    apply(&cascade, element->declarations, 0);
    apply_rules(&cascade, element->tag, (struct text){"", 0});
    for (const char *at = winning_value(&cascade, ATTRIBUTE_CLASS); at != NULL && *at != '\0';) {
        const struct text class = {at, strcspn(at, SPACES)};
        apply_rules(&cascade, element->tag, class);
        at = skip_space(at + class.length);
    }

    *style = (struct style){document, element, parent->viewport};
    for (enum attribute i = 0; i < ATTRIBUTE_COUNT; i++) {
        style->values[i] = winning_value(&cascade, i);
        const bool unset = style->values[i] == NULL || style_is(style, i, "unset");
        if (unset ? svg_attributes[i].scope == SCOPE_INHERITED : style_is(style, i, "inherit")) {
            style->values[i] = parent->values[i];
            document->work += parent->values[i] != NULL ? strlen(parent->values[i]) : 0;
        } else if (unset || style_is(style, i, "initial")) {
            style->values[i] = NULL;
        }
    }

    const char *size = style->values[ATTRIBUTE_FONT_SIZE];
    style->font_size = size == NULL ? 16 : NAN;
    double length;
    if (size != NULL && scan_length(style, &size, NAN, &length))
        style->font_size = length;

    document->work += ELEMENT_WORK;
    return document->work <= MAX_WORK
               ? cancel_check(document->cancel, document->error)
               : fail_too_large_at(document->error, document->input, element->at,
                                   "use and styles multiply the file too many times. Simplify it.");
}

bool style_is(const struct style *style, enum attribute attribute, const char *word)
{
    return style->values[attribute] != NULL && strcasecmp(style->values[attribute], word) == 0;
}

bool style_has(const struct style *style, enum attribute attribute)
{
    return style->values[attribute] != NULL && !style_is(style, attribute, "none");
}

bool style_keyword(const struct style *style, enum attribute attribute, const char *const *words,
                   int *index)
{
    for (*index = 0; words[*index] != NULL; ++*index)
        if (style->values[attribute] == NULL || style_is(style, attribute, words[*index]))
            return true;
    return refuse_attribute(style, attribute, "Choose one of the usual values");
}

bool style_number(const struct style *style, enum attribute attribute, double *number)
{
    const char *at = style->values[attribute];
    if (at != NULL && scan_number(&at, number) && scan_word(&at, "%"))
        *number /= 100;
    return at == NULL || *at == '\0' || refuse_attribute_value(style, attribute, "a number");
}

bool scan_length(const struct style *style, const char **at, double whole, double *length)
{
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"px", 1},         {"pt", 96 / 72.0}, {"pc", 16},        {"in", 96},
                 {"mm", 96 / 25.4}, {"cm", 96 / 2.54}, {"q", 96 / 101.6}, {"rem", 16}};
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
    const double ems = scan_word(at, "em") ? 1 : scan_word(at, "ex") ? 0.5 : 0;
    const double em = style->font_size;
    *length *= ems > 0 ? ems * em : scan_word(at, "%") ? whole / 100 : 1;
    return ems == 0 || !isnan(em);
}

bool style_length(const struct style *style, enum attribute attribute, double whole, double *length)
{
    const char *at = style->values[attribute];
    return at == NULL || style_is(style, attribute, "auto") ||
           (scan_length(style, &at, whole, length) && *at == '\0') ||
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
    return fail_at(style->document->error, style->document->input, style->element->at,
                   "%s=\"%.48s\" of <%s> must be %s.", svg_attributes[attribute].name,
                   style->values[attribute], svg_tags[style->element->tag].name, expected);
}

bool refuse_attribute(const struct style *style, enum attribute attribute, const char *remedy)
{
    return fail_at(style->document->error, style->document->input, style->element->at,
                   "%s=\"%.48s\" of <%s> is not drawn. %s.", svg_attributes[attribute].name,
                   style->values[attribute], svg_tags[style->element->tag].name, remedy);
}

bool refuse_element(const struct document *document, const struct element *element)
{
    return fail_at(document->error, document->input, element->at, "<%s> is not drawn. %s.",
                   svg_tags[element->tag].name, svg_tags[element->tag].remedy);
}

#include "source/vector/svg/cascade.h"

#include <string.h>
#include <strings.h>

#include "source/vector/scanner.h"
#include "source/vector/svg/frame.h"
#include "source/vector/svg/selector.h"

/* Work is counted in bytes of values, own or inherited, plus these fixed costs. */
enum { ELEMENT_WORK = 48, DECLARATION_WORK = 4 };

enum { DEFAULT_FONT_SIZE = 16, MAX_VARIABLE_DEPTH = 16 };

/* The winning declaration of each attribute, and of one custom property, as a number that orders
 * declarations: by rank, then by specificity, then by index. It is 0 where there is none. */
struct cascade {
    struct document *document;
    const struct element *element, *top;
    struct text variable;
    uint64_t winners[ATTRIBUTE_VARIABLE + 1];
};

static void apply(struct cascade *cascade, struct svg_span declarations, uint32_t specificity)
{
    struct document *const document = cascade->document;
    for (uint32_t i = declarations.first; i < declarations.first + declarations.count; i++) {
        const struct declaration *const declaration = &document->declarations.items[i];
        document->work += DECLARATION_WORK + declaration->value.count;
        if (declaration->attribute == ATTRIBUTE_VARIABLE &&
            !same_text(document_text(document, declaration->name), cascade->variable))
            continue;
        const uint64_t priority = ((uint64_t)declaration->rank << 24 | specificity) << 32 | (i + 1);
        uint64_t *const winner = &cascade->winners[declaration->attribute];
        *winner = MAX(*winner, priority);
    }
}

static void apply_rules(struct cascade *cascade, struct text key)
{
    struct document *const document = cascade->document;
    const struct svg_span found = document_find(document, &document->rule_keys, key);
    for (uint32_t i = 0; i < found.count && document->work <= document->max_work; i++) {
        const struct css_rule *const rule =
            &document->rules.items[document->rule_keys.entries.items[found.first + i].item];
        if (selector_matches(document, rule->parts, cascade->element, cascade->top))
            apply(cascade, rule->declarations, rule->specificity);
    }
}

static void run_cascade(struct cascade *cascade)
{
    struct document *const document = cascade->document;
    const struct element *const element = cascade->element;
    document->work += ELEMENT_WORK + element->id.count + element->classes.count;
    apply(cascade, element->declarations, 0);
    apply_rules(cascade, (struct text){"", 0});
    if (element->id.count > 0)
        apply_rules(cascade, document_text(document, element->id));
    struct text class;
    for (const char *at = document_text(document, element->classes).bytes; scan_token(&at, &class);)
        apply_rules(cascade, class);
}

static const char *winning_value(const struct cascade *cascade, enum attribute attribute)
{
    const struct document *const document = cascade->document;
    const uint32_t number = (uint32_t)cascade->winners[attribute];
    return number > 0
               ? document->strings.items + document->declarations.items[number - 1].value.first
               : NULL;
}

/* The value of a custom property, or NULL. Moves `scope` up to the style that declares it. */
static const char *find_variable(const struct style **scope, struct text name)
{
    for (; (*scope)->element != NULL; *scope = (*scope)->parent) {
        struct cascade cascade = {(*scope)->document, (*scope)->element, (*scope)->top, name};
        run_cascade(&cascade);
        if (cascade.winners[ATTRIBUTE_VARIABLE] != 0)
            return winning_value(&cascade, ATTRIBUTE_VARIABLE);
    }
    return NULL;
}

/* The bracket that closes one that is open at `at`, or the NUL. */
static const char *closing_bracket(const char *at)
{
    for (size_t depth = 0; *at != '\0' && (*at != ')' || depth-- > 0); at++)
        depth += *at == '(';
    return at;
}

/* Copies the text from `at` to `end` to `*out`, with each var() replaced. Returns false if one has
 * neither a value nor a fallback, or the copy would pass `limit`. */
static bool substitute(const struct style *scope, const char *at, const char *end, int depth,
                       char **out, const char *limit)
{
    if (depth > MAX_VARIABLE_DEPTH || scope->document->work > scope->document->max_work)
        return false;
    scope->document->work += (size_t)(end - at);
    while (at < end) {
        if (!scan_word(&at, "var(")) {
            if (*out >= limit)
                return false;
            *(*out)++ = *at++;
            continue;
        }
        const char *const close = closing_bracket(at);
        const struct style *owner = scope;
        at = skip_space(at);
        const char *const value = find_variable(&owner, scan_identifier(&at));
        at = skip_space(at);
        if (*close != ')' ||
            !(value != NULL ? substitute(owner, value, strchr(value, '\0'), depth + 1, out, limit)
                            : *at == ',' && substitute(scope, skip_space(at + 1), close, depth + 1,
                                                       out, limit)))
            return false;
        at = close + 1;
    }
    return true;
}

/* A value whose variables cannot be replaced stays as it is, and is refused if it is ever read. */
static void replace_variables(struct style *style, enum attribute attribute, char **out)
{
    const char *const value = style->values[attribute];
    if (value == NULL || svg_attributes[attribute].scope == SCOPE_XML ||
        strchr(value, '(') == NULL || strcasestr(value, "var(") == NULL)
        return;
    char *end = *out;
    const char *const limit = style->substituted + sizeof style->substituted - 1;
    if (end >= limit || !substitute(style, value, strchr(value, '\0'), 0, &end, limit))
        return;
    while (end > *out && is_space(end[-1]))
        end--;
    *end = '\0';
    style->values[attribute] = *out;
    *out = end + 1;
}

/* Relative sizes are of the parent's, which the style still has. */
static double font_size_of(const struct style *style)
{
    const char *at = style->values[ATTRIBUTE_FONT_SIZE];
    double size;
    if (style->owners[ATTRIBUTE_FONT_SIZE] != style)
        return style->values[ATTRIBUTE_FONT] == NULL ? style->font_size : NAN;
    if (at == NULL || style_is(style, ATTRIBUTE_FONT_SIZE, "medium"))
        return DEFAULT_FONT_SIZE;
    return scan_length(style, &at, style->font_size, &size) && *at == '\0' ? size : NAN;
}

bool style_compute(struct style *style, const struct style *parent, const struct element *element)
{
    struct document *const document = parent->document;
    const bool is_root = parent->element == NULL;
    const struct element *const top =
        is_root || parent->element->tag == TAG_USE ? element : parent->top;
    struct cascade cascade = {document, element, top, {"", 0}};
    run_cascade(&cascade);

    *style = (struct style){document,
                            element,
                            parent,
                            top,
                            parent->viewport,
                            is_root ? DEFAULT_FONT_SIZE : parent->font_size,
                            is_root ? DEFAULT_FONT_SIZE : parent->root_font_size};
    char *out = style->substituted;
    for (enum attribute i = 0; i < ATTRIBUTE_COUNT; i++) {
        style->values[i] = winning_value(&cascade, i);
        style->owners[i] = style;
        replace_variables(style, i, &out);
        const bool unset = style->values[i] == NULL || style_is(style, i, "unset") ||
                           (i == ATTRIBUTE_COLOR && style_is(style, i, "currentColor"));
        if (unset ? svg_attributes[i].scope == SCOPE_INHERITED : style_is(style, i, "inherit")) {
            style->values[i] = parent->values[i];
            style->owners[i] = parent->owners[i];
            document->work += parent->values[i] != NULL ? strlen(parent->values[i]) : 0;
        } else if (unset || style_is(style, i, "initial")) {
            style->values[i] = NULL;
        }
    }
    style->font_size = font_size_of(style);
    style->root_font_size = is_root ? style->font_size : style->root_font_size;
    return document_check_work(document, element);
}

/* Computes the style that an element's children inherit once, and keeps it until the document is
 * freed. */
static const struct style *kept_style(struct document *document, uint32_t index)
{
    struct element *const element = &document->elements.items[index];
    if (element->style != NULL)
        return element->style;
    /* The root's style is followed by the empty one that it inherits from. */
    struct style *const style = element->style =
        arena_alloc(document->arena, index > 0 ? 1 : 2, sizeof *style, document->error);
    if (style == NULL)
        return NULL;
    if (index == 0)
        style[1] = (struct style){document};
    document->work += sizeof *style;
    const struct style *const parent =
        index > 0 ? kept_style(document, element->parent) : &style[1];
    return parent != NULL && style_compute(style, parent, element) && enter_viewport(style) ? style
                                                                                            : NULL;
}

bool style_compute_referenced(struct style *style, struct document *document,
                              const struct element *element)
{
    const struct style *const parent = kept_style(document, element->parent);
    return parent != NULL && style_compute(style, parent, element);
}

#include "source/vector/svg/selector.h"

#include <string.h>

#include "base/spelling.h"
#include "source/vector/scanner.h"

enum { PART_WORK = 8 };

/* What each id and each class adds to a selector's specificity. A type adds 1. */
enum { ID_WEIGHT = 1 << 16, CLASS_WEIGHT = 1 << 8, MAX_SPECIFICITY = (1 << 24) - 1 };

/* Reads a combinator, or a simple selector. Returns false for one that is not supported. */
static bool scan_part(const struct document *document, const char **at, struct selector_part *part)
{
    const char *const next = skip_space(*at);
    if (next > *at || *next == '>') {
        part->kind = *next == '>' ? SELECT_CHILD : SELECT_DESCENDANT;
        *at = skip_space(next + (*next == '>'));
        return **at != '\0' && **at != '>';
    }
    if (scan_word(at, "*")) {
        part->kind = SELECT_ANY;
        return true;
    }
    const char *const prefix = strchr("#.:", **at);
    *at += prefix != NULL;
    const struct text name = scan_identifier(at);
    *part = (struct selector_part){SELECT_TYPE, tag_named(name), document_span(document, name)};
    if (prefix != NULL && *prefix == ':') {
        /* A still picture has no pointer and no focus. */
        const bool is_root = equals_ignoring_case(name.bytes, name.length, "root");
        part->kind = is_root ? SELECT_ROOT : SELECT_NOTHING;
        return is_root ||
               is_listed(name.bytes, name.length, "hover active focus focus-visible focus-within");
    }
    if (prefix != NULL)
        part->kind = *prefix == '#' ? SELECT_ID : SELECT_CLASS;
    else if (part->tag == TAG_OTHER)
        part->kind = SELECT_NOTHING;
    return name.length > 0;
}

bool selector_add_rule(struct document *document, const char *selector,
                       struct svg_span declarations, bool *supported)
{
    struct css_rule rule = {{document->selector_parts.count}, declarations};
    struct svg_span key = {0};
    *supported = *selector != '\0' && *selector != '>';
    for (const char *at = selector; *supported && *skip_space(at) != '\0'; rule.parts.count++) {
        struct selector_part part = {0};
        *supported = scan_part(document, &at, &part);
        const bool is_named = part.kind == SELECT_ID || part.kind == SELECT_CLASS;
        if (is_named || part.kind == SELECT_CHILD || part.kind == SELECT_DESCENDANT)
            key = part.name;
        rule.specificity += part.kind == SELECT_ID                 ? ID_WEIGHT
                            : is_named || part.kind == SELECT_ROOT ? CLASS_WEIGHT
                                                                   : part.kind == SELECT_TYPE;
        rule.specificity = MIN(rule.specificity, MAX_SPECIFICITY);
        if (!ARRAY_APPEND(document->arena, document->selector_parts, document->error, part))
            return false;
    }
    return ARRAY_APPEND(document->arena, document->rule_keys.entries, document->error,
                        (struct entry){key, document->rules.count}) &&
           ARRAY_APPEND(document->arena, document->rules, document->error, rule);
}

static bool has_class(struct document *document, const struct element *element, struct text name)
{
    document->work += element->classes.count;
    struct text class;
    for (const char *at = document_text(document, element->classes).bytes; scan_token(&at, &class);)
        if (same_text(class, name))
            return true;
    return false;
}

static bool part_matches(struct document *document, const struct selector_part *part,
                         const struct element *element)
{
    const struct text name = document_text(document, part->name);
    switch (part->kind) {
    case SELECT_TYPE:
        return element->tag == part->tag;
    case SELECT_ID:
        return same_text(document_text(document, element->id), name);
    case SELECT_CLASS:
        return has_class(document, element, name);
    case SELECT_ROOT:
        return element == document->elements.items;
    default:
        return part->kind == SELECT_ANY;
    }
}

/* From right to left, as browsers do. Each recursion climbs one element, which bounds its depth. */
bool selector_matches(struct document *document, struct svg_span parts,
                      const struct element *element, const struct element *top)
{
    while (parts.count > 0 && (document->work += PART_WORK) <= document->max_work) {
        const struct selector_part *const part =
            &document->selector_parts.items[parts.first + --parts.count];
        if (part->kind == SELECT_CHILD || part->kind == SELECT_DESCENDANT) {
            while (element != top) {
                element = &document->elements.items[element->parent];
                if (selector_matches(document, parts, element, top))
                    return true;
                if (part->kind == SELECT_CHILD)
                    break;
            }
            return false;
        }
        if (!part_matches(document, part, element))
            return false;
    }
    return true;
}

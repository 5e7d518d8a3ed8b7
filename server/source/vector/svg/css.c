#include "source/vector/svg/css.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"

/* The first of `delimiters` that is in no string or brackets, or the NUL. Blanks out comments. */
static char *find_delimiter(char *at, const char *delimiters)
{
    char quote = '\0';
    for (size_t depth = 0; *at != '\0'; at++) {
        if (*at == '\\' && at[1] != '\0') {
            at++;
        } else if (quote != '\0') {
            quote = (char)(*at == quote ? '\0' : quote);
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *const end = strstr(at + 2, "*/");
            memset(at, ' ', end != NULL ? (size_t)(end + 2 - at) : strlen(at));
        } else if (depth == 0 && strchr(delimiters, *at) != NULL) {
            break;
        } else if (*at == '(' || *at == '{' || *at == '[') {
            depth++;
        } else if (depth > 0 && (*at == ')' || *at == '}' || *at == ']')) {
            depth--;
        }
    }
    return at;
}

/* Ends `*text` at the first of `delimiters`, and moves it past that. Returns the part before. */
static char *cut(char **text, const char *delimiters)
{
    char *const part = *text, *const end = find_delimiter(part, delimiters);
    *text = end + (*end != '\0');
    *end = '\0';
    return part + (skip_space(part) - part);
}

static bool read_declarations(struct document *document, char *text, int rank)
{
    while (*text != '\0') {
        char *rest = cut(&text, ";");
        const char *const name = cut(&rest, ":");
        char *const value = cut(&rest, "!");
        const enum attribute attribute =
            attribute_named(text_trimmed((struct text){name, strlen(name)}));
        if (attribute < ATTRIBUTE_COUNT && svg_attributes[attribute].scope != SCOPE_XML &&
            !document_declare(document, attribute, rank + (*rest != '\0' ? RANK_IMPORTANT : 0),
                              value))
            return false;
    }
    return true;
}

bool css_read_style(struct document *document, char *text)
{
    return read_declarations(document, text, RANK_STYLE);
}

static struct text scan_identifier(const char **at)
{
    const char *const start = *at;
    while (isalnum((unsigned char)**at) || **at == '-' || **at == '_' || (**at & 0x80) != 0)
        ++*at;
    return (struct text){start, (size_t)(*at - start)};
}

/* The sheet is that of the last element, since a <style> has no children. */
static bool refuse_rule(const struct document *document, const char *kind, const char *text)
{
    const struct text rule = text_trimmed((struct text){text, strlen(text)});
    return fail_at(
        document->error, document->input, ARRAY_LAST(document->elements).at,
        "the style sheet's %s \"%.*s\" is not supported. Use plain class and element rules, or "
        "save the styles as attributes.",
        kind, QUOTED(rule.bytes, rule.length));
}

static bool add_selector(struct document *document, const char *selector,
                         struct svg_span declarations)
{
    const char *at = selector;
    const struct text element = scan_word(&at, "*") ? (struct text){at, 0} : scan_identifier(&at);
    const struct text class = scan_word(&at, ".") ? scan_identifier(&at) : (struct text){at, 0};
    const enum tag tag = tag_named(element);
    const struct svg_span name = {(uint32_t)(class.bytes - document->strings.items),
                                  (uint32_t) class.length};
    if (at == selector || at[-1] == '.' || *skip_space(at) != '\0')
        return refuse_rule(document, "selector", selector);
    return (element.length > 0 && tag == TAG_OTHER) ||
           ARRAY_APPEND(document->arena, document->rules.entries, document->error,
                        (struct entry){name, .tag = tag, .declarations = declarations});
}

/* Whether an at-rule leaves the still, light picture on a screen as it is. */
static bool is_harmless(const char *rule)
{
    if (scan_word(&rule, "@media"))
        return (strstr(rule, "dark") != NULL || strstr(rule, "print") != NULL) &&
               strchr(rule, ',') == NULL && strstr(rule, "not ") == NULL;
    return scan_word(&rule, "@charset") || scan_word(&rule, "@namespace") ||
           scan_word(&rule, "@font-face") || scan_word(&rule, "@page");
}

bool css_read_sheet(struct document *document, char *text)
{
    while (*text != '\0') {
        const bool has_block = *find_delimiter(text, "{;") == '{';
        char *selectors = cut(&text, "{;");
        char *const block = has_block ? cut(&text, "}") : NULL;
        if (selectors[0] == '@' && !is_harmless(selectors))
            return refuse_rule(document, "rule", selectors);
        if (selectors[0] == '@' || block == NULL)
            continue;
        const uint32_t first = document->declarations.count;
        if (!read_declarations(document, block, RANK_SHEET))
            return false;
        const struct svg_span declarations = {first, document->declarations.count - first};
        while (declarations.count > 0 && *selectors != '\0')
            if (!add_selector(document, cut(&selectors, ","), declarations))
                return false;
    }
    return true;
}

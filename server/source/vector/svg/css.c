#include "source/vector/svg/css.h"

#include <string.h>

#include "base/spelling.h"
#include "source/vector/scanner.h"
#include "source/vector/svg/selector.h"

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

/* A refusal names the last element: the one with the style, or the <style> itself. */
static bool refuse_css(const struct document *document, const char *kind, const char *text)
{
    const struct text quoted = text_trimmed((struct text){text, strlen(text)});
    return fail_at(document->error, document->input, ARRAY_LAST(document->elements).at,
                   "the style's %s \"%.*s\" is not supported. Use plain rules for ids, classes and "
                   "elements, or save the styles as attributes.",
                   kind, QUOTED(quoted.bytes, quoted.length));
}

static bool read_declarations(struct document *document, char *text, int rank)
{
    while (*text != '\0') {
        char *rest = cut(&text, ";");
        if (strncmp(rest, "--", 2) != 0 && *find_delimiter(rest, "{") == '{')
            return refuse_css(document, "nested rule", rest);
        const char *start = cut(&rest, ":");
        /* Browsers still take -webkit-mask, -webkit-transform and the like for the plain names. */
        scan_word(&start, "-webkit-");
        const struct text name = text_trimmed((struct text){start, strlen(start)});
        char *const value = cut(&rest, "!");
        const enum attribute attribute = attribute_named(name);
        const struct declaration declaration = {
            (uint8_t)attribute, (uint8_t)(rank + (*rest != '\0' ? RANK_IMPORTANT : 0)),
            document_span(document, name)};
        const bool matters = attribute < ATTRIBUTE_COUNT
                                 ? svg_attributes[attribute].scope != SCOPE_XML
                                 : strncmp(start, "--", 2) == 0;
        if (matters && !document_declare(document, declaration, value))
            return false;
    }
    return true;
}

bool css_read_style(struct document *document, char *text)
{
    return read_declarations(document, text, RANK_STYLE);
}

/* A query is taken as its words, of which each must hold. */
bool css_match_media(const struct document *document, const char *queries, bool *matches)
{
    bool depends = false;
    *matches = *skip_space(queries) == '\0';
    for (const char *at = queries; *at != '\0' && !*matches; at += *at == ',') {
        at = skip_space(at);
        const bool negated = scan_word(&at, "not ");
        bool fails = false, unknown = false, has_logic = false;
        while (*(at += strspn(at, SPACES "():")) != ',' && *at != '\0') {
            const struct text word = scan_identifier(&at);
            at += word.length == 0;
            has_logic |= is_listed(word.bytes, word.length, "or not");
            fails |= is_listed(word.bytes, word.length, "print speech dark reduce active");
            unknown |= !is_listed(word.bytes, word.length,
                                  "all screen only and prefers-color-scheme light");
        }
        if (has_logic || (unknown && !fails))
            depends = true;
        else
            *matches = fails == negated;
    }
    return *matches || !depends || refuse_css(document, "@media query", queries);
}

static bool read_rule(struct document *document, char *selectors, char *block)
{
    const uint32_t first = document->declarations.count;
    if (!read_declarations(document, block, RANK_SHEET))
        return false;
    const struct svg_span declarations = {first, document->declarations.count - first};
    while (declarations.count > 0 && *selectors != '\0') {
        const char *const selector = cut(&selectors, ",");
        bool supported;
        if (!selector_add_rule(document, selector, declarations, &supported))
            return false;
        if (!supported)
            return refuse_css(document, "selector", selector);
    }
    return true;
}

static bool read_rules(struct document *document, char *text, bool is_nested)
{
    while (*text != '\0') {
        const bool has_block = *find_delimiter(text, "{;") == '{';
        char *const prelude = cut(&text, "{;");
        char *const block = has_block ? cut(&text, "}") : NULL;
        const char *at = prelude;
        bool read, matches;
        if (!scan_word(&at, "@")) {
            read = !has_block || read_rule(document, prelude, block);
        } else if (has_block && !is_nested && scan_word(&at, "media")) {
            read = css_match_media(document, at, &matches) &&
                   (!matches || read_rules(document, block, true));
        } else {
            const struct text name = scan_identifier(&at);
            read = is_listed(name.bytes, name.length, "charset namespace font-face page") ||
                   refuse_css(document, "rule", prelude);
        }
        if (!read)
            return false;
    }
    return true;
}

bool css_read_sheet(struct document *document, char *text)
{
    return read_rules(document, text, false);
}

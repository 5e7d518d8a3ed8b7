/* An SVG file in memory: its elements in order, with what they and its style sheets declare. */
#ifndef SERVER_SOURCE_VECTOR_SVG_DOCUMENT_H
#define SERVER_SOURCE_VECTOR_SVG_DOCUMENT_H

#include "base/array.h"
#include "base/input.h"
#include "base/resources.h"
#include "source/vector/svg/names.h"

enum { MAX_ELEMENT_DEPTH = 64 };

/* A run of one of the document's arrays. */
struct svg_span {
    uint32_t first, count;
};

/* Of two declarations the one of higher rank wins. RANK_IMPORTANT is added to another. */
enum { RANK_XLINK, RANK_ATTRIBUTE, RANK_SHEET, RANK_STYLE, RANK_IMPORTANT };

struct declaration {
    uint8_t attribute, rank;
    struct svg_span name;  /* of a custom property, whose attribute is ATTRIBUTE_VARIABLE */
    struct svg_span value; /* of `strings`, with a NUL after it */
};

struct element {
    enum tag tag;
    uint32_t size;   /* 1 + the number of its descendants, which follow it */
    const char *at;  /* where it starts in the input */
    uint32_t parent; /* its index, unless this is the root */
    struct svg_span declarations, id, classes;
    bool has_text;
    struct style *style; /* NULL, unless it has been kept for descendants that are referred to */
};

#define FOR_CHILDREN(child, parent)                                                                \
    for (const struct element *(child) = (parent) + 1; (child) < (parent) + (parent)->size;        \
         (child) += (child)->size)

/* A simple selector, or the combinator between two. */
struct selector_part {
    enum {
        SELECT_ANY,
        SELECT_NOTHING,
        SELECT_ROOT,
        SELECT_TYPE,
        SELECT_ID,
        SELECT_CLASS,
        SELECT_CHILD,
        SELECT_DESCENDANT
    } kind;
    enum tag tag;
    struct svg_span name;
};

/* One selector of a style sheet, with its block. */
struct css_rule {
    struct svg_span parts, declarations;
    uint32_t specificity;
};

struct entry {
    struct svg_span name;
    uint32_t item; /* the index of an element or a rule */
};

/* Entries are sorted by name, once the whole file is read. */
struct index {
    ARRAY(struct entry) entries;
};

/* Starts as all zeros but for its first five members. */
struct document {
    const struct input *input;
    struct arena *arena;
    const struct cancel_token *cancel;
    struct error *error;
    uint64_t max_work;
    ARRAY(char) strings;
    ARRAY(struct element) elements;
    ARRAY(struct declaration) declarations;
    ARRAY(struct selector_part) selector_parts;
    ARRAY(struct css_rule) rules;
    struct index ids;
    struct index rule_keys; /* an id or a class that a rule's subject must have, or else no name */
    uint64_t work;          /* a measure of the time spent on styles, which `use` multiplies */
};

/* The strings start with a NUL, so a span of all zeros is an empty string too. */
static inline struct text document_text(const struct document *document, struct svg_span span)
{
    return (struct text){document->strings.items + span.first, span.count};
}

static inline struct svg_span document_span(const struct document *document, struct text text)
{
    return (struct svg_span){(uint32_t)(text.bytes - document->strings.items),
                             (uint32_t)text.length};
}

/* Adds the declaration with the text at `value`, which it trims in place, unless that is empty. */
bool document_declare(struct document *document, struct declaration declaration, char *value);

/* Fails when the job is cancelled, or the work has passed its limit. */
bool document_check_work(const struct document *document, const struct element *element);

/* Makes the indexes ready for searching. */
void document_sort(struct document *document);

/* The entries that have this name. */
struct svg_span document_find(const struct document *document, const struct index *index,
                              struct text name);

/* The element that `#id` or `url(#id)` refers to, or NULL. */
const struct element *document_follow(const struct document *document, const char *reference);

void document_free(struct document *document);

#endif

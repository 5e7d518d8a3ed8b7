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

/* Of two declarations the one of higher rank wins, and then the later. */
enum { RANK_ATTRIBUTE, RANK_SHEET, RANK_STYLE = RANK_SHEET + 4, RANK_IMPORTANT };

struct declaration {
    uint8_t attribute, rank;
    struct svg_span value; /* of `strings`, with a NUL after it */
};

struct element {
    enum tag tag;
    uint32_t size;  /* 1 + the number of its descendants, which follow it */
    const char *at; /* where it starts in the input */
    uint32_t line;
    struct svg_span declarations;
    bool has_text;
};

#define FOR_CHILDREN(child, parent)                                                                \
    for (const struct element *(child) = (parent) + 1; (child) < (parent) + (parent)->size;        \
         (child) += (child)->size)

/* An element's id, or one selector of a style sheet, whose class may be empty. */
struct entry {
    struct svg_span name;
    uint32_t element;
    enum tag tag; /* TAG_OTHER for any */
    struct svg_span declarations;
};

/* Entries are sorted by name, once the whole file is read. */
struct index {
    ARRAY(struct entry) entries;
};

/* Starts as all zeros but for its first four members. */
struct document {
    const struct input *input;
    struct arena *arena;
    const struct cancel_token *cancel;
    struct error *error;
    ARRAY(char) strings;
    ARRAY(struct element) elements;
    ARRAY(struct declaration) declarations;
    struct index ids, rules;
    uint64_t work; /* a measure of the time spent on styles, which `use` multiplies */
};

/* Adds a declaration of the text at `value`, which it trims in place, unless it is empty. */
bool document_declare(struct document *document, enum attribute attribute, int rank, char *value);

/* Makes the indexes ready for searching. */
void document_sort(struct document *document);

/* The entries that have this name. */
struct svg_span document_find(const struct document *document, const struct index *index,
                              struct text name);

/* The element that `#id` or `url(#id)` refers to, or NULL. */
const struct element *document_follow(const struct document *document, const char *reference);

void document_free(struct document *document);

#endif

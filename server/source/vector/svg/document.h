/* An SVG file in memory: its elements in order, with what they and its style sheets declare. */
#ifndef SERVER_SOURCE_VECTOR_SVG_DOCUMENT_H
#define SERVER_SOURCE_VECTOR_SVG_DOCUMENT_H

#include "source/region/reading.h"
#include "source/vector/svg/names.h"

/* A run of one of the document's arrays. */
struct span {
    uint32_t first, count;
};

/* Of two declarations the one of higher rank wins, and then the later. */
enum { RANK_ATTRIBUTE, RANK_SHEET, RANK_STYLE = RANK_SHEET + 4, RANK_IMPORTANT };

struct declaration {
    uint8_t attribute, rank;
    struct span value; /* of `strings`, with a NUL after it */
};

struct element {
    enum tag tag;
    uint32_t size;  /* how many elements it is, with all that it holds */
    const char *at; /* in the reading's text */
    struct span declarations;
    bool has_text;
};

#define FOR_CHILDREN(child, parent)                                                                \
    for (const struct element *(child) = (parent) + 1; (child) < (parent) + (parent)->size;        \
         (child) += (child)->size)

/* An element's id, or one selector of a style sheet, whose class may be empty. */
struct entry {
    struct span name;
    uint32_t element;
    enum tag tag; /* TAG_OTHER for any */
    struct span declarations;
};

/* Entries are sorted by name, once the whole file is read. */
struct index {
    ARRAY(struct entry) entries;
};

/* Starts as all zeros but for `reading`. */
struct document {
    struct reading *reading;
    ARRAY(char) strings;
    ARRAY(struct element) elements;
    ARRAY(struct declaration) declarations;
    struct index ids, rules;
    uint64_t work; /* of looking at the elements, which `use` multiplies */
};

/* Adds a declaration of the text at `value`, which it trims in place, if that says anything. */
void document_declare(struct document *document, enum attribute attribute, int rank, char *value);

void document_sort(struct document *document);

/* The entries that have this name. */
struct span document_find(const struct document *document, const struct index *index,
                          struct text name);

/* The element that `#id` or `url(#id)` refers to, or NULL. */
const struct element *document_follow(const struct document *document, const char *reference);

void document_release(struct document *document);

#endif

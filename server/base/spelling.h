/* Compares what a caller typed with the words that we know. */
#ifndef SERVER_BASE_SPELLING_H
#define SERVER_BASE_SPELLING_H

#include "radial/portable.h"

/* The arguments for a "%.*s" that quotes a caller's text, cut so that the advice after it fits. */
#define QUOTED(text, bytes) (int)MIN((size_t)(bytes), (size_t)48), (text)

/* Whether `text` is `word`, whatever the case of its ASCII letters. A NULL word matches nothing. */
bool equals_ignoring_case(const char *text, size_t bytes, const char *word);

/* Finds the nearest of many words: fill `text` and `bytes`, then offer each word. */
struct guess {
    const char *text;
    size_t bytes;
    const char *word; /* the first of the nearest so far */
    size_t word_bytes;
    uint32_t distance;
};

/* One wrong, missing, extra or swapped letter is at this distance. */
enum { ONE_EDIT = 2 };

void guess_offer(struct guess *guess, const char *word, size_t word_bytes);

#endif

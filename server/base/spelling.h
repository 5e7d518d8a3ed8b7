/* Finds the known word that is nearest to a misspelt one. */
#ifndef SERVER_BASE_SPELLING_H
#define SERVER_BASE_SPELLING_H

#include "base/text.h"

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

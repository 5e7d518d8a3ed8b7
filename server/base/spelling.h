/* Finds the known word that an unknown one may stand for. A far guess misleads, so there is none.
 */
#ifndef SERVER_BASE_SPELLING_H
#define SERVER_BASE_SPELLING_H

#include "base/text.h"

/* The nearest of many words: fill `text` and `bytes`, then offer each word. */
struct guess {
    const char *text;
    size_t bytes;
    const char *word; /* the first of the nearest so far; NULL while none is near */
    size_t word_bytes;
    uint32_t distance;
};

/* A word is near if it differs in letter case, by a typing error, or by being cut short. */
void guess_offer(struct guess *guess, const char *word, size_t word_bytes);

/* What other programs call a thing. */
struct synonym {
    const char *theirs; /* words, with a space between them */
    const char *ours;
};

/* Whether `text` is one of the space-separated `words`, in any letter case. */
bool is_listed(const char *text, size_t bytes, const char *words);

/* The `ours` of the first synonym that lists `text`, or NULL. */
const char *synonym_for(const char *text, size_t bytes, const struct synonym *synonyms,
                        size_t count);

#endif

#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Letters past this many are not compared, so that a huge name costs no more than a long one. */
enum { LONGEST = 24, SHORTEST_ABBREVIATION = 4 };

/* A distance is a count of edits, or one of these. */
enum { ABBREVIATED = 3, FAR };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether the first two letters of `a` are those of `b`, the other way round. */
static bool is_swapped(const char *a, const char *b)
{
    return !same_letter(a[0], a[1]) && same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static uint32_t edit_distance(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    uint32_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_bytes; i++) {
        for (size_t j = 0; j <= b_bytes; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (uint32_t)(i + j);
                continue;
            }
            const uint32_t changed = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            edits[i][j] = MIN(changed, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && is_swapped(a + i - 2, b + j - 2))
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_bytes][b_bytes];
}

/* One edit turns a short word into an unrelated one, as `lt` into `ln`, unless it is a swap. */
static uint32_t edits_allowed(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    if (MIN(a_bytes, b_bytes) >= 6)
        return 2;
    if (MAX(a_bytes, b_bytes) >= 4)
        return 1;
    return a_bytes == 3 && b_bytes == 3 && (is_swapped(a, b) || is_swapped(a + 1, b + 1));
}

static uint32_t distance(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    const uint32_t edits = edit_distance(a, a_bytes, b, b_bytes);
    if (edits <= edits_allowed(a, a_bytes, b, b_bytes))
        return edits;
    const size_t common = MIN(a_bytes, b_bytes);
    return common >= SHORTEST_ABBREVIATION && strncasecmp(a, b, common) == 0 ? ABBREVIATED : FAR;
}

void guess_offer(struct guess *guess, const char *word, size_t word_bytes)
{
    const uint32_t found =
        distance(guess->text, MIN(guess->bytes, LONGEST), word, MIN(word_bytes, LONGEST));
    if (found < (guess->word != NULL ? guess->distance : FAR)) {
        guess->word = word;
        guess->word_bytes = word_bytes;
        guess->distance = found;
    }
}

bool is_listed(const char *text, size_t bytes, const char *words)
{
    while (*words != '\0') {
        const size_t length = strcspn(words, " ");
        if (length == bytes && strncasecmp(words, text, bytes) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

const char *synonym_for(const char *text, size_t bytes, const struct synonym *synonyms,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_listed(text, bytes, synonyms[i].theirs))
            return synonyms[i].ours;
    }
    return NULL;
}

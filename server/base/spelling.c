#include "base/spelling.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Letters past this many are not compared, so that a huge name costs no more than a long one. */
enum { LONGEST = 24 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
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
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                edits[i][j] = MIN(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_bytes][b_bytes];
}

static uint32_t distance(const char *a, size_t a_bytes, const char *b, size_t b_bytes)
{
    const uint32_t edits = edit_distance(a, a_bytes, b, b_bytes);
    /* `w` is one edit from `f`, but has nothing in common with it. */
    if (edits >= MAX(a_bytes, b_bytes))
        return (LONGEST + edits) * ONE_EDIT;
    /* An abbreviation ranks between two edits and three. */
    if (edits > 2 && strncasecmp(a, b, MIN(a_bytes, b_bytes)) == 0)
        return 2 * ONE_EDIT + 1;
    return edits * ONE_EDIT;
}

void guess_offer(struct guess *guess, const char *word, size_t word_bytes)
{
    const uint32_t found =
        distance(guess->text, MIN(guess->bytes, LONGEST), word, MIN(word_bytes, LONGEST));
    if (guess->word == NULL || found < guess->distance) {
        guess->word = word;
        guess->word_bytes = word_bytes;
        guess->distance = found;
    }
}

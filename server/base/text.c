#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char no_break_space[2] = "\xc2\xa0";

struct text text_trimmed(struct text text)
{
    const char *start = text.bytes, *end = text.bytes + text.length;
    while (start < end) {
        if (isspace((unsigned char)start[0]))
            start++;
        else if (isspace((unsigned char)end[-1]))
            end--;
        else if (end - start >= 2 && memcmp(start, no_break_space, 2) == 0)
            start += 2;
        else if (end - start >= 2 && memcmp(end - 2, no_break_space, 2) == 0)
            end -= 2;
        else
            break;
    }
    return (struct text){start, (size_t)(end - start)};
}

void show_text(struct text text, char shown[SHOWN_CAPACITY])
{
    const size_t length = MIN(text.length, SHOWN_CAPACITY - sizeof "...");
    /* A NUL would hide what follows it, and `width%00` would be refused as "width". */
    for (size_t i = 0; i < length; i++)
        shown[i] = (char)(text.bytes[i] != '\0' ? text.bytes[i] : '?');
    snprintf(shown + length, SHOWN_CAPACITY - length, "%s", length < text.length ? "..." : "");
}

bool equals_ignoring_case(const char *text, size_t bytes, const char *word)
{
    return word != NULL && strlen(word) == bytes && strncasecmp(text, word, bytes) == 0;
}

struct character character_at(const char *at, const char *end)
{
    const struct character none = {0, 0};
    if (at == end)
        return none;
    const unsigned char lead = (unsigned char)*at;
    if (lead < 0x80)
        return (struct character){lead, 1};

    const uint32_t bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || (size_t)(end - at) < bytes)
        return none;
    uint32_t code = lead & (0x7fU >> bytes);
    for (uint32_t i = 1; i < bytes; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return none;
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool overlong = bytes > 2 && code < (bytes == 3 ? 0x800U : 0x10000U);
    return overlong ? none : (struct character){code, bytes};
}

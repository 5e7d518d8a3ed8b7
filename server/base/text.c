#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The length of the blank that `text` starts with, or else ends with; 0 if there is none. */
static size_t blank_bytes(struct text text, const char *const *blanks, bool at_end)
{
    for (; *blanks != NULL; blanks++) {
        const size_t bytes = strlen(*blanks);
        const char *const at =
            at_end ? text.bytes + text.length - MIN(bytes, text.length) : text.bytes;
        if (bytes <= text.length && at[0] == (*blanks)[0] && memcmp(at, *blanks, bytes) == 0)
            /* A blank of one high byte, after another high byte, is the end of a character. */
            return bytes == 1 && at > text.bytes && (at[-1] & at[0] & 0x80) ? 0 : bytes;
    }
    return 0;
}

struct text text_without(struct text text, const char *const *blanks)
{
    for (size_t bytes; (bytes = blank_bytes(text, blanks, false)) > 0; text.length -= bytes)
        text.bytes += bytes;
    for (size_t bytes; (bytes = blank_bytes(text, blanks, true)) > 0;)
        text.length -= bytes;
    return text;
}

struct text text_trimmed(struct text text)
{
    static const char *const blanks[] = {" ", "\t", "\n", "\v", "\f", "\r", "\u00a0", NULL};
    return text_without(text, blanks);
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

static bool is_printable(uint32_t code)
{
    const bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return !control && !surrogate && code <= 0x10ffff;
}

void make_printable(char *text)
{
    for (const char *const end = text + strlen(text); text < end;) {
        const struct character character = character_at(text, end);
        if (is_printable(character.code))
            text += character.bytes;
        else
            *text++ = '?';
    }
}

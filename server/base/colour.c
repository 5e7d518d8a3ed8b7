#include "base/colour.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name, *hex;
} names[] = {
#include "base/colour_names.inc"
};

uint32_t colour_from_hex(struct text digits, double rgba[4])
{
    if (digits.length != 3 && digits.length != 4 && digits.length != 6 && digits.length != 8)
        return 0;
    for (size_t i = 0; i < digits.length; i++)
        if (!isxdigit((unsigned char)digits.bytes[i]))
            return 0;

    const size_t width = digits.length > 4 ? 2 : 1;
    const size_t channels = digits.length / width;
    rgba[3] = 1;
    for (size_t i = 0; i < channels; i++) {
        const char *const channel = digits.bytes + i * width;
        rgba[i] = (hex_digit(channel[0]) * 16 + hex_digit(channel[width - 1])) / 255.0;
    }
    return (uint32_t)channels;
}

uint32_t colour_from_name(struct text name, double rgba[4])
{
    for (size_t i = 0; i < COUNT_OF(names) && name.length > 0; i++)
        if ((name.bytes[0] | 0x20) == names[i].name[0] &&
            equals_ignoring_case(name.bytes, name.length, names[i].name))
            return colour_from_hex((struct text){names[i].hex, strlen(names[i].hex)}, rgba);
    return 0;
}

uint32_t colour_read(struct text text, double rgba[4])
{
    const size_t hash = text.length > 0 && text.bytes[0] == '#';
    const uint32_t channels = colour_from_name(text, rgba);
    return channels > 0
               ? channels
               : colour_from_hex((struct text){text.bytes + hash, text.length - hash}, rgba);
}

void colour_offer_names(struct guess *guess)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        guess_offer(guess, names[i].name, strlen(names[i].name));
}

uint32_t colour_pack(const double rgb[3])
{
    uint32_t packed = 0;
    for (int i = 0; i < 3; i++)
        packed = packed << 8 | (uint32_t)lround(255 * fmin(fmax(rgb[i], 0), 1));
    return packed;
}

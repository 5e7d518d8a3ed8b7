#include "base/text.h"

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

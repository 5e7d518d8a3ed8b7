/* One character of UTF-8, whatever the locale. */
#ifndef SERVER_BASE_TEXT_H
#define SERVER_BASE_TEXT_H

#include "radial/portable.h"

struct character {
    uint32_t code, bytes;
};

/* All zeros at `end`, and for bytes that are cut short, out of place or overlong. Whether the code
 * is one that Unicode allows is for the caller to judge. */
struct character character_at(const char *at, const char *end);

#endif

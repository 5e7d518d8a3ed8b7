/* Decimal numbers in uploads, correctly rounded. strtod() alone would take most of the time of
 * reading a map, needs a NUL after the number, and also reads hexadecimal, "inf" and "nan". */
#ifndef SERVER_BASE_DECIMAL_H
#define SERVER_BASE_DECIMAL_H

#include "radial/portable.h"

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Reads the longest number at `at`, such as 7, -1.5, +.5, 5. or 2e-3; the e of 2em is no part of
 * it. Returns where it ends, or NULL if there is none. One that is too large is infinite. `end` may
 * be NULL for text that ends in a NUL. */
const char *decimal_scan(const char *at, const char *end, double *number);

#endif

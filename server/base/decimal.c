#include "base/decimal.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* The powers of ten that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum {
    UINT64_DIGITS = 19,
    /* Past this many digits, all that matters to the rounding is whether the rest are zeros. */
    DECIDING_DIGITS = 768,
};

/* `*value` wraps round after UINT64_DIGITS digits. */
static const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t sum = *value;
    for (; at != end && is_digit(*at); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

/* Adds an exponent such as e-3 to `*exponent`, if there is one at `at`. */
static const char *scan_exponent(const char *at, const char *end, int64_t *exponent)
{
    if (at == end || (*at | 0x20) != 'e')
        return at;
    const bool has_sign = at + 1 != end && (at[1] == '-' || at[1] == '+');
    const bool negative = has_sign && at[1] == '-';
    int64_t size = 0;
    for (const char *digit = at + 1 + has_sign; digit != end && is_digit(*digit); at = ++digit)
        size = MIN(10 * size + (*digit - '0'), (int64_t)1 << 50);
    *exponent += negative ? -size : size;
    return at;
}

/* Clinger's fast path: where the digits and the power of ten are both exact, their product or
 * quotient is rounded just once. It is tried in doubles and then in long doubles, whose result can
 * be rounded again unless it lies just halfway between two doubles. */
static bool convert_quickly(uint64_t digits, int64_t exponent, double *number)
{
    if (llabs(exponent) >= (int64_t)COUNT_OF(powers_of_ten))
        return false;
    const double power = powers_of_ten[llabs(exponent)];
    if (digits <= (uint64_t)1 << DBL_MANT_DIG) {
        *number = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    const long double wide =
        exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *number = (double)wide;
    const long double mirrored = 2 * wide - *number;
    return LDBL_MANT_DIG >= 64 && (wide == *number || mirrored != (double)mirrored);
}

/* The digits from `at` to `end`, without the point among them, times ten to the `exponent`. */
static double convert_by_strtod(const char *at, const char *end, int64_t exponent)
{
    char plain[DECIDING_DIGITS + 32];
    size_t length = 0;
    bool has_more = false;
    for (; at < end; at++) {
        if (*at == '.' || (*at == '0' && length == 0))
            continue;
        if (length < DECIDING_DIGITS) {
            plain[length++] = *at;
        } else {
            has_more |= *at != '0';
            exponent++;
        }
    }
    snprintf(plain + length, sizeof plain - length, ".%de%lld", has_more, (long long)exponent);
    return strtod(plain, NULL);
}

const char *decimal_scan(const char *at, const char *end, double *number)
{
    const bool negative = at != end && *at == '-';
    const char *const first = at + (negative || (at != end && *at == '+'));
    uint64_t digits = 0;
    const char *const point = scan_digits(first, end, &digits);
    const bool has_point = point != end && *point == '.';
    const char *const last = has_point ? scan_digits(point + 1, end, &digits) : point;
    const ptrdiff_t count = last - first - has_point;
    if (count == 0)
        return NULL;

    int64_t exponent = point + has_point - last;
    at = scan_exponent(last, end, &exponent);
    double size;
    if (count > UINT64_DIGITS || !convert_quickly(digits, exponent, &size))
        size = convert_by_strtod(first, last, exponent);
    *number = negative ? -size : size;
    return at;
}
